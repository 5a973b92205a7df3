//! What a signal depends on.

use crate::slice::touched;
use ironbird_ir::model::{Model, SignalId};
use rustc_hash::FxHashSet;

pub(crate) struct Cones {
    /// For each task, all that it touches.
    touched: Vec<Vec<SignalId>>,
    /// For each signal, the tasks that write it.
    writers: Vec<Vec<usize>>,
}

impl Cones {
    pub fn new(model: &Model) -> Self {
        let (tasks, mut writers) =
            (|| model.tasks.iter().chain(&model.observers), vec![Vec::new(); model.signals.len()]);
        for (at, task) in tasks().enumerate() {
            model.visit_writes(&task.work, &mut |signal| writers[signal.index()].push(at));
        }
        Cones { touched: tasks().map(|task| touched(model, &task.work)).collect(), writers }
    }

    /// Some signals, and with each all that its writers touch. None if there are more than `most`.
    pub fn of(&self, mut pending: Vec<SignalId>, most: usize) -> Option<FxHashSet<SignalId>> {
        let (mut cone, mut taken) = (FxHashSet::default(), FxHashSet::default());
        while let Some(signal) = pending.pop() {
            if cone.insert(signal) {
                let tasks = self.writers[signal.index()].iter().filter(|&&task| taken.insert(task));
                pending.extend(tasks.flat_map(|&task| &self.touched[task]));
            }
            if cone.len() > most {
                return None;
            }
        }
        Some(cone)
    }

    /// For each signal, whether it depends on one of some.
    pub fn dependents(&self, sources: &FxHashSet<SignalId>) -> Vec<bool> {
        let (mut users, mut written) = (vec![Vec::new(); self.writers.len()], vec![Vec::new(); self.touched.len()]);
        for (task, signals) in self.touched.iter().enumerate() {
            signals.iter().for_each(|signal| users[signal.index()].push(task));
        }
        for (signal, tasks) in self.writers.iter().enumerate() {
            tasks.iter().for_each(|&task| written[task].push(signal));
        }
        let (mut depends, mut pending) =
            (vec![false; users.len()], Vec::from_iter(sources.iter().map(|id| id.index())));
        while let Some(signal) = pending.pop() {
            depends[signal] = true;
            std::mem::take(&mut users[signal]).into_iter().for_each(|task| pending.append(&mut written[task]));
        }
        depends
    }
}
