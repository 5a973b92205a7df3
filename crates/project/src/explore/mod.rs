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
use ironbird_ir::scenario::Scenario;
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
        plan.models.iter_mut().for_each(assumptions::mark_breaches);
        let options = Options { robustness: true, ..runner_options(&explore.running) };
        let scenarios = with_trials(&plan, &options, explore.cancel, |trial| self.explore_all(&plan, explore, trial))?;
        let has = |verdict: &RunVerdict| {
            scenarios.iter().any(|explored| explored.verdict == *verdict)
                || (*verdict == RunVerdict::Inconclusive && self.leaves_untested(&plan, &scenarios))
        };
        let by_weight = [
            RunVerdict::Cancelled,
            RunVerdict::Error,
            RunVerdict::Failed,
            RunVerdict::Inconclusive,
            RunVerdict::Passed,
        ];
        Ok(Explored { verdict: by_weight.into_iter().find(has).unwrap_or(RunVerdict::Inconclusive), scenarios })
    }

    /// As for `run`: whether all the project's scenarios together have passed some requirement nowhere.
    fn leaves_untested(&self, explored: &Plan, scenarios: &[Exploration]) -> bool {
        let of_system = |model| explored.scenarios.iter().zip(scenarios).filter(move |(one, _)| one.model == model);
        let is_untested = |(scenario, own): (&Scenario, &Exploration)| {
            own.untested.iter().any(|id| of_system(scenario.model).all(|(_, other)| other.untested.contains(id)))
        };
        self.selection.is_whole_project()
            && explored.scenarios.len() == self.plan.scenarios.len()
            && explored.scenarios.iter().zip(scenarios).any(is_untested)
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
