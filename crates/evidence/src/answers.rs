//! What the commands about past runs print for `--json`.

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub struct Verified {
    /// Whether the pack is whole and unchanged. It is no verdict on the run.
    pub intact: bool,
    /// How many files the manifest lists.
    pub files: u64,
    /// Stands for the whole pack. Keep or sign it to show later that the pack is the same.
    pub manifest_sha256: String,
}
