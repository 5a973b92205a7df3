//! The times of the instants, which are numbered from 0.

use std::ops::Range;

/// While instants are evenly spaced, by a step that divides the tick, a bound is a count and no time is stored.
#[derive(Clone)]
pub struct Timeline {
    tick: i64,
    /// The earliest instant that is kept, and its time.
    base: usize,
    start: i64,
    step: i64,
    pub len: usize,
    /// From `base` on, or empty while they are evenly spaced.
    uneven: Vec<i64>,
}

/// The instants of one evaluation.
#[derive(Clone, Copy)]
pub enum Spacing<'a> {
    Even(i64),
    Uneven(&'a [i64]),
}

/// The distance between times, if that is always the same and divides the tick.
pub fn even_step(times: &[i64], tick: i64) -> Option<i64> {
    let step = if let [first, second, ..] = *times { second.checked_sub(first)? } else { tick };
    let strays = || times.iter().zip(&times[1..]).fold(0, |strays, (a, b)| strays | (b.wrapping_sub(*a) ^ step));
    (step > 0 && tick % step == 0 && strays() == 0).then_some(step)
}

impl Timeline {
    /// Ticks, from the first.
    pub fn new(tick: i64) -> Self {
        Timeline { tick, base: 0, start: tick, step: tick, len: 0, uneven: Vec::new() }
    }

    pub fn clear(&mut self) {
        *self = Timeline::new(self.tick);
    }

    /// `step` is the times' [`even_step`].
    pub fn extend(&mut self, times: &[i64], step: Option<i64>) {
        if self.len == 0 {
            (self.start, self.step) = (times[0], step.unwrap_or(self.tick));
        }
        let goes_on =
            self.uneven.is_empty() && (times.len() == 1 || step == Some(self.step)) && times[0] == self.time(self.len);
        if !goes_on {
            if self.uneven.is_empty() {
                self.uneven = (self.base..self.len).map(|instant| self.time(instant)).collect();
            }
            self.uneven.extend_from_slice(times);
        }
        self.len += times.len();
    }

    pub fn time(&self, instant: usize) -> i64 {
        let kept = instant - self.base;
        if self.uneven.is_empty() { self.start.saturating_add(kept as i64 * self.step) } else { self.uneven[kept] }
    }

    /// How many instants are no later than a time. Those that were dropped count.
    pub fn count_up_to(&self, time: i64) -> usize {
        match time.saturating_sub(self.start) {
            ..0 => self.base,
            since if self.uneven.is_empty() => self.len.min(self.base + (since / self.step) as usize + 1),
            _ => self.base + self.uneven.partition_point(|&kept| kept <= time),
        }
    }

    pub fn spacing(&self, instants: Range<usize>) -> Spacing<'_> {
        if self.uneven.is_empty() {
            return Spacing::Even(self.step);
        }
        Spacing::Uneven(&self.uneven[instants.start - self.base..instants.end - self.base])
    }

    pub fn drop_before(&mut self, instant: usize) {
        self.start = self.time(instant);
        if !self.uneven.is_empty() {
            self.uneven.drain(..instant - self.base);
            if let Some(step) = even_step(&self.uneven, self.tick) {
                self.step = step;
                self.uneven.clear();
            }
        }
        self.base = instant;
    }
}

/// The instants in force during a window of time, for each instant of `times` in turn, and whether the window reaches
/// outside them. A value holds until the next instant, so a window starts at the last instant not after its start.
pub fn windows(times: &[i64], ahead: bool, reach: Reach) -> impl Iterator<Item = (Range<usize>, bool)> {
    let (from, to) = if ahead { (reach.low, reach.high - i64::from(reach.strict)) } else { (-reach.high, -reach.low) };
    let (first, last) = (times[0], times[times.len() - 1]);
    let (mut begun, mut ended) = (0, 0);
    times.iter().map(move |time| {
        let (from, to) = (time.saturating_add(from), time.saturating_add(to));
        for (count, limit) in [(&mut begun, from), (&mut ended, to)] {
            while times.get(*count).is_some_and(|&next| next <= limit) {
                *count += 1;
            }
        }
        let start = if from > last || (reach.strict && !ahead) { begun } else { begun.saturating_sub(1) };
        (start..ended, from < first || to > last)
    })
}

/// A window's distances from its instant. A strict one leaves out its far end, and has a `low` of 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reach {
    pub low: i64,
    pub high: i64,
    pub strict: bool,
}

impl Reach {
    /// How many evenly spaced instants lie before the window, and how many in it after its first.
    pub fn counts(self, step: i64) -> (usize, usize) {
        ((self.low / step) as usize, ((self.high - self.low) / step) as usize - usize::from(self.strict))
    }
}
