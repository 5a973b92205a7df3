//! What a debugger sees of a case between two calls of [`Execution::resume`].

use super::Execution;
use ironbird_ir::Word;
use ironbird_ir::debug::{Sight, Stop};

impl Execution<'_, '_> {
    pub fn stop(&self) -> Stop {
        Stop { tick: self.simulation.ticks(), step: self.flow.counter }
    }

    pub fn memory(&self) -> &[Word] {
        self.simulation.memory()
    }

    /// Also gives the whole memory. Before the first tick this changes the case, which then has to begin again.
    pub fn sight(&mut self) -> (Sight, Option<Vec<Word>>) {
        let (stop, steps, enablings) = (self.stop(), self.steps.clone(), self.simulation.enablings());
        let (count, memory) = (self.simulation.system.model.signals.len(), self.simulation.peek());
        let signals = memory.as_ref().map_or_else(Vec::new, |memory| memory[..count].to_vec());
        (Sight { stop, signals, steps, enablings, ..Sight::default() }, memory)
    }
}
