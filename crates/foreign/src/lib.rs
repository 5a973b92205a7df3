//! Loads and calls FMUs and C parts.
#![allow(unsafe_code)]

pub mod codes;
mod fmu;
mod library;
mod machine;
pub mod platform;

pub use fmu::{describe_fmu, unpack_fmu};
use ironbird_ir::foreign::{Implementation, Link, Part};

/// Loads a part's code into this process. That code may crash or hang, so call this in a worker, once per part.
pub fn load(link: &Link) -> Result<Box<dyn Part>, String> {
    match &link.implementation {
        Implementation::Fmu { folder } => fmu::load(folder, link),
    }
}
