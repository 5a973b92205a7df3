//! Puts the whole ticks between a recording's samples.

use ironbird_diagnostic::Span;
use ironbird_ir::format_duration;
use ironbird_ir::outcome::{Cause, Fault};

/// The most ticks between two samples. More are a wrong time stamp or unit, and would take minutes to judge.
const GAP_LIMIT: i64 = 1_000_000_000;

#[derive(Clone)]
pub struct Clock {
    tick: i64,
    /// The latest instant, and the first whole tick after it.
    reached: Option<(i64, i64)>,
}

impl Clock {
    pub fn new(tick: i64) -> Self {
        Clock { tick, reached: None }
    }

    /// Takes times that are evenly spaced by `step`, if no tick falls before or between them.
    pub fn accepts(&mut self, times: &[i64], step: Option<i64>) -> bool {
        let (first, last) = (times[0], times[times.len() - 1]);
        let (latest, tick) = self.reached.unwrap_or((i64::MIN, first));
        let fits = step.is_some_and(|step| latest < first && first <= tick && (tick - first) % step == 0);
        if fits {
            let passed = if last < tick { 0 } else { (last - tick) / self.tick + 1 };
            self.reached = Some((last, tick.saturating_add(passed.saturating_mul(self.tick))));
        }
        fits
    }

    /// Up to `limit` more instants, each with the row in force at it; None is the one before `row`, which moves on.
    pub fn fill(
        &mut self,
        times: &[i64],
        row: &mut usize,
        limit: usize,
    ) -> Result<(Vec<i64>, Vec<Option<usize>>), Fault> {
        let (mut instants, mut rows, mut held) = (Vec::with_capacity(limit), Vec::with_capacity(limit), None);
        let (mut latest, mut tick) = self.reached.unwrap_or((i64::MIN, times[*row]));
        while let Some(&time) = times.get(*row).filter(|_| instants.len() < limit) {
            if time <= latest || time.saturating_sub(tick) > GAP_LIMIT.saturating_mul(self.tick) {
                return Err(misplaced(time, latest));
            }
            latest = time.min(tick);
            if latest == time {
                (held, *row) = (Some(*row), *row + 1);
            }
            if latest == tick {
                tick = tick.saturating_add(self.tick);
            }
            instants.push(latest);
            rows.push(held);
        }
        self.reached = Some((latest, tick));
        Ok((instants, rows))
    }
}

fn misplaced(time: i64, latest: i64) -> Fault {
    let problem = if time <= latest { "is not after".into() } else { format!("is more than {GAP_LIMIT} ticks after") };
    let message = format!("the sample at {} {problem} the one at {}", format_duration(time), format_duration(latest));
    Fault { cause: Cause::Constraint, message, span: Span::default(), tick: None }
}
