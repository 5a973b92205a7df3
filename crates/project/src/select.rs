//! Which scenarios a request takes.

use crate::codes;
use ironbird_compile::Campaign;
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::plan::{CASE_LIMIT, Plan};
use serde::{Deserialize, Serialize};

/// Names add up. With none, every scenario is selected. A request stores it under these field names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selection {
    pub scenarios: Vec<String>,
    pub campaigns: Vec<String>,
    pub missions: Vec<String>,
    /// This and the next three are filters. Each that is given narrows what the names select.
    pub classes: Vec<String>,
    pub categories: Vec<String>,
    pub verifies: Vec<String>,
    pub min_frequency: Option<f64>,
    /// What to sort by, first key first. Source order if empty.
    pub order: Vec<String>,
    /// As `--profile` takes it. `mil` if absent.
    pub profile: Option<String>,
    /// The criteria to measure, as `--coverage` takes them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub coverage: Vec<String>,
}

impl Selection {
    pub fn is_whole_project(&self) -> bool {
        self.is_nameless() && !self.has_filters()
    }

    fn is_nameless(&self) -> bool {
        self.scenarios.is_empty() && self.campaigns.is_empty() && self.missions.is_empty()
    }

    /// Leaves the selected scenarios in the plan, in order. Returns what is wrong with the selection.
    pub(crate) fn apply(&self, plan: &mut Plan, campaigns: &[Campaign]) -> Vec<Diagnostic> {
        let scenario_names: Vec<&str> = plan.scenarios.iter().map(|scenario| scenario.name.as_str()).collect();
        let campaign_names: Vec<&str> = campaigns.iter().map(|campaign| campaign.name.as_str()).collect();
        let mut unknown = Vec::new();
        let mut selected = vec![self.is_nameless(); plan.scenarios.len()];
        for index in find("scenario", &self.scenarios, &scenario_names, &mut unknown) {
            selected[index] = true;
        }
        let mut variants = Vec::new();
        for campaign in find("campaign", &self.campaigns, &campaign_names, &mut unknown) {
            campaigns[campaign].scenarios.iter().for_each(|&index| selected[index] = true);
            variants.extend(campaigns[campaign].variants.iter().cloned());
        }
        let charts = plan.models.iter().flat_map(|model| &model.charts);
        find("mission", &self.missions, &charts.map(|chart| chart.name.as_str()).collect::<Vec<_>>(), &mut unknown);
        for (scenario, selected) in plan.scenarios.iter().zip(&mut selected) {
            let chart = scenario.flight.as_ref().map(|flight| &plan.models[scenario.model].charts[flight.chart]);
            *selected |= chart.is_some_and(|chart| self.missions.contains(&chart.name));
        }
        if !unknown.is_empty() {
            return unknown;
        }
        let mut selected = selected.into_iter();
        plan.scenarios.retain(|_| selected.next() == Some(true));
        plan.scenarios.append(&mut variants);
        self.arrange(&mut plan.scenarios).err().or_else(|| check_size(plan)).into_iter().collect()
    }
}

/// The positions of the wanted names.
fn find(kind: &str, wanted: &[String], names: &[&str], unknown: &mut Vec<Diagnostic>) -> Vec<usize> {
    for name in wanted.iter().filter(|name| !names.contains(&name.as_str())) {
        let error = Diagnostic::error(codes::UNKNOWN_SELECTION, format!("there is no {kind} named `{name}`"));
        let note = if kind == "scenario" {
            "\na helper, or one whose parameters lack defaults, runs only where it is called"
        } else {
            ""
        };
        let error = error.hint("`ironbird list` shows the names").suggest(name, names.iter().copied());
        let hint = format!("{}{note}", error.hint.as_deref().unwrap_or_default());
        unknown.push(error.hint(hint));
    }
    (0..names.len()).filter(|&index| wanted.iter().any(|name| name == names[index])).collect()
}

fn check_size(plan: &Plan) -> Option<Diagnostic> {
    let Some(largest) = plan.scenarios.iter().max_by_key(|scenario| scenario.case_count()) else {
        return Some(Diagnostic::warning(codes::NOTHING_TO_RUN, "there is no scenario to run"));
    };
    (plan.cases().count() > CASE_LIMIT).then(|| {
        Diagnostic::error(codes::TOO_MANY_CASES, format!("the selection has more than {CASE_LIMIT} cases"))
            .at(largest.span)
            .hint("this scenario has the most")
    })
}
