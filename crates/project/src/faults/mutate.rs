//! Scores a project's suite, and tops it up.

use super::examine::{admit, examine};
use super::score::score;
use super::settle::settle;
use super::trial::Wanted;
use super::{Chosen, FaultOptions, Findings, choose, conclude, credit, verdict};
use crate::generate::Workshop;
use crate::output::write_atomically;
use crate::snapshot::shown;
use crate::{Refusal, Selection, Snapshot, Suite};
use ironbird_coverage::Request;
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::faults::{FaultCounts, FaultStatus, Mutated, SeededFault};
use ironbird_generate::Step;
use std::path::Path;
use std::sync::atomic::AtomicBool;

/// With `adds_tests`, it writes tests for the survivors, and counts what their text kills.
pub fn mutate(
    project: &Path,
    options: &FaultOptions,
    adds_tests: bool,
    cancel: &AtomicBool,
) -> Result<Findings<Mutated>, Refusal> {
    let mut workshop = Workshop::open(Snapshot::read(project)?, &options.worker, cancel)?;
    admit(&mut workshop, &Request::default())?;
    let (chosen, possible) = choose(&mut workshop.suite, options);
    let mut faults: Vec<_> = chosen.iter().map(|one| one.entry(&workshop.suite)).collect();
    kill(&workshop, &workshop.suite, &chosen, &mut faults)?;
    let (mut file, mut tests) = (None, Vec::new());
    if let Some(budget) = options.budget.filter(|_| FaultCounts::of(&faults).survived > 0) {
        workshop.find_solver()?;
        let found = settle(&workshop, &chosen, &mut faults, (budget, options.seed));
        if adds_tests && !found.is_empty() {
            (file, tests) = top_up(&mut workshop, &chosen, &mut faults, found)?;
        }
    }
    let counts = FaultCounts::of(&faults);
    let verdict = verdict(&workshop, counts.killed == 0, counts.survived > 0);
    Ok(conclude(workshop, Mutated { verdict, counts, possible, faults, file, tests }))
}

/// Runs a suite against the survivors.
fn kill(workshop: &Workshop, suite: &Suite, chosen: &[Chosen], faults: &mut [SeededFault]) -> Result<(), Diagnostic> {
    let alive = chosen.iter().zip(faults).filter(|(_, entry)| entry.status == FaultStatus::Survived);
    let (chosen, entries): (Vec<_>, Vec<_>) = alive.unzip();
    for (entry, shown) in entries.into_iter().zip(score(workshop, suite, &chosen, Wanted::FirstFailure)?) {
        shown.killers.first().into_iter().for_each(|&first| credit(entry, &suite.plan.scenarios[first].name));
    }
    Ok(())
}

/// Keeps the tests that pass on the model and are the first to kill something. Gives their file and their names.
fn top_up(
    workshop: &mut Workshop,
    chosen: &[Chosen],
    faults: &mut [SeededFault],
    found: Vec<(usize, Vec<Step>)>,
) -> Result<(Option<String>, Vec<String>), Refusal> {
    let mut made = Vec::new();
    for (at, steps) in found {
        let (entry, system) = (&mut faults[at], chosen[at].system);
        let part = if entry.part.is_empty() { &entry.system } else { &entry.part };
        made.push(workshop.name(system, &format!("Fault in {part}: {}", entry.description), steps));
        entry.remark = Some("some inputs show it, but their test does not pass, or tolerates the difference".into());
    }
    let mut suite = workshop.compile(&made, &Selection::default())?;
    examine(&mut suite, &Request::default(), workshop.worker, workshop.cancel)?.keep_passing(&mut suite);
    kill(workshop, &suite, chosen, faults)?;
    made.retain(|test| faults.iter().any(|entry| entry.killed_by.as_ref() == Some(&test.name)));
    if made.is_empty() || workshop.is_cancelled() {
        return Ok((None, Vec::new()));
    }
    let path = workshop.path("faults");
    write_atomically(&path, workshop.text(&made).as_bytes())?;
    Ok((Some(shown(&path)), made.into_iter().map(|test| test.name).collect()))
}
