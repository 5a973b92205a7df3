//! What goes on beside the steps: replays, which act before a tick, and windows, which look after it.

use super::Execution;
use crate::Stimulus;
use ironbird_diagnostic::Span;
use ironbird_ir::Word;
use ironbird_ir::model::SignalId;
use ironbird_ir::outcome::{Cause, Fault};
use ironbird_ir::scenario::recording::{Record, Replay, WINDOW_LIMIT, Window};
use ironbird_ir::step::Slot;

#[derive(Default)]
pub(super) struct Background<'b> {
    tracks: Vec<Cursor<'b>>,
    pub windows: Vec<Window>,
    open: Vec<OpenWindow>,
    /// In all the windows.
    values: usize,
}

/// What remains of a replay's track.
struct Cursor<'b> {
    signal: SignalId,
    /// The tick after which the replay began.
    start: u64,
    /// Never empty.
    changes: &'b [(u64, Word)],
}

struct OpenWindow {
    /// Among the case's windows.
    index: usize,
    slots: Vec<Slot>,
    span: Span,
}

impl Cursor<'_> {
    fn due(&self) -> u64 {
        self.start.saturating_add(self.changes[0].0)
    }
}

impl Background<'_> {
    /// An input that a step sets is no longer the replay's.
    pub fn release(&mut self, signal: SignalId) {
        self.tracks.retain(|track| track.signal != signal);
    }
}

impl<'b> Execution<'_, 'b> {
    pub(super) fn begin_replay(&mut self, replay: &'b Replay) {
        let start = self.simulation.ticks();
        for track in &replay.tracks {
            self.background.release(track.signal);
            self.background.tracks.push(Cursor { signal: track.signal, start, changes: &track.changes });
        }
        self.pending = true;
    }

    pub(super) fn open_window(&mut self, record: &Record) -> Result<(), Fault> {
        let last_tick = record.length.map(|length| self.simulation.tick_after(length)).transpose()?;
        let (system, first_tick, span) = (self.simulation.system, self.simulation.ticks() + 1, self.span());
        let Background { windows, open, .. } = &mut self.background;
        if last_tick.is_none_or(|last| last >= first_tick) {
            let slots = record.columns.iter().map(|&column| system.slot(column)).collect();
            open.push(OpenWindow { index: windows.len(), slots, span });
        }
        windows.push(Window { instruction: self.flow.counter as u32, first_tick, last_tick, words: Vec::new() });
        Ok(())
    }

    /// Gives the next tick its replayed values, and tells how many ticks may run before more is to be done.
    pub(super) fn before_ticks(&mut self) -> u64 {
        let (next, simulation) = (self.simulation.ticks() + 1, &mut *self.simulation);
        self.background.tracks.retain_mut(|track| {
            if track.due() == next {
                simulation.stimulate(Stimulus::Set(track.signal, track.changes[0].1));
                track.changes = &track.changes[1..];
            }
            !track.changes.is_empty()
        });
        let quiet = self.background.tracks.iter().map(|track| track.due() - next).min();
        if self.background.open.is_empty() { quiet.unwrap_or(u64::MAX) } else { 1 }
    }

    /// Adds the latest tick to the open windows.
    pub(super) fn after_ticks(&mut self) -> Result<(), Fault> {
        let (now, memory) = (self.simulation.ticks(), self.simulation.memory());
        let Background { windows, open, values, .. } = &mut self.background;
        let Some(span) = open.last().map(|window| window.span) else { return Ok(()) };
        *values += open.iter().map(|window| window.slots.len()).sum::<usize>();
        if *values > WINDOW_LIMIT {
            open.clear();
            let message = format!("a case records at most {WINDOW_LIMIT} values; `--trace` has no such limit");
            return Err(self.refusal(Cause::Constraint, message, span));
        }
        open.retain(|OpenWindow { index, slots, .. }| {
            windows[*index].words.extend(slots.iter().map(|&slot| memory[slot]));
            windows[*index].last_tick != Some(now)
        });
        Ok(())
    }
}
