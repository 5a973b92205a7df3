use super::*;
use crate::compare::verdict::{Reference, settle, show_worse};
use Verdict::*;
use ironbird_ir::Id;
use ironbird_ir::comparison::{Comparison, Difference, Excess};
use ironbird_ir::fault::Enabling;
use ironbird_ir::mission::Log;
use ironbird_ir::outcome::{Cause, Fault};
use ironbird_ir::plan::Plan;
use std::sync::LazyLock;

const PLAIN: usize = 0;
const VERIFIES: usize = 1;
const WAIVES: usize = 2;
const MISSION: usize = 3;

static PLAN: LazyLock<Plan> = LazyLock::new(|| {
    let source = r#"
        system S { tick 1 s; input u: real; output y: real; y = u }
        requirement "A" { always(y >= 0) }
        requirement "B" { always(y <= 9) }
        fault Needed { sent y: stuck(1) }
        fault Optional { sent y: stuck(1); optional }
        scenario "Plain" { setup { check y == 0 }; check y == 0 for 1 s }
        scenario "Verifies" { verifies "A"; check y == 0 for 1 s }
        scenario "Waives" { waives "A" because "of a test"; check y == 0 for 1 s }
        mission M { element E { u }; phase P for 1 s { u: set(1) }; path "P" nominal { P } }"#;
    ironbird_specimen::compile_plan(source, "")
});

/// The first step of `PLAIN` is in its setup, and the second in its body.
fn steps(statuses: &[StepStatus]) -> Outcome {
    let step =
        |(instruction, &status)| StepOutcome { instruction, status, tick: 1, observed: vec![], mismatches: vec![] };
    Outcome { ticks: 1, steps: (0..).zip(statuses).map(step).collect(), ..Outcome::default() }
}

fn requirements(verdicts: [RequirementVerdict; 2]) -> Outcome {
    let judgement = |(requirement, verdict)| Judgement { requirement, verdict, ..Judgement::default() };
    Outcome { requirements: verdicts.into_iter().enumerate().map(judgement).collect(), ..steps(&[]) }
}

fn enabled(fault: usize, active: Option<(u64, u64)>, hits: u64, outcome: Outcome) -> Outcome {
    let enabling = Enabling { fault, tick: 0, active, hits, hit: None, a: None, b: None, seed: 0 };
    Outcome { enablings: vec![enabling], ..outcome }
}

fn passing() -> Outcome {
    steps(&[StepStatus::Done, StepStatus::Passed])
}

fn reached(scenario: usize, mut outcome: Outcome) -> Outcome {
    reach(&PLAN.models[0], &PLAN.scenarios[scenario], &mut outcome, false);
    outcome
}

#[test]
fn a_step_passes_a_case_only_from_its_body() {
    use StepStatus as S;
    for (statuses, expected) in [
        ([S::Done, S::Passed], Passed),
        ([S::Passed, S::Done], Inconclusive),
        ([S::Passed, S::Skipped], Inconclusive),
        ([S::Unmet, S::Passed], Inconclusive),
        ([S::Failed, S::Passed], Failed),
        ([S::TooEarly, S::Unmet], Failed),
        ([S::Passed, S::TimedOut], Failed),
    ] {
        assert_eq!(reached(PLAIN, steps(&statuses)).verdict, expected, "{statuses:?}");
    }
}

#[test]
fn an_undecided_requirement_counts_where_it_is_claimed() {
    use RequirementVerdict as R;
    for (verdicts, expected) in [
        ([R::Passed, R::Vacuous], [Passed, Passed, Inconclusive, Passed]),
        ([R::Vacuous, R::Vacuous], [Inconclusive; 4]),
        ([R::Vacuous, R::Passed], [Passed, Inconclusive, Passed, Passed]),
        ([R::Inconclusive, R::Passed], [Passed, Inconclusive, Passed, Inconclusive]),
        ([R::Failed, R::Passed], [Failed, Failed, Passed, Failed]),
        ([R::Inconclusive, R::Failed], [Failed; 4]),
    ] {
        let found =
            [PLAIN, VERIFIES, WAIVES, MISSION].map(|scenario| reached(scenario, requirements(verdicts)).verdict);
        assert_eq!(found, expected, "{verdicts:?}");
    }
}

#[test]
fn a_flight_or_a_fault_that_did_not_go_as_planned_is_no_pass() {
    let flown = |shortfall| Outcome { flight: Some(Box::new(Log { shortfall, ..Log::default() })), ..passing() };
    for (outcome, expected) in [
        (flown(None), Passed),
        (flown(Some(Shortfall::Missed { trigger: 0 })), Inconclusive),
        (flown(Some(Shortfall::Overdue { phase: 0 })), Failed),
        (enabled(0, Some((1, 1)), 1, passing()), Passed),
        (enabled(0, Some((1, 1)), 0, passing()), Inconclusive),
        (enabled(1, Some((1, 1)), 0, passing()), Passed),
        (enabled(1, None, 0, passing()), Inconclusive),
    ] {
        assert_eq!(reached(PLAIN, outcome.clone()).verdict, expected, "{outcome:?}");
    }
}

#[test]
fn a_fault_beats_a_cancellation_which_beats_the_rest() {
    let fault = Fault { cause: Cause::Range, message: String::new(), span: Default::default(), tick: None };
    for (fault, expected) in [(None, Cancelled), (Some(fault), Error)] {
        let mut outcome = Outcome { fault, ..steps(&[StepStatus::Failed]) };
        reach(&PLAN.models[0], &PLAN.scenarios[PLAIN], &mut outcome, true);
        assert_eq!(outcome.verdict, expected);
    }
}

#[test]
fn equal_outputs_pass_only_a_case_with_nothing_else_in_question() {
    let output = |first_beyond| Difference { signal: Id::new(0), maximum: 0.0, maximum_at: 0, first_beyond };
    let equal = Comparison { outputs: vec![output(None)], ..Comparison::default() };
    let differing =
        Comparison { outputs: vec![output(Some(Excess { tick: 1, reference: 0, actual: 1 }))], ..equal.clone() };
    let blocked = Comparison { obstacle: Some("cut short".into()), ..equal.clone() };
    let (idle, nothing, other) = (|| steps(&[StepStatus::Done]), Comparison::default(), Reference::Independent);
    for (scenario, outcome, comparison, reference, expected) in [
        (PLAIN, idle(), &equal, other, Passed),
        (PLAIN, idle(), &equal, Reference::Same, Inconclusive),
        (PLAIN, idle(), &nothing, other, Inconclusive),
        (PLAIN, Outcome { ticks: 0, ..idle() }, &equal, other, Inconclusive),
        (PLAIN, steps(&[StepStatus::Unmet]), &equal, other, Inconclusive),
        (PLAIN, enabled(0, None, 0, idle()), &equal, other, Inconclusive),
        (PLAIN, steps(&[StepStatus::Failed]), &equal, other, Failed),
        (VERIFIES, idle(), &equal, other, Inconclusive),
        (MISSION, steps(&[]), &equal, other, Inconclusive),
        (PLAIN, passing(), &differing, Reference::Same, Failed),
        (PLAIN, passing(), &blocked, other, Failed),
        (PLAIN, passing(), &blocked, Reference::Missing, Inconclusive),
        (PLAIN, steps(&[StepStatus::Failed]), &blocked, Reference::Missing, Failed),
    ] {
        let mut outcome = reached(scenario, outcome);
        settle(&mut outcome, &PLAN.models[0], &PLAN.scenarios[scenario], comparison.clone(), reference);
        assert_eq!(outcome.verdict, expected, "{outcome:?}");
    }
    let mut cancelled = Outcome { verdict: Cancelled, ..idle() };
    settle(&mut cancelled, &PLAN.models[0], &PLAN.scenarios[PLAIN], equal, other);
    assert_eq!(cancelled.verdict, Cancelled);
    assert!(Reference::between(&PLAN.models[0], &PLAN.models[0]) == Reference::Same);
}

#[test]
fn of_two_profiles_the_worse_is_shown() {
    let order = [Passed, Inconclusive, Failed, NotRun, Cancelled, Error];
    for (mil, sil) in (0..order.len()).flat_map(|mil| (0..order.len()).map(move |sil| (mil, sil))) {
        let [mut shown, other] = [mil, sil].map(|at| Outcome { verdict: order[at], ..Outcome::default() });
        let profiles = show_worse(&mut shown, other);
        assert_eq!((shown.verdict, profiles.shows_sil), (order[mil.max(sil)], sil > mil));
    }
}
