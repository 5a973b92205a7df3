//! Which signals need a copy of their previous value.

use super::Lowering;
use super::injection::Shadows;
use crate::model::{ExprKind, Model, Role, SignalId, Task, Work};
use crate::step::{Block, Slot, Statement};

/// A signal that is only read through `prev` before its writer runs is its own previous value, and needs no copy.
pub(super) struct History {
    copied: Vec<bool>,
    /// Whether some list of tasks has taken on making the copy.
    claimed: Vec<bool>,
}

impl History {
    pub(super) fn new(model: &Model, shadows: &Shadows) -> Self {
        let count = model.signals.len();
        let (mut written, mut late_read, mut read) = (vec![false; count], vec![false; count], vec![false; count]);
        for task in model.all_tasks() {
            // A machine may write before it reads; an equation never does.
            let mut write = |signal: SignalId| written[signal.index()] = true;
            if !matches!(task.work, Work::Equation(_)) {
                model.visit_writes(&task.work, &mut write);
            }
            model.visit_task_reads(&task.work, &mut |signal, prev| {
                read[signal.index()] |= prev;
                late_read[signal.index()] |= prev && written[signal.index()];
            });
            model.visit_writes(&task.work, &mut |signal| written[signal.index()] = true);
        }
        let copy = |(id, signal): (SignalId, &crate::model::Signal)| {
            let set_between_ticks = signal.role == Role::Input || !written[id.index()] || shadows.contains(id);
            late_read[id.index()] || (read[id.index()] && set_between_ticks)
        };
        let mut copied: Vec<bool> = model.signals.iter().map(copy).collect();
        // An array that is indexed at run time has to be in one place.
        let arrays = model.exprs.values().filter_map(|expr| match expr.kind {
            ExprKind::Element { first, index, prev: true } => Some(first.index()..first.index() + index.len as usize),
            _ => None,
        });
        super::injection::spread(&mut copied, &arrays.collect::<Vec<_>>());
        History { copied, claimed: vec![false; count] }
    }

    pub(super) fn is_copied(&self, signal: SignalId) -> bool {
        self.copied[signal.index()]
    }
}

impl Lowering<'_> {
    pub(super) fn prev_slot(&self, signal: SignalId) -> Slot {
        if self.history.is_copied(signal) { self.step.layout.prev(signal) } else { self.step.layout.signal(signal) }
    }

    pub(super) fn copy_to_prev(&mut self, signal: SignalId, out: &mut Block) {
        let now = self.reload(signal, self.step.layout.signal(signal));
        out.push(Statement::Store(self.step.layout.prev(signal), now));
    }

    /// Makes the copies that `tasks` read. With `claim`, later lists leave those to this one.
    pub(super) fn keep_history(&mut self, tasks: &[Task], claim: bool, out: &mut Block) {
        let mut signals = Vec::new();
        for task in tasks {
            self.model.visit_task_reads(&task.work, &mut |signal, prev| {
                if prev && self.history.is_copied(signal) && !self.history.claimed[signal.index()] {
                    signals.push(signal);
                }
            });
        }
        signals.sort_unstable();
        signals.dedup();
        for signal in signals {
            self.history.claimed[signal.index()] = claim;
            self.copy_to_prev(signal, out);
        }
    }
}
