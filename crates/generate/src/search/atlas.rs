//! The places that a system can be in, and for each the shortest run that is known to lead there.
//!
//! A place speaks of one part alone, so their number grows with the sum of the parts and not with their product.

use super::accounts::Situation;
use super::lap::Lap;
use crate::cones::Cones;
use crate::player::{Script, Snapshot};
use crate::stage::Stage;
use fastrand::Rng;
use ironbird_ir::Word;
use ironbird_ir::model::{Role, SignalId, Type};
use ironbird_ir::step::{Slot, TermId};
use rustc_hash::FxHashMap;
use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// A count that changes in this many ticks in a row, under the same inputs, only measures time.
const RESTLESS: u32 = 4;
/// Each count up to this is a place of its own. Greater ones share theirs with those of about their size.
const EXACT: u64 = 32;
/// No run with more changes of inputs than this is worth going on from.
pub(super) const MOST_CHANGES: usize = 8192;
/// The most words that all outposts hold together.
const MOST_WORDS: usize = 12 << 20;
const MOST_COPIES: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub part: usize,
    /// A hash of the active states of the part's machines.
    pub states: u64,
    /// One thing that the part remembers, by its slot, and about what it holds.
    pub count: Option<(Slot, Word)>,
    /// A comparison that turns in the next tick.
    pub edge: Option<TermId>,
}

pub(super) struct Outpost {
    pub place: Place,
    pub snapshot: Snapshot,
    /// The inputs that led to it.
    pub focus: Range<usize>,
    visits: u32,
}

#[derive(Clone)]
struct Count {
    slot: Slot,
    is_int: bool,
    last: Word,
    /// In how many ticks in a row it has changed by itself. It stays once it has reached [`RESTLESS`].
    streak: u32,
}

#[derive(Clone, Default)]
struct Part {
    machines: Vec<Slot>,
    counts: Vec<Count>,
    last: Option<u64>,
}

#[derive(Default)]
pub(super) struct Atlas {
    parts: Vec<Part>,
    pub outposts: Vec<Outpost>,
    at: FxHashMap<Place, usize>,
    /// The outposts that differ only in what one count holds, by their place with that at zero.
    ladders: FxHashMap<Place, Vec<usize>>,
    /// The laps that have been found since the last were taken, each with the outpost that it ends in.
    pub fresh_laps: Vec<(usize, Lap)>,
    tick: u64,
    words: usize,
}

fn mix(hash: u64, word: Word) -> u64 {
    (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn class(word: Word) -> Word {
    if (word as i64).unsigned_abs() <= EXACT { word } else { (word as i64 as f64).to_bits() >> 50 << 16 }
}

/// Sooner by more than a little, or as soon with fewer changes.
fn is_better(new: &Script, old: &Script) -> bool {
    new.ticks + new.ticks / 64 < old.ticks || (new.ticks <= old.ticks && new.changes.len() < old.changes.len())
}

impl Atlas {
    /// The parts behind each of [`lacks`](ironbird_coverage::Coverage::lacks) are charted again for each of its values.
    pub fn new(stage: &Stage, lacks: &[SignalId]) -> Self {
        let (model, mut remembered, mut parts) = (&stage.model, BTreeSet::new(), BTreeMap::<_, Part>::new());
        for task in &model.tasks {
            model.visit_task_reads(&task.work, &mut |signal, is_prev| remembered.extend(is_prev.then_some(signal)));
        }
        for (id, signal) in model.signals.iter() {
            let (slot, is_int) = (stage.slot(id), signal.ty == Type::Int);
            match (signal.role, signal.ty) {
                (Role::ActiveState, _) => parts.entry(signal.instance).or_default().machines.push(slot),
                (Role::Output | Role::Var, Type::Bool | Type::Int | Type::Enum(_)) if remembered.contains(&id) => {
                    parts.entry(signal.instance).or_default().counts.push(Count { slot, is_int, last: 0, streak: 0 });
                }
                _ => {}
            }
        }
        // The system itself is a part even if it remembers nothing but reals.
        parts.entry(ironbird_ir::Id::new(0)).or_default();
        let (cones, mut copies) = (LazyCell::new(|| Cones::new(model)), Vec::new());
        for &lack in lacks {
            let cone = cones.of(vec![lack], usize::MAX).unwrap_or_default();
            let instances = BTreeSet::from_iter(cone.into_iter().map(|signal| model.signals[signal].instance));
            for part in instances.iter().filter_map(|instance| parts.get(instance)).take(MOST_COPIES - copies.len()) {
                copies.push(Part { machines: [&part.machines[..], &[stage.slot(lack)]].concat(), ..part.clone() });
            }
        }
        Atlas { parts: parts.into_values().chain(copies).collect(), ..Atlas::default() }
    }

    pub fn states(&self, part: usize, memory: &[Word]) -> u64 {
        self.parts[part].machines.iter().fold(mix(1, part as Word), |hash, &slot| mix(hash, memory[slot]))
    }

    pub fn situation(&self, part: usize, memory: &[Word]) -> Situation {
        let (states, counts) = (self.states(part, memory), self.parts[part].counts.iter());
        let counts = counts.filter(|count| count.streak < RESTLESS).map(|count| class(memory[count.slot]));
        [states, counts.fold(!states, mix)]
    }

    /// Where a run is now that was in a place. It stays at an edge for as long as nothing else changes.
    pub fn moved(&self, place: Place, memory: &[Word]) -> Place {
        let (states, count) = (self.states(place.part, memory), place.count.map(|(at, _)| (at, class(memory[at]))));
        let edge = place.edge.filter(|_| (states, count) == (place.states, place.count));
        Place { part: place.part, states, count, edge }
    }

    /// Takes in the places that a run has just come to.
    pub fn look(&mut self, now: &Snapshot, focus: &Range<usize>) {
        let tick = now.script.ticks;
        let is_held = now.script.changes.last().is_none_or(|change| change.tick < tick);
        let (is_by_itself, mut arrivals) = (std::mem::replace(&mut self.tick, tick) + 1 == tick && is_held, Vec::new());
        for at in 0..self.parts.len() {
            let place = Place { part: at, states: self.states(at, &now.memory), count: None, edge: None };
            let has_moved = self.parts[at].last.replace(place.states) != Some(place.states);
            arrivals.extend(has_moved.then_some((place, false)));
            for count in self.parts[at].counts.iter_mut().filter(|count| count.streak < RESTLESS) {
                let has_changed = std::mem::replace(&mut count.last, now.memory[count.slot]) != count.last;
                count.streak = if has_changed && is_by_itself && count.is_int { count.streak + 1 } else { 0 };
                let place = Place { count: Some((count.slot, class(count.last))), ..place };
                arrivals.extend((has_moved || has_changed).then_some((place, count.is_int)));
            }
        }
        for (place, counts) in arrivals {
            if let Some(outpost) = self.arrive(place, now, focus).filter(|_| counts) {
                self.climb(outpost);
            }
        }
    }

    /// Gives the place's outpost if this run has become it.
    pub fn arrive(&mut self, place: Place, now: &Snapshot, focus: &Range<usize>) -> Option<usize> {
        let outpost = |visits| Outpost { place, snapshot: now.clone(), focus: focus.clone(), visits };
        match self.at.get(&place) {
            _ if now.script.changes.len() > MOST_CHANGES => None,
            Some(&at) if is_better(&now.script, &self.outposts[at].snapshot.script) => {
                // What lies beyond can now be reached sooner too.
                self.outposts[at] = outpost(self.outposts[at].visits / 2);
                Some(at)
            }
            None if self.words < MOST_WORDS => {
                self.words += now.memory.len() + 3 * now.script.changes.len();
                self.at.insert(place, self.outposts.len());
                self.outposts.push(outpost(0));
                Some(self.outposts.len() - 1)
            }
            _ => None,
        }
    }

    /// Looks for a lap: the run to an outpost has been in the same states before, with another count.
    fn climb(&mut self, at: usize) {
        let Outpost { place, snapshot, .. } = &self.outposts[at];
        let ladder = Place { count: place.count.map(|(slot, _)| (slot, 0)), ..*place };
        let rungs = self.ladders.entry(ladder).or_default();
        rungs.extend((!rungs.contains(&at)).then_some(at));
        let earlier = rungs.iter().map(|&rung| &self.outposts[rung].snapshot);
        let start = earlier.filter(|one| one.script.leads_to(&snapshot.script)).max_by_key(|one| one.script.ticks);
        self.fresh_laps.extend(start.map(|start| (at, Lap::new(ladder, start, &snapshot.script))));
    }

    pub fn measures_time(&self, place: Place) -> bool {
        let mut counts = self.parts[place.part].counts.iter();
        place.count.is_some_and(|(slot, _)| counts.any(|count| count.slot == slot && count.streak >= RESTLESS))
    }

    /// One that has seldom been gone on from. The latest lie deepest, so they stand a better chance.
    pub fn choose(&mut self, rng: &mut Rng) -> usize {
        let count = self.outposts.len();
        let candidates = [count, count, 32, 4].map(|latest| rng.usize(count.saturating_sub(latest)..count));
        let candidates = &candidates[..if rng.u8(..4) == 0 { 2 } else { 4 }];
        let cost = |&at: &usize| (self.measures_time(self.outposts[at].place), self.outposts[at].visits);
        let chosen = candidates.iter().copied().min_by_key(cost).unwrap_or(0);
        self.outposts[chosen].visits += 1;
        chosen
    }
}
