//! What changed between two runs.

mod cases;
mod inputs;
mod values;

pub use cases::{CaseChange, CaseSource, Change, ChangeCounts};
pub use inputs::{InputChange, changed_inputs};
pub use values::ValueChange;

use crate::answers::RunEntry;
use crate::record::{Record, Settings};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;
use std::io;

#[derive(Serialize, JsonSchema)]
pub struct Comparison {
    /// Whether the runs have the same verdict, settings, inputs and cases.
    pub same: bool,
    pub before: RunEntry,
    pub after: RunEntry,
    /// Such as the profile, the seed and the version of ironbird.
    pub settings: Vec<ValueChange>,
    /// Sources, FMUs, C files and compilers.
    pub inputs: Vec<InputChange>,
    pub counts: ChangeCounts,
    /// The first cases with each kind of change.
    pub cases: Vec<CaseChange>,
}

impl Comparison {
    pub fn new(records: [&Record; 2], cases: [CaseSource; 2], limit: usize) -> io::Result<Self> {
        let settings = changed_settings(records[0], records[1]);
        let inputs = changed_inputs(&records[0].provenance.inputs, &records[1].provenance.inputs);
        let (counts, cases) = cases::changed_cases(cases, limit)?;
        let [before, after] = records.map(RunEntry::new);
        let changed = counts.verdict + counts.values + counts.added + counts.removed;
        let same = before.verdict == after.verdict && settings.is_empty() && inputs.is_empty() && changed == 0;
        Ok(Self { same, before, after, settings, inputs, counts, cases })
    }
}

/// Where a project lies has no bearing on its results, and neither has sharding.
pub(crate) fn changed_settings(before: &Record, after: &Record) -> Vec<ValueChange> {
    let [before, after] = [before, after].map(|record| {
        let mut settings = json!(Settings { project: String::new(), shard: None, ..record.settings.clone() });
        settings["selection"]["profile"] = json!(record.result.profile);
        settings["version"] = json!(record.provenance.version);
        settings
    });
    values::differences(&before, &after)
}
