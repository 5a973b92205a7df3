//! Hierarchical and parallel timed state machines.

use super::{Assignment, ExprId, Model, SignalId};
use crate::Id;
use ironbird_diagnostic::Span;
use serde::{Deserialize, Serialize};

pub type MachineId = Id<Machine>;
pub type StateId = Id<State>;

/// States of which one is active: a `machine` block, or the substates written directly in a state.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Machine {
    /// None for a state's own substates.
    pub name: Option<String>,
    pub parent: Option<StateId>,
    /// The first is the initial one.
    pub states: Vec<StateId>,
    /// An enum: the position of the active state, or `states.len()` while the parent is not active.
    /// A state's path reads as a comparison with it.
    pub active: SignalId,
    /// Equations directly inside the block.
    pub defaults: Vec<Assignment>,
    /// Whether a later machine of the same parent reads, in the same tick, what this one writes.
    pub feeds_sibling: bool,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    pub name: String,
    pub machine: MachineId,
    /// They run in parallel, and stand in dependency order.
    pub children: Vec<MachineId>,
    pub entry: Vec<Assignment>,
    pub exit: Vec<Assignment>,
    pub equations: Vec<Assignment>,
    /// In written order.
    pub transitions: Vec<Transition>,
    pub span: Span,
}

/// It leaves and enters states up to the innermost machine that holds both its source and its target.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Transition {
    /// How long the source must have been active. It is tested before the guard.
    pub after: Option<ExprId>,
    pub guard: Option<ExprId>,
    pub target: StateId,
    pub action: Vec<Assignment>,
    pub span: Span,
}

impl State {
    /// One that does nothing, and is never left.
    pub fn empty(name: String, machine: MachineId, span: Span) -> Self {
        let (children, entry, exit, equations, transitions) = Default::default();
        State { name, machine, children, entry, exit, equations, transitions, span }
    }

    pub fn assignments_mut(&mut self) -> impl Iterator<Item = &mut Assignment> {
        let actions = self.transitions.iter_mut().flat_map(|transition| &mut transition.action);
        self.entry.iter_mut().chain(&mut self.exit).chain(&mut self.equations).chain(actions)
    }

    pub fn assignments(&self) -> impl Iterator<Item = &Assignment> {
        let actions = self.transitions.iter().flat_map(|transition| &transition.action);
        self.entry.iter().chain(&self.exit).chain(&self.equations).chain(actions)
    }
}

impl Model {
    /// Visits a machine and then all that are nested in it.
    pub fn visit_machines<'a>(&'a self, id: MachineId, visit: &mut dyn FnMut(MachineId, &'a Machine)) {
        visit(id, &self.machines[id]);
        for &state in &self.machines[id].states {
            self.states[state].children.iter().for_each(|&child| self.visit_machines(child, visit));
        }
    }

    /// Visits every assignment of a machine and of those nested in it.
    pub fn visit_assignments<'a>(&'a self, id: MachineId, visit: &mut dyn FnMut(&'a Assignment)) {
        self.visit_machines(id, &mut |_, machine| {
            let states = machine.states.iter().flat_map(|&state| self.states[state].assignments());
            let probes =
                machine.states.iter().flat_map(|&state| self.guard_probes.range((state, 0)..(state, usize::MAX)));
            machine
                .defaults
                .iter()
                .chain(states)
                .chain(probes.flat_map(|(_, probe)| &probe.work))
                .for_each(&mut *visit);
        });
    }

    pub(super) fn visit_machine_exprs(&self, id: MachineId, visit: &mut dyn FnMut(ExprId)) {
        self.visit_assignments(id, &mut |assignment| assignment.operands().for_each(&mut *visit));
        self.visit_machines(id, &mut |_, machine| {
            let transitions = machine.states.iter().flat_map(|&state| &self.states[state].transitions);
            transitions.flat_map(|transition| [transition.after, transition.guard]).flatten().for_each(&mut *visit);
        });
    }

    pub fn visit_machine_writes(&self, id: MachineId, visit: &mut dyn FnMut(SignalId)) {
        self.visit_machines(id, &mut |_, machine| visit(machine.active));
        self.visit_assignments(id, &mut |assignment| assignment.targets().for_each(&mut *visit));
    }

    /// The state and those around it, innermost first.
    pub fn ancestry(&self, state: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(Some(state), |&inner| self.machines[self.states[inner].machine].parent)
    }

    /// The value that its machine's `active` signal has while a state is active.
    pub fn state_position(&self, state: StateId) -> usize {
        let states = &self.machines[self.states[state].machine].states;
        states.iter().position(|&sibling| sibling == state).expect("a machine lists its states")
    }
}
