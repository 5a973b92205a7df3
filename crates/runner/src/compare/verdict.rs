//! What a comparison does to a case's verdict.

use ironbird_ir::comparison::{Comparison, Profiles};
use ironbird_ir::outcome::{Outcome, StepStatus, Verdict};
use ironbird_ir::scenario::Scenario;

fn badness(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Passed => 0,
        Verdict::Inconclusive => 1,
        Verdict::Failed => 2,
        Verdict::NotRun => 3,
        Verdict::Cancelled => 4,
        Verdict::Error => 5,
    }
}

/// Leaves the worse of the two outcomes in `shown`, with the logs of both.
pub fn show_worse(shown: &mut Outcome, mut sil: Outcome) -> Profiles {
    let shows_sil = badness(sil.verdict) > badness(shown.verdict);
    let profiles = Profiles { verdicts: [shown.verdict, sil.verdict], ticks: [shown.ticks, sil.ticks], shows_sil };
    let led = |profile: &'static str, outcome: &mut Outcome| {
        std::mem::take(&mut outcome.log).into_iter().map(move |line| format!("{profile}: {line}"))
    };
    let log = led("mil", shown).chain(led("sil", &mut sil)).collect();
    if shows_sil {
        *shown = sil;
    }
    shown.log = log;
    profiles
}

/// A difference fails the case, and a missing reference leaves it open.
/// Equal outputs pass a case that had nothing else to judge.
pub fn settle(outcome: &mut Outcome, scenario: &Scenario, comparison: Comparison, lacks_reference: bool) {
    let asks_nothing_else = scenario.verifies.is_empty()
        && scenario.flight.is_none()
        && outcome.steps.iter().all(|step| step.status == StepStatus::Done);
    if !comparison.is_equal() {
        let verdict = if lacks_reference { Verdict::Inconclusive } else { Verdict::Failed };
        outcome.verdict = std::cmp::max_by_key(outcome.verdict, verdict, |&verdict| badness(verdict));
    } else if outcome.verdict == Verdict::Inconclusive
        && asks_nothing_else
        && outcome.ticks > 0
        && !comparison.outputs.is_empty()
    {
        outcome.verdict = Verdict::Passed;
    }
    outcome.comparison = Some(Box::new(comparison));
}
