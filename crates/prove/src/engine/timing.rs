//! Guesses at how far timers get, and how far apart, in each mode: "in `Horn`, `idle` is at most 32.5 s ahead of the
//! state's age". Such a bound is a sum of the model's constants, so it is read off runs that let every timer expire.

use super::candidates::{Candidate, MAX_MODES};
use super::group::Job;
use super::stroll::EVENTS;
use crate::fact::{Atom, Fact};
use crate::graph::{NodeId, Number};
use crate::session::locked;
use crate::system::{Latch, System};
use fastrand::Rng;
use ironbird_ir::Kind;
use std::collections::{BTreeMap, BTreeSet};

const MAX_TIMERS: usize = 12;
/// With more modes than this, their pairs are too many to try.
const MAX_PAIRED: usize = 48;
const MAX_CANDIDATES: usize = 1500;
/// About how many nodes the runs evaluate in the first round.
const EFFORT: usize = 6_000_000;

/// A latch, by its place, has a value.
type Mode = (usize, Number);
/// A mode of the system, and one of an observer.
type Guard = [Option<Mode>; 2];

/// The greatest value that has been seen, and in how many runs.
#[derive(Clone, Copy)]
struct Peak {
    value: Number,
    runs: u32,
    latest: usize,
}

struct Survey<'a> {
    system: &'a System,
    /// Places of latches.
    timers: Vec<usize>,
    modes: Vec<usize>,
    /// For each pair of timers, the first less the second. One more timer always stands at zero.
    peaks: BTreeMap<Guard, Vec<Peak>>,
    /// The modes of the system that it has been in at once.
    mixes: BTreeSet<Vec<Mode>>,
}

impl Job<'_> {
    fn is_wide(&self, latch: &Latch) -> bool {
        let (low, high) = self.group.thresholds.hull(latch.node);
        high - low >= MAX_MODES
    }

    pub fn is_timer(&self, latch: &Latch) -> bool {
        self.is_wide(latch) && self.system().counts(latch)
    }

    /// The latches that matter to the open goals: those that measure a long time, and those of few values.
    pub fn timers_and_modes(&self) -> (Vec<usize>, Vec<usize>) {
        let system = self.system();
        let needed = system.support(self.open_goals().iter().map(|goal| goal.node));
        let (mut timers, mut modes) = (Vec::new(), Vec::new());
        for (at, latch) in system.latches.iter().enumerate().filter(|(_, latch)| needed[latch.node.index()]) {
            match system.graph[latch.node].kind {
                _ if self.is_timer(latch) => timers.push(at),
                kind if kind == Kind::Real || latch.view.is_clock || self.is_wide(latch) => {}
                _ => modes.push(at),
            }
        }
        (timers, modes)
    }

    /// Most Lustre programs need no more than induction, so they get a round of that first.
    pub fn has_timers_to_tie(&self) -> bool {
        (self.round > 0 || !self.system().graph.ideal) && self.timers_and_modes().0.len() > 1
    }

    pub fn timing(&self) -> Vec<Candidate> {
        let (system, (mut timers, modes)) = (self.system(), self.timers_and_modes());
        // It is the observers' timers that have to be tied to the others.
        timers.sort_by_key(|&at| !system.latches[at].observes);
        timers.truncate(MAX_TIMERS);
        let (mut survey, mut rng) = (
            Survey { system, timers, modes, peaks: BTreeMap::new(), mixes: BTreeSet::new() },
            Rng::with_seed(self.round.into()),
        );
        let runs = (EFFORT / (3 * EVENTS * system.graph.len())).clamp(30, 200) << self.round.min(6);
        locked(&self.group.samples).iter().for_each(|state| survey.see(state, 0));
        for run in (1..=runs).take_while(|_| self.limit.check().is_ok()) {
            self.stroll(EVENTS << (run % 3), &mut rng, &mut |state| survey.see(state, run));
        }
        let mut candidates = survey.candidates();
        candidates.truncate(MAX_CANDIDATES);
        candidates
    }
}

impl Survey<'_> {
    fn see(&mut self, state: &[Number], run: usize) {
        let modes = self.modes.iter().map(|&at| (at, state[at]));
        let (watching, own): (Vec<Mode>, Vec<Mode>) = modes.partition(|&(at, _)| self.system.latches[at].observes);
        let either = |modes: &[Mode]| Vec::from_iter(modes.iter().copied().map(Some).chain([None]));
        let values: Vec<Number> = self.timers.iter().map(|&at| state[at]).chain([0]).collect();
        let gaps: Vec<Number> = values.iter().flat_map(|a| values.iter().map(move |b| a - b)).collect();
        let owns = either(&own);
        self.mixes.insert(own);
        for own in owns {
            // An observer's clock means something only while it is running.
            let running =
                either(&watching).into_iter().filter(|mode| own.is_none() || mode.is_none_or(|mode| mode.1 != 0));
            for watching in running {
                let unseen = || vec![Peak { value: Number::MIN, runs: 0, latest: 0 }; gaps.len()];
                for (peak, &value) in self.peaks.entry([own, watching]).or_insert_with(unseen).iter_mut().zip(&gaps) {
                    if value > peak.value || (value == peak.value && run != peak.latest) {
                        *peak = Peak { value, runs: if value > peak.value { 1 } else { peak.runs + 1 }, latest: run };
                    }
                }
            }
        }
    }

    /// A peak that several runs reach exactly is likely to be a limit, and not just the greatest so far.
    fn limit(&self, guard: Guard, pair: usize) -> Option<Number> {
        self.peaks.get(&guard).map(|peaks| peaks[pair]).filter(|peak| peak.runs > 1).map(|peak| peak.value)
    }

    /// Those that do not follow from a wider guard, or from the bounds on each timer. The simplest come first.
    fn candidates(&self) -> Vec<Candidate> {
        let (zero, mut found) = (self.timers.len(), Vec::new());
        let pair = |a: usize, b: usize| a * (zero + 1) + b;
        for &guard in self.peaks.keys() {
            let wider = [[guard[0], None], [None, guard[1]], [None, None]].into_iter().filter(|&wider| wider != guard);
            for (a, b) in (0..=zero).flat_map(|a| (0..=zero).map(move |b| (a, b))).filter(|(a, b)| a != b) {
                let Some(limit) = self.limit(guard, pair(a, b)) else { continue };
                let via = |c: usize| Some(self.limit(guard, pair(a, c))? + self.limit(guard, pair(c, b))?);
                let follows = (a != zero && b != zero && via(zero) == Some(limit))
                    || wider.clone().any(|wider| self.limit(wider, pair(a, b)) == Some(limit));
                found.extend((!follows).then(|| (guard, self.fact(a, b, limit))));
            }
        }
        found.sort_by_key(|(guard, _)| guard.iter().flatten().count());
        let bounds = found.into_iter().map(|(guard, fact)| Candidate::elastic(self.excuses(guard), fact));
        self.exclusions().into_iter().chain(bounds).collect()
    }

    /// The modes that no run has been in together, or with an observer running.
    fn exclusions(&self) -> Vec<Candidate> {
        let alone =
            |side: usize| self.peaks.keys().filter_map(move |guard| guard[side].filter(|_| guard[1 - side].is_none()));
        let pairs = |side: usize| alone(0).flat_map(move |own| alone(side).map(move |other| (own, other)));
        let watched =
            pairs(1).filter(|&(own, other)| other.1 != 0 && !self.peaks.contains_key(&[Some(own), Some(other)]));
        let are_apart =
            |(a, b): &(Mode, Mode)| a.0 < b.0 && !self.mixes.iter().any(|mix| mix.contains(a) && mix.contains(b));
        let own = (alone(0).count() <= MAX_PAIRED).then(|| pairs(0).filter(are_apart)).into_iter().flatten();
        watched.chain(own).map(|(a, b)| Candidate::exactly(self.excuses([Some(a), Some(b)]))).collect()
    }

    fn excuses(&self, guard: Guard) -> Vec<Fact> {
        let pinning = |(at, value): Mode| Fact::pinning(&self.system.graph, self.system.latches[at].node, value);
        guard.into_iter().flatten().flat_map(pinning).map(|fact| !fact).collect()
    }

    fn fact(&self, a: usize, b: usize, limit: Number) -> Fact {
        let node = |timer: usize| -> Option<NodeId> { Some(self.system.latches[*self.timers.get(timer)?].node) };
        match (node(a), node(b)) {
            (Some(a), Some(b)) => Atom::Gap(a, b, limit).into(),
            (Some(a), None) => Fact::at_most(a, limit),
            (None, b) => Fact::at_least(&self.system.graph, b.expect("the two differ"), -limit),
        }
    }
}
