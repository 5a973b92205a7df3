//! Loads and calls FMUs and C parts.
#![allow(unsafe_code)]

mod c;
pub mod codes;
mod fence;
mod fmu;
mod library;
mod machine;
pub mod platform;
pub mod toolchain;

pub use c::{CFailure, CFiles, build_c, build_counted_c};
pub use fmu::{PYTHON_VARIABLE, Unpacked, describe_fmu, mirror_logs, unpack_fmu};
use ironbird_ir::foreign::{Implementation, Link, Part};
pub use library::Library;

/// Loads a part's code into this process. That code may crash or hang, so call this in a worker, once per part.
pub fn load(link: &Link) -> Result<Box<dyn Part>, String> {
    let loaded = match &link.implementation {
        Implementation::C(code) => c::load(code, link),
        Implementation::Fmu { folder, settings } => fmu::load(folder, *settings, link),
    };
    Ok(Box::new(fence::Fenced::new(loaded)?))
}
