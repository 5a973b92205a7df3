//! Where a fault's effect can go.

use crate::fault::Owner;
use ironbird_ir::model::{ExprId, ExprKind, Model, Task};

/// A graph whose first nodes are the signals. A task's signals go together, and so do an indexed array's.
pub(crate) struct Flow {
    leads: Vec<Vec<usize>>,
    signals: usize,
}

impl Flow {
    /// `others` count beside the system's own tasks.
    pub fn of<'a>(model: &'a Model, others: impl IntoIterator<Item = &'a Task>) -> Self {
        let mut leads = vec![Vec::new(); model.signals.len()];
        for task in model.tasks.iter().chain(others) {
            let node = leads.len();
            leads.push(Vec::new());
            model.visit_task_reads(&task.work, &mut |read, _| leads[read.index()].push(node));
            model.visit_writes(&task.work, &mut |written| {
                leads[node].push(written.index());
                leads[written.index()].push(node);
            });
        }
        for (id, initial) in model.signals.iter().filter_map(|(id, signal)| Some((id, signal.initial?))) {
            model.visit_reads(initial, &mut |read, _| leads[read.index()].push(id.index()));
        }
        for expr in model.exprs.values() {
            if let ExprKind::Element { first, index, .. } = expr.kind {
                let (first, len) = (first.index(), index.len as usize);
                (0..len).for_each(|element| leads[first + element].push(first + (element + 1) % len));
            }
        }
        Flow { leads, signals: model.signals.len() }
    }

    /// Adds a node for something that judges these expressions together.
    pub fn add_judge(&mut self, model: &Model, exprs: impl IntoIterator<Item = ExprId>) {
        let node = self.leads.len();
        self.leads.push(Vec::new());
        for expr in exprs {
            model.visit_reads(expr, &mut |read, _| self.leads[read.index()].push(node));
        }
    }

    /// A label for each node, none so far.
    pub fn blank(&self) -> Vec<Option<usize>> {
        vec![None; self.leads.len()]
    }

    /// Gives a label that no node has yet to all that an owner's faults can change, and lists them.
    pub fn spread(&self, owner: Owner, label: usize, labels: &mut [Option<usize>]) -> Vec<usize> {
        let (mut cone, mut pending) = (Vec::new(), Vec::new());
        pending.push(match owner {
            Owner::Task(position) => self.signals + position,
            Owner::Param(id) => id.index(),
        });
        while let Some(node) = pending.pop() {
            if labels[node].replace(label) != Some(label) {
                cone.push(node);
                pending.extend(&self.leads[node]);
            }
        }
        cone
    }
}
