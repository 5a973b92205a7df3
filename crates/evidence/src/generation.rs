//! What `generate` reports.

use crate::RunVerdict;
use crate::coverage::Excerpt;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize, JsonSchema)]
pub struct Generated {
    /// As the exit code has it.
    pub verdict: RunVerdict,
    /// Of `obligations`.
    pub counts: Tally,
    /// By id. Each is `covered`, `unreachable` or `unknown`.
    pub obligations: BTreeMap<String, Finding>,
    /// The formal requirements, by id. Each is `proved`, `violated` or `unknown`.
    pub requirements: BTreeMap<String, Finding>,
    /// The places where the model might fault. Each is `unreachable`, `faults`, `faults_at_extremes` or `unknown`.
    pub faults: Vec<Finding>,
    /// What `--dwell` and `--rate` held the inputs to, in the proofs too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub limits: Vec<String>,
    /// The new ones.
    pub tests: Vec<WrittenTest>,
    /// The generated files that `--fresh` removed.
    pub removed: Vec<String>,
    pub seed: u64,
    /// How many ticks search went through, those that it leapt included.
    pub searched_ticks: u64,
    /// For `--purpose`: the automata on the way from each chart to its tests.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stages: Vec<PurposeStage>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PurposeStage {
    pub purpose: String,
    /// `specification`, `purpose` or `product`, or one of these and `grid`.
    pub stage: &'static str,
    pub states: u64,
    pub transitions: u64,
    pub clocks: u64,
    /// A grid's step, in seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub granularity: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, JsonSchema)]
pub struct Tally {
    /// By existing tests or by new ones.
    pub covered: u64,
    pub unreachable: u64,
    pub unknown: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "FindingStatus")]
pub enum Status {
    Covered,
    Unreachable,
    Unknown,
    Proved,
    Violated,
    Faults,
    /// Only huge values of inputs that have no range were found to do it.
    FaultsAtExtremes,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Finding {
    pub status: Status,
    /// A criterion, or `goal`, `procedure`, `purpose`, `violation` or `fault`.
    pub kind: &'static str,
    pub system: String,
    #[serde(flatten)]
    pub excerpt: Excerpt,
    /// The scenarios that show it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<String>,
    /// How it was proved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proof: Option<String>,
    /// The SMT-LIB files that `--proofs` wrote for it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub proof_files: Vec<String>,
    /// If it is unknown: no run of this many ticks or fewer reaches it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub justification: Option<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct WrittenTest {
    pub name: String,
    pub file: String,
    /// 0 for a test from a chart, whose length depends on the system.
    pub ticks: u64,
    /// The obligations that it is the first to cover, or helps to.
    pub covers: Vec<String>,
    pub verifies: Vec<String>,
}

impl Finding {
    /// Whether it is of a written goal that cannot be reached, or of a Lustre property that is violated.
    pub fn is_failure(&self) -> bool {
        matches!((self.status, self.kind), (Status::Unreachable, "goal" | "procedure") | (Status::Covered, "property"))
    }
}

impl Generated {
    pub fn new(seed: u64) -> Self {
        let (counts, obligations, requirements, faults, tests, removed) = Default::default();
        let verdict = RunVerdict::Inconclusive;
        Generated {
            verdict,
            counts,
            obligations,
            requirements,
            faults,
            limits: Vec::new(),
            tests,
            removed,
            seed,
            searched_ticks: 0,
            stages: Vec::new(),
        }
    }

    /// Works the counts and the verdict out from the findings.
    pub fn conclude(&mut self) {
        let count = |status| self.obligations.values().filter(|found| found.status == status).count() as u64;
        let [covered, unreachable, unknown] = [Status::Covered, Status::Unreachable, Status::Unknown].map(count);
        self.counts = Tally { covered, unreachable, unknown };
        let requirements = || self.requirements.values().map(|found| found.status);
        let are_proved = !self.requirements.is_empty() && requirements().all(|status| status == Status::Proved);
        self.verdict = if self.faults.iter().any(|found| found.status == Status::Faults) {
            RunVerdict::Error
        } else if self.obligations.values().any(Finding::is_failure)
            || requirements().any(|status| status == Status::Violated)
        {
            RunVerdict::Failed
        } else if unknown > 0 || (self.obligations.is_empty() && !are_proved) {
            RunVerdict::Inconclusive
        } else {
            RunVerdict::Passed
        };
    }
}
