//! What a run tells its sinks.

use crate::coverage::CoverageReport;
use crate::record::Shard;
use crate::{Counts, RunVerdict, Standings};
use ironbird_diagnostic::{Diagnostic, Sources};
use ironbird_ir::model::Model;
use ironbird_ir::outcome::Outcome;
use ironbird_ir::plan::{Case, Plan};
use ironbird_ir::scenario::Scenario;
use std::io;
use std::ops::Range;

/// What is known of a run before its first case.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub plan: &'a Plan,
    pub sources: &'a Sources,
    pub warnings: &'a [Diagnostic],
    pub profile: &'a str,
    pub seed: u64,
    pub shard: Shard,
    /// Gives a trace's file name from its case's index and name, if traces are kept.
    pub trace_name: Option<fn(u64, &str) -> String>,
}

impl Run<'_> {
    /// The indices of its cases.
    pub fn range(&self) -> Range<u64> {
        self.shard.range(self.plan.cases().count())
    }
}

/// A finished case.
#[derive(Clone, Copy)]
pub struct CaseRun<'a> {
    pub run: &'a Run<'a>,
    /// Its place in the run, from 0.
    pub index: u64,
    pub case: Case,
    pub outcome: &'a Outcome,
}

impl<'a> CaseRun<'a> {
    pub fn scenario(&self) -> &'a Scenario {
        &self.run.plan.scenarios[self.case.scenario]
    }

    pub fn model(&self) -> &'a Model {
        &self.run.plan.models[self.scenario().model]
    }

    pub fn name(&self) -> String {
        self.scenario().case_name(self.model(), self.case.number)
    }
}

/// How a run ended.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub counts: Counts,
    pub standings: Standings,
    /// What went wrong outside any case, such as a report that could not be written.
    pub errors: Vec<Diagnostic>,
    /// About the run itself, where [`Run::warnings`] are about the project.
    pub warnings: Vec<Diagnostic>,
    /// Present if it was measured.
    pub coverage: Option<CoverageReport>,
}

impl Summary {
    pub fn verdict(&self) -> RunVerdict {
        match self.counts.verdict() {
            _ if !self.errors.is_empty() => RunVerdict::Error,
            RunVerdict::Passed if self.standings.unshown().next().is_some() => RunVerdict::Inconclusive,
            verdict => verdict,
        }
    }
}

/// Takes every case of a run, in order. After it returns an error it is not called again.
pub trait Sink {
    fn begin(&mut self, _run: &Run) -> io::Result<()> {
        Ok(())
    }

    fn case(&mut self, case: &CaseRun) -> io::Result<()>;

    fn finish(&mut self, _run: &Run, _summary: &Summary) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Standing, VerdictCounts};
    use RunVerdict::*;

    /// Of one case that passed or failed, and one requirement that passed so many times.
    fn summary(failed: u64, passed: u64, whole_project: bool, is_shard: bool) -> Summary {
        let mut summary =
            Summary { counts: Counts { passed: 1 - failed, failed, ..Counts::default() }, ..Summary::default() };
        let (id, system, counts) = ("R".into(), "S".into(), VerdictCounts { passed, ..VerdictCounts::default() });
        summary.standings.requirements.push(Standing { id, system, counts, implications: vec![], robustness: None });
        (summary.standings.whole_project, summary.standings.is_shard) = (whole_project, is_shard);
        summary
    }

    #[test]
    fn a_whole_run_passes_only_if_each_requirement_did_somewhere() {
        assert_eq!(summary(0, 1, true, false).verdict(), Passed);
        assert_eq!(summary(0, 0, true, false).verdict(), Inconclusive);
        assert_eq!(summary(0, 0, false, false).verdict(), Passed);
        assert_eq!(summary(0, 0, true, true).verdict(), Passed);
        assert_eq!(summary(1, 0, true, false).verdict(), Failed);
    }

    #[test]
    fn an_error_outside_the_cases_is_the_runs() {
        let errors = vec![Diagnostic::error(crate::codes::SLURM, "a shard is lost")];
        assert_eq!(Summary { errors, ..summary(0, 1, true, false) }.verdict(), Error);
    }
}
