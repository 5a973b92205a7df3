//! Runs a suite without faults, and keeps what each scenario shows.

use super::TIMEOUT;
use crate::coverage::earned;
use crate::generate::Workshop;
use crate::{Refusal, RunOptions, Suite, Worker};
use ironbird_coverage::{Coverage, MarkId, Obligation, Request};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::{CaseRun, Sink};
use ironbird_ir::judgement::{Judgement, RequirementVerdict};
use ironbird_ir::outcome::Verdict;
use ironbird_mutate::codes;
use std::collections::BTreeSet;
use std::io;
use std::sync::atomic::AtomicBool;

/// Over all the cases of a scenario.
#[derive(Clone, Default)]
pub(super) struct Ran {
    pub fails: bool,
    /// Whether any case does not pass.
    pub falls_short: bool,
    pub ticks: u64,
    /// Each with its system.
    pub marks: BTreeSet<(usize, MarkId)>,
    /// The IDs of the requirements that it passes. An informal one passes with a case that verifies it.
    pub passes: BTreeSet<String>,
}

pub(super) struct Examined {
    pub scenarios: Vec<Ran>,
    pub systems: Vec<Coverage>,
}

impl Sink for Examined {
    fn case(&mut self, case: &CaseRun) -> io::Result<()> {
        let (ran, outcome, system) = (&mut self.scenarios[case.case.scenario], case.outcome, case.scenario().model);
        ran.fails |= matches!(outcome.verdict, Verdict::Failed | Verdict::Error);
        ran.falls_short |= outcome.verdict != Verdict::Passed;
        ran.ticks += outcome.ticks;
        ran.marks.extend(earned(&self.systems[system], case).map(|mark| (system, mark)));
        let id = |judgement: &Judgement| &case.model().requirements[judgement.requirement].id;
        let passed = outcome.requirements.iter().filter(|judgement| judgement.verdict == RequirementVerdict::Passed);
        let linked = case.scenario().verifies.iter().filter(|_| outcome.verdict == Verdict::Passed);
        let formal: BTreeSet<_> = outcome.requirements.iter().map(id).collect();
        let informal = linked.filter(|linked| !formal.contains(linked));
        ran.passes.extend(passed.map(id).chain(informal).cloned());
        Ok(())
    }
}

/// Leaves the suite as it was.
pub(super) fn examine(
    suite: &mut Suite,
    request: &Request,
    worker: &Worker,
    cancel: &AtomicBool,
) -> Result<Examined, Refusal> {
    let (models, warnings) = (suite.plan.models.clone(), suite.warnings.len());
    suite.measure(request);
    let systems = suite.measured.take().unwrap_or_default().systems;
    let mut examined = Examined { scenarios: vec![Ran::default(); suite.plan.scenarios.len()], systems };
    let options = RunOptions::new(worker.clone(), TIMEOUT);
    let summary = suite.run(&options, cancel, &mut [("the results", &mut examined)])?;
    suite.plan.models = models;
    suite.warnings.truncate(warnings);
    summary.errors.into_iter().next().map_or(Ok(examined), |error| Err(error.into()))
}

/// Examines the project's own suite, and refuses it if it fails.
pub(super) fn admit(workshop: &mut Workshop, request: &Request) -> Result<Examined, Refusal> {
    let examined = examine(&mut workshop.suite, request, workshop.worker, workshop.cancel)?;
    let mut scenarios = workshop.suite.plan.scenarios.iter().zip(&examined.scenarios);
    let Some((failing, _)) = scenarios.find(|(_, ran)| ran.fails) else { return Ok(examined) };
    let error = Diagnostic::error(codes::FAILS_UNMUTATED, format!("\"{}\" fails without any fault", failing.name));
    let diagnostics = vec![error.at(failing.span).hint("`ironbird run` shows why")];
    Err(Refusal { sources: workshop.suite.sources.clone(), diagnostics })
}

impl Examined {
    /// Takes the scenarios that did not pass out of a suite of made tests, and out of this.
    pub fn keep_passing(&mut self, suite: &mut Suite) {
        let mut all = self.scenarios.iter();
        suite.plan.scenarios.retain(|_| all.next().is_some_and(|ran| !ran.falls_short));
        self.scenarios.retain(|ran| !ran.falls_short);
    }

    /// Each obligation with its system, and the marks by which these scenarios cover it.
    pub fn ways(&self, scenarios: &[usize]) -> Vec<(usize, &Obligation, Option<&[MarkId]>)> {
        let marks: BTreeSet<_> = scenarios.iter().flat_map(|&scenario| &self.scenarios[scenario].marks).collect();
        let all = self
            .systems
            .iter()
            .enumerate()
            .flat_map(|(at, system)| system.obligations.iter().map(move |one| (at, one)));
        all.map(|(system, one)| (system, one, one.way(|mark| marks.contains(&(system, mark))))).collect()
    }

    pub fn covered(&self, scenarios: &[usize]) -> usize {
        self.ways(scenarios).iter().filter(|(.., way)| way.is_some()).count()
    }
}
