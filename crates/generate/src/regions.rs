//! Splits a system into regions that share at most a [`trunk`], so that it costs the sum of its parts and not their product.

use crate::slice::{Slice, assumed, assumed_reads, touched};
use crate::{Job, trunk};
use ironbird_ir::model::SignalId;
use rustc_hash::FxHashSet;

/// Smaller regions are taken together, since then one test can serve them all. It counts the probes too.
const LEAST_SIGNALS: usize = 250;
/// The same where they share a trunk. These are parts of one whole, and each costs more the more stand beside it.
const LEAST_WITH_TRUNK: usize = 125;
/// A region of up to this many signals is not cut at a trunk, so its tests check all its outputs.
const MOST_UNCUT: usize = 1000;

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
    let (model, coverage, mut ties) = (&job.model, &job.coverage, assumed_reads(job));
    let tasks = model.tasks.iter().chain(&model.observers).filter(|task| assumed(job, &task.work).is_none());
    ties.extend(tasks.map(|task| touched(model, &task.work)));
    let signals = |mark: &usize| [coverage.marks[*mark].signal, coverage.marks[*mark].bound];
    ties.extend(coverage.obligations.iter().map(|one| one.ways.iter().flatten().flat_map(signals).collect()));
    ties.iter_mut().for_each(|tie| tie.retain(|&signal| !model.signals[signal].is_static()));
    ties
}

/// The region of each signal that is used and not in the trunk, and how many signals each region has.
fn assign(job: &Job, trunk: &FxHashSet<SignalId>, least: usize) -> (Vec<Option<usize>>, Vec<usize>) {
    let (count, mut ties) = (job.model.signals.len(), ties(job));
    ties.iter_mut().for_each(|tie| tie.retain(|signal| !trunk.contains(signal)));
    let (mut sets, mut sizes, mut is_used) = (Sets((0..count).collect()), vec![0; count], vec![false; count]);
    ties.iter().flatten().for_each(|signal| is_used[signal.index()] = true);
    ties.into_iter().for_each(|tie| sets.join(tie));
    (0..count).for_each(|signal| sizes[sets.leader(signal)] += 1);
    let (mut regions, mut filled) = (vec![None; count], vec![0]);
    for output in job.model.checked_outputs().into_iter().filter(|output| is_used[output.index()]) {
        let leader = sets.leader(output.index());
        if regions[leader].is_none() {
            filled.extend((filled[filled.len() - 1] >= least).then_some(0));
            let last = filled.len() - 1;
            (regions[leader], filled[last]) = (Some(last), filled[last] + sizes[leader]);
        }
    }
    let total = (filled.len() - usize::from(filled[filled.len() - 1] < least)).max(1);
    let region_of = |signal: usize| is_used[signal].then(|| regions[sets.leader(signal)].unwrap_or(0) % total);
    let (regions, mut sizes): (Vec<Option<usize>>, _) = ((0..count).map(region_of).collect(), vec![0; total]);
    regions.iter().flatten().for_each(|&region| sizes[region] += 1);
    (regions, sizes)
}

/// None, or at least two. Each has an output of the system, for its tests to check.
pub(crate) fn split(job: &Job) -> Vec<Slice> {
    let mut trunk = FxHashSet::default();
    let (mut regions, mut sizes) = assign(job, &trunk, LEAST_SIGNALS);
    let largest = |sizes: &[usize]| sizes.iter().copied().max().unwrap_or(0);
    if largest(&sizes) > MOST_UNCUT {
        let shared = trunk::find(job);
        let (smaller, their_sizes) = assign(job, &shared, LEAST_WITH_TRUNK);
        if 2 * largest(&their_sizes) < largest(&sizes) {
            (trunk, regions, sizes) = (shared, smaller, their_sizes);
        }
    }
    let slice = |region| {
        let is_kept = |(signal, &own): (usize, _)| own == Some(region) || trunk.contains(&SignalId::new(signal));
        let mut slice = Slice::new(job, regions.iter().enumerate().map(is_kept).collect());
        // The trunk's own obligations are left to the first region.
        let is_own = |&mark: &usize| region == 0 || !trunk.contains(&job.coverage.marks[slice.marks[mark]].signal);
        slice.job.coverage.obligations.retain(|one| one.ways.iter().flatten().any(is_own));
        slice
    };
    (0..sizes.len()).filter(|_| sizes.len() > 1).map(slice).collect()
}
