//! A model made ready to run, once for all its cases.

use crate::Backend;
use ironbird_codegen::{Generated, Jit, Setup};
use ironbird_ir::Word;
use ironbird_ir::interpret::execute;
use ironbird_ir::lower::{Demands, lower};
use ironbird_ir::model::{Model, Role, SignalId};
use ironbird_ir::step::{Engine, Parts, Slot, Step, Trap};
use std::io;

pub struct System<'a> {
    pub model: &'a Model,
    pub step: Step,
    compiled: Option<Box<dyn Engine>>,
    generated: Option<Generated>,
    free: Vec<bool>,
}

impl<'a> System<'a> {
    pub fn new(model: &'a Model, demands: &Demands, backend: Backend) -> io::Result<Self> {
        let step = lower(model, demands);
        let compiled: Option<Box<dyn Engine>> = match backend {
            Backend::Jit => Some(Box::new(Jit::compile(&step).map_err(|reason| {
                io::Error::other(format!("cannot compile {} for this machine ({reason}); try --interpret", model.name))
            })?)),
            Backend::Interpreter | Backend::GeneratedC => None,
        };
        let generated = (backend == Backend::GeneratedC).then(|| Generated::load(model, &step)).transpose();
        let generated = generated.map_err(io::Error::other)?;
        let mut free: Vec<bool> = model.signals.values().map(|signal| signal.role == Role::Input).collect();
        for task in &model.tasks {
            model.visit_writes(&task.work, &mut |signal| free[signal.index()] = false);
        }
        Ok(System { model, step, compiled, generated, free })
    }

    pub fn engine(&self) -> &dyn Engine {
        match &self.generated {
            Some(generated) => generated,
            None => self.compiled.as_deref().unwrap_or(&self.step),
        }
    }

    pub(crate) fn set_up(&self, setup: Setup, memory: &mut [Word], parts: &mut Parts) -> Result<(), Trap> {
        match &self.generated {
            Some(generated) => generated.set_up(setup, memory, parts),
            None => execute(&self.step.terms, setup.block(&self.step), memory, parts),
        }
    }

    /// Where the value of a signal, or of a channel's label, is.
    pub fn slot(&self, signal: SignalId) -> Slot {
        self.step.layout.signal(self.model.behind(signal))
    }

    /// Whether a signal is an input that belongs to the tests.
    pub fn is_free(&self, signal: SignalId) -> bool {
        self.free[signal.index()]
    }
}
