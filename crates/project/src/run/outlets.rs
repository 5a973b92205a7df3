//! Keeps the count of a run, and feeds its sinks.

use crate::c::counters::Counters;
use crate::codes;
use crate::coverage::{Measured, Tally};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::{CaseRun, Run, Sink, Standings, Summary};
use ironbird_ir::outcome::Outcome;
use ironbird_ir::plan::Cases;
use std::io;
use std::ops::Range;

/// A sink that fails is dropped and becomes an error of the run. The others still get every case.
pub(super) struct Outlets<'a> {
    run: &'a Run<'a>,
    cases: Cases,
    sinks: Vec<(&'a str, &'a mut dyn Sink)>,
    summary: Summary,
    coverage: Option<Tally<'a>>,
}

impl<'a> Outlets<'a> {
    pub fn new(
        run: &'a Run<'a>,
        whole_project: bool,
        warnings: Vec<Diagnostic>,
        measured: Option<&'a Measured>,
    ) -> Self {
        let summary = Summary { standings: Standings::new(run, whole_project), warnings, ..Summary::default() };
        Self { run, cases: run.plan.cases(), sinks: Vec::new(), coverage: measured.map(Tally::new), summary }
    }

    pub fn add(&mut self, name: &'a str, sink: &'a mut dyn Sink) {
        if went_well(name, sink.begin(self.run), &mut self.summary) {
            self.sinks.push((name, sink));
        }
    }

    pub fn deliver(&mut self, index: u64, outcome: &Outcome) {
        self.summary.counts.add(outcome.verdict);
        let case = CaseRun { run: self.run, index, case: self.cases.get(index), outcome };
        self.summary.standings.add(&case);
        self.coverage.iter_mut().for_each(|tally| tally.add(&case));
        self.sinks.retain_mut(|(name, sink)| went_well(name, sink.case(&case), &mut self.summary));
    }

    pub fn range(&self) -> Range<u64> {
        self.run.range()
    }

    pub fn delivered(&self) -> u64 {
        self.summary.counts.total()
    }

    pub fn fail(&mut self, error: Diagnostic) {
        self.summary.errors.push(error);
    }

    pub fn are_sound(&self) -> bool {
        self.summary.errors.is_empty()
    }

    pub fn finish(mut self, counters: Option<&Counters>) -> Summary {
        self.summary.coverage = self.coverage.map(|tally| tally.report(self.run));
        let counted = counters.map(|counters| counters.report(self.summary.coverage.get_or_insert_default()));
        self.summary.errors.extend(counted.and_then(Result::err));
        for (name, sink) in self.sinks {
            went_well(name, sink.finish(self.run, &self.summary), &mut self.summary);
        }
        self.summary
    }
}

fn went_well(name: &str, result: io::Result<()>, summary: &mut Summary) -> bool {
    let Err(error) = result else { return true };
    summary.errors.push(Diagnostic::error(codes::UNWRITABLE, format!("cannot write {name}: {error}")));
    false
}
