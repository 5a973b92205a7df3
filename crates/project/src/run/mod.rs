//! Runs a suite, and streams its outcomes.

mod compare;
mod frames;
mod junit;
mod one_trace;
mod outlets;
mod places;
pub(crate) mod recorder;
mod traces;

use crate::output::{prepare_folder, unwritable};
use crate::snapshot::shown;
use crate::{Refusal, Suite, codes};
pub use compare::Baseline;
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::record::Shard;
use ironbird_evidence::{Run, Sink, Summary};
use ironbird_ir::outcome::Outcome;
use ironbird_runner::{Backend, FrameLogs, Options};
use junit::JunitFile;
use outlets::Outlets;
pub(crate) use places::protect_sources;
use recorder::Recorder;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;
use std::{io, thread};

/// A program and arguments that call [`crate::serve_worker`].
pub type Worker = (PathBuf, Vec<String>);

type NamedReport = (String, Box<dyn Sink>);

#[derive(Clone, Debug)]
pub struct RunOptions {
    pub backend: Backend,
    /// How many cases run at once. One for each core if absent.
    pub jobs: Option<NonZeroUsize>,
    /// The wall time that one case may take.
    pub timeout: Duration,
    pub seed: u64,
    pub junit: Option<PathBuf>,
    /// The folder that gets a CSV file for each case.
    pub traces: Option<PathBuf>,
    /// Where each case's frames go. They are complete after [`crate::Snapshot::with_whole_buses`].
    pub frames: Option<FrameLogs>,
    /// The folder that gets the evidence pack.
    pub evidence: Option<PathBuf>,
    /// Whether the run is kept in the project's history.
    pub history: bool,
    pub shard: Option<Shard>,
    pub baseline: Option<Baseline>,
    /// Whether each requirement's margin is worked out.
    pub robustness: bool,
    pub worker: Worker,
}

impl RunOptions {
    /// For a run that leaves nothing behind.
    pub fn new(worker: Worker, timeout: Duration) -> Self {
        let (junit, traces, evidence, shard) = Default::default();
        Self {
            backend: Backend::Jit,
            jobs: None,
            timeout,
            seed: 0,
            junit,
            traces,
            frames: None,
            evidence,
            history: false,
            baseline: None,
            robustness: false,
            shard,
            worker,
        }
    }
}

impl Suite {
    /// Hands every case to every sink, in order, even once `cancel` is set or a sink has failed.
    ///
    /// Each sink comes with what to call it in a message. The report files finish ahead of them, so their summary
    /// tells of a report that could not be written.
    pub fn run(
        &self,
        options: &RunOptions,
        cancel: &AtomicBool,
        sinks: &mut [(&str, &mut dyn Sink)],
    ) -> Result<Summary, Refusal> {
        self.require_no_draft()?;
        let mut reports = self.open_reports(options)?;
        let mut running = self.with_comparison(self.with_frames(options)?, options.baseline.as_ref())?;
        let _failure_traces = traces::watch_slow_cases(&self.plan, options, &mut running);
        let mut warnings = Vec::new();
        let mut recorder =
            Recorder::open(self, options, &running, cancel, &mut warnings)?.map(|recorder| (recorder.name(), recorder));
        let run = Run {
            plan: &self.plan,
            sources: &self.sources,
            warnings: &self.warnings,
            profile: self.profile_name(),
            seed: options.seed,
            shard: options.shard.unwrap_or(Shard::WHOLE),
            trace_name: options.traces.as_ref().map(|_| ironbird_runner::trace_name as _),
        };
        let mut outlets = Outlets::new(&run, self.selection.is_whole_project(), warnings, self.measured.as_ref());
        reports.iter_mut().for_each(|(name, report)| outlets.add(name, report.as_mut()));
        recorder.iter_mut().for_each(|(name, recorder)| outlets.add(name, recorder));
        sinks.iter_mut().for_each(|(name, sink)| outlets.add(name, *sink));
        self.feed(&running, cancel, &mut outlets);
        self.inputs.check_untouched().unwrap_or_else(|error| outlets.fail(error));
        Ok(outlets.finish(self.counters.as_ref()))
    }

    /// Finds out before anything runs whether the outputs can be written.
    fn open_reports(&self, options: &RunOptions) -> Result<Vec<NamedReport>, Diagnostic> {
        self.check_places(options)?;
        let mut reports: Vec<NamedReport> = Vec::new();
        if let Some(path) = &options.junit {
            let report = JunitFile::open(path).map_err(|error| unwritable(path, &error))?;
            reports.push((format!("`{}`", shown(path)), Box::new(report)));
        }
        if let Some(folder) = &options.traces {
            prepare_folder(folder).map_err(|error| unwritable(folder, &error))?;
        }
        Ok(reports)
    }

    fn feed(&self, options: &Options, cancel: &AtomicBool, outlets: &mut Outlets) {
        let range = outlets.range();
        if outlets.are_sound() && !range.is_empty() {
            let ran = ironbird_runner::run(&self.plan, range.clone(), options, cancel, &mut |index, case| {
                outlets.deliver(index, &case);
                if outlets.are_sound() { Ok(()) } else { Err(io::ErrorKind::Other.into()) }
            });
            if let Some(error) = ran.err().filter(|_| outlets.are_sound()) {
                outlets.fail(Diagnostic::error(codes::RUN_ABORTED, format!("the run could not go on: {error}")));
            }
        }
        let not_run = Outcome::default();
        (range.start + outlets.delivered()..range.end).for_each(|index| outlets.deliver(index, &not_run));
    }
}

pub(crate) fn runner_options(options: &RunOptions) -> Options {
    Options {
        backend: options.backend,
        jobs: options.jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get),
        timeout: options.timeout,
        seed: options.seed,
        traces: options.traces.clone(),
        failure_traces: None,
        frames: None,
        trace_format: Default::default(),
        compare: None,
        robustness: options.robustness,
        worker: options.worker.clone(),
    }
}
