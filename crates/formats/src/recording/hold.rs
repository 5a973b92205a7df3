//! Holds each signal's value between its samples, until it is too old, and cuts out the stretch that is wanted.

use super::{Batch, Cell, Options, Receiver, Wanted};

pub(super) struct Hold {
    /// How long each signal's value lasts. In a table, an empty cell is missing unless an age is given.
    ages: Vec<Option<i64>>,
    cells: Vec<Cell>,
    /// The last time at which each cell's value counts.
    expiries: Vec<i64>,
    from: i64,
    to: i64,
    tick: i64,
    /// The time of the latest sample read, and of the first one passed on.
    latest: Option<i64>,
    origin: Option<i64>,
    is_past_end: bool,
    /// Samples pass as they are.
    is_idle: bool,
    out: Batch,
}

impl Hold {
    pub fn new(wanted: &[Wanted], options: &Options, has_several_rates: bool) -> Self {
        let ages: Vec<_> =
            wanted.iter().map(|wanted| wanted.max_age.or(has_several_rates.then_some(i64::MAX))).collect();
        Self {
            is_idle: ages.iter().all(Option::is_none) && options.from.is_none() && options.to.is_none(),
            cells: vec![Cell::Absent; ages.len()],
            expiries: vec![i64::MAX; ages.len()],
            from: options.from.unwrap_or(i64::MIN),
            to: options.to.unwrap_or(i64::MAX),
            tick: options.tick.max(1),
            latest: None,
            origin: None,
            is_past_end: false,
            out: Batch::new(ages.len()),
            ages,
        }
    }

    pub fn is_past_end(&self) -> bool {
        self.is_past_end
    }

    /// Returns whether more is wanted.
    pub fn pass(&mut self, batch: &mut Batch, receiver: &mut dyn Receiver) -> bool {
        if self.is_idle {
            return receiver.batch(batch);
        }
        let goes_on = (0..batch.len()).all(|row| self.sample(batch, row, receiver));
        self.flush(receiver) && goes_on
    }

    fn sample(&mut self, batch: &Batch, row: usize, receiver: &mut dyn Receiver) -> bool {
        let time = batch.times()[row] as i64;
        while let Some(instant) = self.next_instant().filter(|&instant| instant < time) {
            self.expire(instant);
            if !self.emit(instant, receiver) {
                return false;
            }
        }
        if time > self.to {
            self.is_past_end = true;
            return false;
        }
        for (column, age) in self.ages.iter().enumerate() {
            match (batch.cell(row, column), age) {
                (Cell::Absent, Some(_)) => {}
                (cell, age) => {
                    (self.cells[column], self.expiries[column]) =
                        (cell, age.filter(|&age| age < i64::MAX).map_or(i64::MAX, |age| time.saturating_add(age)))
                }
            }
        }
        self.expire(time);
        self.latest = Some(time);
        time < self.from || self.emit(time, receiver)
    }

    /// The next time that needs a row though nothing is sampled: an end of the stretch, or a tick with a stale value.
    fn next_instant(&self) -> Option<i64> {
        let latest = self.latest?;
        let Some(origin) = self.origin else { return Some(self.from) };
        let first_expiry = self.expiries.iter().copied().min().unwrap_or(i64::MAX);
        let stale = || {
            (first_expiry.checked_sub(origin)? / self.tick).checked_add(1)?.checked_mul(self.tick)?.checked_add(origin)
        };
        let stale = (first_expiry < self.to).then(stale).flatten();
        Some(stale.map_or(self.to, |stale| stale.min(self.to))).filter(|_| latest < self.to)
    }

    fn expire(&mut self, time: i64) {
        for (cell, expiry) in self.cells.iter_mut().zip(&mut self.expiries).filter(|(_, expiry)| **expiry < time) {
            (*cell, *expiry) = (Cell::Absent, i64::MAX);
        }
    }

    fn emit(&mut self, time: i64, receiver: &mut dyn Receiver) -> bool {
        self.origin.get_or_insert(time);
        self.latest = Some(time);
        self.out.push(time, &self.cells);
        !self.out.is_full() || self.flush(receiver)
    }

    fn flush(&mut self, receiver: &mut dyn Receiver) -> bool {
        let goes_on = self.out.is_empty() || receiver.batch(&mut self.out);
        self.out.clear();
        goes_on
    }
}
