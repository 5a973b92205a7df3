//! Ends a case, and reaches its verdict.

use super::Execution;
use crate::judge;
use ironbird_ir::Word;
use ironbird_ir::outcome::{Fault, Outcome, StepOutcome, StepStatus, Verdict};

impl Execution<'_, '_> {
    pub fn finish(mut self) -> Outcome {
        let fault = self.flow.fault.take().or_else(|| self.show_initial().err());
        let is_whole = fault.is_none() && !self.flow.is_cut_short();
        let measures = if is_whole && self.simulation.ticks() > 0 { self.measures() } else { Vec::new() };
        let mut log = Vec::new();
        let judged = self.simulation.judge();
        let finished = self.simulation.finish(&mut log).and(judged.as_ref().map(drop).map_err(Fault::clone));
        let mut requirements = judged.unwrap_or_default();
        let ruled = judge::rule(self.simulation.system.model, self.scenario, &mut requirements);
        let fault = fault.or(finished.err());
        let verdict = if fault.is_some() { Verdict::Error } else { self.verdict(ruled) };
        let verdict = self.flight.as_ref().map_or(verdict, |log| log.temper(verdict));
        let (model, enablings) = (self.simulation.system.model, self.simulation.enablings());
        let is_untested = enablings.iter().any(|enabling| !enabling.is_tested(model));
        let verdict = if verdict == Verdict::Passed && is_untested { Verdict::Inconclusive } else { verdict };
        self.flight.iter_mut().filter(|_| verdict == Verdict::Passed).for_each(|log| log.segments = Vec::new());
        Outcome {
            verdict,
            ticks: self.simulation.ticks(),
            marks: self.marks(),
            steps: self.steps,
            requirements,
            fault,
            log,
            measures,
            windows: self.background.windows,
            comparison: None,
            enablings,
            flight: self.flight,
        }
    }

    /// Also shows a fault in the initial state of a case that never looked at it.
    fn show_initial(&mut self) -> Result<(), Fault> {
        if !self.flow.is_cancelled {
            let initial = self.simulation.initial()?;
            self.trace.iter_mut().for_each(|trace| trace.begin(initial));
        }
        Ok(())
    }

    /// `ruled` is what the requirements make of the case.
    fn verdict(&self, ruled: Option<Verdict>) -> Verdict {
        let any = |wanted: fn(StepStatus) -> bool| self.steps.iter().any(|step| wanted(step.status));
        let earns_a_pass = |step: &StepOutcome| {
            let position = self.scenario.instructions[step.instruction as usize].position;
            step.status == StepStatus::Passed && self.scenario.is_in_body(position)
        };
        if self.flow.is_cancelled {
            Verdict::Cancelled
        } else if any(StepStatus::is_failure) || ruled == Some(Verdict::Failed) {
            Verdict::Failed
        } else if any(|status| status == StepStatus::Unmet) || ruled == Some(Verdict::Inconclusive) {
            Verdict::Inconclusive
        } else if self.steps.iter().any(earns_a_pass) || ruled == Some(Verdict::Passed) {
            Verdict::Passed
        } else {
            Verdict::Inconclusive
        }
    }

    fn measures(&self) -> Vec<Word> {
        let (layout, memory) = (&self.simulation.system.step.layout, self.simulation.memory());
        self.scenario.measures.iter().map(|&measure| memory[layout.signal(measure)]).collect()
    }

    fn marks(&self) -> Vec<u32> {
        let (system, memory) = (self.simulation.system, self.simulation.memory());
        let marks = (0..).zip(&system.model.marks).filter(|&(_, &mark)| memory[system.step.layout.signal(mark)] != 0);
        marks.map(|(position, _)| position).collect()
    }
}
