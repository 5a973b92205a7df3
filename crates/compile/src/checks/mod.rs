//! One named check per file.

mod grid;
mod latched;
mod profile;
mod range;
mod require;
mod undriven;
mod units;

pub use units::same_unit;
