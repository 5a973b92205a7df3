//! The model, the step and the reference interpreter.
pub mod foreign;
mod value;
pub use value::{Enumeration, Kind, Range, Value, Word, format_duration};
