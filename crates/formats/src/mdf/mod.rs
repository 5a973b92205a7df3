//! ASAM MDF 4. The structure is read at once, and then only the records of the groups that are needed.

mod block;
mod channel;
mod conversion;
mod data;
mod merge;
mod records;
mod structure;
mod unfinalised;

pub use merge::Samples;
pub use structure::Mdf;

use ironbird_diagnostic::Diagnostic;

/// Whether a file starts as MDF of any version does.
pub fn is_mdf(start: &[u8]) -> bool {
    start.starts_with(b"MDF     ") || start.starts_with(b"UnFinMF ")
}

fn bad_mdf(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(crate::codes::BAD_MDF, message)
}

fn damaged(cause: impl std::fmt::Display) -> Diagnostic {
    bad_mdf(format!("the file is damaged: {cause}"))
}
