//! Native code from the step.

mod jit;

pub use jit::Jit;
