//! The one reader of CSV, TSV and xlsx. [`Reader`] streams the rows, and [`Table`] keeps them.

mod header;
mod layout;
mod reader;
mod row;
mod sheet;
mod text;
mod whole;
mod write;

pub use header::{Column, Header};
pub(crate) use reader::Source;
pub use reader::{Options, Reader};
pub use row::Row;
pub use whole::Table;
pub(crate) use whole::next_time;
pub use write::text_cell;

use ironbird_diagnostic::Diagnostic;

/// Puts the place before a diagnostic's message.
pub fn within(place: &str, mut diagnostic: Diagnostic) -> Diagnostic {
    diagnostic.message = format!("{place}: {}", diagnostic.message);
    diagnostic
}

fn bad_table(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(crate::codes::BAD_TABLE, message)
}
