//! Explores the open parameters of each selected scenario, until it finds a violation.

mod assumptions;
pub(crate) mod codes;
mod finding;
mod hunt;

pub use ironbird_explore::{Method, Strategy};

use crate::refusal::aborted;
use crate::run::runner_options;
use crate::{Refusal, RunOptions, Suite};
use hunt::Hunt;
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::RunVerdict;
use ironbird_evidence::explored::{Exploration, Explored};
use ironbird_explore::MOST_PAIRWISE_LEVELS;
use ironbird_ir::plan::Plan;
use ironbird_runner::{Options, Trial, with_trials};
use std::sync::atomic::{AtomicBool, Ordering};

pub struct Explore<'a> {
    pub strategy: Strategy,
    /// Whether findings are written into the project.
    pub saves: bool,
    pub running: RunOptions,
    pub cancel: &'a AtomicBool,
}

impl Suite {
    pub fn explore(&self, explore: &Explore) -> Result<Explored, Refusal> {
        self.require_no_draft()?;
        if self.sil_plan.is_some() || !self.selection.coverage.is_empty() {
            let error = Diagnostic::error(crate::codes::USAGE, "`explore` runs one profile, and measures no coverage");
            return Err(error
                .hint("explore `mil` and `sil` in turn; `run` compares and measures what is saved")
                .into());
        }
        let mut plan = self.plan.clone();
        plan.scenarios.retain(|scenario| !scenario.open.is_empty());
        let is_explored = |&(at, _): &(usize, _)| plan.scenarios.iter().any(|scenario| scenario.model == at);
        self.require_searchable(plan.models.iter().enumerate().filter(is_explored).map(|(_, model)| model), false)?;
        plan.models.iter_mut().for_each(assumptions::mark_breaches);
        let options = Options { robustness: true, ..runner_options(&explore.running) };
        let scenarios = with_trials(&plan, &options, explore.cancel, |trial| self.explore_all(&plan, explore, trial))?;
        let untested = self.untested(&plan, &scenarios);
        let has = |verdict: &RunVerdict| {
            scenarios.iter().any(|explored| explored.verdict == *verdict)
                || (*verdict == RunVerdict::Inconclusive && !untested.is_empty())
        };
        let by_weight = [
            RunVerdict::Cancelled,
            RunVerdict::Error,
            RunVerdict::Failed,
            RunVerdict::Inconclusive,
            RunVerdict::Passed,
        ];
        Ok(Explored {
            verdict: by_weight.into_iter().find(has).unwrap_or(RunVerdict::Inconclusive),
            scenarios,
            untested,
        })
    }

    /// As for `run`: the formal requirements that no scenario tested, if all the project's were explored.
    fn untested(&self, explored: &Plan, scenarios: &[Exploration]) -> Vec<String> {
        let is_all = self.selection.is_whole_project() && explored.scenarios.len() == self.plan.scenarios.len();
        let mut untested = Vec::new();
        for (at, model) in explored.models.iter().enumerate().filter(|_| is_all) {
            let own = || explored.scenarios.iter().zip(scenarios).filter(|(scenario, _)| scenario.model == at);
            let formal = model.requirements.iter().filter(|one| one.formula.is_some()).map(|one| &one.id);
            untested.extend(formal.filter(|id| own().all(|(_, one)| one.untested.contains(id))).cloned());
        }
        untested
    }

    fn explore_all(&self, plan: &Plan, explore: &Explore, trial: &mut Trial) -> Result<Vec<Exploration>, Refusal> {
        let (mut first_case, mut all) = (0, Vec::new());
        for scenario in &plan.scenarios {
            let name = format!("Violation of {}", scenario.name);
            let mut hunt = Hunt::new(&plan.models[scenario.model], scenario, first_case, self.unused_name(&name));
            let levels = || explore.strategy.levels_of(&hunt.axes).into_iter().map(u64::from).sum::<u64>();
            if explore.strategy.method == Method::Pairwise && levels() > MOST_PAIRWISE_LEVELS {
                let message = format!("its open parameters have more than {MOST_PAIRWISE_LEVELS} levels together");
                return Err(self.refusal(vec![Diagnostic::error(codes::TOO_MANY_LEVELS, message).at(scenario.span)]));
            }
            let found = hunt.run(&explore.strategy, trial, explore.cancel).map_err(aborted)?;
            let mut exploration = hunt.summary();
            if let Some((variant, violation)) = found {
                self.confirm(scenario, &variant, violation, explore, &mut exploration)?;
            }
            if explore.cancel.load(Ordering::Relaxed) {
                (exploration.verdict, exploration.reason) = (RunVerdict::Cancelled, None);
            }
            all.push(exploration);
            first_case += scenario.case_count();
        }
        Ok(all)
    }
}
