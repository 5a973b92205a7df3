//! Filters and orders scenarios by how their missions register them, and finds the drafts among them.

use crate::{Selection, Suite, codes};
use ironbird_compile::mission_codes::DRAFT;
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::mission::{Category, Chart, Class, Path};
use ironbird_ir::scenario::Scenario;
use std::cmp::Ordering;
use std::collections::BTreeSet;

type Comparison = fn(&Scenario, &Scenario) -> Ordering;

const ORDERS: [(&str, Comparison); 4] = [
    ("class", |a, b| by(a, b, |scenario| Some(path(scenario)?.class))),
    ("category", |a, b| by(a, b, |scenario| Some(path(scenario)?.category))),
    ("frequency", |a, b| by(a, b, |scenario| Some(-path(scenario)?.frequency?))),
    ("requirement", |a, b| by(a, b, |scenario| scenario.verifies.iter().min())),
];

fn path(scenario: &Scenario) -> Option<&Path> {
    scenario.flight.as_ref().map(|flight| &flight.path)
}

/// What has no key comes last.
fn by<'s, Key: PartialOrd>(a: &'s Scenario, b: &'s Scenario, key: fn(&'s Scenario) -> Option<Key>) -> Ordering {
    let [a, b] = [a, b].map(key).map(|key| (key.is_none(), key));
    a.partial_cmp(&b).unwrap_or(Ordering::Equal)
}

/// The items that some words name, in the order of the words.
fn named<T: Copy>(what: &str, words: &[String], all: &[(&str, T)]) -> Result<Vec<T>, Diagnostic> {
    let find = |word: &String| {
        all.iter().find(|(name, _)| name == word).map(|&(_, item)| item).ok_or_else(|| {
            let names: Vec<_> = all.iter().map(|&(name, _)| name).collect();
            Diagnostic::error(codes::UNKNOWN_SELECTION, format!("there is no {what} `{word}`"))
                .hint(format!("it is one of `{}`", names.join("`, `")))
        })
    };
    words.iter().map(find).collect()
}

impl Selection {
    pub(crate) fn has_filters(&self) -> bool {
        !(self.classes.is_empty() && self.categories.is_empty() && self.verifies.is_empty())
            || self.min_frequency.is_some()
    }

    /// Keeps the scenarios that pass every filter, and puts them in the order asked for.
    pub(crate) fn arrange(&self, scenarios: &mut Vec<Scenario>) -> Result<(), Diagnostic> {
        let classes = named("class", &self.classes, &Class::ALL.map(|class| (class.name(), class)))?;
        let categories = named("category", &self.categories, &Category::ALL.map(|one| (one.name(), one)))?;
        let orders = named("order", &self.order, &ORDERS)?;
        let linked = || scenarios.iter().flat_map(|scenario| &scenario.verifies).map(String::as_str);
        if let Some(id) = self.verifies.iter().find(|&id| !linked().any(|linked| linked == id)) {
            let unknown = Diagnostic::error(codes::UNKNOWN_SELECTION, format!("nothing selected verifies `{id}`"));
            return Err(unknown.suggest(id, linked()));
        }
        scenarios.retain(|scenario| {
            let path = path(scenario);
            (classes.is_empty() || path.is_some_and(|path| classes.contains(&path.class)))
                && (categories.is_empty() || path.is_some_and(|path| categories.contains(&path.category)))
                && self.min_frequency.is_none_or(|least| path.is_some_and(|path| path.frequency >= Some(least)))
                && (self.verifies.is_empty() || scenario.verifies.iter().any(|id| self.verifies.contains(id)))
        });
        scenarios.sort_by(|a, b| orders.iter().fold(Ordering::Equal, |order, compare| order.then(compare(a, b))));
        Ok(())
    }
}

impl Suite {
    /// An error for each thing that a selected mission still lacks, and for stale tests. With any, the suite cannot run.
    pub fn lacks(&self) -> Vec<Diagnostic> {
        let flights = self.plan.scenarios.iter().filter_map(|one| Some((one.model, one.flight.as_ref()?.chart)));
        let mut charts: BTreeSet<(usize, usize)> = flights.collect();
        // A mission with no path yet has no scenario that could be selected.
        for (model, all) in self.plan.models.iter().map(|model| &model.charts).enumerate() {
            let is_meant =
                |chart: &Chart| self.selection.is_whole_project() || self.selection.missions.contains(&chart.name);
            charts.extend(
                (0..all.len()).filter(|&at| all[at].paths.is_empty() && is_meant(&all[at])).map(|at| (model, at)),
            );
        }
        let charts = charts.into_iter().map(|(model, chart)| &self.plan.models[model].charts[chart]);
        let lacks = charts.flat_map(|chart| {
            let draft = |(span, what): &(_, String)| {
                Diagnostic::error(DRAFT, format!("mission `{}` is a draft: {what}", chart.name)).at(*span)
            };
            chart.lacks.iter().map(draft)
        });
        lacks.chain(self.stale_tests()).collect()
    }
}
