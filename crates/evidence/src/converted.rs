//! What `convert` prints for `--json`.

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Default, Serialize, JsonSchema)]
pub struct Converted {
    /// The output.
    pub file: String,
    /// How many were read, of every kind.
    pub frames: u64,
    /// How many of them the CSV leaves out, since no DBC has their id.
    pub unknown: u64,
    /// How many it leaves out, since they are shorter than their message.
    pub short: u64,
    /// The output was not written.
    pub cancelled: bool,
}
