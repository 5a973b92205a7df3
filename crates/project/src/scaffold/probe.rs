//! Runs an FMU to learn what a first scenario can expect of it.

use super::SOURCE_NAME;
use super::bench::Bench;
use crate::output::unwritable;
use crate::scratch::Scratch;
use crate::{Refusal, RunOptions, Selection, Suite, Worker, codes};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::{CaseRun, Sink};
use ironbird_ir::Value;
use ironbird_ir::outcome::{Fault, StepStatus};
use std::sync::atomic::AtomicBool;
use std::time::Duration;
use std::{env, fs, io};

/// The source of the project, and a warning if it has no checks.
pub(super) fn record(
    mut bench: Bench,
    archive: &[u8],
    worker: Worker,
    cancel: &AtomicBool,
) -> Result<(String, Option<Diagnostic>), Refusal> {
    let scratch = Scratch::new().map_err(|error| unwritable(&env::temp_dir(), &error))?;
    let write = |name: &str, bytes: &[u8]| {
        let path = scratch.path().join(name);
        fs::write(&path, bytes).map_err(|error| unwritable(&path, &error))
    };
    write(bench.file, archive)?;
    let options = RunOptions::new(worker, Duration::from_secs(60));
    let why = loop {
        write(SOURCE_NAME, bench.probing().as_bytes())?;
        let mut seen = Observation::default();
        let suite = Suite::load(scratch.path(), &Selection::default())?;
        if let Some(error) = suite.run(&options, cancel, &mut [("", &mut seen)])?.errors.pop() {
            break error.message;
        }
        match seen.fault {
            None if seen.values.is_empty() => break "the FMU has no scalar output to check".into(),
            None => return Ok((bench.expecting(&seen.values), None)),
            // The FMU may not bear the stimulus, or may end before its own suggested length.
            Some(Fault { tick: Some(_), .. }) if bench.stimulus.is_some() => bench.stimulus = None,
            Some(Fault { tick: Some(tick @ 2..), .. }) if bench.ticks > 1 => bench.ticks = tick.min(bench.ticks) / 2,
            Some(fault) => break fault.message,
        }
    };
    let warning = Diagnostic::warning(codes::NO_FIRST_CHECK, format!("the scenario has no checks yet: {why}"));
    Ok((bench.expecting(&[]), Some(warning)))
}

#[derive(Default)]
struct Observation {
    values: Vec<Value>,
    fault: Option<Fault>,
}

impl Sink for Observation {
    fn case(&mut self, case: &CaseRun) -> io::Result<()> {
        self.fault.clone_from(&case.outcome.fault);
        for step in case.outcome.steps.iter().filter(|step| step.status == StepStatus::Passed) {
            let signals = &case.scenario().instructions[step.instruction as usize].observed;
            let value = |(&signal, &word)| Value::from_word(case.model().signals[signal].ty.kind(), word);
            self.values.extend(signals.iter().zip(&step.observed).next().map(value));
        }
        Ok(())
    }
}
