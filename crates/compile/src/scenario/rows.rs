//! A sweep over the rows of a table.

use super::Draft;
use crate::builder::Builder;
use crate::expr::Place;
use crate::report::{Checked, error};
use ironbird_diagnostic::Span;
use ironbird_formats::codes::{BAD_UNIT, BAD_VECTORS};
use ironbird_formats::names::key;
use ironbird_formats::quantity::Quantity;
use ironbird_formats::table::{Column, Table};
use ironbird_formats::unit::{self, Conversion};
use ironbird_ir::Value;
use ironbird_ir::model::{Role, SignalId, Type};
use ironbird_ir::scenario::{Sweep, SweepValues};
use ironbird_syntax::ast::{self, StepKind};
use rustc_hash::FxHashSet;

impl<'a> Builder<'a> {
    /// A sweep of the rows' numbers, which sets the cases apart, and beside it one for each column.
    pub(super) fn rows(&mut self, path: &ast::Text, steps: &[&ast::Step]) -> Checked<Vec<Sweep>> {
        let (table, span) = (self.table_at(path)?, path.span);
        let name = format!("{} {}", path.value, table.header.row_word());
        let target = self.add_signals(self.blueprint(&name, Role::Local, Type::Int, span), Vec::new(), &[])?.first;
        let lines = table.lines.iter().map(|&line| Value::Int(line as i64)).collect();
        let mut sweeps = vec![Sweep { target, values: SweepValues::List(lines) }];
        let mut claims = self.placed(self.claims(&table, &[("", "", ())]), span)?;
        self.claim_senders(&mut claims, (), span)?;
        self.claim_new_names(&table, steps, &mut claims, span)?;
        for (position, claim) in claims.into_iter().enumerate() {
            match claim {
                Some((column, signal, ())) => sweeps.push(self.swept_column(&table, &column, signal, span)?),
                None => self.placed(self.unclaimed(&table, position), span)?,
            }
        }
        Ok(sweeps)
    }

    fn swept_column(&mut self, table: &Table, column: &Column, mut target: SignalId, span: Span) -> Checked<Sweep> {
        target = self.requested(Place::new(target, Vec::new()), span)?.first;
        match self.model.signals[target].role {
            Role::Param => target = self.tunable(Place::new(target, Vec::new()), false, span)?.first,
            role if role == Role::Local || self.is_free_input(target) => {}
            _ => {
                let error = error(BAD_VECTORS, span, "the system computes this signal, so a sweep cannot give it");
                let hint = "give the column a new name, and read that in a `check`";
                return self.refuse(table.header.in_column(column.position, error.hint(hint)));
            }
        }
        let cells = self.given_cells(table, column, target, span)?;
        if let Some(row) = cells.iter().position(Option::is_none) {
            return self.refuse(table.in_cell(row, column.position, error(BAD_VECTORS, span, "the cell has no value")));
        }
        let kind = self.model.signals[target].ty.kind();
        let values = cells.into_iter().flatten().map(|word| Value::from_word(kind, word)).collect();
        Ok(Sweep { target, values: SweepValues::Beside(values) })
    }

    /// A column that is no signal brings a new name, spelt as the steps spell it.
    fn claim_new_names(
        &mut self,
        table: &Table,
        steps: &[&ast::Step],
        claims: &mut [Option<(Column, SignalId, ())>],
        span: Span,
    ) -> Checked<()> {
        let (sources, mut seen) = (self.namespace.sources, FxHashSet::default());
        let reading = steps.iter().filter(|step| !matches!(step.kind, StepKind::Note(_) | StepKind::SweepRows(_)));
        for word in reading.flat_map(|step| words(sources.text(step.span))).filter(|word| seen.insert(key(word))) {
            let Some(column) = self.placed(table.header.find(word), span)? else { continue };
            let name = ast::Name { text: word.into(), span };
            if claims[column.position].is_some() || self.declared(&name).is_some() {
                continue;
            }
            let ty = self.type_of(table, &column);
            let unit = column.unit.as_deref().filter(|unit| ty != Type::Duration && !unit::is_none(unit));
            let mut blueprint = self.blueprint(word, Role::Local, ty, span);
            blueprint.unit = unit;
            let local = self.add_signals(blueprint, Vec::new(), &[])?.first;
            self.locals.insert(word, local);
            let position = column.position;
            claims[position] = Some((column, local, ()));
        }
        Ok(())
    }

    /// The narrowest type that holds all of a column.
    fn type_of(&self, table: &Table, column: &Column) -> Type {
        let is_word = |row| table.text(row, column.position).is_ok_and(|text| text.starts_with(char::is_alphabetic));
        let in_words = (0..table.lines.len()).any(is_word);
        let is_time = column.unit.as_deref().is_some_and(|unit| Conversion::between(unit, "s").is_ok());
        let types = match (in_words, is_time) {
            (true, _) => {
                [Type::Bool].into_iter().chain(self.model.enums.iter().map(|(id, _)| Type::Enum(id))).collect()
            }
            (false, true) => vec![Type::Duration],
            (false, false) => vec![Type::Int, Type::Real, Type::Duration],
        };
        let holds = |&ty: &Type| {
            let variants = if let Type::Enum(id) = ty { self.model.enums[id].variants.clone() } else { Vec::new() };
            table.values(column, Quantity { unit: column.unit.clone(), variants, ..Quantity::new("", ty) }).is_ok()
        };
        types.into_iter().find(holds).unwrap_or(Type::Real)
    }

    /// A new name keeps its column's unit, so a step must not set it against another unit of the same kind.
    pub(super) fn check_units_of_rows(&mut self, draft: &Draft) {
        for instruction in &draft.scenario.instructions {
            let signals = || instruction.observed.iter().map(|&id| &self.model.signals[id]);
            let clash = signals().filter(|local| local.role == Role::Local).find_map(|local| {
                signals().find_map(|other| {
                    let (from, to) = (local.unit.as_ref()?, other.unit.as_ref()?);
                    // A unit that is unknown may be the same, but one that is garbled hides a known one.
                    let doubt = ironbird_formats::text::doubt(to);
                    let differs =
                        Conversion::between(from, to).map_or(!doubt.is_empty(), |found| found != Conversion::NONE);
                    differs.then(|| {
                        format!("the column `{}` is in {from}, but `{}` is in {to}{doubt}", local.name, other.name)
                    })
                })
            });
            if let Some(message) = clash {
                self.complain(error(BAD_UNIT, instruction.span, message).hint("give the column in the signal's unit"));
            }
        }
    }
}

/// The names in a step's text, plain or between backticks.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split('`').enumerate();
    let words =
        pieces.flat_map(|(at, piece)| piece.split(move |c: char| at % 2 == 0 && !c.is_alphanumeric() && c != '_'));
    words.filter(|word| !word.is_empty())
}
