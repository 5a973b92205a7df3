//! The language's conformance cases, and their runner.
//!
//! A case is an `.ib` file whose comments name its rules, its commands and what they must give. The runner starts the
//! program under test for each command, so it tests what a user runs.

mod case;
pub mod codes;
mod command;
mod expectation;
mod rules;
mod trial;

pub use case::{Case, File, built_in, is_case, is_part_of};
pub use rules::{judge_rules, select};
pub use trial::Tester;
