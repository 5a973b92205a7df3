//! Runs a requirement's machines and variables on a recording, instant by instant, as a simulation would.

use super::column::Column;
use super::evaluate::Block;
use super::sources::Sources;
use ironbird_ir::interpret::execute;
use ironbird_ir::lower::{Demands, lower};
use ironbird_ir::model::{Model, Role, SignalId};
use ironbird_ir::step::{Problem, Purpose, Step, Trap};
use ironbird_ir::{Arena, Word};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// No instant has had all its inputs yet.
    Waiting,
    Running,
    /// An input was missing, so its state is unknown from then on.
    Lost,
}

#[derive(Clone)]
pub struct Observer {
    step: Arc<Step>,
    memory: Vec<Word>,
    stage: Stage,
    pub requirement: usize,
    pub inputs: Vec<SignalId>,
    pub outputs: Vec<SignalId>,
}

impl Observer {
    /// `sources` are those of that requirement.
    pub fn new(model: &Model, requirement: usize, sources: &Sources, writers: &FxHashMap<SignalId, usize>) -> Self {
        let signals = sources.order.iter().map(|&(signal, _)| signal);
        let (outputs, inputs): (Vec<_>, Vec<_>) = signals.partition(|signal| writers.contains_key(signal));
        let tasks: BTreeSet<usize> = outputs.iter().map(|signal| writers[signal]).collect();
        let observers = tasks.into_iter().map(|task| model.observers[task].clone()).collect();
        let (tasks, constraints, rigs, foreign) = (Vec::new(), Vec::new(), Arena::default(), Arena::default());
        let mut alone = Model { observers, tasks, constraints, rigs, foreign, ..model.clone() };
        for (id, _) in model.signals.iter().filter(|(id, _)| !writers.contains_key(id)) {
            let signal = &mut alone.signals[id];
            (signal.role, signal.initial, signal.range) = (Role::Input, None, None);
        }
        let step = lower(&alone, &Demands::default());
        Observer {
            memory: step.image.clone(),
            step: Arc::new(step),
            stage: Stage::Waiting,
            requirement,
            inputs,
            outputs,
        }
    }

    pub fn is_lost(&self) -> bool {
        self.stage == Stage::Lost
    }

    /// Adds its outputs to a block. Unless the block's instants are `judged`, they only give initial values.
    pub fn run(&mut self, block: &mut Block, judged: bool) {
        let inputs: Vec<_> = self.inputs.iter().map(|input| block.columns[input].clone()).collect();
        let mut outputs = vec![Vec::with_capacity(block.times.len()); self.outputs.len()];
        for (instant, &time) in block.times.iter().enumerate() {
            if let Err(trap) = self.step(inputs.iter().map(|column| column.get(instant)), time, judged) {
                block.complain(instant, self.step.sites[trap.site].span, reason(trap));
                self.stage = Stage::Lost;
            }
            for (values, &output) in outputs.iter_mut().zip(&self.outputs) {
                values.push((self.stage == Stage::Running).then(|| self.memory[self.step.layout.signal(output)]));
            }
        }
        for (values, &output) in outputs.into_iter().zip(&self.outputs) {
            let column = Column::collect(block.model.signals[output].ty.kind(), values.into_iter());
            block.columns.insert(output, Arc::new(column));
        }
    }

    fn step(&mut self, values: impl Iterator<Item = Option<Word>>, time: i64, judged: bool) -> Result<(), Trap> {
        let (step, memory) = (&*self.step, &mut self.memory);
        for (&input, value) in self.inputs.iter().zip(values) {
            let Some(word) = value else {
                self.stage = if self.stage == Stage::Waiting { Stage::Waiting } else { Stage::Lost };
                return Ok(());
            };
            memory[step.layout.signal(input)] = word;
        }
        memory[step.layout.time] = time as Word;
        if self.stage == Stage::Waiting {
            for block in [&step.derive, &step.initialise, &step.prepare] {
                execute(&step.terms, block, memory, &mut [])?;
            }
            let clocks = (0..memory.len()).filter(|&slot| matches!(step.layout.purpose(slot), Purpose::Entered(_)));
            clocks.for_each(|slot| memory[slot] = time as Word);
            self.stage = Stage::Running;
        }
        if self.stage == Stage::Running && judged { execute(&step.terms, &step.after, memory, &mut []) } else { Ok(()) }
    }
}

fn reason(trap: Trap) -> String {
    match trap.problem {
        Problem::Undefined(why) => why.to_string(),
        Problem::IndexOutOfBounds => "the index is outside the array".into(),
        _ => "the value is outside its range".into(),
    }
}
