//! Campaigns: named selections of scenarios, missions and paths.

use crate::namespace::{Namespace, repeated};
use crate::report::{Report, error};
use crate::{Campaign, codes};
use ironbird_diagnostic::Span;
use ironbird_ir::plan::Plan;
use ironbird_ir::scenario::Scenario;
use ironbird_syntax::ast::{self, Item};
use rustc_hash::FxHashMap;

pub fn resolve(
    namespace: &Namespace,
    plan: &Plan,
    variants: Vec<(Span, Scenario)>,
    report: &mut Report,
) -> Vec<Campaign> {
    let mut positions: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (at, scenario) in plan.scenarios.iter().enumerate() {
        let mission = scenario.flight.as_ref().map(|flight| &plan.models[scenario.model].charts[flight.chart].name);
        mission.into_iter().chain([&scenario.name]).for_each(|name| positions.entry(name).or_default().push(at));
    }
    // What has an error may be missing from the plan.
    let missions = namespace.items.iter().any(|item| matches!(item, Item::Mission(_)));
    if missions && report.has_errors() {
        return Vec::new();
    }
    namespace.scenarios().for_each(|scenario| _ = positions.entry(&scenario.name.value).or_default());
    repeated(namespace.campaigns().map(|campaign| (campaign.name.value.as_str(), campaign.name.span)))
        .for_each(|diagnostic| report.add(diagnostic));
    let mut by_member = Variants::default();
    variants.into_iter().for_each(|(member, variant)| by_member.entry(member).or_default().push(variant));
    namespace.campaigns().map(|campaign| select(campaign, &positions, &mut by_member, report)).collect()
}

/// By the span of a member's name.
type Variants = FxHashMap<Span, Vec<Scenario>>;

fn select(
    campaign: &ast::Campaign,
    positions: &FxHashMap<&str, Vec<usize>>,
    by_member: &mut Variants,
    report: &mut Report,
) -> Campaign {
    let (mut scenarios, mut variants) = (Vec::new(), Vec::new());
    for member in campaign.members.iter().map(|member| &member.name) {
        match (by_member.remove(&member.span), positions.get(member.value.as_str())) {
            (Some(varied), _) => variants.extend(varied),
            (None, Some(found)) => scenarios.extend(found),
            (None, None) => report.add(
                error(codes::UNKNOWN_NAME, member.span, format!("there is no scenario \"{}\"", member.value))
                    .suggest(&member.value, positions.keys().copied()),
            ),
        }
    }
    name_variants(&campaign.name.value, &mut variants);
    scenarios.sort_unstable();
    scenarios.dedup();
    let doc = campaign.doc.clone().unwrap_or_default();
    Campaign { name: campaign.name.value.clone(), doc, scenarios, variants, span: campaign.span }
}

/// Seeds, baselines and comparisons go by a case's name, so each variant needs one of its own.
fn name_variants(campaign: &str, variants: &mut [Scenario]) {
    let mut counts = FxHashMap::default();
    for variant in variants {
        let count = counts.entry(variant.name.clone()).and_modify(|count| *count += 1).or_insert(1_usize);
        let number = if *count > 1 { format!(" #{count}") } else { String::new() };
        variant.name = format!("{campaign}/{}{number}", variant.name);
    }
}
