//! Dependencies inside a machine: parallel machines go in order, and none reads what it writes.

use super::Access;
use super::order::{Need, order};
use crate::builder::Builder;
use crate::codes;
use crate::report::error;
use ironbird_diagnostic::Span;
use ironbird_ir::model::{MachineId, Role, SignalId, StateId};
use rustc_hash::FxHashMap;

impl Builder<'_> {
    /// What a machine and those inside it write, and what they read from outside.
    pub(super) fn schedule_machine(&mut self, id: MachineId) -> Access {
        let mut access = self.own_access(id);
        for position in 0..self.model.machines[id].states.len() {
            self.schedule_children(self.model.machines[id].states[position], &mut access);
        }
        access.writes.sort_unstable();
        access.writes.dedup_by_key(|&mut (signal, _)| signal);
        let Access { writes, reads } = &mut access;
        reads.retain(|&(signal, span)| {
            let written = writes.binary_search_by_key(&signal, |&(signal, _)| signal);
            written.inspect(|&at| self.refuse_own_read(signal, span, writes[at].1)).is_err()
        });
        access
    }

    fn own_access(&self, id: MachineId) -> Access {
        let (model, machine) = (&self.model, &self.model.machines[id]);
        let mut access = Access::default();
        access.writes.push((machine.active, model.signals[machine.active].span));
        machine.defaults.iter().for_each(|assignment| access.assign(model, assignment));
        for state in machine.states.iter().map(|&state| &model.states[state]) {
            state.assignments().for_each(|assignment| access.assign(model, assignment));
            let conditions = state.transitions.iter().flat_map(|transition| [transition.after, transition.guard]);
            conditions.flatten().for_each(|condition| access.evaluate(model, condition));
        }
        access
    }

    /// Orders the machines in a state, and adds what they do not settle among themselves to `outer`.
    fn schedule_children(&mut self, state: StateId, outer: &mut Access) {
        let children = self.model.states[state].children.clone();
        if children.is_empty() {
            return;
        }
        let accesses: Vec<_> = children.iter().map(|&child| self.schedule_machine(child)).collect();
        let writers = self.sibling_writers(&accesses);
        let mut needs = vec![Vec::new(); children.len()];
        for (access, needs) in accesses.into_iter().zip(&mut needs) {
            outer.writes.extend(access.writes);
            for (signal, span) in access.reads {
                match writers.get(&signal) {
                    Some(&(writer, _)) => needs.push(Need { writer, signal }),
                    None => outer.reads.push((signal, span)),
                }
            }
        }
        needs.iter().flatten().for_each(|need| self.model.machines[children[need.writer]].feeds_sibling = true);
        let order = order(&needs);
        for found in &order.loops {
            let diagnostic = self.describe_loop(found, |signal| writers.get(&signal).map(|&(_, span)| span));
            self.complain(
                diagnostic.hint("parallel machines run one after another, so read one of these through `prev`"),
            );
        }
        self.model.states[state].children = order.nodes.into_iter().map(|position| children[position]).collect();
    }

    fn sibling_writers(&mut self, siblings: &[Access]) -> FxHashMap<SignalId, (usize, Span)> {
        let mut writers = FxHashMap::default();
        for (position, sibling) in siblings.iter().enumerate() {
            for &(signal, span) in &sibling.writes {
                if let Some((_, first)) = writers.insert(signal, (position, span)) {
                    self.refuse_second_writer(signal, span, first);
                }
            }
        }
        writers
    }

    fn refuse_own_read(&mut self, signal: SignalId, read: Span, written: Span) {
        let signal = &self.model.signals[signal];
        let diagnostic = if signal.role == Role::ActiveState {
            error(codes::READS_OWN_WRITE, read, format!("the machine reads its own states, those of `{}`", signal.name))
        } else {
            error(codes::READS_OWN_WRITE, read, format!("the machine reads `{}`, which it also writes", signal.name))
                .related(written, "written here")
        };
        self.complain(diagnostic.hint("put `prev` before the name, to read the value of the tick before"));
    }
}
