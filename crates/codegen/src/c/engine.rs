//! Runs a system's generated C, between the tests' stimuli and observers.

#![allow(unsafe_code)]

use super::glue::{self, BLOCKS, FUNCTIONS, FUNCTIONS2};
use super::{Names, Program};
use crate::Jit;
use ironbird_foreign::Library;
use ironbird_foreign::toolchain::{self, BuildError};
use ironbird_ir::Word;
use ironbird_ir::model::Model;
use ironbird_ir::op::{Function, Function2};
use ironbird_ir::step::{Block, Engine, Node, Parts, Slot, Statement, Step, Trap};
use std::ffi::c_int;
use std::path::PathBuf;

/// Beyond this many bytes of source, optimising would mostly delay the first tick.
const LARGEST_OPTIMISED: usize = 300_000;

type Entry = unsafe extern "C" fn(*mut Word, *mut Context<'_>) -> c_int;
type Callback = unsafe extern "C" fn(*mut Word, *mut Context<'_>, c_int) -> c_int;

/// The glue's `ib_host`.
#[repr(C)]
struct Host {
    unary: [extern "C" fn(f64) -> f64; FUNCTIONS.len()],
    binary: [extern "C" fn(f64, f64) -> f64; FUNCTIONS2.len()],
    start: Callback,
    step: Callback,
}

struct Context<'a> {
    parts: &'a mut Parts,
    words: usize,
}

unsafe extern "C" fn call_part<const START: bool>(memory: *mut Word, context: *mut Context<'_>, part: c_int) -> c_int {
    // SAFETY: the C passes on what `Generated::call` gave it.
    let (context, memory) = unsafe { (&mut *context, std::slice::from_raw_parts_mut(memory, (*context).words)) };
    let part = &mut context.parts[part as usize];
    if START { part.start(memory) } else { part.step(memory) }.is_err().into()
}

/// The blocks of a step that run outside the tick.
#[derive(Clone, Copy, Debug)]
pub enum Setup {
    Derive,
    Initialise,
    Prepare,
}

impl Setup {
    pub fn block(self, step: &Step) -> &Block {
        [&step.derive, &step.initialise, &step.prepare][self as usize]
    }
}

/// Statements of a tick that belong to the tests.
struct Harness {
    engine: Box<dyn Engine>,
    /// If known: slots such that it does nothing while all are 0.
    gates: Option<Vec<Slot>>,
}

impl Harness {
    fn new(step: &Step, block: Block) -> Self {
        let gate = |statement: &Statement| match *statement {
            Statement::Switch { value, first: 1.., .. } => [step.layout.rig, step.layout.condition]
                .into_iter()
                .find(|&slot| step.terms[value].node == Node::Load(slot)),
            _ => None,
        };
        let gates = block.iter().map(gate).collect();
        let alone = Step { before: Vec::new(), system: Vec::new(), after: block, ..step.clone() };
        let engine: Box<dyn Engine> = match Jit::compile(&alone) {
            Ok(jit) => Box::new(jit),
            Err(_) => Box::new(alone),
        };
        Harness { engine, gates }
    }

    fn if_needed(&self, memory: &[Word]) -> Option<&dyn Engine> {
        self.gates.as_ref().is_none_or(|gates| gates.iter().any(|&gate| memory[gate] != 0)).then_some(&*self.engine)
    }
}

/// A system's C, built and loaded. It keeps no state, so threads can share it.
pub struct Generated {
    entries: Vec<Entry>,
    before: Harness,
    after: Harness,
    words: usize,
    time: Slot,
    stop: Slot,
    tick: Word,
}

impl Generated {
    /// Builds the library, unless the cache has it.
    pub fn build(model: &Model, step: &Step) -> Result<PathBuf, BuildError> {
        let names = Names::new(model, step);
        let program = Program::named(&names);
        let level = if program.source.len() > LARGEST_OPTIMISED { "-O0" } else { "-O2" };
        toolchain::build_generated(&glue::write(&names), &program.files(), &["-std=c99", level])
    }

    pub fn load(model: &Model, step: &Step) -> Result<Generated, String> {
        let library = Library::open_stateless(&Self::build(model, step).map_err(|error| error.to_string())?)?;
        let (unary, binary) = (FUNCTIONS.map(Function::native), FUNCTIONS2.map(Function2::native));
        let host = Host { unary, binary, start: call_part::<true>, step: call_part::<false> };
        let mut image = vec![Word::MAX; step.image.len()];
        // SAFETY: the glue defines these functions so, and does not compile unless its memory is as large as `image`.
        let entries: Result<_, _> = unsafe {
            library.function::<unsafe extern "C" fn(&Host, *mut Word)>("ib_connect")?(&host, image.as_mut_ptr());
            BLOCKS.iter().map(|block| library.function::<Entry>(&format!("ib_run_{block}"))).collect()
        };
        if image != step.image {
            return Err("the compiler gives the generated C other initial values than the model has".into());
        }
        let is_clock =
            |statement: &&Statement| matches!(**statement, Statement::Store(slot, _) if slot == step.layout.time);
        let stimuli = step.before.iter().filter(|statement| !is_clock(statement)).cloned().collect();
        Ok(Generated {
            entries: entries?,
            before: Harness::new(step, stimuli),
            after: Harness::new(step, step.after.clone()),
            words: image.len(),
            time: step.layout.time,
            stop: step.layout.stop,
            tick: model.tick as Word,
        })
    }

    pub fn set_up(&self, setup: Setup, memory: &mut [Word], parts: &mut Parts) -> Result<(), Trap> {
        self.call(self.entries[setup as usize], memory, parts)
    }

    #[inline(always)]
    fn call(&self, entry: Entry, memory: &mut [Word], parts: &mut Parts) -> Result<(), Trap> {
        assert_eq!(memory.len(), self.words, "the memory belongs to another step");
        // SAFETY: the C touches only the step's slots, which the memory has, and checks every index.
        Trap::from_status(unsafe { entry(memory.as_mut_ptr(), &mut Context { parts, words: self.words }) } as u32)
    }
}

impl Engine for Generated {
    fn advance(&self, memory: &mut [Word], parts: &mut Parts, ticks: u64) -> Result<(), Trap> {
        let (before, after) = (self.before.if_needed(memory), self.after.if_needed(memory));
        let compute = self.entries[BLOCKS.len() - 1];
        for _ in 0..ticks {
            memory[self.time] += self.tick;
            before.map_or(Ok(()), |stimuli| stimuli.advance(memory, parts, 1))?;
            self.call(compute, memory, parts)?;
            after.map_or(Ok(()), |observers| observers.advance(memory, parts, 1))?;
            if memory[self.stop] != 0 {
                break;
            }
        }
        Ok(())
    }
}
