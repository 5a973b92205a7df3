//! Campaigns: named selections of scenarios, missions and paths.

use crate::namespace::{Namespace, repeated};
use crate::report::{Report, error};
use crate::{Campaign, codes};
use ironbird_ir::plan::Plan;
use ironbird_syntax::ast::{self, Item};
use rustc_hash::FxHashMap;

pub fn resolve(namespace: &Namespace, plan: &Plan, report: &mut Report) -> Vec<Campaign> {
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
    let campaigns =
        || namespace.items.iter().filter_map(|item| if let Item::Campaign(found) = item { Some(found) } else { None });
    repeated(campaigns().map(|campaign| (campaign.name.value.as_str(), campaign.name.span)))
        .for_each(|diagnostic| report.add(diagnostic));
    campaigns().map(|campaign| select(campaign, &positions, report)).collect()
}

fn select(campaign: &ast::Campaign, positions: &FxHashMap<&str, Vec<usize>>, report: &mut Report) -> Campaign {
    let mut scenarios = Vec::new();
    for member in &campaign.members {
        match positions.get(member.value.as_str()) {
            Some(found) => scenarios.extend(found),
            None => report.add(
                error(codes::UNKNOWN_NAME, member.span, format!("there is no scenario \"{}\"", member.value))
                    .suggest(&member.value, positions.keys().copied()),
            ),
        }
    }
    scenarios.sort_unstable();
    scenarios.dedup();
    let doc = campaign.doc.clone().unwrap_or_default();
    Campaign { name: campaign.name.value.clone(), doc, scenarios, span: campaign.span }
}
