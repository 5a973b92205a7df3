//! The library API over a project's files, which every front door calls.
//!
//! [`Snapshot::read`] reads the source text once, [`Snapshot::prepare`] compiles and selects, and [`Suite::run`]
//! streams the outcomes to sinks.

pub mod codes;
mod fmus;
mod format;
mod output;
mod profile;
mod refusal;
mod run;
mod scaffold;
pub mod scratch;
mod select;
mod snapshot;
mod suite;
mod tables;

pub use ironbird_runner::{Backend, serve_worker};
pub use refusal::Refusal;
pub use run::{RunOptions, Worker};
pub use scaffold::{Scaffold, create, create_around_fmu};
pub use select::Selection;
pub use snapshot::Snapshot;
pub use suite::Suite;
