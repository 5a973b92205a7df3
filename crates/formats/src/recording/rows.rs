//! A table's rows as samples.

use super::plain::Plain;
use super::{Batch, Cell, Contents, Options, Wanted};
use crate::codes::AMBIGUOUS_NUMBER;
use crate::number::Notation;
use crate::quantity::Decoder;
use crate::table::{Reader, Row, Source, next_time, within};
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::TICK_COLUMN;
use std::collections::HashMap;

pub(super) struct Rows<'a> {
    reader: Reader<'a>,
    /// The position and decoder of the times, and then of each wanted signal that has a column.
    columns: Vec<Option<(usize, Decoder)>>,
    plain: Option<Plain>,
    row: Row,
    cells: Vec<Cell>,
    latest: i64,
}

impl<'a> Rows<'a> {
    pub fn new(reader: Reader<'a>, wanted: &[Wanted], options: &Options) -> Result<Self, Diagnostic> {
        let header = &reader.header;
        let time = match &options.time {
            Some(name) => header.require(name)?,
            None => header.time().map_err(|error| also(error, "name it with `--time COLUMN`"))?,
        };
        let (mut columns, mut taken) = (vec![Some((time.position, header.time_decoder(&time)?))], HashMap::new());
        for wanted in wanted {
            let name = wanted.name();
            if wanted.is_optional && header.find(name)?.is_none() {
                columns.push(None);
                continue;
            }
            let advice = || format!("name its column with `--map {}=COLUMN`", wanted.quantity.name);
            let column = header.require(name).map_err(|error| also(error, &advice()))?;
            let claimed = wanted.claim(column.position, &header.headings[column.position], &mut taken);
            claimed.map_err(|error| within(&format!("`{}`", header.file), error))?;
            columns.push(Some((column.position, header.decoder(&column, wanted.quantity.clone())?)));
        }
        let (plain, cells) = (Plain::new(header.headings.len(), &columns), vec![Cell::Value(0); columns.len()]);
        Ok(Self { reader, columns, plain, row: Row::default(), cells, latest: i64::MIN })
    }

    pub fn contents(&self) -> Contents {
        let is_trace = self.reader.header.headings.iter().any(|heading| heading == TICK_COLUMN);
        Contents { present: self.columns[1..].iter().map(Option::is_some).collect(), is_trace }
    }

    pub fn fill(&mut self, batch: &mut Batch) -> Result<(), Diagnostic> {
        loop {
            if let (Some(plain), Source::Text(text)) = (&self.plain, &mut self.reader.source) {
                let (separator, rows) = (text.separator, batch.len());
                let bytes = text.at_row().map_err(|error| within(&format!("`{}`", self.reader.header.file), error))?;
                let length = plain.read(bytes, separator, &mut self.reader.notation, &mut self.latest, batch);
                text.skip_lines(length, (batch.len() - rows) as u64);
            }
            if batch.is_full() || !self.reader.next(&mut self.row)? {
                return Ok(());
            }
            self.add_row(batch)?;
        }
    }

    /// Takes any row, and says what is wrong with it.
    fn add_row(&mut self, batch: &mut Batch) -> Result<(), Diagnostic> {
        let mut notation = self.reader.notation;
        for (index, column) in self.columns.iter().enumerate() {
            let Some((position, decoder)) = column else { continue };
            let in_cell = |error| self.reader.header.in_cell(self.row.line, *position, error);
            let cell = decode(self.reader.cell(&self.row, *position)?, decoder, &mut notation)
                .map_err(advise)
                .map_err(in_cell)?;
            if index == 0 {
                self.latest = next_time(self.latest, cell.value()).map_err(in_cell)?;
            }
            self.cells[index] = cell;
        }
        self.reader.notation = notation;
        batch.push(self.latest, &self.cells[1..]);
        Ok(())
    }
}

pub(super) fn decode(text: &str, decoder: &Decoder, notation: &mut Notation) -> Result<Cell, Diagnostic> {
    if text.is_empty() {
        return Ok(Cell::Absent);
    }
    Ok(decoder.text(text, notation)?.map_or(Cell::Invalid, Cell::Value))
}

fn advise(error: Diagnostic) -> Diagnostic {
    if error.code == AMBIGUOUS_NUMBER {
        error.hint("say which with `--decimal comma` or `--decimal point`")
    } else {
        error
    }
}

fn also(error: Diagnostic, advice: &str) -> Diagnostic {
    let hint = error.hint.as_ref().map_or_else(|| advice.into(), |hint| format!("{hint}\n{advice}"));
    error.hint(hint)
}
