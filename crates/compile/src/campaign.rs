//! Campaigns: named selections of scenarios.

use crate::namespace::{Namespace, repeated};
use crate::report::{Report, error};
use crate::{Campaign, codes};
use ironbird_syntax::ast::{self, Item};
use rustc_hash::FxHashMap;

pub fn resolve(namespace: &Namespace, report: &mut Report) -> Vec<Campaign> {
    let positions: FxHashMap<&str, usize> =
        namespace.scenarios().enumerate().map(|(at, scenario)| (scenario.name.value.as_str(), at)).collect();
    let campaigns =
        || namespace.items.iter().filter_map(|item| if let Item::Campaign(found) = item { Some(found) } else { None });
    repeated(campaigns().map(|campaign| (campaign.name.value.as_str(), campaign.name.span)))
        .for_each(|diagnostic| report.add(diagnostic));
    campaigns().map(|campaign| select(campaign, &positions, report)).collect()
}

fn select(campaign: &ast::Campaign, positions: &FxHashMap<&str, usize>, report: &mut Report) -> Campaign {
    let mut scenarios = Vec::new();
    for member in &campaign.members {
        match positions.get(member.value.as_str()) {
            Some(&position) => scenarios.push(position),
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
