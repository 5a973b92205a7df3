//! A model made ready to run, once for all its cases.

use crate::Backend;
use ironbird_codegen::Jit;
use ironbird_ir::lower::{Demands, lower};
use ironbird_ir::model::{Model, Role, SignalId};
use ironbird_ir::step::{Engine, Step};
use std::io;

pub struct System<'a> {
    pub model: &'a Model,
    pub step: Step,
    compiled: Option<Box<dyn Engine>>,
    free: Vec<bool>,
}

impl<'a> System<'a> {
    pub fn new(model: &'a Model, demands: &Demands, backend: Backend) -> io::Result<Self> {
        let step = lower(model, demands);
        let compiled: Option<Box<dyn Engine>> = match backend {
            Backend::Jit => Some(Box::new(Jit::compile(&step).map_err(|reason| {
                io::Error::other(format!("cannot compile {} for this machine ({reason}); try --interpret", model.name))
            })?)),
            Backend::Interpreter => None,
        };
        let mut free: Vec<bool> = model.signals.values().map(|signal| signal.role == Role::Input).collect();
        for task in &model.tasks {
            model.visit_writes(&task.work, &mut |signal| free[signal.index()] = false);
        }
        Ok(System { model, step, compiled, free })
    }

    pub fn engine(&self) -> &dyn Engine {
        self.compiled.as_deref().unwrap_or(&self.step)
    }

    /// Whether a signal is an input that belongs to the tests.
    pub fn is_free(&self, signal: SignalId) -> bool {
        self.free[signal.index()]
    }
}
