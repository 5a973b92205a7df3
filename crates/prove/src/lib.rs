//! Decides reachability in a step with SAT and SMT solvers.
//!
//! The caller states a [`Question`], runs [`decide`] on a thread of its own, and steers it through a [`Session`].
//! Its engines race, so its witnesses vary. Those of a [`Seeker`] do not.
//!
//! A step is executed symbolically into a `graph` of formulas, and cut down to a `system` for each group of targets.
//! An `oracle` answers questions about a system, and each `engine` is written once for all oracles.

pub mod codes;
mod engine;
mod fact;
mod graph;
pub mod horizon;
mod oracle;
mod question;
mod session;
mod solver;
mod system;

pub use engine::{PROOF_HEADING, Seeker, decide};
pub use question::{Finding, Numbers, Proof, Question, Start, Stretch, Target, Witness};
pub use session::Session;
pub use solver::Solver;
