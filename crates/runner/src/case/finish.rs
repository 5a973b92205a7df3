//! Ends a case, and gathers what it gave.

use super::Execution;
use crate::verdict;
use ironbird_ir::Word;
use ironbird_ir::outcome::{Fault, Outcome, Verdict};

impl Execution<'_, '_> {
    pub fn finish(mut self) -> Outcome {
        let fault = self.flow.fault.take().or_else(|| self.show_initial().err());
        let is_whole = fault.is_none() && !self.flow.is_cut_short();
        let measures = if is_whole && self.simulation.ticks() > 0 { self.measures() } else { Vec::new() };
        let mut log = Vec::new();
        let judged = self.simulation.judge();
        let finished = self.simulation.finish(&mut log).and(judged.as_ref().map(drop).map_err(Fault::clone));
        let mut outcome = Outcome {
            verdict: Verdict::NotRun,
            ticks: self.simulation.ticks(),
            marks: self.marks(),
            steps: self.steps,
            requirements: judged.unwrap_or_default(),
            fault: fault.or(finished.err()),
            log,
            measures,
            windows: self.background.windows,
            comparison: None,
            enablings: self.simulation.enablings(),
            flight: self.flight,
        };
        verdict::reach(self.simulation.system.model, self.scenario, &mut outcome, self.flow.is_cancelled);
        outcome
            .flight
            .iter_mut()
            .filter(|_| outcome.verdict == Verdict::Passed)
            .for_each(|log| log.segments = Vec::new());
        outcome
    }

    /// Also shows a fault in the initial state of a case that never looked at it.
    fn show_initial(&mut self) -> Result<(), Fault> {
        if !self.flow.is_cancelled {
            let initial = self.simulation.initial()?;
            self.trace.iter_mut().for_each(|trace| trace.begin(initial));
        }
        Ok(())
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
