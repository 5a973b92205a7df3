//! What `import` prints for `--json`.

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Default, Serialize, JsonSchema)]
pub struct Imported {
    /// The files that were written, or with `--check` would be.
    pub changed: Vec<String>,
    /// Present if the file holds requirements.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requirements: Option<ImportedRequirements>,
}

/// Each list holds IDs.
#[derive(Default, Serialize, JsonSchema)]
pub struct ImportedRequirements {
    pub added: Vec<String>,
    /// Their wording has changed.
    pub updated: Vec<String>,
    /// Those of `updated` that have a formula, which may no longer say the same.
    pub to_review: Vec<String>,
    /// They stand in the file that gets what is new, but no longer in the imported one. They are kept.
    pub gone: Vec<String>,
    pub unchanged: usize,
    /// Headings, and rows without an ID.
    pub skipped: usize,
}
