//! Requirements' IDs and wording, from other tools.

pub mod reqif;
pub mod table;

use crate::codes::BAD_REQUIREMENTS_FILE;
use ironbird_diagnostic::Diagnostic;

/// The usual names of the columns or attributes, best first.
pub const ID_NAMES: [&str; 9] = [
    "ReqIF.ForeignID",
    "requirement id",
    "req id",
    "id",
    "uid",
    "identifier",
    "object identifier",
    "key",
    "absolute number",
];
pub const TEXT_NAMES: [&str; 12] = [
    "ReqIF.Text",
    "object text",
    "requirement text",
    "primary text",
    "text",
    "wording",
    "statement",
    "requirement",
    "description",
    "ReqIF.Description",
    "summary",
    "title",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub id: String,
    /// Lines without space at their ends.
    pub text: String,
}

/// Which column or attribute holds what, where it has none of the usual names.
#[derive(Clone, Debug, Default)]
pub struct Fields {
    pub id: Option<String>,
    pub text: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub entries: Vec<Entry>,
    /// Rows or objects that are no requirements, such as headings.
    pub skipped: usize,
    pub warnings: Vec<Diagnostic>,
}

impl Entry {
    fn new(id: &str, text: &str) -> Self {
        let words = |line: &str| {
            line.split(|c: char| c.is_whitespace() || c.is_control())
                .filter(|word| !word.is_empty())
                .collect::<Vec<_>>()
                .join(" ")
        };
        let lines: Vec<_> = text.split(['\n', '\r']).map(words).filter(|line| !line.is_empty()).collect();
        Self { id: words(id), text: lines.join("\n") }
    }
}

fn refusal(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(BAD_REQUIREMENTS_FILE, message)
}
