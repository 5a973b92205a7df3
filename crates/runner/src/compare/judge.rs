//! Holds one signal against its reference, a tick at a time.

use ironbird_ir::Word;
use ironbird_ir::comparison::{Difference, Excess, Tolerance};
use ironbird_ir::model::{SignalId, Type};
use std::collections::{BTreeMap, VecDeque};

/// Rounding error, which a real is always allowed: so much of its value,
const ROUNDING: f64 = 1e-9;
/// or, where it cancels to near zero, so much of the largest value that it has had.
const ROUNDING_OF_PEAK: f64 = 1e-12;

pub struct Judge {
    ty: Type,
    tolerance: Tolerance,
    peak: f64,
    /// The reference's and the signal's own, if there is a tolerance in time.
    windows: Option<Box<[Window; 2]>>,
    /// The next tick to be taken.
    ticks: u64,
    found: Difference,
}

impl Judge {
    pub fn new(signal: SignalId, ty: Type, tolerance: Tolerance) -> Self {
        let Tolerance { leading, lagging, .. } = tolerance;
        let windows =
            (leading + lagging > 0).then(|| Box::new([Window::new(lagging, leading), Window::new(leading, lagging)]));
        let found = Difference { signal, maximum: 0.0, maximum_at: 0, first_beyond: None };
        Judge { ty, tolerance, peak: 0.0, windows, ticks: 0, found }
    }

    /// Takes the next tick's values. Those of tick 0 are not judged, but a lagging signal may still have them.
    #[inline]
    pub fn take(&mut self, reference: Word, actual: Word) {
        if reference != actual || self.windows.is_some() {
            return self.take_any(reference, actual);
        }
        self.ticks += 1;
        let size = f64::from_bits(reference).abs();
        if self.ty == Type::Real && size > self.peak {
            self.peak = size;
        }
    }

    fn take_any(&mut self, reference: Word, actual: Word) {
        let (tick, distance) = (self.ticks, self.distance(reference, actual));
        self.ticks += 1;
        if tick > 0 && distance > self.found.maximum {
            (self.found.maximum, self.found.maximum_at) = (distance, tick);
        }
        if self.found.first_beyond.is_some() {
            return;
        }
        let Some(windows) = &mut self.windows else { return self.judge(tick, reference, actual) };
        windows.iter_mut().zip([reference, actual]).for_each(|(window, word)| window.values.push_back(word));
        if let Some(ready) = tick.checked_sub(self.reach()) {
            self.judge_in_windows(ready);
        }
    }

    pub fn finish(mut self) -> Difference {
        (self.ticks.saturating_sub(self.reach())..self.ticks).for_each(|tick| self.judge_in_windows(tick));
        self.found
    }

    fn reach(&self) -> u64 {
        self.tolerance.leading.max(self.tolerance.lagging)
    }

    fn judge_in_windows(&mut self, tick: u64) {
        if let Some(windows) = self.windows.as_mut().filter(|_| self.found.first_beyond.is_none()) {
            let [reference, actual] = windows.each_mut().map(|window| window.centre_on(tick, self.ty));
            self.judge(tick, reference, actual);
        }
    }

    fn judge(&mut self, tick: u64, reference: Word, actual: Word) {
        let size = self.distance(reference, 0);
        self.peak = self.peak.max(size);
        let rounding = if self.ty == Type::Real { (ROUNDING * size).max(ROUNDING_OF_PEAK * self.peak) } else { 0.0 };
        let allowed = self.tolerance.absolute.max(self.tolerance.relative * size).max(rounding);
        if tick > 0
            && self.distance(reference, actual) > allowed
            && !self.is_shifted(tick, [reference, actual], allowed)
        {
            self.found.first_beyond = Some(Excess { tick, reference, actual });
        }
    }

    /// Each value must be near one of the other's window, so that neither side can have a pulse to itself.
    /// At the end of a run, one side is excused if its window runs past that end, but never all of a short run.
    fn is_shifted(&self, tick: u64, [reference, actual]: [Word; 2], allowed: f64) -> bool {
        let Some([references, actuals]) = self.windows.as_deref() else { return false };
        let is_open = |window: &Window| tick + window.ahead >= self.ticks && tick >= window.ahead;
        match (self.is_near(actual, references, allowed), self.is_near(reference, actuals, allowed)) {
            (true, true) => true,
            (true, false) => is_open(actuals),
            (false, true) => is_open(references),
            (false, false) => false,
        }
    }

    /// A number may lie anywhere between the window's least and greatest.
    fn is_near(&self, word: Word, window: &Window, allowed: f64) -> bool {
        let key = rank(self.ty, word);
        if matches!(self.ty, Type::Enum(_)) {
            return window.counts.contains_key(&key);
        }
        let ends = window.counts.first_key_value().zip(window.counts.last_key_value());
        ends.is_some_and(|((&least, _), (&greatest, _))| {
            self.distance(word, rank(self.ty, key.clamp(least, greatest) as Word) as Word) <= allowed
        })
    }

    fn distance(&self, a: Word, b: Word) -> f64 {
        match self.ty {
            // `min` turns an overflow or a NaN into the largest distance.
            Type::Real => (f64::from_bits(a) - f64::from_bits(b)).abs().min(f64::MAX),
            Type::Int | Type::Duration => (a as i64).abs_diff(b as i64) as f64,
            _ => f64::from(a != b),
        }
    }
}

/// An int that sorts as the value does. It is its own inverse.
fn rank(ty: Type, word: Word) -> i64 {
    let bits = word as i64;
    if ty == Type::Real && bits < 0 { bits ^ i64::MAX } else { bits }
}

/// One side's values around the tick being judged.
struct Window {
    behind: u64,
    ahead: u64,
    /// The values from tick `first` on, of which `counted` are in the window.
    values: VecDeque<Word>,
    first: u64,
    counted: usize,
    counts: BTreeMap<i64, u32>,
}

impl Window {
    fn new(behind: u64, ahead: u64) -> Self {
        Window { behind, ahead, values: VecDeque::new(), first: 0, counted: 0, counts: BTreeMap::new() }
    }

    /// Gives that tick's value.
    fn centre_on(&mut self, tick: u64, ty: Type) -> Word {
        while self.counted < self.values.len() && self.first + self.counted as u64 <= tick + self.ahead {
            *self.counts.entry(rank(ty, self.values[self.counted])).or_default() += 1;
            self.counted += 1;
        }
        while self.first + self.behind < tick
            && let Some(gone) = self.values.pop_front()
        {
            let key = rank(ty, gone);
            if let Some(count @ 2..) = self.counts.remove(&key) {
                self.counts.insert(key, count - 1);
            }
            (self.first, self.counted) = (self.first + 1, self.counted - 1);
        }
        self.values[(tick - self.first) as usize]
    }
}

#[cfg(test)]
mod tests;
