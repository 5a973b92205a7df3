//! What `mutate`, `reduce`, `gaps` and `study` report.

use crate::RunVerdict;
use crate::coverage::Excerpt;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub struct Mutated {
    /// As the exit code has it.
    pub verdict: RunVerdict,
    pub counts: FaultCounts,
    /// How many faults there were to sample from.
    pub possible: usize,
    /// In source order.
    pub faults: Vec<SeededFault>,
    /// The file of the tests that were added.
    pub file: Option<String>,
    /// Their names.
    pub tests: Vec<String>,
}

#[derive(Clone, Copy, Default, Serialize, JsonSchema)]
pub struct FaultCounts {
    pub killed: usize,
    /// Neither killed nor proved equivalent.
    pub survived: usize,
    pub equivalent: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct SeededFault {
    pub kind: &'static str,
    pub description: String,
    pub system: String,
    /// The part's path. Empty for the system itself.
    pub part: String,
    #[serde(flatten)]
    pub excerpt: Excerpt,
    pub status: FaultStatus,
    /// The first scenario that fails on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub killed_by: Option<String>,
    /// How it was proved equivalent, or what is known of a survivor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FaultStatus {
    Killed,
    Survived,
    Equivalent,
}

impl FaultCounts {
    pub fn of(faults: &[SeededFault]) -> Self {
        let count = |status| faults.iter().filter(|fault| fault.status == status).count();
        let [killed, survived, equivalent] =
            [FaultStatus::Killed, FaultStatus::Survived, FaultStatus::Equivalent].map(count);
        FaultCounts { killed, survived, equivalent }
    }
}

/// How large a suite is, and what it achieves.
#[derive(Clone, Copy, Default, Serialize, JsonSchema)]
pub struct Achievement {
    pub scenarios: usize,
    pub ticks: u64,
    /// Obligations.
    pub covered: usize,
    /// Faults.
    pub killed: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Reduced {
    pub verdict: RunVerdict,
    pub criteria: Vec<&'static str>,
    pub full: Achievement,
    /// The scenarios in `kept`.
    pub reduced: Achievement,
    /// A reduction that keeps the coverage and ignores faults.
    pub coverage_alone: Achievement,
    /// The faults that the full suite kills and such a reduction does not.
    pub lost_by_coverage_alone: Vec<SeededFault>,
    pub kept: Vec<String>,
    /// The campaign that selects them, and its file.
    pub campaign: Option<(String, String)>,
}

#[derive(Serialize, JsonSchema)]
pub struct Gaps {
    pub verdict: RunVerdict,
    /// How many requirement-based tests there were: written ones, and those made for the occasion.
    pub tests: usize,
    /// The states, transitions and outcomes of decisions that none of them reaches, in source order.
    pub unreached: Vec<Unreached>,
    /// How many faults were seeded.
    pub seeded: usize,
    /// The faults that violate no requirement in any test, and are not proved equivalent.
    pub unnoticed: Vec<SeededFault>,
}

#[derive(Serialize, JsonSchema)]
pub struct Unreached {
    pub id: String,
    #[serde(flatten)]
    pub excerpt: Excerpt,
}

#[derive(Serialize, JsonSchema)]
pub struct Studied {
    pub verdict: RunVerdict,
    /// Over all the suites together.
    pub counts: FaultCounts,
    pub trials: Vec<Trial>,
}

/// The suites of one criterion and one seed.
#[derive(Serialize, JsonSchema)]
pub struct Trial {
    pub criteria: String,
    pub seed: u64,
    /// On request: the share of the branches of the C parts that the generated suite takes.
    pub code_branches: Option<f64>,
    pub generated: Contender,
    /// With as many tests, of the same lengths.
    pub random: Contender,
}

#[derive(Serialize, JsonSchema)]
pub struct Contender {
    pub full: Achievement,
    /// With the same coverage of the trial's criteria.
    pub reduced: Achievement,
    /// The share of MC/DC that it covers, counted through intermediate variables. None if there is no decision.
    pub mcdc: Option<f64>,
    /// After each test: the ticks so far, and the faults killed.
    pub curve: Vec<(u64, usize)>,
}

impl Studied {
    /// The faults that are not proved equivalent.
    pub fn killable(&self) -> usize {
        self.counts.killed + self.counts.survived
    }

    pub fn by_criteria(&self) -> impl Iterator<Item = &[Trial]> {
        self.trials.chunk_by(|a, b| a.criteria == b.criteria)
    }
}
