//! A run, for people to read. Its length depends on the number of scenarios, and not on that of cases.

mod coverage;
pub mod faults;
pub mod generation;
mod label;
mod screen;
pub mod selftest;
pub mod stored;

use crate::console::Console;
use ironbird_evidence::{CaseRun, Counts, Run, Sink, Summary, counted, printable};
use ironbird_ir::outcome::Verdict;
use label::{Label, indented};
use screen::Screen;
use std::io;
use std::time::Instant;

/// Up to this many cases, each gets a line. Beyond it, each scenario does.
const SMALL_RUN: u64 = 100;
/// How many cases of each verdict a larger run explains, in one scenario and in all.
const EXPLAINED_IN_SCENARIO: u64 = 3;
const EXPLAINED_IN_RUN: u64 = 30;

pub struct Report {
    screen: Screen,
    /// Beside a JSON document, only what went wrong is told.
    quiet: bool,
    is_small: bool,
    /// The index after the last case.
    end: u64,
    started: Instant,
    in_scenario: Counts,
    explained: Counts,
}

impl Report {
    pub fn new(console: &Console) -> Self {
        Self {
            screen: Screen::new(console.json),
            quiet: console.json,
            is_small: true,
            end: 0,
            started: Instant::now(),
            in_scenario: Counts::default(),
            explained: Counts::default(),
        }
    }

    fn say(&self, label: Label, text: &str) -> io::Result<()> {
        if self.quiet { Ok(()) } else { self.screen.print(&label.line(self.screen.colour, text)) }
    }

    fn should_explain(&self, verdict: Verdict) -> bool {
        let has_room =
            || self.in_scenario.of(verdict) <= EXPLAINED_IN_SCENARIO && self.explained.of(verdict) < EXPLAINED_IN_RUN;
        is_explicable(verdict) && (self.is_small || has_room())
    }

    fn explain(&mut self, case: &CaseRun) -> io::Result<()> {
        self.explained.add(case.outcome.verdict);
        let mut text = Label::of_case(case.outcome.verdict).line(self.screen.colour, &title(case));
        let lines = case.explanation().into_iter().chain(case.findings()).chain(case.waivers());
        text.extend(lines.map(|line| indented(&line)));
        self.screen.print(&text)
    }

    fn say_case(&self, case: &CaseRun) -> io::Result<()> {
        self.say(Label::of_case(case.outcome.verdict), &title(case))?;
        let lines = case.findings().into_iter().chain(case.waivers());
        lines.filter(|_| !self.quiet).try_for_each(|line| self.screen.print(&indented(&line)))
    }

    fn say_scenario(&self, case: &CaseRun, counts: Counts) -> io::Result<()> {
        let verdict = counts.verdict();
        let label = if counts.not_run == counts.total() {
            Label::of_case(Verdict::NotRun)
        } else {
            Label::of_scenario(verdict)
        };
        let cases = counted(counts.total(), "case");
        self.say(label, &format!("{} ({cases}: {counts})", printable(&case.scenario().name)))
    }
}

impl Sink for Report {
    fn begin(&mut self, run: &Run) -> io::Result<()> {
        let range = run.range();
        let cases = range.end - range.start;
        self.end = range.end;
        self.is_small = cases <= SMALL_RUN;
        let scenarios = counted(run.plan.scenarios.len() as u64, "scenario");
        let scope = if run.shard.of() > 1 { format!("shard {} of {scenarios}", run.shard) } else { scenarios };
        self.say(Label::STARTING, &format!("{} in {scope} ({})", counted(cases, "case"), run.profile))?;
        self.screen.show_progress(cases);
        Ok(())
    }

    fn case(&mut self, case: &CaseRun) -> io::Result<()> {
        self.screen.advance();
        self.in_scenario.add(case.outcome.verdict);
        let case_count = case.scenario().case_count();
        let stands_alone = self.is_small || case_count == 1;
        if self.should_explain(case.outcome.verdict) {
            self.explain(case)?;
        } else if stands_alone {
            self.say_case(case)?;
        }
        if case.case.number + 1 == case_count || case.index + 1 == self.end {
            let counts = std::mem::take(&mut self.in_scenario);
            if !stands_alone {
                self.say_scenario(case, counts)?;
            }
        }
        Ok(())
    }

    fn finish(&mut self, _: &Run, summary: &Summary) -> io::Result<()> {
        self.screen.hide_progress();
        let counts = summary.counts;
        let (cases, seconds) = (counted(counts.total(), "case"), self.started.elapsed().as_secs_f64());
        let unexplained = counts.failed + counts.inconclusive + counts.error - self.explained.total();
        if unexplained > 0 && !self.quiet {
            let more = counted(unexplained, "more case");
            self.screen.print(&indented(&format!("{more} did not pass; `--json` and `--junit` explain them all")))?;
        }
        for note in summary.standings.notes().iter().filter(|_| !self.quiet) {
            self.screen.print(&indented(note))?;
        }
        if let Some(report) = summary.coverage.as_ref().filter(|_| !self.quiet) {
            self.screen.print(&coverage::text(report, self.screen.colour))?;
        }
        self.say(Label::of_run(summary.verdict()), &format!("{cases} in {seconds:.3} s: {counts}"))
    }
}

fn is_explicable(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Failed | Verdict::Inconclusive | Verdict::Error)
}

fn title(case: &CaseRun) -> String {
    let name = printable(&case.name()).into_owned();
    match case.outcome.ticks {
        0 => name,
        ticks => format!("{name} ({})", counted(ticks, "tick")),
    }
}
