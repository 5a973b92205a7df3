//! The model, the step and the reference interpreter.
//!
//! A [`model::Model`] keeps the structure that the user wrote, and a [`plan::Plan`] adds the scenarios to run on it.
//! [`lower::lower`] flattens a model to a [`step::Step`], which is all that a back end needs.

pub mod c;
pub mod calibration;
pub mod comparison;
pub mod debug;
pub mod fault;
pub mod foreign;
pub mod formula;
pub mod goal;
mod id;
pub mod interpret;
pub mod judgement;
pub mod lower;
pub mod mission;
pub mod model;
pub mod op;
pub mod outcome;
pub mod plan;
pub mod protection;
pub mod random;
pub mod scenario;
pub mod step;
mod value;

pub use id::{Arena, Id};
pub use value::{Enumeration, Kind, Range, Value, Word, format_duration};

/// The stack for a thread that walks expressions, which recurses as deep as they nest. Only what is used is committed.
pub const STACK_SIZE: usize = 256 << 20;

/// The last column of a simulation's trace. Its name gives the format's version, and tells a reader that the first
/// row holds initial values.
pub const TICK_COLUMN: &str = "ironbird_v1_tick";
