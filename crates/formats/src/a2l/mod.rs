//! A2L (ASAM MCD-2 MC): what a controller's measurements and characteristics are, and where in its memory.
//!
//! `blocks` reads the text, `objects` lists what has a name, and `record` and `conversion` work out one object. They
//! do so only once it is wanted, so a file with a flaw in some objects still serves for the others.

mod blocks;
pub mod codes;
mod conversion;
mod objects;
mod record;

pub use blocks::Include;
pub use conversion::Conversion;
pub use objects::{Description, Object};
pub use record::Variable;
