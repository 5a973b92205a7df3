//! State and transition coverage.

use crate::probes::{Probes, only};
use crate::{MarkId, Purpose};
use ironbird_ir::model::{ExprId, Model, StateId, Task, Work};

/// The states of the machines among some tasks, in the order of their declaration.
pub(crate) fn states(model: &Model, tasks: &[Task]) -> Vec<StateId> {
    let mut states = Vec::new();
    for task in tasks {
        if let Work::Machine(machine) = task.work {
            model.visit_machines(machine, &mut |_, machine| states.extend(&machine.states));
        }
    }
    states.sort_unstable();
    states
}

pub(crate) fn is_entered_at_start(model: &Model, state: StateId) -> bool {
    model.ancestry(state).all(|state| model.state_position(state) == 0)
}

pub(crate) fn transition_name(model: &Model, source: StateId, position: usize) -> String {
    let (from, to) = (model.state_path(source), model.state_path(model.states[source].transitions[position].target));
    let shared = from.match_indices('.').map(|(at, _)| at + 1).rfind(|&end| to.starts_with(&from[..end]));
    format!("{from} -> {}", &to[shared.unwrap_or(0)..])
}

pub(crate) fn is_active(probes: &mut Probes, state: StateId) -> ExprId {
    let active = probes.read(probes.model.machines[probes.model.states[state].machine].active);
    probes.equals(active, probes.model.state_position(state))
}

pub(crate) fn mark_state(probes: &mut Probes, state: StateId) -> MarkId {
    let event = if is_entered_at_start(probes.model, state) { probes.bool(true) } else { is_active(probes, state) };
    probes.at_end(|probes, out| probes.mark(event, out))
}

pub(crate) fn cover_states(probes: &mut Probes, states: &[StateId], purpose: Purpose) {
    for &state in states {
        let mark = mark_state(probes, state);
        probes.oblige(purpose, &probes.model.state_path(state), probes.model.states[state].span, only(mark));
    }
}

pub(crate) fn cover_transitions(probes: &mut Probes, states: &[StateId], purpose: Purpose) {
    for &state in states {
        for position in 0..probes.model.states[state].transitions.len() {
            let (taken, mut action) = (probes.bool(true), Vec::new());
            let mark = probes.mark(taken, &mut action);
            let transition = &mut probes.model.states[state].transitions[position];
            transition.action.extend(action);
            let span = transition.span;
            probes.oblige(purpose, &transition_name(probes.model, state, position), span, only(mark));
        }
    }
}
