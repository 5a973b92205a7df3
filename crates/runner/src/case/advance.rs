//! The one place where a case runs ticks.

use super::{Execution, Halt};
use crate::fault;
use ironbird_ir::model::ExprId;
use ironbird_ir::outcome::{Cause, Fault};
use std::sync::atomic::Ordering;

/// Roughly how many words a system works through between two looks at the clock: a few milliseconds' worth.
const SLICE_WORK: u64 = 1 << 23;

impl Execution<'_, '_> {
    /// Runs up to a tick, and tells whether `stop` ended it, there or earlier.
    pub(super) fn advance_to(&mut self, end: u64, stop: Option<(ExprId, bool)>) -> Result<bool, Halt> {
        let slice = (SLICE_WORK / self.simulation.memory().len() as u64).max(1);
        if std::mem::take(&mut self.has_stopped) {
            return Ok(true);
        }
        loop {
            let now = self.simulation.ticks();
            if now == end {
                return Ok(false);
            }
            let ticks = (end.min(self.pause) - now).min(slice).min(self.before_ticks());
            // A fault leaves its tick half done, so no step can follow.
            let stopped = self.run_ticks(ticks, stop).inspect_err(|_| self.flow.end())?;
            self.after_ticks()?;
            self.keep_to_limits()?;
            // At once, so that memory is as the tick's row of the trace has it.
            if self.simulation.ticks() == self.pause {
                self.has_stopped = stopped;
                return Err(Halt::Paused);
            }
            if stopped {
                return Ok(true);
            }
        }
    }

    /// Runs at least one of the ticks.
    fn run_ticks(&mut self, ticks: u64, stop: Option<(ExprId, bool)>) -> Result<bool, Fault> {
        self.pending = false;
        match &mut self.trace {
            Some(trace) => trace.follow(self.simulation, ticks, stop),
            None => self.simulation.advance(ticks, stop),
        }
    }

    fn keep_to_limits(&self) -> Result<(), Halt> {
        if self.limits.cancel.load(Ordering::Relaxed) {
            return Err(Halt::Cancelled);
        }
        if self.began.elapsed() > self.limits.timeout {
            return Err(self.refusal(Cause::Timeout, fault::too_slow(self.limits.timeout), self.span()).into());
        }
        Ok(())
    }
}
