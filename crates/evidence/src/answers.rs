//! What the commands about past runs, `serve`, `completions` and `grammar` print for `--json`.

use crate::record::{Git, Record, RunResult};
use crate::{Counts, RunVerdict};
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

/// A run at a glance.
#[derive(Serialize, JsonSchema)]
pub struct RunEntry {
    /// The project's name, and which shard this is.
    pub project: String,
    pub profile: String,
    pub verdict: RunVerdict,
    pub counts: Counts,
    /// In UTC, as RFC 3339 has it.
    pub started: String,
    /// Wall time.
    pub seconds: f64,
    pub git: Option<Git>,
}

impl RunEntry {
    pub fn new(record: &Record) -> Self {
        let RunResult { verdict, counts, profile, .. } = record.result.clone();
        let (started, git) = (record.started.clone(), record.provenance.git.clone());
        Self { project: record.title(), profile, verdict, counts, started, seconds: record.seconds, git }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct PastRun {
    pub id: u64,
    /// The room that it takes.
    pub bytes: u64,
    #[serde(flatten)]
    pub run: RunEntry,
}

#[derive(Serialize, JsonSchema)]
pub struct PastRuns {
    /// Newest first.
    pub runs: Vec<PastRun>,
    /// The numbers of the runs that `--prune` removed.
    pub pruned: Vec<u64>,
}

#[derive(Serialize, JsonSchema)]
pub struct Served {
    /// The link for a browser, which holds the token.
    pub url: String,
    /// What the API's paths are added to.
    pub origin: String,
    /// For `Authorization: Bearer`.
    pub token: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Printed {
    /// What the command prints without `--json`.
    pub text: String,
}
