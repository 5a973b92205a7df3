//! Runs a suite against seeded faults. Each system is compiled once, with all of its faults.

use super::trial::{Shown, Trial, Wanted};
use super::{Chosen, TIMEOUT};
use crate::generate::Workshop;
use crate::run::runner_options;
use crate::{RunOptions, Suite};
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::plan::Plan;
use ironbird_ir::scenario::Scenario;
use ironbird_mutate::{Seeded, Sight, codes, seed, survey};
use ironbird_runner::{RunCase, run_switched};

/// For each fault, the positions of all the scenarios that kill it.
pub(super) fn killers(workshop: &Workshop, suite: &Suite, faults: &[&Chosen]) -> Result<Vec<Vec<usize>>, Diagnostic> {
    Ok(score(workshop, suite, faults, Wanted::EveryFailure)?.into_iter().map(|shown| shown.killers).collect())
}

pub(super) fn score(
    workshop: &Workshop,
    suite: &Suite,
    faults: &[&Chosen],
    wanted: Wanted,
) -> Result<Vec<Shown>, Diagnostic> {
    let mut shown = vec![Shown::default(); faults.len()];
    for (system, model) in suite.plan.models.iter().enumerate() {
        let own: Vec<usize> = (0..faults.len()).filter(|&at| faults[at].system == system).collect();
        let scenarios = suite.plan.scenarios.iter().enumerate().filter(|(_, scenario)| scenario.model == system);
        let (positions, scenarios): (Vec<_>, Vec<_>) =
            scenarios.map(|(at, scenario)| (at, Scenario { model: 0, ..scenario.clone() })).unzip();
        if own.is_empty() || scenarios.is_empty() {
            continue;
        }
        let all = survey(model, &suite.sources);
        let Seeded { model: seeded, switches, batches } =
            seed(model, &own.iter().map(|&at| &all[faults[at].position]).collect::<Vec<_>>());
        let sights =
            positions.into_iter().zip(&scenarios).map(|(at, one)| (at, one.case_count(), Sight::of(model, one)));
        let trial = Trial { scenarios: sights.collect(), switches: &switches, batches: &batches, wanted };
        let (options, cancel) = (runner_options(&RunOptions::new(workshop.worker.clone(), TIMEOUT)), workshop.cancel);
        let refuse =
            |why: String| Diagnostic::error(codes::CANNOT_SCORE, format!("cannot score `{}`: {why}", model.name));
        let try_batch = |number: usize, run: RunCase| match number.checked_sub(1) {
            Some(batch) => trial.batch(&batches.members[batch], run),
            None => trial.without_faults(run).map(|shown| vec![shown]),
        };
        let selectors = switches.iter().map(|&(selector, _)| selector).collect();
        let plan = Plan { models: vec![seeded], scenarios };
        let found = run_switched(plan, (selectors, batches.members.len() + 1), &options, cancel, &try_batch);
        let mut found = found.map_err(|error| refuse(error.to_string()))?.into_iter().flatten();
        if let Some(&failing) = found.next().unwrap_or_default().killers.first() {
            return Err(refuse(format!("\"{}\" fails with every fault off", suite.plan.scenarios[failing].name)));
        }
        batches.members.iter().flatten().zip(found).for_each(|(&fault, found)| shown[own[fault]] = found);
    }
    Ok(shown)
}
