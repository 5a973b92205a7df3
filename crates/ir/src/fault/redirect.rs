//! Which tasks a fault's copy of a signal concerns, and how they are turned to it.

use super::Site;
use crate::model::{Assignment, ExprId, ExprKind, InstanceId, Model, Role, SignalId, Task, Work};

impl Site {
    pub(super) fn holds(&self, signal: SignalId) -> bool {
        (self.first..self.first.offset(self.len)).contains(&signal)
    }

    pub(super) fn copy_of(&self, signal: SignalId) -> SignalId {
        if self.holds(signal) { self.copy.offset((signal.index() - self.first.index()) as u32) } else { signal }
    }

    /// Whether a task goes over to the copy. `receiver` is [`Model::receiver`].
    pub(super) fn concerns(&self, model: &Model, task: &Task, receiver: InstanceId) -> bool {
        let mut writes = false;
        model.visit_writes(&task.work, &mut |signal| writes |= self.holds(signal));
        let signal = &model.signals[self.signal];
        // A part keeps its own state whatever becomes of its output, as C code or an FMU in its place would.
        // A bus, though, decodes the bytes that it shows.
        let is_of_part = signal.role == Role::Output
            && model.instances[signal.instance].parent.is_some()
            && model.buses.iter().all(|bus| bus.instance != signal.instance);
        match self.reader {
            Some(reader) => !writes && model.is_within(receiver, reader),
            None => writes || (is_of_part && model.is_within(task.instance, signal.instance)),
        }
    }

    /// Changes the expressions in place, so that the probes of coverage, which share them, follow.
    pub(super) fn redirect(&self, model: &mut Model, work: &mut Work) {
        let mut roots = Vec::new();
        model.visit_task_exprs(work, &mut |root| roots.push(root));
        roots.into_iter().for_each(|root| self.redirect_reads(model, root));
        let redirect = |assignment: &mut Assignment| assignment.target = self.copy_of(assignment.target);
        match work {
            Work::Equation(equation) => redirect(equation),
            Work::Machine(outermost) => {
                let mut machines = Vec::new();
                model.visit_machines(*outermost, &mut |machine, _| machines.push(machine));
                for machine in machines {
                    model.machines[machine].defaults.iter_mut().for_each(redirect);
                    for state in model.machines[machine].states.clone() {
                        model.states[state].assignments_mut().for_each(redirect);
                    }
                }
            }
            Work::Foreign(part) => {
                model.foreign[*part].ports.iter_mut().for_each(|port| port.signal = self.copy_of(port.signal));
            }
        }
    }

    fn redirect_reads(&self, model: &mut Model, expr: ExprId) {
        let kind = &mut model.exprs[expr].kind;
        if let ExprKind::Signal(signal) | ExprKind::Prev(signal) | ExprKind::Element { first: signal, .. } = kind {
            *signal = self.copy_of(*signal);
        }
        kind.operands().for_each(|operand| self.redirect_reads(model, operand));
    }
}

impl Model {
    pub(crate) fn is_within(&self, inner: InstanceId, outer: InstanceId) -> bool {
        self.outwards(inner).any(|instance| instance == outer)
    }

    /// An instance and those around it, innermost first.
    pub fn outwards(&self, instance: InstanceId) -> impl Iterator<Item = InstanceId> {
        std::iter::successors(Some(instance), |&inner| self.instances[inner].parent)
    }

    /// The instance for which a task reads: that of the input that it wires, or else its own.
    pub(super) fn receiver(&self, task: &Task) -> InstanceId {
        match task.work {
            Work::Equation(wire) if self.signals[wire.target].role == Role::Input => self.signals[wire.target].instance,
            _ => task.instance,
        }
    }
}
