//! Finds tests for goals and obligations, and has the prover rule out the rest.
//!
//! A [`Job`] holds a model that `ironbird-coverage` has instrumented. Search runs its compiled code from snapshots,
//! the prover takes what search leaves, and each witness is simplified and recorded as a [`Test`].

pub mod codes;
mod cones;
mod dead_end;
mod hunt;
mod job;

mod ledger;
mod near;
mod plan;
mod player;
mod random;
mod record;
mod regions;
mod search;
mod settle;
mod simplify;
mod slice;
mod stage;
mod suite;
#[cfg(test)]
mod tests;
mod trunk;
mod worker;

pub use job::{Aim, DeadEnd, Engines, Failure, Fate, Harvest, Hazard, Job, Proof, Step, Test};
pub use plan::generate;
pub use random::random_tests;
pub use worker::{generate_in_worker, serve_search};
