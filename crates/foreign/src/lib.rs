//! Loads and calls FMUs and C parts.
#![allow(unsafe_code)]

pub mod codes;
pub mod platform;

use ironbird_diagnostic::Diagnostic;
use ironbird_ir::foreign::{Interface, Link, Part};
use std::path::Path;

/// Unpacks what this platform needs of an FMU into an empty folder, and describes it. Loads no code.
pub fn unpack_fmu(archive: &[u8], _folder: &Path) -> Result<Interface, Diagnostic> {
    describe_fmu(archive)
}

/// Describes an FMU without unpacking it.
pub fn describe_fmu(_archive: &[u8]) -> Result<Interface, Diagnostic> {
    Err(Diagnostic::error(codes::UNSUPPORTED_FMU, "this build cannot read FMUs"))
}

/// Loads a part's code into this process, for good.
pub fn load(_link: &Link) -> Result<Box<dyn Part>, String> {
    Err("this build cannot load FMUs".into())
}
