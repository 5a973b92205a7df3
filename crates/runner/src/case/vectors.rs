//! Plays test vectors.

use super::{Execution, Halt};
use crate::Stimulus;
use ironbird_ir::Word;
use ironbird_ir::outcome::StepStatus;
use ironbird_ir::scenario::vectors::Vectors;

/// How a column has differed from its expectation.
#[derive(Clone, Copy)]
struct Misses {
    first_row: usize,
    found: Word,
    count: u64,
}

impl Execution<'_, '_> {
    /// Like a check, a mismatch fails the case and lets it go on.
    pub(super) fn vectors(&mut self, vectors: &Vectors) -> Result<(), Halt> {
        let start = self.simulation.ticks();
        let mut misses = vec![None; vectors.expectations.len()];
        let played = (0..vectors.ticks.len()).try_for_each(|row| self.play(vectors, row, start, &mut misses));
        let first = misses.iter().flatten().map(|missed| missed.first_row).min();
        if first.is_none() {
            played?;
            let judged = vectors.expectations.iter().any(|expected| expected.column.cells.iter().any(Option::is_some));
            self.record(if judged { StepStatus::Passed } else { StepStatus::Done }, None);
            return Ok(());
        }
        self.record(StepStatus::Failed, None);
        let model = self.simulation.system.model;
        if let (Some(step), Some(first)) = (self.steps.last_mut(), first) {
            let mut missed: Vec<_> = vectors
                .expectations
                .iter()
                .zip(misses)
                .filter_map(|(expected, missed)| Some((expected, missed?)))
                .collect();
            missed.sort_by_key(|(_, missed)| missed.first_row);
            step.tick = start + vectors.ticks[first];
            step.mismatches.extend(missed.into_iter().map(|(expected, Misses { first_row, found, count })| {
                let more = if count > 1 { format!(" ({count} rows differ)") } else { String::new() };
                vectors.mismatch(model, expected, first_row, found) + &more
            }));
        }
        played
    }

    fn play(&mut self, vectors: &Vectors, row: usize, start: u64, misses: &mut [Option<Misses>]) -> Result<(), Halt> {
        let (system, tick) = (self.simulation.system, start + vectors.ticks[row]);
        self.advance_to(tick.saturating_sub(1).max(start), None)?;
        for column in &vectors.stimuli {
            if let Some(word) = column.cells[row] {
                let give = if system.model.signals[column.signal].is_static() { Stimulus::Tune } else { Stimulus::Set };
                self.simulation.stimulate(give(column.signal, word));
                self.pending = true;
            }
        }
        self.advance_to(tick, None)?;
        self.simulation.initial()?;
        for (expectation, missed) in vectors.expectations.iter().zip(misses) {
            let signal = expectation.column.signal;
            let found = self.simulation.memory()[system.step.layout.signal(signal)];
            if !expectation.is_met(system.model.signals[signal].ty, row, found) {
                missed.get_or_insert(Misses { first_row: row, found, count: 0 }).count += 1;
            }
        }
        Ok(())
    }
}
