//! What `explore` prints for `--json`.

use crate::RunVerdict;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize, JsonSchema)]
pub struct Explored {
    /// `passed` says that every simulation passed, and nothing of the values in between.
    pub verdict: RunVerdict,
    /// Those with open parameters.
    pub scenarios: Vec<Exploration>,
    /// If these are all the project's scenarios, the formal requirements that none of them tested.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub untested: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Exploration {
    pub name: String,
    pub verdict: RunVerdict,
    /// Up to and including the first violation. Simplifying it takes more.
    pub simulations: u64,
    /// How many of those broke a `require` or an `assume` of the system, and so count for nothing.
    pub rejected: u64,
    /// The least margin that each requirement had, where it has one.
    pub margins: BTreeMap<String, f64>,
    /// The formal requirements that no simulation passed or failed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub untested: Vec<String>,
    /// Why it is inconclusive.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Present only once its text has been compiled and run, and has shown the violation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finding: Option<Finding>,
}

#[derive(Serialize, JsonSchema)]
pub struct Finding {
    /// The name of the scenario that shows it.
    pub scenario: String,
    pub text: String,
    /// Where that is saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Of the open parameters, as the language writes them.
    pub values: BTreeMap<String, String>,
    /// The lines that `run` shows for it.
    pub explanation: Vec<String>,
}
