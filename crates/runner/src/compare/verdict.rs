//! What a comparison does to a case's verdict.

use crate::verdict::{badness, judged};
use ironbird_ir::comparison::{Comparison, Profiles};
use ironbird_ir::judgement::RequirementVerdict;
use ironbird_ir::model::Model;
use ironbird_ir::outcome::{Outcome, Verdict};
use ironbird_ir::scenario::Scenario;

/// Leaves the worse of the two outcomes in `shown`, with the logs of both.
pub fn show_worse(shown: &mut Outcome, mut sil: Outcome) -> Profiles {
    let shows_sil = badness(sil.verdict) > badness(shown.verdict);
    let profiles = Profiles { verdicts: [shown.verdict, sil.verdict], ticks: [shown.ticks, sil.ticks], shows_sil };
    let led = |profile: &'static str, outcome: &mut Outcome| {
        std::mem::take(&mut outcome.log).into_iter().map(move |line| format!("{profile}: {line}"))
    };
    let log = led("mil", shown).chain(led("sil", &mut sil)).collect();
    if shows_sil {
        std::mem::swap(shown, &mut sil);
    }
    // A requirement has passed only if it has in both.
    for (own, other) in shown.requirements.iter_mut().zip(sil.requirements) {
        if own.verdict == RequirementVerdict::Passed && other.verdict != own.verdict {
            *own = other;
        }
    }
    shown.log = log;
    profiles
}

/// What a case's outputs were held against.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reference {
    Missing,
    /// The model on both sides, once as generated C. Their being equal says nothing about the system.
    Same,
    Independent,
}

impl Reference {
    pub fn between(mil: &Model, sil: &Model) -> Self {
        let same = mil
            .foreign
            .values()
            .map(|part| &part.implementation)
            .eq(sil.foreign.values().map(|part| &part.implementation));
        if same { Reference::Same } else { Reference::Independent }
    }
}

/// A difference fails the case, and a missing reference leaves it open.
/// Outputs that equal an independent reference pass a case that had nothing else to judge.
pub fn settle(outcome: &mut Outcome, model: &Model, scenario: &Scenario, comparison: Comparison, reference: Reference) {
    let asks_nothing_else =
        scenario.verifies.is_empty() && scenario.flight.is_none() && judged(model, scenario, outcome).is_none();
    if !comparison.is_equal() {
        let verdict = if reference == Reference::Missing { Verdict::Inconclusive } else { Verdict::Failed };
        outcome.verdict = std::cmp::max_by_key(outcome.verdict, verdict, |&verdict| badness(verdict));
    } else if outcome.verdict == Verdict::Inconclusive
        && asks_nothing_else
        && reference == Reference::Independent
        && outcome.ticks > 0
        && !comparison.outputs.is_empty()
    {
        outcome.verdict = Verdict::Passed;
    }
    outcome.comparison = Some(Box::new(comparison));
}
