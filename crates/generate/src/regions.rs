//! Splits a system into regions that share no signal, so that it costs the sum of its parts and not their product.

use crate::Job;
use crate::slice::{Slice, assumed, touched};
use ironbird_ir::model::SignalId;

/// Smaller regions are taken together, since then one test can serve them all. It counts the probes too.
const LEAST_SIGNALS: usize = 250;

/// Sets of signals, each led by its first.
struct Sets(Vec<usize>);

impl Sets {
    fn leader(&mut self, mut signal: usize) -> usize {
        while self.0[signal] != signal {
            self.0[signal] = self.0[self.0[signal]];
            signal = self.0[signal];
        }
        signal
    }

    fn join(&mut self, signals: impl IntoIterator<Item = SignalId>) {
        let leaders: Vec<usize> = signals.into_iter().map(|signal| self.leader(signal.index())).collect();
        let first = leaders.iter().copied().min().unwrap_or(0);
        leaders.into_iter().for_each(|leader| self.0[leader] = first);
    }
}

/// The signals that have to be searched together: those of a task, of one assumption, and of an obligation.
fn ties(job: &Job) -> Vec<Vec<SignalId>> {
    let (model, coverage, mut ties) = (&job.model, &job.coverage, Vec::new());
    for task in model.tasks.iter().chain(&model.observers) {
        let Some(conditions) = assumed(job, &task.work) else {
            ties.push(touched(model, &task.work));
            continue;
        };
        for condition in conditions {
            let mut read = Vec::new();
            model.visit_reads(condition, &mut |signal, _| read.push(signal));
            ties.push(read);
        }
    }
    let signals = |mark: &usize| [coverage.marks[*mark].signal, coverage.marks[*mark].bound];
    ties.extend(coverage.obligations.iter().map(|one| one.ways.iter().flatten().flat_map(signals).collect()));
    ties.iter_mut().for_each(|tie| tie.retain(|&signal| !model.signals[signal].is_static()));
    ties
}

/// None, or at least two. Each has an output of the system, for its tests to check.
pub(crate) fn split(job: &Job) -> Vec<Slice> {
    let (count, ties) = (job.model.signals.len(), ties(job));
    let (mut sets, mut sizes, mut is_used) = (Sets((0..count).collect()), vec![0; count], vec![false; count]);
    ties.iter().flatten().for_each(|signal| is_used[signal.index()] = true);
    ties.into_iter().for_each(|tie| sets.join(tie));
    (0..count).for_each(|signal| sizes[sets.leader(signal)] += 1);
    let (mut regions, mut filled) = (vec![None; count], vec![0]);
    for output in job.model.outputs().into_iter().filter(|output| is_used[output.index()]) {
        let leader = sets.leader(output.index());
        if regions[leader].is_none() {
            filled.extend((filled[filled.len() - 1] >= LEAST_SIGNALS).then_some(0));
            let last = filled.len() - 1;
            (regions[leader], filled[last]) = (Some(last), filled[last] + sizes[leader]);
        }
    }
    let total = filled.len() - usize::from(filled[filled.len() - 1] < LEAST_SIGNALS);
    let mut region_of =
        |signal: usize| is_used[signal].then(|| regions[sets.leader(signal)].unwrap_or(0) % total.max(1));
    let regions: Vec<Option<usize>> = (0..count).map(&mut region_of).collect();
    let slice = |region| Slice::new(job, regions.iter().map(|&own| own == Some(region)).collect());
    (0..total).filter(|_| total > 1).map(slice).collect()
}
