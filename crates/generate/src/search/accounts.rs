//! What the long waits and laps have cost, so that none is paid for again and again while others go untried.

use ironbird_ir::step::{Slot, TermId};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Venture {
    /// Until a comparison turns.
    Wait(TermId),
    /// Laps that move the count in a slot.
    Laps(Slot),
}

/// A hash of the active states of a part, and one of those and all its counts.
pub(super) type Situation = [u64; 2];

/// How many times over the effort so far weighs against a new try, for either hash of its situation.
const WEIGHTS: [u64; 2] = [3, 24];

/// A trip of more effort is long.
const LONG: u64 = 20_000;

#[derive(Default)]
pub(super) struct Accounts {
    /// The most effort for one venture. It grows with the effort so far.
    pub allowance: u64,
    /// How often each has been begun, and its effort.
    spent: FxHashMap<(u64, Venture), (u32, u64)>,
    succeeded: FxHashSet<Venture>,
    /// The effort of the short trips, and of the long ones.
    trips: [u64; 2],
}

impl Accounts {
    /// Begins a trip. Short ones get a quarter of the effort, since they are what tries out the places that long ones reach.
    pub fn open(&mut self, allowance: u64) {
        self.allowance = if self.trips[1] > 3 * self.trips[0] { allowance.min(LONG) } else { allowance };
    }

    /// Whether long trips take a fair part of the effort.
    pub fn are_long(&self) -> bool {
        2 * self.trips[1] > self.trips[0]
    }

    pub fn close(&mut self, effort: u64) {
        self.trips[usize::from(effort > LONG)] += effort;
    }

    fn of(&self, hash: u64, venture: Venture) -> (u32, u64) {
        self.spent.get(&(hash, venture)).copied().unwrap_or_default()
    }

    pub fn affords(&self, situation: Situation, venture: Venture, effort: u64) -> bool {
        // While long trips fall short of their share, there is nothing better to spend on than another try.
        let demand = (self.trips[1] as f64 / (2 * self.trips[0] + 1) as f64).min(1.0);
        let mut owed = situation.into_iter().zip(WEIGHTS).map(|(hash, weight)| weight * self.of(hash, venture).1);
        owed.all(|owed| effort.saturating_add((owed as f64 * demand * demand) as u64) <= self.allowance)
    }

    pub fn charge(&mut self, situation: Situation, venture: Venture, effort: u64) {
        for hash in situation {
            let (tries, spent) = self.spent.entry((hash, venture)).or_default();
            (*tries, *spent) = (*tries + 1, *spent + effort);
        }
    }

    pub fn succeed(&mut self, venture: Venture) {
        self.succeeded.insert(venture);
    }

    /// It is least for what has never succeeded, and has seldom been tried here.
    pub fn staleness(&self, situation: Situation, venture: Venture) -> u32 {
        let tries = self.of(situation[1], venture).0;
        if self.succeeded.contains(&venture) { 2 * tries + 2 } else { tries }
    }
}
