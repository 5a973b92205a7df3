//! The `vectors` step: a table of times, inputs and expected values.

use super::columns::Claim;
use crate::builder::Builder;
use crate::codes;
use crate::expr::Place;
use crate::report::{Checked, error, gather};
use ironbird_diagnostic::{Diagnostic, Span};
use ironbird_formats::codes::BAD_VECTORS;
use ironbird_formats::quantity::{Decoder, Quantity};
use ironbird_formats::table::{self, Table};
use ironbird_ir::model::{Role, SignalId, Type};
use ironbird_ir::scenario::vectors::{Column, Expectation, Vectors};
use ironbird_ir::{Word, format_duration};
use ironbird_syntax::ast;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    /// A stimulus if the tests drive the signal, and otherwise an expectation.
    Plain,
    Expected,
    Tolerance,
}

const SPELLINGS: [(&str, &str, Meaning); 5] = [
    ("", "", Meaning::Plain),
    ("expected ", "", Meaning::Expected),
    ("", " expected", Meaning::Expected),
    ("", " tolerance", Meaning::Tolerance),
    ("", " tol", Meaning::Tolerance),
];

impl Builder<'_> {
    /// `started` says whether a tick may have run before this step.
    pub(super) fn vectors(&mut self, written: &ast::Vectors, started: bool) -> Checked<Vectors> {
        let (table, span) = (self.table_at(&written.file)?, written.file.span);
        let time = self.placed(table.header.time(), span)?.position;
        let ticks = self.placed(ticks(&table, time, self.model.tick), span)?;
        let (mut found, mut claims) = (self.placed(self.claims(&table, &SPELLINGS), span)?, Vec::new());
        self.claim_senders(&mut found, Meaning::Plain, span)?;
        for (position, claim) in found.into_iter().enumerate() {
            match claim {
                _ if position == time => {}
                Some(claim) => claims.push(claim),
                None => self.placed(self.unclaimed(&table, position), span)?,
            }
        }
        let origin = format!("`{}` {}", table.header.file, table.header.row_word());
        let (stimuli, expectations) = (Vec::new(), Vec::new());
        let mut vectors = Vectors { origin, lines: table.lines.clone(), ticks, stimuli, expectations };
        for claim in claims.iter().filter(|(.., meaning)| *meaning != Meaning::Tolerance) {
            self.add_column(&mut vectors, &table, claim, started, span)?;
        }
        self.written_tolerances(&mut vectors, written)?;
        for (column, signal, _) in claims.iter().filter(|(.., meaning)| *meaning == Meaning::Tolerance) {
            self.placed(self.tolerance_column(&mut vectors, &table, column, *signal), span)?;
        }
        Ok(vectors)
    }

    fn add_column(
        &mut self,
        vectors: &mut Vectors,
        table: &Table,
        &(ref column, signal, meaning): &Claim<Meaning>,
        started: bool,
        span: Span,
    ) -> Checked<()> {
        let heading = table.header.headings[column.position].clone();
        let is_parameter = self.model.signals[signal].role == Role::Param;
        if !is_parameter && !self.is_free_input(signal) {
            let cells = self.placed(self.cells(table, column, signal), span)?;
            vectors
                .expectations
                .push(Expectation { column: Column { signal, heading, cells }, tolerances: Vec::new() });
            return Ok(());
        }
        if meaning == Meaning::Expected {
            let error = error(BAD_VECTORS, span, "only what the system computes can be expected");
            return self.refuse(table.header.in_column(column.position, error));
        }
        let mut cells = self.given_cells(table, column, signal, span)?;
        let mut latest = None;
        for cell in cells.iter_mut().filter(|cell| cell.is_some()) {
            *cell = cell.filter(|&word| latest.replace(word) != Some(word));
        }
        if is_parameter {
            let changes_late = cells.iter().zip(&vectors.ticks).any(|(cell, &tick)| cell.is_some() && tick > 1);
            self.tunable(Place::new(signal, Vec::new()), started || changes_late, span)?;
        }
        vectors.stimuli.push(Column { signal, heading, cells });
        Ok(())
    }

    /// The step's own tolerances: one for every real, and those of single signals.
    fn written_tolerances(&mut self, vectors: &mut Vectors, written: &ast::Vectors) -> Checked<()> {
        let rows = vectors.ticks.len();
        if let Some(tolerance) = &written.tolerance {
            let word = self.margin(tolerance, Type::Real)?;
            let is_real = |expected: &&mut Expectation| self.model.signals[expected.column.signal].ty == Type::Real;
            vectors.expectations.iter_mut().filter(is_real).for_each(|expected| expected.tolerances = vec![word; rows]);
        }
        let tolerances = written.tolerances.iter().map(|(target, tolerance)| {
            let place = self.step_target(target, BAD_VECTORS)?;
            let place = self.received_side(place, target.span)?;
            let ty = self.model.signals[place.first].ty;
            let expected = vectors.expectations.iter_mut().filter(|expected| place.holds(expected.column.signal));
            let expected: Vec<_> = expected.collect();
            if expected.is_empty() || !is_numeric(ty) {
                let message = format!("the table expects no number of `{}`", target.path);
                return self.refuse(error(BAD_VECTORS, target.span, message));
            }
            let word = self.margin(tolerance, ty)?;
            expected.into_iter().for_each(|expected| expected.tolerances = vec![word; rows]);
            Ok(())
        });
        gather(tolerances).map(drop)
    }

    fn margin(&mut self, tolerance: &ast::Expr, ty: Type) -> Checked<Word> {
        let word = self.fixed(tolerance, ty, "a tolerance")?;
        if (word as i64) < 0 {
            return self.refuse(error(codes::EMPTY_WINDOW, tolerance.span, "a tolerance cannot be negative"));
        }
        Ok(word)
    }

    /// Where it has a value, it overrides the step's. In `%` it is relative, unless that is the signal's own unit.
    fn tolerance_column(
        &self,
        vectors: &mut Vectors,
        table: &Table,
        column: &table::Column,
        signal: SignalId,
    ) -> Result<(), Diagnostic> {
        let quantity = Quantity::of(&self.model, signal);
        let expected = vectors.expectations.iter_mut().find(|expected| expected.column.signal == signal);
        let Some(expected) = expected.filter(|_| is_numeric(quantity.ty)) else {
            let error = Diagnostic::error(BAD_VECTORS, format!("the table expects no number of `{}`", quantity.name));
            return Err(table.header.in_column(column.position, error));
        };
        let (is_real, percent) = (quantity.ty == Type::Real, Some("%"));
        let can_be_relative = is_real && quantity.unit.as_deref() != percent;
        let all_relative = can_be_relative && column.unit.as_deref() == percent;
        let share = Quantity { unit: Some("1".into()), ..quantity.clone() };
        let relative = Decoder::new(share, percent)?;
        let mut column = column.clone();
        if column.unit.is_none() {
            column.unit = table.header.find(&quantity.name)?.and_then(|values| values.unit);
        }
        let absolute = (!all_relative).then(|| table.header.decoder(&column, quantity)).transpose()?;
        let absolute = absolute.map(Decoder::of_differences);
        expected.tolerances.resize(table.lines.len(), 0);
        for (row, tolerance) in expected.tolerances.iter_mut().enumerate() {
            let is_relative = all_relative || (can_be_relative && table.text(row, column.position)?.ends_with('%'));
            let decoder = absolute.as_ref().filter(|_| !is_relative).unwrap_or(&relative);
            let Some(word) = table.value(row, column.position, decoder)? else { continue };
            if (word as i64) < 0 || (is_real && f64::from_bits(word).is_infinite()) {
                let error = Diagnostic::error(BAD_VECTORS, "a tolerance cannot be negative or infinite");
                return Err(table.in_cell(row, column.position, error));
            }
            let scale = f64::from_bits(expected.column.cells[row].unwrap_or(0)).abs();
            *tolerance = if is_relative { (f64::from_bits(word) * scale).to_bits() } else { word };
        }
        Ok(())
    }
}

fn is_numeric(ty: Type) -> bool {
    matches!(ty, Type::Real | Type::Int | Type::Duration)
}

/// The rows' times, in ticks.
fn ticks(table: &Table, position: usize, tick: i64) -> Result<Vec<u64>, Diagnostic> {
    let times = table.times()?;
    let in_ticks = |(row, &time): (usize, &i64)| {
        let problem = match time {
            ..0 => "is before the step's start".into(),
            _ if time % tick != 0 => format!("is not a multiple of the tick, {}", format_duration(tick)),
            _ if row > 0 && times[row - 1] == time => "is also the time of the row before".into(),
            _ => return Ok((time / tick) as u64),
        };
        Err(table.in_cell(
            row,
            position,
            Diagnostic::error(BAD_VECTORS, format!("{} {problem}", format_duration(time))),
        ))
    };
    times.iter().enumerate().map(in_ticks).collect()
}
