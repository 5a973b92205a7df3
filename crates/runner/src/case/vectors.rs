//! Plays test vectors.

use super::{Execution, Halt};
use crate::Stimulus;
use ironbird_ir::Word;
use ironbird_ir::outcome::StepStatus;
use ironbird_ir::scenario::vectors::Vectors;

pub(super) struct Playing<'b> {
    vectors: &'b Vectors,
    /// The tick after which the step began.
    start: u64,
    /// The first that has not been judged.
    row: usize,
    /// Whether that row's stimuli have been given.
    is_given: bool,
    /// One for each expectation.
    misses: Vec<Option<Misses>>,
}

/// How a column has differed from its expectation.
#[derive(Clone, Copy)]
struct Misses {
    first_row: usize,
    found: Word,
    count: u64,
}

impl<'b> Playing<'b> {
    pub fn new(vectors: &'b Vectors, start: u64) -> Self {
        Playing { vectors, start, row: 0, is_given: false, misses: vec![None; vectors.expectations.len()] }
    }
}

impl Execution<'_, '_> {
    pub(super) fn play(&mut self, playing: &mut Playing) -> Result<(), Halt> {
        while playing.row < playing.vectors.ticks.len() {
            self.play_row(playing)?;
            (playing.row, playing.is_given) = (playing.row + 1, false);
        }
        Ok(())
    }

    /// Like a check, a mismatch fails the case and lets it go on.
    pub(super) fn record_vectors(&mut self, Playing { vectors, start, misses, .. }: Playing, is_whole: bool) {
        let missed = vectors.expectations.iter().zip(misses).filter_map(|(expected, missed)| Some((expected, missed?)));
        let mut missed: Vec<_> = missed.collect();
        missed.sort_by_key(|(_, missed)| missed.first_row);
        let Some(first) = missed.first().map(|(_, missed)| missed.first_row) else {
            let judged = vectors.expectations.iter().any(|expected| expected.column.cells.iter().any(Option::is_some));
            if is_whole {
                self.record(if judged { StepStatus::Passed } else { StepStatus::Done }, None);
            }
            return;
        };
        self.record(StepStatus::Failed, None);
        let model = self.simulation.system.model;
        if let Some(step) = self.steps.last_mut() {
            step.tick = start + vectors.ticks[first];
            step.mismatches.extend(missed.into_iter().map(|(expected, Misses { first_row, found, count })| {
                let more = if count > 1 { format!(" ({count} rows differ)") } else { String::new() };
                vectors.mismatch(model, expected, first_row, found) + &more
            }));
        }
    }

    fn play_row(&mut self, playing: &mut Playing) -> Result<(), Halt> {
        let Playing { vectors, start, row, .. } = *playing;
        let (system, tick) = (self.simulation.system, start + vectors.ticks[row]);
        if !playing.is_given {
            self.advance_to(tick.saturating_sub(1).max(start), None)?;
            for (signal, word) in vectors.stimuli.iter().filter_map(|column| Some((column.signal, column.cells[row]?)))
            {
                let give = if system.model.signals[signal].is_static() { Stimulus::Tune } else { Stimulus::Set };
                self.change(give(signal, word));
            }
            playing.is_given = true;
        }
        self.advance_to(tick, None)?;
        self.simulation.initial()?;
        for (expectation, missed) in vectors.expectations.iter().zip(&mut playing.misses) {
            let signal = expectation.column.signal;
            let found = self.simulation.memory()[system.step.layout.signal(signal)];
            if !expectation.is_met(system.model.signals[signal].ty, row, found) {
                missed.get_or_insert(Misses { first_row: row, found, count: 0 }).count += 1;
            }
        }
        Ok(())
    }
}
