//! What a test sees of a model, and where coverage looks into it.

use super::{Assignment, InstanceId, Model, Role, Signal, SignalId, StateId, Work};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Work that is done whenever a transition is tried, ahead of its guard. It writes probes alone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GuardProbe {
    /// Is first given whether the transition's `after` has passed.
    pub due: Option<SignalId>,
    pub work: Vec<Assignment>,
}

impl Model {
    /// As a scenario writes it, without backticks.
    pub fn state_path(&self, state: StateId) -> String {
        let state = &self.states[state];
        format!("{}.{}", self.signals[self.machines[state.machine].active].name, state.name)
    }

    /// The inputs that nothing writes, which belong to the tests.
    pub fn free_inputs(&self) -> Vec<SignalId> {
        let mut free: Vec<bool> = self.signals.values().map(|signal| signal.role == Role::Input).collect();
        self.tasks.iter().for_each(|task| self.visit_writes(&task.work, &mut |signal| free[signal.index()] = false));
        self.signals.iter().map(|(id, _)| id).filter(|id| free[id.index()]).collect()
    }

    /// What shows the system's behaviour: its outputs, or failing those its parts', its machines' states,
    /// or its variables. What its own buses carry always counts.
    pub fn outputs(&self) -> Vec<SignalId> {
        let mut written = vec![false; self.signals.len()];
        self.tasks.iter().for_each(|task| self.visit_writes(&task.work, &mut |signal| written[signal.index()] = true));
        let is_machine =
            |id| self.tasks.iter().any(|task| matches!(task.work, Work::Machine(m) if self.machines[m].active == id));
        let depth = |signal: &Signal| {
            std::iter::successors(self.instances[signal.instance].parent, |&outer| self.instances[outer].parent).count()
        };
        let rank = |id: SignalId, signal: &Signal| match signal.role {
            Role::Output if depth(signal) <= 1 => Some(depth(signal)),
            Role::ActiveState if is_machine(id) => Some(2),
            Role::Var if written[id.index()] => Some(3),
            _ => None,
        };
        let ranked: Vec<_> = self.signals.iter().filter_map(|(id, signal)| Some((rank(id, signal)?, id))).collect();
        let best = ranked.iter().map(|&(rank, _)| rank).min();
        let shows = |&(rank, id): &(usize, SignalId)| Some(rank) == best || self.is_bus(self.signals[id].instance);
        ranked.into_iter().filter(shows).map(|(_, id)| id).collect()
    }

    /// The outputs, and those of the system's parts that it leaves unconnected, which nothing but a test can see.
    pub fn checked_outputs(&self) -> Vec<SignalId> {
        let (root, mut is_read) = (InstanceId::new(0), vec![false; self.signals.len()]);
        for task in self.tasks.iter().filter(|task| task.instance == root) {
            self.visit_task_reads(&task.work, &mut |signal, _| is_read[signal.index()] = true);
        }
        let loose = self.signals.iter().filter(|(id, signal)| {
            signal.role == Role::Output && self.instances[signal.instance].parent == Some(root) && !is_read[id.index()]
        });
        let all: BTreeSet<SignalId> = loose.map(|(id, _)| id).chain(self.outputs()).collect();
        all.into_iter().collect()
    }
}
