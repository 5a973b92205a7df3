//! Results as documents.
//!
//! A run hands each finished case to its [`Sink`]s as a [`CaseRun`], which is cheap. Names and documents are built
//! from it only by the sinks that need them, and no sink keeps them, so memory does not grow with the cases.

mod case;
mod diagnostic;
pub mod document;
mod explanation;
mod json;
mod junit;
mod place;
mod run;
mod schema;
mod text;
mod verdict;

pub use json::{JsonSink, write_document, write_listing};
pub use junit::JunitSink;
pub use run::{CaseRun, Run, Sink, Summary};
pub use schema::schemas;
pub use text::{counted, printable};
pub use verdict::{Counts, RunVerdict, verdict_word};
