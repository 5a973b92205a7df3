//! The model, the step and the reference interpreter.
//!
//! A [`model::Model`] keeps the structure that the user wrote. A [`plan::Plan`] adds the scenarios to run on it.

pub mod foreign;
mod id;
pub mod model;
pub mod op;
pub mod outcome;
pub mod plan;
pub mod scenario;
mod value;

pub use id::{Arena, Id};
pub use value::{Enumeration, Kind, Range, Value, Word, format_duration};
