//! Keeps the traces of cases that failed or faulted.
//!
//! Tracing every case would cost many times the run, so those that are chosen run again. A trace is kept only if
//! its case then ends exactly as it did. Slow cases of foreign code are traced the first time.

use super::RunOptions;
use crate::scratch::Scratch;
use crate::store::ArchiveWriter;
use ironbird_evidence::CaseRun;
use ironbird_evidence::record::{KeptTrace, TraceBudget, TraceFate};
use ironbird_ir::outcome::{Cause, Outcome, Verdict};
use ironbird_ir::plan::Plan;
use ironbird_runner::{Options, run_again, trace_name};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fs, io};

/// Running cases again may take this long, and a tenth of the run's own time.
const LEAST_TIME: Duration = Duration::from_secs(2);
const FOLDER: &str = "traces/";

#[derive(Default)]
pub(super) struct Traces {
    budget: TraceBudget,
    /// Each wanted trace's place among the chosen, and how its case ended.
    wanted: Vec<(usize, Outcome)>,
}

impl Traces {
    pub fn offer(&mut self, case: &CaseRun) {
        let (outcome, scenario) = (case.outcome, &case.scenario().name);
        if !matches!(outcome.verdict, Verdict::Failed | Verdict::Error) || !self.budget.has_room(scenario) {
            return;
        }
        let fate = match outcome.fault.as_ref().map(|fault| fault.cause) {
            Some(Cause::Crash | Cause::Timeout) => TraceFate::Omitted("the case crashed or ran out of time".into()),
            _ => TraceFate::File(FOLDER.to_owned() + &trace_name(case.index, &case.name())),
        };
        let signals = case.model().signals.iter().filter(|(_, signal)| !signal.is_static()).count() as u64;
        let values = (outcome.ticks + 1).saturating_mul(signals + 1);
        if self.budget.offer(KeptTrace { case: case.index, scenario: scenario.clone(), values, fate }) {
            self.wanted.push((self.budget.chosen.len() - 1, outcome.clone()));
        }
    }

    /// Adds the traces to the archive. `options` are those of the run, which took `spent`.
    pub fn keep(
        self,
        plan: &Plan,
        options: &Options,
        spent: Duration,
        cancel: &AtomicBool,
        archive: &mut ArchiveWriter,
    ) -> io::Result<Vec<KeptTrace>> {
        let (mut chosen, mut missing) = (self.budget.chosen, Vec::new());
        for (place, outcome) in self.wanted {
            match options
                .traces
                .as_ref()
                .or(options.failure_traces.as_ref())
                .and_then(|folder| read(folder, &chosen[place]).ok())
            {
                Some((name, csv)) => archive.file(&name, csv)?,
                None => missing.push((place, outcome)),
            }
        }
        if missing.is_empty() {
            return Ok(chosen);
        }
        let deadline = Instant::now() + LEAST_TIME + spent / 10;
        let should_stop = || cancel.load(Ordering::Relaxed) || Instant::now() > deadline;
        let indices: Vec<u64> = missing.iter().map(|&(place, _)| chosen[place].case).collect();
        let again = Scratch::new().and_then(|scratch| {
            let options = Options { traces: Some(scratch.path().into()), frames: None, ..options.clone() };
            Ok((run_again(plan, &indices, &options, &should_stop)?, scratch))
        });
        for (turn, (place, first)) in missing.iter().enumerate() {
            let found = match again.as_ref().map(|(outcomes, scratch)| (outcomes.get(turn), scratch)) {
                Ok((Some(second), scratch)) if is_same(first, second) => {
                    read(scratch.path(), &chosen[*place]).map_err(|_| "the case ended before it began".into())
                }
                Ok((Some(_), _)) => {
                    Err("the case ended differently when it ran again, so it is not deterministic".into())
                }
                Ok((None, _)) => Err("there was no time to run the case again; `--trace` writes every trace".into()),
                Err(error) => Err(format!("the case could not run again: {error}")),
            };
            match found {
                Ok((name, csv)) => archive.file(&name, csv)?,
                Err(why) => chosen[*place].fate = TraceFate::Omitted(why),
            }
        }
        Ok(chosen)
    }
}

/// Gives the runner a folder for the traces that it takes unasked, which lasts until the result is dropped.
pub(super) fn watch_slow_cases(plan: &Plan, options: &RunOptions, running: &mut Options) -> Option<Scratch> {
    let is_kept = options.history || options.evidence.is_some();
    let is_foreign = plan.models.iter().any(|model| !model.foreign.is_empty());
    let scratch = (is_kept && is_foreign).then(Scratch::new)?.ok()?;
    running.failure_traces = Some(scratch.path().into());
    Some(scratch)
}

/// A log may hold the time of day, and has no bearing on the signals.
fn is_same(first: &Outcome, second: &Outcome) -> bool {
    *first == Outcome { log: first.log.clone(), ..second.clone() }
}

fn read(folder: &Path, trace: &KeptTrace) -> io::Result<(String, Vec<u8>)> {
    let name = trace.file().unwrap_or_default();
    Ok((name.into(), fs::read(folder.join(name.trim_start_matches(FOLDER)))?))
}
