//! Text to a lossless tree and an abstract syntax, with error recovery; and the formatter.

pub mod ast;

use ironbird_diagnostic::{Diagnostic, FileId};

/// One parsed file.
#[derive(Clone, Debug)]
pub struct Parse {
    /// Holds every byte of the text.
    pub tree: rowan::GreenNode,
    pub ast: ast::File,
    pub diagnostics: Vec<Diagnostic>,
}

/// Parses any text. What is wrong with it is in `diagnostics`.
pub fn parse(_file: FileId, _text: &str) -> Parse {
    unimplemented!("the grammar")
}

/// The text in the standard layout, or its syntax errors.
pub fn format(_file: FileId, _text: &str) -> Result<String, Vec<Diagnostic>> {
    unimplemented!("the formatter")
}

pub mod codes {
    ironbird_diagnostic::codes! {}
}
