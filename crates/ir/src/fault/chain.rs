//! A system's tasks in order, with room to add one after any other, and the way from a signal to its tasks.

use crate::model::{InstanceId, Model, SignalId, Task};
use rustc_hash::FxHashMap;

/// A task's number, which stays as others are added. None stands for the place ahead of all.
pub(super) type Place = Option<usize>;

#[derive(Default)]
struct Users {
    writer: Place,
    /// Those that read or write it, or once did.
    all: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Chain {
    /// Each with the instance for which it reads.
    pub tasks: Vec<(Task, InstanceId)>,
    next: FxHashMap<Place, usize>,
    users: FxHashMap<SignalId, Users>,
}

impl Chain {
    /// Keeps track of the users of `signals`.
    pub fn new(model: &Model, signals: impl Iterator<Item = SignalId>) -> Self {
        let mut chain = Chain { users: signals.map(|signal| (signal, Users::default())).collect(), ..Chain::default() };
        chain.add(model, None, model.tasks.iter().map(|task| (task.clone(), model.receiver(task))));
        chain
    }

    pub fn add(&mut self, model: &Model, mut after: Place, tasks: impl IntoIterator<Item = (Task, InstanceId)>) {
        for (task, receiver) in tasks {
            let number = self.tasks.len();
            model.visit_task_reads(&task.work, &mut |signal, _| self.note(signal, number, false));
            model.visit_writes(&task.work, &mut |signal| self.note(signal, number, true));
            self.tasks.push((task, receiver));
            if let Some(later) = self.next.insert(after, number) {
                self.next.insert(Some(number), later);
            }
            after = Some(number);
        }
    }

    fn note(&mut self, signal: SignalId, task: usize, writes: bool) {
        let Some(users) = self.users.get_mut(&signal) else { return };
        users.all.extend((users.all.last() != Some(&task)).then_some(task));
        if writes {
            users.writer = Some(task);
        }
    }

    /// The place after which a signal has its value.
    pub fn writer(&self, signal: SignalId) -> Place {
        self.users[&signal].writer
    }

    pub fn users(&self, signals: impl Iterator<Item = SignalId>) -> Vec<usize> {
        let mut users: Vec<usize> = signals.flat_map(|signal| &self.users[&signal].all).copied().collect();
        users.sort_unstable();
        users.dedup();
        users
    }

    pub fn in_order(&self) -> Vec<Task> {
        let numbers = std::iter::successors(self.next.get(&None), |&&number| self.next.get(&Some(number)));
        numbers.map(|&number| self.tasks[number].0.clone()).collect()
    }
}
