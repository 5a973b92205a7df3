//! What is kept of a run beside its cases. History, packs, `merge` and `compare` work from this and the cases'
//! documents alone, so none of them needs the project's sources.

mod budget;
mod merge;
mod provenance;
mod request;

pub use budget::{MOST_TRACE_VALUES, TraceBudget};
pub use provenance::{Git, Input, InputKind, Provenance};
pub use request::{Request, Settings, Shard};

use crate::case::CaseResult;
use crate::document::{Document, Ran};
use crate::verdict::CaseVerdict;
use crate::{CaseRun, Counts, Run, RunVerdict, Standings, Summary};
use ironbird_ir::outcome::Verdict;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::io;

/// Of records, requests and packs. Rises when a field goes or changes its meaning.
pub const FORMAT: u32 = 1;

/// A run, without its cases.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Record {
    #[schemars(extend("const" = FORMAT))]
    pub format: u32,
    /// Of the project's folder or file.
    pub name: String,
    /// In UTC, as RFC 3339 has it.
    pub started: String,
    /// Wall time. For merged shards, their sum.
    pub seconds: f64,
    pub result: RunResult,
    pub settings: Settings,
    pub provenance: Provenance,
    /// The place of the first case among those selected, from 0. Only a shard starts later.
    pub first_case: u64,
    /// Those with a case in this run, in source order.
    pub scenarios: Vec<ScenarioRecord>,
    /// All of the project's, whatever was selected.
    #[serde(default)]
    pub requirements: Vec<crate::traceability::Declared>,
    /// Of the missions that were selected.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub charts: Vec<crate::chart::ChartRecord>,
    /// The cases that were chosen to have their traces kept.
    pub traces: Vec<KeptTrace>,
}

/// The document of `run`, without `cases`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RunResult {
    pub verdict: RunVerdict,
    pub counts: Counts,
    pub profile: String,
    pub seed: u64,
    #[serde(flatten)]
    pub rest: Map<String, Value>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ScenarioRecord {
    pub name: String,
    pub doc: String,
    pub file: String,
    /// The IDs of the requirements that it links.
    pub verifies: Vec<String>,
    pub counts: Counts,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct KeptTrace {
    /// The case's place among those selected, from 0.
    pub case: u64,
    pub scenario: String,
    /// Rows times signals, which is what the budget counts.
    pub values: u64,
    #[serde(flatten)]
    pub fate: TraceFate,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TraceFate {
    /// Its path in the pack.
    File(String),
    /// Why there is no trace after all.
    Omitted(String),
}

/// The fields of a case's document that readers go by. The rest passes through unread.
#[derive(Debug, Deserialize)]
pub struct CaseHead {
    pub name: String,
    pub scenario: String,
    pub system: String,
    #[serde(with = "CaseVerdict")]
    pub verdict: Verdict,
    pub reason: Option<String>,
    #[serde(default)]
    pub explanation: Vec<String>,
    #[serde(default)]
    pub recordings: Vec<RecordingHead>,
}

/// Names the file of a window that a case recorded.
#[derive(Debug, Deserialize)]
pub struct RecordingHead {
    pub file: String,
}

impl RunResult {
    /// Empty for what is no run of cases.
    pub fn standings(&self) -> Standings {
        Standings::deserialize(&self.rest).unwrap_or_default()
    }

    /// The code and the message of each thing that went wrong outside the cases.
    pub(crate) fn errors(&self) -> impl Iterator<Item = [&str; 2]> {
        let all = self.rest.get("diagnostics").and_then(Value::as_array).into_iter().flatten();
        let errors = all.filter(|found| found["severity"] == "error");
        errors.map(|found| ["code", "message"].map(|field| found[field].as_str().unwrap_or_default()))
    }

    pub fn new(run: &Run, summary: &Summary) -> io::Result<Self> {
        Ok(serde_json::from_value(serde_json::to_value(Ran::document(run, summary))?)?)
    }
}

impl<'a> Ran<'a> {
    pub(crate) fn document(run: &Run<'a>, summary: &'a Summary) -> Document<'a, Self> {
        let diagnostics = run.warnings.iter().chain(&summary.warnings).chain(&summary.errors);
        Document::new(Ran::new(run, summary), run.sources, diagnostics)
    }
}

impl ScenarioRecord {
    /// Of this case's scenario, with nothing counted yet.
    pub fn new(case: &CaseRun) -> Self {
        let scenario = case.scenario();
        Self {
            name: scenario.name.clone(),
            doc: scenario.doc.clone(),
            file: case.run.sources.file(scenario.span.file).path.clone(),
            verifies: scenario.verifies.clone(),
            counts: Counts::default(),
        }
    }
}

impl KeptTrace {
    pub fn file(&self) -> Option<&str> {
        if let TraceFate::File(file) = &self.fate { Some(file) } else { None }
    }
}

impl CaseHead {
    pub fn parse(document: &[u8]) -> io::Result<Self> {
        Ok(serde_json::from_slice(document)?)
    }
}

impl CaseRun<'_> {
    /// Appends the case's document, which has no line break in it.
    pub fn write_document(&self, out: &mut Vec<u8>) -> io::Result<()> {
        Ok(serde_json::to_writer(out, &CaseResult::new(self))?)
    }

    pub fn head(&self) -> CaseHead {
        CaseHead {
            name: self.name(),
            scenario: self.scenario().name.clone(),
            system: self.model().name.clone(),
            verdict: self.outcome.verdict,
            reason: self.reason(),
            explanation: self.explanation_unless_passed(),
            recordings: self.windows().map(|(.., file)| RecordingHead { file }).collect(),
        }
    }

    pub(crate) fn explanation_unless_passed(&self) -> Vec<String> {
        if self.outcome.verdict == Verdict::Passed { Vec::new() } else { self.explanation() }
    }
}

/// Reads a versioned document, and tells a later format from a damaged file.
pub fn parse_versioned<T: for<'de> Deserialize<'de>>(bytes: &[u8]) -> io::Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    match serde_json::from_slice::<Versioned>(bytes)?.format {
        FORMAT => Ok(serde_json::from_slice(bytes)?),
        other => Err(io::Error::other(format!("it has format {other}, and this version reads format {FORMAT}"))),
    }
}
