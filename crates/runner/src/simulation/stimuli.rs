//! Setting, tuning and injecting values.

use super::{Simulation, Stage};
use ironbird_ir::Word;
use ironbird_ir::model::SignalId;
use ironbird_ir::outcome::Fault;

#[derive(Clone, Copy, Debug)]
pub enum Stimulus {
    Set(SignalId, Word),
    Tune(SignalId, Word),
    Inject(SignalId, Word),
    Clear(SignalId),
}

impl Simulation<'_> {
    /// The value that a free input was last given, whatever is injected.
    pub fn last_set(&mut self, signal: SignalId) -> Result<Word, Fault> {
        self.initialise()?;
        let step = &self.system.step;
        Ok(self.memory
            [if step.injections.contains_key(&signal) { step.layout.own(signal) } else { step.layout.signal(signal) }])
    }

    pub fn stimulate(&mut self, stimulus: Stimulus) {
        let tunes = matches!(stimulus, Stimulus::Tune(..));
        if self.stage != Stage::Running {
            self.early.push(stimulus);
        }
        if tunes && self.stage == Stage::Initialised {
            self.stage = Stage::Outdated;
        }
        if tunes || self.stage != Stage::Fresh {
            self.apply(stimulus);
        }
    }

    fn apply(&mut self, stimulus: Stimulus) {
        let (step, memory) = (&self.system.step, &mut self.memory);
        let (Stimulus::Set(signal, _)
        | Stimulus::Tune(signal, _)
        | Stimulus::Inject(signal, _)
        | Stimulus::Clear(signal)) = stimulus;
        let injection = step.injections.get(&signal);
        match stimulus {
            Stimulus::Set(_, word) if injection.is_some() => memory[step.layout.own(signal)] = word,
            Stimulus::Set(_, word) => memory[step.layout.signal(signal)] = word,
            Stimulus::Tune(_, word) => {
                let tuning = step.tunings[&signal];
                (memory[tuning.active], memory[tuning.value]) = (1, word);
            }
            Stimulus::Inject(_, word) => {
                let injection = step.injections[&signal];
                (memory[injection.active], memory[injection.used], memory[injection.value]) = (1, 1, word);
            }
            Stimulus::Clear(_) => memory[step.injections[&signal].active] = 0,
        }
        if self.system.model.signals[signal].is_static() {
            (self.derived, self.prepared) = (false, false);
        } else if let Some(injection) = injection.filter(|_| self.system.is_free(signal)) {
            // No writer will do this in the tick.
            let shown = if memory[injection.active] != 0 { injection.value } else { step.layout.own(signal) };
            memory[step.layout.signal(signal)] = memory[shown];
        }
    }

    pub(super) fn replay(&mut self, tunes: bool) {
        for index in 0..self.early.len() {
            if matches!(self.early[index], Stimulus::Tune(..)) == tunes {
                self.apply(self.early[index]);
            }
        }
    }
}
