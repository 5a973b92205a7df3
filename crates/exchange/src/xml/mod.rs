//! A mission as written, under `schemas/mission-1.xsd`. Expressions, and statements that are no part of the chart,
//! keep the language's own text.

mod read;
mod write;

pub use read::read;
pub use write::write;

const NAMESPACE: &str = "urn:ironbird:mission:1";
