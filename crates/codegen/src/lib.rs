//! Native code from the step.

mod c;
mod jit;

pub use c::{Generated, Program, Setup};
pub use jit::Jit;
