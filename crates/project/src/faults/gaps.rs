//! Finds the parts of a model of which the requirements say nothing.

use super::examine::{Examined, admit, examine};
use super::score::score;
use super::settle::settle;
use super::trial::Wanted;
use super::{Chosen, FaultOptions, Findings, choose, conclude, credit, verdict};
use crate::coverage::qualified;
use crate::generate::{Workshop, is_unedited};
use crate::{Refusal, Selection, Snapshot, Suite};
use ironbird_coverage::{Criterion, Request};
use ironbird_evidence::coverage::Excerpt;
use ironbird_evidence::faults::{FaultStatus, Gaps, SeededFault, Unreached};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

const STRUCTURE: [Criterion; 3] = [Criterion::State, Criterion::Transition, Criterion::Decision];
/// For each system's tests of its requirements.
const GENERATION: Duration = Duration::from_secs(20);

pub fn gaps(project: &Path, options: &FaultOptions, cancel: &AtomicBool) -> Result<Findings<Gaps>, Refusal> {
    let request = Request { criteria: STRUCTURE.into(), ..Request::default() };
    let mut workshop = Workshop::open(Snapshot::read(project)?, &options.worker, cancel)?;
    let mut examined = admit(&mut workshop, &request)?;
    workshop.find_solver()?;
    let mut made = requirement_tests(&mut workshop, options.seed)?;
    let mut of_made = examine(&mut made, &request, workshop.worker, cancel)?;
    of_made.keep_passing(&mut made);

    // A generated test verifies whatever it passes, though it may have been made to cover the model.
    let (suite, count) = (&workshop.suite, examined.scenarios.len());
    let is_generated: Vec<bool> = suite.sources.iter().map(|(_, file)| is_unedited(&file.text)).collect();
    let written = suite.plan.scenarios.iter().enumerate();
    let written = written.filter(|(_, one)| !one.verifies.is_empty() && !is_generated[one.span.file.0 as usize]);
    let tests: Vec<usize> = written.map(|(at, _)| at).chain(count..count + of_made.scenarios.len()).collect();
    examined.scenarios.extend(of_made.scenarios);
    let unreached = unreached(suite, &examined, &tests);

    let (chosen, _) = choose(&mut workshop.suite, options);
    let (seeded, unnoticed) = (chosen.len(), unnoticed(&workshop, &made, chosen, options)?);
    let verdict = verdict(&workshop, seeded == 0, !unreached.is_empty() || !unnoticed.is_empty());
    Ok(conclude(workshop, Gaps { verdict, tests: tests.len(), unreached, seeded, unnoticed }))
}

/// Tests for UFC coverage, which are made from the requirements alone.
fn requirement_tests(workshop: &mut Workshop, seed: u64) -> Result<Suite, Refusal> {
    let (request, mut made) = (Request { criteria: [Criterion::Ufc].into(), ..Request::default() }, Vec::new());
    for (system, model) in workshop.suite.plan.models.clone().into_iter().enumerate() {
        if model.foreign.is_empty() {
            let tests = workshop.search(&workshop.job(model, &request, seed, GENERATION))?.tests;
            made.extend(tests.into_iter().map(|test| workshop.name(system, "A test for UFC", test.steps)));
        }
    }
    workshop.compile(&made, &Selection::default())
}

fn unreached(suite: &Suite, examined: &Examined, tests: &[usize]) -> Vec<Unreached> {
    let missed = examined.ways(tests).into_iter().filter(|(.., way)| way.is_none());
    let mut missed = Vec::from_iter(missed.map(|(system, obligation, _)| Unreached {
        id: qualified(&suite.plan.models, system, obligation),
        excerpt: Excerpt::new(&suite.sources, obligation.span),
    }));
    missed.sort_by(|a, b| a.excerpt.cmp(&b.excerpt));
    missed
}

fn unnoticed(
    workshop: &Workshop,
    made: &Suite,
    mut chosen: Vec<Chosen>,
    options: &FaultOptions,
) -> Result<Vec<SeededFault>, Refusal> {
    let mut faults: Vec<_> = chosen.iter().map(|one| one.entry(&workshop.suite)).collect();
    for suite in [&workshop.suite, made] {
        let found = score(workshop, suite, &Vec::from_iter(&chosen), Wanted::FirstViolation)?;
        let quiet = chosen.into_iter().zip(faults).zip(found).filter(|(_, shown)| !shown.violates);
        let credited = quiet.map(|((one, mut entry), shown)| {
            if let Some(&first) = shown.killers.first().filter(|_| entry.status == FaultStatus::Survived) {
                credit(&mut entry, &suite.plan.scenarios[first].name);
            }
            (one, entry)
        });
        (chosen, faults) = credited.unzip();
    }
    if let Some(budget) = options.budget {
        settle(workshop, &chosen, &mut faults, (budget, options.seed));
    }
    faults.retain(|entry| entry.status != FaultStatus::Equivalent);
    Ok(faults)
}
