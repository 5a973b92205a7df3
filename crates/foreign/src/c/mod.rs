//! C code as a part.
//!
//! Each source is compiled on its own, with a generated shim after it. The shim moves values between the step's
//! memory and the user's variables, so the compiler works out their types and nothing here parses C.

mod build;
mod part;
mod record;
mod shim;
mod symbols;

pub use build::{CFailure, CFiles, build_c, build_counted_c};
pub(crate) use part::load;
