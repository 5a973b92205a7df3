//! The library API over a project's files, which every front door calls.
//!
//! [`Snapshot::read`] reads the source text once, [`Snapshot::prepare`] compiles and selects, and [`Suite::run`]
//! streams the outcomes to sinks.

mod c;
pub mod codes;
mod coverage;
mod databases;
pub mod debug;
mod descriptions;
pub mod edit;
pub mod explore;
mod export;
mod faults;
mod fmus;
mod format;
mod frame_logs;
pub mod frames;
mod generate;
mod git;
pub mod import;
pub mod inputs;
pub mod monitor;
mod origin;
mod output;
mod pack;
mod profile;
mod purpose;
mod refusal;
mod registration;
mod request;
mod run;
mod scaffold;
pub mod scratch;
mod select;
mod selftest;
mod slurm;
mod snapshot;
mod store;
mod suite;
mod tables;

pub use coverage::{Measured, parse_criteria};
pub use export::MissionFormat;
pub use faults::{FaultOptions, Findings, StudyOptions, gaps, mutate, reduce, study};
pub use generate::{GenerateOptions, GenerateProgress, Generation, Searched, generate};
pub use git::Inquiry;
pub use inputs::Inputs;
pub use ironbird_foreign::platform::keep_freed_memory;
pub use ironbird_generate::serve_search;
pub use ironbird_runner::{Backend, FrameLogs, TraceFormat, serve_worker};
pub use pack::{Pack, PackPlace, verify};
pub use purpose::{PurposeMethod, PurposeOptions, generate_for_purposes};
pub use refusal::Refusal;
pub use run::{Baseline, RunOptions, Worker};
pub use scaffold::{Scaffold, create, create_around_fmu};
pub use select::Selection;
pub use selftest::{SelftestOptions, selftest};
pub use slurm::{SlurmOptions, SlurmRun};
pub use snapshot::Snapshot;
pub use store::{History, HistoryEntry, Reports, StoredCase, StoredRun};
pub use suite::Suite;
