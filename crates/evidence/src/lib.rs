//! Results as documents.
//!
//! A run hands each finished case to its [`Sink`]s as a [`CaseRun`], which is cheap. Names and documents are built
//! from it only by the sinks that need them, and no sink keeps them, so memory does not grow with the cases.

pub mod answers;
mod case;
pub mod chart;
pub mod codes;
pub mod compare;
pub mod converted;
pub mod coverage;
mod diagnostic;
pub mod document;
mod explanation;
pub mod explored;
pub mod faults;
mod flight;
pub mod generation;
pub mod html;
pub mod imported;
mod json;
mod junit;
pub mod monitored;
mod place;
mod position;
pub mod record;
mod requirement;
mod run;
mod schema;
pub mod selftest;
mod study_plot;
mod text;
pub mod traceability;
mod verdict;

pub use case::paused::{DebugState, Paused, Reason};
pub use flight::{RunningSegment, Situation};
pub use json::{CaseStream, JsonSink, write_document, write_listing};
pub use junit::JunitSink;
pub use requirement::{Implication, Standing, Standings, VerdictCounts};
pub use run::{CaseRun, Run, Sink, Summary};
pub use schema::schemas;
pub use study_plot::study_plot;
pub use text::{counted, printable};
pub use verdict::{Counts, RunVerdict, verdict_word};
