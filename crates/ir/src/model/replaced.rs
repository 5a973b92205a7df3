//! The signals of a part that a stand-in has replaced.

use super::{ExprId, ForeignPort, Model, Role, Work};

impl Model {
    /// Visits every expression that a task evaluates.
    pub fn visit_task_exprs(&self, work: &Work, visit: &mut dyn FnMut(ExprId)) {
        match *work {
            Work::Equation(assignment) => assignment.operands().for_each(visit),
            Work::Machine(machine) => self.visit_machine_exprs(machine, visit),
            Work::Foreign(_) => {}
        }
    }

    /// For each signal: whether it lies inside a foreign part without being one of its ports,
    /// so that nothing computes it and nothing in the part reads it.
    pub fn replaced(&self) -> Vec<bool> {
        let mut inside = vec![false; self.instances.len()];
        self.foreign.values().for_each(|part| inside[part.instance.index()] = true);
        for (id, instance) in self.instances.iter() {
            inside[id.index()] |= instance.parent.is_some_and(|parent| inside[parent.index()]);
        }
        let signals = self.signals.values();
        let mut replaced: Vec<bool> =
            signals.map(|signal| inside[signal.instance.index()] && signal.role != Role::Follower).collect();
        let ports = self.foreign.values().flat_map(|part| &part.ports);
        ports.flat_map(ForeignPort::signals).for_each(|signal| replaced[signal.index()] = false);
        self.calibration.unreached.iter().for_each(|signal| replaced[signal.index()] = true);
        for (signal, drive) in self.calibration.driven.iter().filter(|(_, drive)| !drive.is_in_memory) {
            replaced[drive.request.index()] |= replaced[signal.index()];
        }
        replaced
    }
}
