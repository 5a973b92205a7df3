//! Runs a suite against seeded faults. Each system is compiled once, with all of its faults.

use super::{Chosen, TIMEOUT};
use crate::generate::Workshop;
use crate::run::runner_options;
use crate::{RunOptions, Suite};
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::judgement::RequirementVerdict;
use ironbird_ir::outcome::{Outcome, Verdict};
use ironbird_ir::plan::Plan;
use ironbird_ir::scenario::Scenario;
use ironbird_mutate::{codes, seed, survey};
use ironbird_runner::{RunCase, run_switched};
use std::io;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    FirstFailure,
    EveryFailure,
    /// Checks and traps do not count.
    FirstViolation,
}

impl Wanted {
    fn is_met(self, outcome: &Outcome) -> bool {
        match self {
            Wanted::FirstViolation => outcome.requirements.iter().any(|one| one.verdict == RequirementVerdict::Failed),
            _ => matches!(outcome.verdict, Verdict::Failed | Verdict::Error),
        }
    }
}

/// For each fault, the positions of the scenarios that show it.
pub(super) fn score(
    workshop: &Workshop,
    suite: &Suite,
    faults: &[&Chosen],
    wanted: Wanted,
) -> Result<Vec<Vec<usize>>, Diagnostic> {
    let mut killers = vec![Vec::new(); faults.len()];
    for (system, model) in suite.plan.models.iter().enumerate() {
        let own: Vec<usize> = (0..faults.len()).filter(|&at| faults[at].system == system).collect();
        let scenarios = suite.plan.scenarios.iter().enumerate().filter(|(_, scenario)| scenario.model == system);
        let (positions, scenarios): (Vec<_>, Vec<_>) =
            scenarios.map(|(at, scenario)| (at, Scenario { model: 0, ..scenario.clone() })).unzip();
        if own.is_empty() || scenarios.is_empty() {
            continue;
        }
        let all = survey(model, &suite.sources);
        let (seeded, selector) = seed(model, &own.iter().map(|&at| &all[faults[at].position]).collect::<Vec<_>>());
        let counts: Vec<_> = positions.into_iter().zip(scenarios.iter().map(Scenario::case_count)).collect();
        let plan = Plan { models: vec![seeded], scenarios };
        let (options, cancel) = (runner_options(&RunOptions::new(workshop.worker.clone(), TIMEOUT)), workshop.cancel);
        let refuse =
            |why: String| Diagnostic::error(codes::CANNOT_SCORE, format!("cannot score `{}`: {why}", model.name));
        let found = run_switched(plan, (selector, own.len() + 1), &options, cancel, &|run| trial(&counts, wanted, run));
        let mut found = found.map_err(|error| refuse(error.to_string()))?.into_iter();
        if let Some(&failing) = found.next().unwrap_or_default().first() {
            return Err(refuse(format!("\"{}\" fails with every fault off", suite.plan.scenarios[failing].name)));
        }
        own.into_iter().zip(found).for_each(|(at, found)| killers[at] = found);
    }
    Ok(killers)
}

/// `counts` has the position of each scenario, and how many cases it has.
fn trial(counts: &[(usize, u64)], wanted: Wanted, run: RunCase) -> io::Result<Vec<usize>> {
    let (mut killers, mut first) = (Vec::new(), 0);
    for &(scenario, count) in counts {
        for index in first..first + count {
            let outcome = run(index)?;
            if matches!(outcome.verdict, Verdict::Cancelled | Verdict::NotRun) {
                return Ok(killers);
            } else if wanted.is_met(&outcome) {
                killers.push(scenario);
                break;
            }
        }
        if wanted != Wanted::EveryFailure && !killers.is_empty() {
            break;
        }
        first += count;
    }
    Ok(killers)
}
