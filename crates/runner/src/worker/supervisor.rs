//! The watchdog: gets a batch through a worker, replacing it whenever it crashes or hangs.

use super::Reply;
use super::process::{News, Process};
use crate::fault;
use crate::lane::Workload;
use ironbird_foreign::platform::describe_exit;
use ironbird_ir::outcome::{Cause, Fault, Outcome, Verdict};
use ironbird_ir::scenario::Scenario;
use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::process::ExitStatus;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

/// The least time allowed for loading, which is not part of any case.
pub(super) const LOAD_TIME: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Done,
    Retired,
    Crashed,
    Hung,
    Cancelled,
}

pub(crate) struct Supervisor<'a, 'b> {
    workload: &'a Workload<'b>,
    /// Runs in place of the plan's scenario.
    pub variant: Option<Scenario>,
    process: Option<Process>,
    /// The outcome of every case of a model whose loading brought a worker down.
    unloadable: HashMap<usize, Outcome>,
}

/// The fault of a case whose worker crashed so, or else hung.
pub(super) fn breakdown(crash: Option<ExitStatus>, loaded: bool, timeout: Duration, scenario: &Scenario) -> Fault {
    let when = if loaded { "" } else { " while loading" };
    let (cause, message) = match crash {
        Some(status) => (Cause::Crash, format!("foreign code {}{when}", describe_exit(status))),
        None if loaded => (Cause::Timeout, fault::too_slow(timeout)),
        None => (Cause::Timeout, format!("foreign code hung{when}")),
    };
    Fault { cause, message, span: scenario.span, tick: None }
}

impl<'a, 'b> Supervisor<'a, 'b> {
    pub fn new(workload: &'a Workload<'b>) -> Self {
        Supervisor { workload, variant: None, process: None, unloadable: HashMap::new() }
    }

    /// The outcomes of a batch of one scenario's cases: all of them, unless the run is cancelled.
    pub fn run(&mut self, batch: Range<u64>) -> io::Result<Vec<Outcome>> {
        let model = self.workload.model_of(batch.start);
        let mut outcomes = Vec::new();
        loop {
            let rest = batch.start + outcomes.len() as u64..batch.end;
            if rest.is_empty() || self.workload.cancel.load(Ordering::Relaxed) {
                return Ok(outcomes);
            }
            match self.unloadable.get(&model) {
                Some(outcome) => outcomes.push(outcome.clone()),
                None => self.attempt(rest, &mut outcomes)?,
            }
        }
    }

    /// Adds at least one outcome, unless the run is cancelled or the model proves unloadable.
    fn attempt(&mut self, batch: Range<u64>, outcomes: &mut Vec<Outcome>) -> io::Result<()> {
        let mut process = self.process.take().map_or_else(|| Process::spawn(self.workload, None), Ok)?;
        let mut loaded = false;
        let ending = if process.request(&batch, self.variant.as_ref()).is_ok() {
            self.watch(&mut process, &mut loaded)?
        } else {
            Ending::Crashed
        };
        if ending == Ending::Done {
            process.take_journal(outcomes)?;
            self.process = Some(process);
            return Ok(());
        }
        let (length, status) = (process.journal_length()?, process.kill()?);
        // A case that ended just as the worker was killed leaves the next one blameless.
        let overtaken = ending == Ending::Hung && process.journal_length()? != length;
        let before = outcomes.len();
        process.take_journal(outcomes)?;
        let running = batch.start + (outcomes.len() - before) as u64;
        if running == batch.end || overtaken {
            return Ok(());
        }
        let crash = match ending {
            Ending::Done | Ending::Retired => return Ok(()),
            Ending::Cancelled => {
                outcomes.push(Outcome { verdict: Verdict::Cancelled, ..Outcome::default() });
                return Ok(());
            }
            Ending::Hung => None,
            Ending::Crashed => Some(status),
        };
        let scenario = &self.workload.plan.scenarios[self.workload.cases.get(running).scenario];
        let fault = breakdown(crash, loaded, self.workload.options.timeout, scenario);
        let outcome = Outcome { log: process.last_words()?, ..fault.into() };
        // A worker that has served before may have been brought down by what an earlier case left behind.
        if !loaded && !process.has_served() {
            self.unloadable.insert(scenario.model, outcome.clone());
        }
        outcomes.push(outcome);
        Ok(())
    }

    fn watch(&self, process: &mut Process, loaded: &mut bool) -> io::Result<Ending> {
        let timeout = self.workload.options.timeout;
        let (mut since, mut length) = (Instant::now(), 0);
        loop {
            match process.listen() {
                News::Reply(Reply::Loaded) => (*loaded, since) = (true, Instant::now()),
                News::Reply(Reply::Done) => return Ok(Ending::Done),
                News::Reply(Reply::Retired) => return Ok(Ending::Retired),
                News::Reply(Reply::Broken(reason)) => return Err(io::Error::other(reason)),
                _ if self.workload.cancel.load(Ordering::Relaxed) => return Ok(Ending::Cancelled),
                News::Ended => return Ok(Ending::Crashed),
                News::Nothing | News::Reply(Reply::Reached(_) | Reply::Seen(_)) => {
                    process.trim_output()?;
                    let grown = process.journal_length()?;
                    if grown != length {
                        (since, length) = (Instant::now(), grown);
                    } else if since.elapsed() > if *loaded { timeout } else { timeout.max(LOAD_TIME) } {
                        return Ok(Ending::Hung);
                    }
                }
            }
        }
    }
}
