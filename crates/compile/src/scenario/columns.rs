//! Takes a table's columns for signals, as test vectors and sweeps both do.

use crate::builder::Builder;
use crate::expr::Place;
use crate::report::{Checked, error};
use ironbird_diagnostic::{Diagnostic, Span};
use ironbird_formats::codes::{AMBIGUOUS_COLUMN, BAD_VECTORS, UNKNOWN_COLUMN};
use ironbird_formats::names;
use ironbird_formats::quantity::Quantity;
use ironbird_formats::table::{Column, Table};
use ironbird_ir::TICK_COLUMN;
use ironbird_ir::Word;
use ironbird_ir::model::{Role, SignalId, Type};
use ironbird_syntax::ast;
use std::sync::Arc;

/// A column, the signal that it names, and what the spelling that matched says of it.
pub(super) type Claim<T> = (Column, SignalId, T);

impl Builder<'_> {
    pub(super) fn table_at(&mut self, path: &ast::Text) -> Checked<Arc<Table>> {
        let names: Vec<_> = self.nameable().map(|signal| self.model.signals[signal].name.clone()).collect();
        let table =
            self.resources.table(path.span.file, &path.value, &Vec::from_iter(names.iter().map(String::as_str)));
        let table = self.placed(table, path.span)?;
        if table.lines.is_empty() {
            return self.refuse(error(BAD_VECTORS, path.span, format!("`{}` has no rows", table.header.file)));
        }
        self.name_in_headings(&table.header.headings, path.span)?;
        Ok(table)
    }

    fn nameable(&self) -> impl Iterator<Item = SignalId> {
        let is_named = |(id, signal): (SignalId, &ironbird_ir::model::Signal)| {
            (!matches!(signal.role, Role::Follower | Role::Local) && !self.facts[id.index()].constant).then_some(id)
        };
        self.model.signals.iter().filter_map(is_named)
    }

    /// For each column, the signal that it names best. A spelling is what stands before and after a signal's name.
    pub(super) fn claims<T: Copy>(
        &self,
        table: &Table,
        spellings: &[(&str, &str, T)],
    ) -> Result<Vec<Option<Claim<T>>>, Diagnostic> {
        let mut rivals = vec![Vec::new(); table.header.headings.len()];
        for signal in self.nameable() {
            for (rank, &(before, after, meaning)) in spellings.iter().enumerate() {
                if let Some(column) = table.header.find(&[before, &self.model.signals[signal].name, after].concat())? {
                    rivals[column.position]
                        .push(((column.likeness, rank), (column, self.model.behind(signal), meaning)));
                }
            }
        }
        let best = |mut rivals: Vec<(_, Claim<T>)>| {
            rivals.sort_by_key(|(merit, _)| *merit);
            if let [(merit, (column, one, _)), (next, (_, other, _)), ..] = rivals.as_slice()
                && merit == next
            {
                let [one, other] = [one, other].map(|&signal| &self.model.signals[signal].name);
                let error = Diagnostic::error(AMBIGUOUS_COLUMN, format!("it could be `{one}` or `{other}`"));
                return Err(table.header.in_column(column.position, error));
            }
            Ok(rivals.into_iter().next().map(|(_, claim)| claim))
        };
        rivals.into_iter().map(best).collect()
    }

    /// Gives a `plain` column of a bus's signal to its sender, if the tests drive that and it has no column of its own.
    pub(super) fn claim_senders<T: PartialEq>(
        &mut self,
        claims: &mut [Option<Claim<T>>],
        plain: T,
        span: Span,
    ) -> Checked<()> {
        let claimed: Vec<SignalId> = claims.iter().flatten().map(|claim| claim.1).collect();
        for (_, signal, _) in claims.iter_mut().flatten().filter(|claim| claim.2 == plain) {
            let sent = self.sent_side(Place::new(*signal, Vec::new()), span)?.first;
            if self.is_free_input(sent) && !claimed.contains(&sent) {
                *signal = sent;
            }
        }
        Ok(())
    }

    /// Refuses a column that names nothing, unless it is meant for people.
    pub(super) fn unclaimed(&self, table: &Table, position: usize) -> Result<(), Diagnostic> {
        let heading = table.header.headings[position].as_str();
        let is_blank = || (0..table.lines.len()).all(|row| table.text(row, position) == Ok(""));
        // A table library writes its rows' numbers first, without a heading.
        let is_remark = heading.starts_with('#') || names::is_remark(heading);
        if is_remark || heading == TICK_COLUMN || (heading.is_empty() && (position == 0 || is_blank())) {
            return Ok(());
        }
        if heading.is_empty() {
            let message = format!("`{}` column {} has values, but no heading", table.header.file, position + 1);
            return Err(Diagnostic::error(UNKNOWN_COLUMN, message)
                .hint("name its signal, or head it `#` to have it left alone"));
        }
        let known = self.nameable().map(|signal| self.model.signals[signal].name.as_str());
        let error = Diagnostic::error(UNKNOWN_COLUMN, "it names no signal")
            .hint("start its heading with `#` to have it left alone")
            .suggest(names::without_unit(heading), known);
        Err(table.header.in_column(position, error))
    }

    /// A column in its signal's type and unit.
    pub(super) fn cells(
        &self,
        table: &Table,
        column: &Column,
        signal: SignalId,
    ) -> Result<Vec<Option<Word>>, Diagnostic> {
        let cells = table.values(column, Quantity::of(&self.model, signal))?;
        if let Some(row) = (0..cells.len()).find(|&row| table.text(row, column.position) == Ok("#N/A")) {
            let error = Diagnostic::error(BAD_VECTORS, "`#N/A` is what a lookup gives when it finds nothing");
            return Err(table.in_cell(row, column.position, error.hint("mend the formula, or empty the cell")));
        }
        let is_real = self.model.signals[signal].ty == Type::Real;
        match cells.iter().position(|cell| is_real && cell.is_some_and(|word| !f64::from_bits(word).is_finite())) {
            Some(row) => {
                Err(table.in_cell(row, column.position, Diagnostic::error(BAD_VECTORS, "the value is infinite")))
            }
            None => Ok(cells),
        }
    }

    /// Such a column, for a signal that the test gives these values.
    pub(super) fn given_cells(
        &mut self,
        table: &Table,
        column: &Column,
        signal: SignalId,
        span: Span,
    ) -> Checked<Vec<Option<Word>>> {
        self.facts[signal.index()].driven = true;
        let cells = self.placed(self.cells(table, column, signal), span)?;
        let outside =
            cells.iter().enumerate().find_map(|(row, &cell)| Some((row, self.outside_range(signal, cell?, span)?)));
        outside.map_or(Ok(cells), |(row, error)| self.refuse(table.in_cell(row, column.position, error)))
    }

    pub(super) fn is_free_input(&self, signal: SignalId) -> bool {
        self.model.signals[signal].role == Role::Input && self.facts[signal.index()].writer.is_none()
    }
}
