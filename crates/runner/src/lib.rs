//! Runs cases on threads and in worker processes.

mod again;
mod case;
mod compare;
mod fault;
mod frames;
mod generated;
mod judge;
mod lane;
mod packed;
mod pilot;
mod sampler;
mod schedule;
mod simulation;
mod switched;
mod system;
mod trace;
mod trials;
mod verdict;
mod watch;
mod worker;

pub use again::run_again;
pub use compare::Compare;
pub use frames::FrameLogs;
pub use generated::{build_generated, generated_c};
pub use schedule::run;
pub use simulation::{Simulation, Stimulus};
pub use switched::{RunCase, run_switched};
pub use system::System;
pub use trace::{TraceFormat, trace_name, window_csv};
pub use trials::{Trial, with_trials};
pub use worker::{Arrival, Remote, serve_worker};
pub use worker::{run_errand, serve_errand};

use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Backend {
    #[default]
    Jit,
    /// The reference, which is slow.
    Interpreter,
    /// C from the model, built by the system's compiler.
    GeneratedC,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Options {
    pub backend: Backend,
    /// How many cases run at once.
    pub jobs: usize,
    /// The wall time that one case may take.
    pub timeout: Duration,
    /// The run's, from which each case gets its own.
    pub seed: u64,
    /// An existing folder that gets a CSV file per case, named by [`trace_name`].
    pub traces: Option<PathBuf>,
    /// Without `traces`: an existing folder that gets such a file for slow cases of foreign code that fail or fault.
    pub failure_traces: Option<PathBuf>,
    pub trace_format: TraceFormat,
    pub frames: Option<FrameLogs>,
    pub compare: Option<Compare>,
    /// Whether each requirement's margin is worked out.
    pub robustness: bool,
    /// A program and arguments that call [`serve_worker`].
    pub worker: (PathBuf, Vec<String>),
}
