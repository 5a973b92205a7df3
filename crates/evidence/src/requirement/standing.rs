//! How each formal requirement stands after all the cases of a run.

use crate::place::Place;
use crate::requirement::wording::one_line;
use crate::{CaseRun, Run, printable};
use ironbird_ir::formula::Requirement;
use ironbird_ir::judgement::RequirementVerdict;
use ironbird_ir::model::Model;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How many lines of each kind the notes have.
const MOST_NOTES: usize = 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Standings {
    /// No option narrowed the cases. Such a run, or its merged shards, cannot pass while a requirement passed nowhere.
    pub whole_project: bool,
    /// It is one of several shards, and so leaves that question to the merge.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_shard: bool,
    /// The formal requirements, by system and then in source order.
    pub requirements: Vec<Standing>,
    /// Where each model's begin.
    #[serde(skip)]
    starts: Vec<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Standing {
    pub id: String,
    pub system: String,
    pub counts: VerdictCounts,
    /// Each `=>` in it.
    pub implications: Vec<Implication>,
    /// The least margin of the cases that do not waive it, on request and if it is finite.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub robustness: Option<f64>,
}

/// In how many cases a requirement got each verdict.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct VerdictCounts {
    pub passed: u64,
    pub failed: u64,
    pub inconclusive: u64,
    pub vacuous: u64,
    pub waived: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Implication {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub text: String,
    /// At how many ticks its premise held, in the cases that do not waive the requirement.
    pub triggered: u64,
}

impl Standings {
    pub fn new(run: &Run, whole_project: bool) -> Self {
        let mut standings = Standings { whole_project, is_shard: run.shard.of() > 1, ..Standings::default() };
        for model in &run.plan.models {
            standings.starts.push(standings.requirements.len());
            let formal = model.requirements.iter().filter(|requirement| requirement.formula.is_some());
            standings.requirements.extend(formal.map(|requirement| Standing::new(run, model, requirement)));
        }
        standings
    }

    pub fn add(&mut self, case: &CaseRun) {
        let standings = &mut self.requirements[self.starts[case.scenario().model]..];
        for (standing, judgement) in standings.iter_mut().zip(&case.outcome.requirements) {
            *standing.counts.of(judgement.verdict) += 1;
            if judgement.verdict != RequirementVerdict::Waived {
                standing.include(judgement.triggers.iter().copied(), judgement.robustness);
            }
        }
    }

    /// Those that passed in no case, if that keeps the run from passing.
    pub fn unshown(&self) -> impl Iterator<Item = &Standing> {
        let applies = self.whole_project && !self.is_shard;
        self.requirements.iter().filter(move |standing| applies && standing.counts.passed == 0)
    }

    /// Printable lines: the margins, the `=>` that were never triggered, and the requirements that no case showed.
    pub fn notes(&self) -> Vec<String> {
        let all = || self.requirements.iter();
        let margins =
            all().filter_map(|one| Some(format!("requirement \"{}\" has robustness {}", one.id, one.robustness?)));
        let idle = all().filter(|_| self.whole_project && !self.is_shard).flat_map(|standing| {
            let idle = standing.implications.iter().filter(|implication| implication.triggered == 0);
            idle.map(|Implication { file, line, column, text, .. }| {
                format!("never triggered in \"{}\", {file}:{line}:{column}: {text}", standing.id)
            })
        });
        let unshown = self.unshown().filter(|standing| standing.counts.failed == 0).map(Standing::shortfall);
        let lines = margins.chain(shortened(idle.collect())).chain(shortened(unshown.collect()));
        lines.map(|line| printable(&line).into_owned()).collect()
    }
}

fn shortened(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > MOST_NOTES {
        let rest = format!("and {} more; `--json` lists them all", lines.len() - MOST_NOTES);
        lines.splice(MOST_NOTES.., [rest]);
    }
    lines
}

impl Standing {
    fn new(run: &Run, model: &Model, requirement: &Requirement) -> Self {
        let implications = model.implications(requirement).into_iter().map(|formula| {
            let span = model.formulas[formula].span;
            let Place { file, line, column, .. } = Place::new(run.sources, span);
            Implication { file: file.into(), line, column, text: one_line(run.sources, span), triggered: 0 }
        });
        let (id, system, counts) = (requirement.id.clone(), model.name.clone(), VerdictCounts::default());
        Standing { id, system, counts, implications: implications.collect(), robustness: None }
    }

    fn include(&mut self, triggers: impl Iterator<Item = u64>, robustness: Option<f64>) {
        self.implications.iter_mut().zip(triggers).for_each(|(implication, count)| implication.triggered += count);
        let margins = self.robustness.into_iter().chain(robustness.filter(|margin| margin.is_finite()));
        self.robustness = margins.reduce(f64::min);
    }

    /// Adds another shard's cases.
    pub(crate) fn merge(&mut self, mut other: Standing) {
        VERDICTS.into_iter().for_each(|verdict| *self.counts.of(verdict) += *other.counts.of(verdict));
        self.include(other.implications.iter().map(|implication| implication.triggered), other.robustness);
    }

    /// Says that it passed in no case, and what it got instead.
    pub fn shortfall(&self) -> String {
        let mut counts = self.counts;
        let counts = VERDICTS.map(|verdict| (*counts.of(verdict), verdict.word()));
        let got: Vec<_> =
            counts.iter().filter(|(count, _)| *count > 0).map(|(n, word)| format!("{n} {word}")).collect();
        let got = if got.is_empty() { "none judged it".into() } else { got.join(", ") };
        format!("requirement \"{}\" passed in no case ({got})", self.id)
    }
}

const VERDICTS: [RequirementVerdict; 5] = {
    use RequirementVerdict::*;
    [Passed, Failed, Inconclusive, Vacuous, Waived]
};

impl VerdictCounts {
    fn of(&mut self, verdict: RequirementVerdict) -> &mut u64 {
        match verdict {
            RequirementVerdict::Passed => &mut self.passed,
            RequirementVerdict::Failed => &mut self.failed,
            RequirementVerdict::Inconclusive => &mut self.inconclusive,
            RequirementVerdict::Vacuous => &mut self.vacuous,
            RequirementVerdict::Waived => &mut self.waived,
        }
    }
}
