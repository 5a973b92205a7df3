//! What each command prints for `--json`.

use crate::case::{CaseEntry, CaseResult};
use crate::coverage::CoverageReport;
use crate::diagnostic::{DiagnosticRecord, records};
use crate::place::Place;
use crate::{Counts, Run, RunVerdict, Standings, Summary};
use ironbird_diagnostic::{Diagnostic, Sources};
use ironbird_ir::plan::Plan;
use schemars::JsonSchema;
use serde::Serialize;

/// Rises when a field goes or changes its meaning. New fields may come without that.
const FORMAT: u32 = 1;

/// A command's own fields, with those that every document has.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Document<'a, Body> {
    #[schemars(extend("const" = FORMAT))]
    format: u32,
    #[serde(flatten)]
    body: Body,
    diagnostics: Vec<DiagnosticRecord<'a>>,
}

impl<'a, Body> Document<'a, Body> {
    pub fn new(body: Body, sources: &'a Sources, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Self {
        Self { format: FORMAT, body, diagnostics: records(sources, diagnostics) }
    }
}

/// The command did nothing, for the reasons in `diagnostics`.
#[derive(Serialize, JsonSchema)]
pub struct Refused {
    verdict: Obstacle,
    counts: Counts,
    cases: [(); 0],
}

/// `invalid` goes with exit code 2, and `error`, where an output cannot be written, with exit code 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Obstacle {
    Invalid,
    Error,
}

impl Refused {
    pub fn new(obstacle: Obstacle) -> Self {
        Self { verdict: obstacle, counts: Counts::default(), cases: [] }
    }
}

/// The shape of a document whose cases are streamed, ahead of the rest.
#[derive(Serialize, JsonSchema)]
pub(crate) struct WithCases<Body, Case> {
    /// In source order.
    cases: Vec<Case>,
    #[serde(flatten)]
    body: Body,
}

pub(crate) type RunBody<'a> = WithCases<Ran<'a>, CaseResult<'a>>;
pub(crate) type ListBody<'a> = WithCases<Listed<'a>, CaseEntry<'a>>;

#[derive(Serialize, JsonSchema)]
pub(crate) struct Ran<'a> {
    verdict: RunVerdict,
    counts: Counts,
    profile: &'a str,
    /// The run's seed, from which each case gets its own.
    seed: u64,
    /// The version of ironbird.
    version: &'static str,
    #[serde(flatten)]
    standings: &'a Standings,
    /// Present with `--coverage`.
    #[serde(skip_serializing_if = "Option::is_none")]
    coverage: Option<&'a CoverageReport>,
}

impl<'a> Ran<'a> {
    pub fn new(run: &Run<'a>, summary: &'a Summary) -> Self {
        let (verdict, counts, standings) = (summary.verdict(), summary.counts, &summary.standings);
        let coverage = summary.coverage.as_ref();
        Self {
            verdict,
            counts,
            standings,
            coverage,
            profile: run.profile,
            seed: run.seed,
            version: env!("CARGO_PKG_VERSION"),
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Listed<'a> {
    scenarios: Vec<ScenarioEntry<'a>>,
    campaigns: &'a [CampaignEntry],
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Scenario")]
struct ScenarioEntry<'a> {
    name: &'a str,
    doc: &'a str,
    case_count: u64,
    file: &'a str,
    line: usize,
}

/// A named selection of scenarios.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Campaign")]
pub struct CampaignEntry {
    pub name: String,
    pub doc: String,
    pub scenarios: Vec<String>,
}

impl<'a> Listed<'a> {
    pub fn new(plan: &'a Plan, campaigns: &'a [CampaignEntry], sources: &'a Sources) -> Self {
        let scenarios = plan.scenarios.iter().map(|scenario| {
            let Place { file, line, .. } = Place::new(sources, scenario.span);
            ScenarioEntry { name: &scenario.name, doc: &scenario.doc, case_count: scenario.case_count(), file, line }
        });
        Self { scenarios: scenarios.collect(), campaigns }
    }
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Checked {
    /// Whether `run` would accept the project and the selection. It is no verdict.
    pub ready: bool,
    pub scenario_count: u64,
    pub case_count: u64,
}

#[derive(Serialize, JsonSchema)]
pub struct Formatted {
    /// The files that were rewritten, or with `--check` would be.
    pub changed: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Created {
    /// The files that were written.
    pub created: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Exported {
    /// The files that were written.
    pub files: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Explained {
    pub codes: Vec<CodeEntry>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Code")]
pub struct CodeEntry {
    pub code: &'static str,
    pub explanation: &'static str,
}
