//! A case's verdict: the worst of what its steps, requirements, flight and named faults make of it.

#[cfg(test)]
mod tests;

use ironbird_ir::judgement::{Judgement, RequirementVerdict};
use ironbird_ir::mission::Shortfall;
use ironbird_ir::model::Model;
use ironbird_ir::outcome::{Outcome, StepOutcome, StepStatus, Verdict};
use ironbird_ir::scenario::Scenario;

pub fn badness(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Passed => 0,
        Verdict::Inconclusive => 1,
        Verdict::Failed => 2,
        Verdict::NotRun => 3,
        Verdict::Cancelled => 4,
        Verdict::Error => 5,
    }
}

/// Applies the scenario's waivers, and sets the verdict.
pub fn reach(model: &Model, scenario: &Scenario, outcome: &mut Outcome, is_cancelled: bool) {
    for judgement in &mut outcome.requirements {
        if scenario.waives.iter().any(|waiver| waiver.requirement == model.requirements[judgement.requirement].id) {
            judgement.verdict = RequirementVerdict::Waived;
        } else if judgement.verdict == RequirementVerdict::Passed && (outcome.fault.is_some() || is_cancelled) {
            // The ticks that never ran might have violated it.
            judgement.verdict = RequirementVerdict::Inconclusive;
        }
    }
    outcome.verdict = match outcome.fault {
        Some(_) => Verdict::Error,
        None if is_cancelled => Verdict::Cancelled,
        None => judged(model, scenario, outcome).unwrap_or(Verdict::Inconclusive),
    };
}

/// None if nothing speaks for the case or against it.
pub fn judged(model: &Model, scenario: &Scenario, outcome: &Outcome) -> Option<Verdict> {
    let steps = outcome.steps.iter().filter_map(|step| of_step(scenario, step));
    let is_undecided = scenario.is_undecided_by(model);
    let requirements = outcome.requirements.iter().filter_map(|judgement| of_requirement(judgement, &is_undecided));
    let flight = outcome.flight.as_ref().and_then(|log| log.shortfall).map(|shortfall| match shortfall {
        Shortfall::Overdue { .. } => Verdict::Failed,
        Shortfall::Missed { .. } => Verdict::Inconclusive,
    });
    let untested =
        outcome.enablings.iter().filter(|enabling| !enabling.is_tested(model)).map(|_| Verdict::Inconclusive);
    steps.chain(requirements).chain(flight).chain(untested).max_by_key(|&verdict| badness(verdict))
}

fn of_step(scenario: &Scenario, step: &StepOutcome) -> Option<Verdict> {
    match step.status {
        StepStatus::Failed | StepStatus::TimedOut | StepStatus::TooEarly => Some(Verdict::Failed),
        StepStatus::Unmet => Some(Verdict::Inconclusive),
        StepStatus::Passed => {
            scenario.is_in_body(scenario.instructions[step.instruction as usize].position).then_some(Verdict::Passed)
        }
        StepStatus::Done | StepStatus::Interrupted | StepStatus::Skipped => None,
    }
}

fn of_requirement(judgement: &Judgement, is_undecided: impl Fn(&Judgement) -> bool) -> Option<Verdict> {
    match judgement.verdict {
        RequirementVerdict::Failed => Some(Verdict::Failed),
        RequirementVerdict::Passed => Some(Verdict::Passed),
        _ => is_undecided(judgement).then_some(Verdict::Inconclusive),
    }
}
