//! What `selftest` prints for `--json`, and its report to keep.

use crate::verdict::CaseVerdict;
use crate::{Counts, RunVerdict, counted, printable, verdict_word};
use ironbird_ir::outcome::Verdict;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeSet;

#[derive(Serialize, JsonSchema)]
pub struct Selftest {
    /// The worst of all rules and cases.
    pub verdict: RunVerdict,
    /// Of the rules.
    pub counts: Counts,
    pub case_counts: Counts,
    /// Whether these are all the built-in cases and rules, and no others.
    pub whole: bool,
    /// The version of ironbird.
    pub version: String,
    pub platform: String,
    /// Of the program that was tested.
    pub binary_sha256: String,
    /// The C compiler's name and version. Null if there is none, and then no case ran on generated C.
    pub compiler: Option<String>,
    /// In UTC, as RFC 3339 has it.
    pub started: String,
    /// In the order of the reference.
    pub rules: Vec<TestedRule>,
    pub cases: Vec<TestedCase>,
}

#[derive(Serialize, JsonSchema)]
pub struct TestedRule {
    pub id: &'static str,
    /// The page of the manual that has it.
    pub page: &'static str,
    /// In Markdown.
    pub text: &'static str,
    /// The worst of its cases.
    #[serde(with = "CaseVerdict")]
    pub verdict: Verdict,
    pub engines: BTreeSet<Engine>,
    pub cases: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct TestedCase {
    /// Its file.
    pub name: String,
    pub rules: Vec<String>,
    /// `inconclusive` if it needs a C compiler, and there is none.
    #[serde(with = "CaseVerdict")]
    pub verdict: Verdict,
    /// What ran its scenarios. None for a case that only compiles, generates or monitors.
    pub engines: BTreeSet<Engine>,
    /// What went otherwise than it says.
    pub problems: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Engine {
    Interpreter,
    Jit,
    GeneratedC,
}

pub fn engine_names(engines: &BTreeSet<Engine>) -> String {
    let name = |engine: &Engine| match engine {
        Engine::Interpreter => "interpreter",
        Engine::Jit => "JIT",
        Engine::GeneratedC => "generated C",
    };
    Vec::from_iter(engines.iter().map(name)).join(", ")
}

/// Keeps a name from being read as Markdown.
fn literal(text: &str) -> String {
    let escape = |c: char| "\\`*_[]<>|&~".contains(c).then_some('\\').into_iter().chain([c]);
    printable(text).chars().flat_map(escape).collect()
}

impl Selftest {
    pub fn summary(&self) -> String {
        let tally = |counts: Counts, noun| format!("{}: {counts}", counted(counts.total(), noun));
        let (rules, cases) = (tally(self.counts, "rule"), tally(self.case_counts, "case"));
        if self.rules.is_empty() { cases } else { format!("{rules}; {cases}") }
    }

    pub fn markdown(&self) -> String {
        let scope = if self.whole { "All rules, by the built-in cases" } else { "A selection, and not the whole" };
        let facts = [
            ("Verdict", self.verdict.word()),
            ("Counts", &self.summary()),
            ("Scope", scope),
            ("Version", &self.version),
            ("Platform", &self.platform),
            ("SHA-256 of the program", &self.binary_sha256),
            ("C compiler", self.compiler.as_deref().unwrap_or("None, so no case ran on generated C")),
            ("Started", &self.started),
        ];
        let mut text = String::from("# ironbird selftest\n\n");
        text.extend(facts.map(|(name, value)| format!("- {name}: {}\n", literal(value))));
        text += "\n## Rules\n\n| Rule | Page | Wording | Verdict | Engines | Cases |\n| --- | --- | --- | --- | --- | --- |\n";
        for TestedRule { id, page, text: wording, verdict, engines, cases } in &self.rules {
            let (wording, cases) = (wording.replace('|', "\\|"), literal(&cases.join(", ")));
            text += &format!(
                "| {id} | {page} | {wording} | {} | {} | {cases} |\n",
                verdict_word(*verdict),
                engine_names(engines)
            );
        }
        text += "\n## Cases\n\n| Case | Verdict | Engines | Problems |\n| --- | --- | --- | --- |\n";
        for TestedCase { name, verdict, engines, problems, .. } in &self.cases {
            let (name, problems) = (literal(name), literal(&problems.join("; ")));
            text += &format!("| {name} | {} | {} | {problems} |\n", verdict_word(*verdict), engine_names(engines));
        }
        text
    }
}
