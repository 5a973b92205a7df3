//! What the faults need to know of a system's tasks, gathered once for them all.

use super::Site;
use crate::model::{Assignment, ExprKind, InstanceId, Model, Role, SignalId, Work};
use rustc_hash::FxHashMap;
use std::ops::Range;

pub struct Survey {
    /// For each fault's signal: the positions of the tasks that read it.
    readers: FxHashMap<SignalId, Vec<usize>>,
    /// The least runs of signals that no port and no index cuts through, in order.
    arrays: Vec<Range<SignalId>>,
}

impl Survey {
    pub fn of(model: &Model) -> Self {
        let sites = model.faults.iter().filter_map(|fault| fault.site);
        let mut readers: FxHashMap<_, Vec<usize>> = sites.map(|site| (site.signal, Vec::new())).collect();
        for (position, task) in model.tasks.iter().enumerate() {
            model.visit_task_reads(&task.work, &mut |signal, _| {
                if let Some(tasks) = readers.get_mut(&signal).filter(|tasks| tasks.last() != Some(&position)) {
                    tasks.push(position);
                }
            });
        }
        Survey { readers, arrays: arrays(model) }
    }

    /// The instances for which tasks read the faulty value.
    fn receivers(&self, model: &Model, site: &Site) -> Vec<InstanceId> {
        let tasks = self.readers[&site.signal].iter().map(|&position| &model.tasks[position]);
        let concerned = tasks.filter(|task| site.concerns(model, task, model.receiver(task)));
        concerned.map(|task| model.receiver(task)).collect()
    }

    /// Whether anything would see the fault. The tests themselves see a signal that is faulty for all.
    pub fn is_read(&self, model: &Model, site: &Site) -> bool {
        site.reader.is_none() || !self.receivers(model, site).is_empty()
    }

    /// The instance outside which nothing sees the fault. For an input that only its own part reads, it is that part.
    pub fn audience(&self, model: &Model, site: &Site) -> Option<InstanceId> {
        let (reader, signal) = (site.reader?, &model.signals[site.signal]);
        let is_private = signal.role == Role::Input
            && model.is_within(signal.instance, reader)
            && self.receivers(model, site).into_iter().all(|receiver| model.is_within(receiver, signal.instance));
        Some(if is_private { signal.instance } else { reader })
    }

    /// The first and the length of the run that has to be copied with a signal.
    pub fn array_around(&self, signal: SignalId) -> (SignalId, u32) {
        let nearest = self.arrays.get(self.arrays.partition_point(|array| array.end <= signal));
        let around = nearest.filter(|array| array.contains(&signal));
        around.map_or((signal, 1), |array| (array.start, (array.end.index() - array.start.index()) as u32))
    }
}

fn arrays(model: &Model) -> Vec<Range<SignalId>> {
    let mut runs: Vec<(SignalId, u32)> = Vec::new();
    runs.extend(model.exprs.values().filter_map(|expr| match expr.kind {
        ExprKind::Element { first, index, .. } => Some((first, index.len)),
        _ => None,
    }));
    runs.extend(model.foreign.values().flat_map(|part| &part.ports).map(|port| (port.signal, port.len)));
    let mut note = |found: &Assignment| runs.extend(found.index.map(|index| (found.target, index.len)));
    for task in &model.tasks {
        match &task.work {
            Work::Equation(equation) => note(equation),
            Work::Machine(machine) => model.visit_assignments(*machine, &mut note),
            Work::Foreign(_) => {}
        }
    }
    runs.sort_unstable();
    let mut arrays: Vec<Range<SignalId>> = Vec::new();
    for (first, len) in runs {
        match arrays.last_mut() {
            Some(last) if first < last.end => last.end = last.end.max(first.offset(len)),
            _ => arrays.push(first..first.offset(len)),
        }
    }
    arrays
}
