//! Finds tests for goals and obligations, and has the prover rule out the rest.
//!
//! A [`Job`] holds a model that `ironbird-coverage` has instrumented. Search runs its compiled code from snapshots,
//! the prover takes what search leaves, and each witness is simplified and recorded as a [`Test`].

pub mod codes;
mod hunt;
mod job;
mod leap;
mod ledger;
mod player;
mod random;
mod record;
mod search;
mod settle;
mod simplify;
mod stage;
mod suite;
#[cfg(test)]
mod tests;
mod worker;

pub use hunt::generate;
pub use job::{Aim, Engines, Failure, Fate, Harvest, Hazard, Job, Proof, Step, Test};
pub use random::random_tests;
pub use worker::{generate_in_worker, serve_search};
