//! Seeded faults, as passes from model to model.
//!
//! [`survey`] lists the faults that a model could have. [`seed`] puts any number of them behind selectors, so that
//! they are compiled once. [`product`] runs a model beside one mutant, for search and the prover to tell them apart.

mod batch;
pub mod codes;
mod fault;
mod flow;
mod product;
mod seed;
mod survey;

pub use batch::{Batches, Cones, Sight};
pub use fault::{Fault, FaultKind};
pub use product::product;
pub use seed::{Seeded, seed};
pub use survey::survey;
