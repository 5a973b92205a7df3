//! Convex sets of clock values, as difference bound matrices. Time is whole ticks, so no bound is strict.

use crate::{Bound, Clock};

const FREE: i64 = i64::MAX / 4;

/// Always canonical and never empty: an operation that would empty it gives `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Zone {
    /// The clocks, and last a clock that is always 0.
    size: usize,
    /// Row `a`, column `b` bounds `a - b` from above.
    limits: Vec<i64>,
}

impl Zone {
    pub fn origin(clocks: usize) -> Zone {
        Zone { size: clocks + 1, limits: vec![0; (clocks + 1).pow(2)] }
    }

    pub fn everything(clocks: usize) -> Zone {
        (0..clocks).fold(Zone::origin(clocks), Zone::forget)
    }

    fn zero(&self) -> usize {
        self.size - 1
    }

    fn at(&self, a: usize, b: usize) -> i64 {
        self.limits[a * self.size + b]
    }

    fn set(&mut self, a: usize, b: usize, limit: i64) {
        self.limits[a * self.size + b] = limit;
    }

    /// The most that `a - b` can be.
    pub fn gap(&self, a: Clock, b: Clock) -> Option<i64> {
        Some(self.at(a, b)).filter(|&limit| limit < FREE)
    }

    pub fn most(&self, clock: Clock) -> Option<i64> {
        self.gap(clock, self.zero())
    }

    pub fn least(&self, clock: Clock) -> i64 {
        -self.at(self.zero(), clock)
    }

    /// Keeps what has `a - b <= limit`.
    pub fn with_gap(mut self, a: usize, b: usize, limit: i64) -> Option<Zone> {
        if limit >= self.at(a, b) {
            return Some(self);
        }
        if sum(self.at(b, a), limit) < 0 {
            return None;
        }
        for from in 0..self.size {
            for to in 0..self.size {
                let through = sum(sum(self.at(from, a), limit), self.at(b, to));
                self.set(from, to, self.at(from, to).min(through));
            }
        }
        Some(self)
    }

    pub fn with(self, bound: Bound) -> Option<Zone> {
        let zero = self.zero();
        if bound.upper {
            self.with_gap(bound.clock, zero, bound.ticks)
        } else {
            self.with_gap(zero, bound.clock, -bound.ticks)
        }
    }

    /// Fails with the first bound that leaves nothing.
    pub fn with_all<'a>(self, bounds: impl IntoIterator<Item = &'a Bound>) -> Result<Zone, Bound> {
        bounds.into_iter().try_fold(self, |zone, &bound| zone.with(bound).ok_or(bound))
    }

    fn constraints(&self) -> impl Iterator<Item = (usize, usize, i64)> {
        let all = self.limits.iter().enumerate().map(|(at, &limit)| (at / self.size, at % self.size, limit));
        all.filter(|&(a, b, limit)| a != b && limit < FREE)
    }

    pub fn meet(self, other: &Zone) -> Option<Zone> {
        other.constraints().try_fold(self, |zone, (a, b, limit)| zone.with_gap(a, b, limit))
    }

    pub fn contains(&self, other: &Zone) -> bool {
        self.limits.iter().zip(&other.limits).all(|(own, others)| own >= others)
    }

    /// What lies outside `other`, in pieces.
    pub fn without(self, other: &Zone) -> Vec<Zone> {
        let (mut pieces, mut rest) = (Vec::new(), Some(self));
        for (a, b, limit) in other.constraints() {
            let Some(zone) = rest else { break };
            pieces.extend(zone.clone().with_gap(b, a, -limit - 1));
            rest = zone.with_gap(a, b, limit);
        }
        pieces
    }

    /// Adds all that waiting leads to.
    pub fn later(mut self) -> Zone {
        (0..self.zero()).for_each(|clock| self.set(clock, self.zero(), FREE));
        self
    }

    /// Adds all from which waiting leads here.
    pub fn earlier(mut self) -> Zone {
        for clock in 0..self.zero() {
            let limit = (0..self.zero()).map(|other| self.at(other, clock)).min().unwrap_or(0);
            self.set(self.zero(), clock, limit);
        }
        self
    }

    fn forget(mut self, clock: Clock) -> Zone {
        for other in (0..self.size).filter(|&other| other != clock) {
            self.set(clock, other, FREE);
            self.set(other, clock, self.at(other, self.zero()));
        }
        self
    }

    pub fn reset(mut self, clocks: &[Clock]) -> Zone {
        for &clock in clocks {
            for other in (0..self.size).filter(|&other| other != clock) {
                self.set(clock, other, self.at(self.zero(), other));
                self.set(other, clock, self.at(other, self.zero()));
            }
        }
        self
    }

    /// All that resetting these clocks takes into the zone.
    pub fn before_reset(self, clocks: &[Clock]) -> Option<Zone> {
        let zero = self.zero();
        clocks.iter().try_fold(self, |zone, &clock| Some(zone.with_gap(clock, zero, 0)?.forget(clock)))
    }

    /// Drops what no guard can tell, so that there are only so many zones.
    pub fn widened(self, ceilings: &[i64]) -> Zone {
        let ceiling = |clock: usize| ceilings.get(clock).copied().unwrap_or(0);
        let kept = self.constraints().filter(|&(a, _, limit)| limit <= ceiling(a));
        let mut loosened = kept.map(|(a, b, limit)| (a, b, limit.max(-ceiling(b) - 1)));
        let zone = loosened.try_fold(Zone::everything(self.zero()), |zone, (a, b, limit)| zone.with_gap(a, b, limit));
        zone.expect("it holds all that it held")
    }
}

fn sum(a: i64, b: i64) -> i64 {
    if a >= FREE || b >= FREE { FREE } else { a + b }
}
