//! Traces slow cases as they run, in case they fail, since running them again would double their time.

use ironbird_ir::outcome::{Outcome, Verdict};
use std::time::{Duration, Instant};

/// After a quicker case the next is not watched: it can run again if it fails.
const SLOW: Duration = Duration::from_millis(10);
/// Twenty times what it takes to trace a value.
const TIME_FOR_A_VALUE: Duration = Duration::from_micros(1);
/// So many values are traced whatever the pace.
const FREE_VALUES: u64 = 5_000;
/// How many values the traces that one lane leaves behind may hold.
const ROOM: u64 = 5_000_000;

/// A lane's knowledge of its earlier cases.
pub(crate) struct Watch {
    was_slow: bool,
    room: u64,
}

/// How far one case may be traced.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    began: Instant,
    room: u64,
}

impl Watch {
    pub fn new() -> Self {
        Self { was_slow: true, room: ROOM }
    }

    pub fn begin(&self) -> Allowance {
        Allowance { began: Instant::now(), room: if self.was_slow { self.room } else { 0 } }
    }

    /// Says whether a whole trace of this many values is worth keeping.
    pub fn end(&mut self, allowance: Allowance, outcome: &Outcome, values: Option<u64>) -> bool {
        self.was_slow = allowance.began.elapsed() > SLOW;
        let kept = values.filter(|_| matches!(outcome.verdict, Verdict::Failed | Verdict::Error));
        self.room = self.room.saturating_sub(kept.unwrap_or(0));
        kept.is_some()
    }
}

impl Allowance {
    pub fn covers(self, values: u64) -> bool {
        let is_cheap = || self.began.elapsed() >= TIME_FOR_A_VALUE * (values - FREE_VALUES) as u32;
        values <= self.room && (values <= FREE_VALUES || is_cheap())
    }
}
