//! What changed between two runs.

mod inputs;

pub use inputs::{InputChange, changed_inputs};
