//! Why a case did not pass, in words, for terminals and JUnit alike.

use crate::place::Place;
use crate::requirement::wording::named_value;
use crate::{CaseRun, counted, printable};
use ironbird_diagnostic::Span;
use ironbird_ir::model::SignalId;
use ironbird_ir::outcome::{Fault, StepOutcome, StepStatus, Verdict};
use ironbird_ir::scenario::Action;
use ironbird_ir::{Word, format_duration};

const MOST_FAILED_STEPS: usize = 20;
const MOST_LOG_LINES: usize = 10;

impl CaseRun<'_> {
    /// One printable line, or none for a pass.
    pub fn reason(&self) -> Option<String> {
        match (&self.outcome.fault, self.failed_steps().next()) {
            (Some(fault), _) => Some(self.fault_headline(fault)),
            (None, Some(step)) if self.outcome.verdict == Verdict::Failed => Some(self.step_headline(step)),
            _ if self.outcome.verdict == Verdict::Failed && self.has_failed_requirement() => self.requirement_reason(),
            _ => self
                .plain_reason()
                .or_else(|| self.differences().into_iter().next())
                .or_else(|| self.requirement_reason()),
        }
    }

    /// Printable lines: each failed step with its source and observed values, the fault, and the end of the log.
    pub fn explanation(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let mut failed = self.failed_steps();
        for step in failed.by_ref().take(MOST_FAILED_STEPS) {
            self.explain_step(step, &mut lines);
        }
        match failed.count() {
            0 => {}
            more => lines.push(format!("and {}", counted(more as u64, "more failed step"))),
        }
        if self.outcome.verdict != Verdict::Cancelled {
            self.explain_requirements(&mut lines);
        }
        if let Some(fault) = &self.outcome.fault {
            lines.push(self.fault_headline(fault));
            self.quote(fault.span, &mut lines);
            self.interrupted_step().into_iter().for_each(|step| self.explain_calls(step, &mut lines));
        }
        lines.extend(self.differences());
        lines.extend(self.plain_reason());
        lines.extend(self.skipped_steps());
        self.explain_situations(&mut lines);
        self.explain_fault_events(&mut lines);
        let log = &self.outcome.log[self.outcome.log.len().saturating_sub(MOST_LOG_LINES)..];
        lines.extend(log.iter().map(|line| format!("log: {}", printable(line))));
        lines
    }

    fn failed_steps(&self) -> impl Iterator<Item = &StepOutcome> {
        self.outcome.steps.iter().filter(|step| step.status.is_failure())
    }

    fn interrupted_step(&self) -> Option<&StepOutcome> {
        self.outcome.steps.iter().find(|step| step.status == StepStatus::Interrupted)
    }

    /// For the verdicts that no step or fault accounts for.
    fn plain_reason(&self) -> Option<String> {
        if let Some(step) = self.outcome.steps.iter().find(|step| step.status == StepStatus::Unmet)
            && let Action::Assume { reason, .. } = &self.instruction(step).action
        {
            return Some(format!("stopped {}{}: {}", self.moment(step.tick), self.in_phase(step), printable(reason)));
        }
        match self.outcome.verdict {
            _ if let Some(shortfall) = self.shortfall() => Some(shortfall),
            Verdict::Inconclusive if let Some(untested) = self.untested_fault() => Some(untested),
            Verdict::Inconclusive if !self.differences().is_empty() || self.requirement_reason().is_some() => None,
            Verdict::Inconclusive if self.scenario().flight.is_some() => {
                Some("nothing was judged: a mission needs a requirement that it tests".into())
            }
            Verdict::Inconclusive if self.outcome.steps.iter().any(|step| step.status == StepStatus::Passed) => {
                Some("nothing was judged in the body: a check in a setup or a teardown earns no pass".into())
            }
            Verdict::Inconclusive if !self.outcome.requirements.is_empty() => {
                Some("nothing was judged: the scenario has no `check` or `wait`, and no requirement passed".into())
            }
            Verdict::Inconclusive => Some("nothing was judged: the scenario needs a `check` or a `wait`".into()),
            Verdict::Cancelled => Some("the run was cancelled during this case".into()),
            Verdict::NotRun => Some("the run ended before this case".into()),
            Verdict::Passed | Verdict::Failed | Verdict::Error => None,
        }
    }

    fn explain_step(&self, step: &StepOutcome, lines: &mut Vec<String>) {
        let instruction = self.instruction(step);
        lines.push(self.step_headline(step));
        self.quote(instruction.span, lines);
        lines.extend(step.mismatches.iter().skip(1).map(|mismatch| format!("  {}", printable(mismatch))));
        for (&signal, &word) in instruction.observed.iter().zip(&step.observed) {
            lines.push(format!("  {}", printable(&self.value(signal, word))));
        }
        self.explain_calls(step, lines);
    }

    pub(crate) fn value(&self, signal: SignalId, word: Word) -> String {
        named_value(self.model(), signal, word)
    }

    fn step_headline(&self, step: &StepOutcome) -> String {
        if let Some(mismatch) = step.mismatches.first() {
            return format!(
                "vectors differ {}{}: {}",
                self.moment(step.tick),
                self.in_phase(step),
                printable(mismatch)
            );
        }
        let what = match step.status {
            StepStatus::TimedOut => "wait timed out",
            StepStatus::TooEarly => "wait ended too early",
            _ => "check failed",
        };
        format!("{what} {}{}", self.moment(step.tick), self.in_phase(step))
    }

    fn fault_headline(&self, fault: &Fault) -> String {
        let moment = fault.tick.map(|tick| format!(" {}", self.moment(tick))).unwrap_or_default();
        let phase = self.interrupted_step().map(|step| self.in_phase(step)).unwrap_or_default();
        format!("fault{moment}{phase}: {}", printable(&fault.message))
    }

    pub(crate) fn moment(&self, tick: u64) -> String {
        match tick {
            0 => "before the first tick".into(),
            _ => format!("at tick {tick} ({})", format_duration((tick as i64).saturating_mul(self.model().tick))),
        }
    }

    /// The place and its source, underlined where the line holds more than the span.
    pub(crate) fn quote(&self, span: Span, lines: &mut Vec<String>) {
        let sources = self.run.sources;
        let place = Place::new(sources, span);
        lines.push(format!("  --> {}:{}:{}", printable(place.file), place.line, place.column));
        lines.extend(place.source.lines().map(|line| format!("   | {}", printable(line))));
        let text = sources.text(span).trim_end();
        if place.source.len() > text.len() {
            let before: String = sources.locate(span).line_text.chars().take(place.column - 1).collect();
            let indent = printable(before.trim_start()).replace(|c| c != '\t', " ");
            lines.push(format!("   | {indent}{}", "^".repeat(printable(text).chars().count().max(1))));
        }
    }
}
