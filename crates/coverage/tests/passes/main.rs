//! The passes, on seeded random systems and formulas.

mod behaviour;
mod formulas;

use ironbird_coverage::{Coverage, Request, instrument};
use ironbird_diagnostic::Sources;
use ironbird_ir::Word;
use ironbird_ir::interpret::execute;
use ironbird_ir::lower::{Demands, lower};
use ironbird_ir::model::{Model, SignalId};
use ironbird_ir::step::{Engine, Problem, Step};

fn seeds(count: u64) -> std::ops::Range<u64> {
    0..std::env::var("IRONBIRD_SEEDS").map_or(count, |count| count.parse().unwrap())
}

fn instrumented(model: &Model, source: &str, request: &Request) -> (Model, Coverage) {
    let (mut model, mut sources) = (model.clone(), Sources::default());
    sources.add("specimen.ib", source);
    let coverage = instrument(&mut model, &sources, request);
    (model, coverage)
}

/// What a user sees of a fault: its line and column, and its kind.
type Fault = (u32, Problem);

#[derive(Clone)]
struct Run {
    step: std::rc::Rc<Step>,
    memory: Vec<Word>,
}

impl Run {
    fn new(model: &Model) -> Result<Self, Fault> {
        let step = lower(model, &Demands::default());
        let mut memory = step.image.clone();
        for block in [&step.derive, &step.initialise, &step.prepare] {
            let fault = |trap: ironbird_ir::step::Trap| (step.sites[trap.site].span.start, trap.problem);
            execute(&step.terms, block, &mut memory, &mut []).map_err(fault)?;
        }
        Ok(Run { step: step.into(), memory })
    }

    fn tick(&mut self, inputs: impl IntoIterator<Item = (SignalId, Word)>) -> Result<(), Fault> {
        inputs.into_iter().for_each(|(input, word)| self.memory[self.step.layout.signal(input)] = word);
        let result = self.step.advance(&mut self.memory, &mut [], 1);
        result.map_err(|trap| (self.step.sites[trap.site].span.start, trap.problem))
    }

    fn is_set(&self, signal: SignalId) -> bool {
        self.memory[self.step.layout.signal(signal)] != 0
    }
}
