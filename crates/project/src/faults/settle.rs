//! Proves each survivor equivalent, or finds inputs that tell it from the model.

use super::Chosen;
use crate::generate::Workshop;
use ironbird_coverage::{Purpose, Request};
use ironbird_evidence::faults::{FaultStatus, SeededFault};
use ironbird_generate::{Fate, Step};
use ironbird_mutate::product;
use std::time::{Duration, Instant};

/// The time for each survivor in the first round, so that hard ones do not starve easy ones. It grows from there.
const FIRST_SHARE: Duration = Duration::from_millis(500);
const GROWTH: u32 = 4;

enum Finding {
    Equivalent(String),
    Differs(Vec<Step>),
    Undecided,
    Beyond(String),
}

/// Marks the equivalent ones among the survivors, and gives tests for others, each with its fault's position.
pub(super) fn settle(
    workshop: &Workshop,
    faults: &[Chosen],
    entries: &mut [SeededFault],
    (budget, seed): (Duration, u64),
) -> Vec<(usize, Vec<Step>)> {
    let mut open: Vec<usize> = (0..faults.len()).filter(|&at| entries[at].status == FaultStatus::Survived).collect();
    let (deadline, mut share, mut tests) = (Instant::now() + budget, FIRST_SHARE, Vec::new());
    let left = || deadline.checked_duration_since(Instant::now()).filter(|_| !workshop.is_cancelled());
    while !open.is_empty() && left().is_some() {
        open.retain(|&at| {
            let found = left().map_or(Finding::Undecided, |left| compare(workshop, &faults[at], share.min(left), seed));
            let is_open = matches!(found, Finding::Undecided);
            entries[at].remark = Some(match found {
                Finding::Equivalent(method) => {
                    entries[at].status = FaultStatus::Equivalent;
                    format!("by {method}")
                }
                Finding::Differs(steps) => {
                    tests.push((at, steps));
                    "some inputs show it".into()
                }
                Finding::Undecided => "undecided within the budget".into(),
                Finding::Beyond(why) => why,
            });
            is_open
        });
        share = share.saturating_mul(GROWTH);
    }
    tests.sort_by_key(|&(at, _)| at);
    tests
}

fn compare(workshop: &Workshop, chosen: &Chosen, budget: Duration, seed: u64) -> Finding {
    let model = &workshop.suite.plan.models[chosen.system];
    let Some(both) = product(model, &chosen.fault) else {
        return Finding::Beyond("not analysed, since the system has foreign parts or no outputs".into());
    };
    let mut job = workshop.job(both, &Request { goals: true, ..Request::default() }, seed, budget);
    job.seeks_faults = true;
    // The test of a violation ends in the tick that shows it, where every output is checked.
    job.coverage.obligations.iter_mut().for_each(|goal| goal.purpose = Purpose::Violation(0));
    let harvest = match workshop.search(&job) {
        Ok(harvest) => harvest,
        Err(error) => return Finding::Beyond(error.message),
    };
    if let Some(mut test) = harvest.tests.into_iter().next() {
        for step in &mut test.steps {
            if let Step::Hold(values, _) | Step::Check(values) = step {
                values.retain(|(signal, _)| signal.index() < model.signals.len());
            }
        }
        test.steps.retain(|step| *step != Step::Check(Vec::new()));
        return Finding::Differs(test.steps);
    }
    if harvest.dead_end.is_some_and(|dead_end| dead_end.is_inevitable) {
        return Finding::Beyond("not analysed, since no run was found that goes on keeping the assumptions".into());
    }
    let [goal] = &job.coverage.obligations[..] else { return Finding::Undecided };
    let never_traps = harvest.hazards.iter().all(|hazard| hazard.fate.is_unreachable());
    match goal.ways.concat()[..] {
        [mark] if goal.obstacle.is_none() && never_traps => match &harvest.marks[mark] {
            Fate::Unreachable(proofs) => Finding::Equivalent(harvest.proofs[proofs[0]].method.clone()),
            _ => Finding::Undecided,
        },
        _ if harvest.hazards.iter().any(|hazard| hazard.fate == Fate::ReachedAtExtremes) => {
            Finding::Beyond("it traps, for extreme values of inputs that have no range".into())
        }
        _ => Finding::Undecided,
    }
}
