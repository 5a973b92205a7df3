//! A table's rows as samples.

use super::plain::Plain;
use super::{Batch, Cell, Contents, Options, Wanted};
use crate::codes::AMBIGUOUS_NUMBER;
use crate::number::Notation;
use crate::quantity::{Decoder, Quantity};
use crate::table::{Reader, Row, Source, next_time, within};
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::TICK_COLUMN;
use ironbird_ir::model::Type;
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
            Some(name) => header.chosen(name, &Quantity::new("time", Type::Duration))?,
            None => header.time().map_err(|error| also(error, "name it with `--time COLUMN`"))?,
        };
        let (mut columns, mut taken) = (vec![Some((time.position, header.time_decoder(&time)?))], HashMap::new());
        for wanted in wanted {
            let name = wanted.name_in(|name| !matches!(header.find(name), Ok(None)));
            if wanted.is_optional && header.find(name)?.is_none() {
                columns.push(None);
                continue;
            }
            let advice = || format!("name its column with `--map {}=COLUMN`", wanted.quantity.name);
            let is_mapped = wanted.source.is_some();
            let column = if is_mapped { header.chosen(name, &wanted.quantity) } else { header.require(name) };
            let column = column.map_err(|error| also(error, &advice()))?;
            let claimed = wanted.claim(column.position, &header.headings[column.position], &mut taken);
            claimed.map_err(|error| within(&format!("`{}`", header.file), error))?;
            columns.push(Some((column.position, header.decoder(&column, wanted.quantity.clone())?)));
        }
        let (plain, cells) = (Plain::new(header.headings.len(), &columns), vec![Cell::Value(0); columns.len()]);
        Ok(Self { reader, columns, plain, row: Row::default(), cells, latest: i64::MIN })
    }

    pub fn contents(&self) -> Contents {
        let names = self.reader.header.headings.clone();
        let is_trace = names.iter().any(|heading| heading == TICK_COLUMN);
        Contents { present: self.columns[1..].iter().map(Option::is_some).collect(), names, is_trace }
    }

    pub fn fill(&mut self, batch: &mut Batch) -> Result<(), Diagnostic> {
        loop {
            if let (Some(plain), Source::Text(text)) = (&mut self.plain, &mut self.reader.source) {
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

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;
    use ironbird_ir::Word;

    /// Mostly clean, with a share of everything that the fast way must leave alone.
    fn table(rng: &mut Rng) -> String {
        let (separator, mark) = [(",", "."), (";", ","), (";", "."), ("\t", ",")][rng.usize(..4)];
        let (ending, rarity) = (["\n", "\r\n"][rng.usize(..2)], [20, 300, 3000][rng.usize(..3)]);
        // With the time first and few values, lines end like earlier ones.
        let (first, variety, steadiness) = (rng.usize(..2), [2, 1 << 40][rng.usize(..2)], [1, 30][rng.usize(..2)]);
        let (note, stride) = ("a b".repeat([1, 20, 50][rng.usize(..3)]), [0.5, 0.125, 1e3, 333_333.0][rng.usize(..4)]);
        let (decimals, start) = ([None, Some(3), Some(9)][rng.usize(..3)], [0.0, -20.0][rng.usize(..2)]);
        let join = |mut cells: [String; 5]| {
            cells.swap(0, first);
            cells.join(separator)
        };
        let (header, trailing) =
            (join(["time", "note", "p", "n", "x"].map(Into::into)), separator.repeat(rng.usize(..2)));
        let (mut text, mut values) = (format!("{header}{ending}"), <[String; 3]>::default());
        for row in 0..rng.usize(1..400) {
            if row == 0 || rng.usize(..steadiness) == 0 {
                let real = format!("{:.*}", rng.usize(..3), rng.i64(..).rem_euclid(variety) as f64 / 7.0 - 100.0);
                values = [["0", "1", "true", "False"][rng.usize(..4)].into(), rng.i64(-1..variety).to_string(), real];
            }
            let time =
                start + stride * (row - usize::from(row > 0 && rng.usize(..20 * rarity) == 0) * row.min(2)) as f64;
            let time = decimals.map_or(time.to_string(), |decimals| format!("{time:.decimals$}"));
            let [bool, int, real] = values.clone();
            let cells = [time, note.clone(), bool, int, real];
            let odd = ["", "", "NaN", "#N/A", " 1 ", "\"1\"", "1", "1.234", "1,234", "# a", "1\r", "1\n", "1e2", "5\""];
            let spoilt =
                |cell: String| if rng.usize(..rarity) == 0 { odd[rng.usize(..odd.len())].into() } else { cell };
            let line = join(cells.map(|cell| cell.replace('.', mark)).map(spoilt)) + &trailing;
            let odd = ["".into(), header.clone(), format!("{line}{separator}"), format!("{line}{separator}9")];
            text += if rng.usize(..rarity) == 0 { &odd[rng.usize(..odd.len())] } else { &line };
            text += ending;
        }
        text
    }

    /// The samples up to the first error, and that error.
    fn samples(text: &str, is_fast: bool) -> (Vec<(Word, [Cell; 3])>, Option<String>) {
        let wanted = [("p", Type::Bool), ("n", Type::Int), ("x", Type::Real)].map(|(name, ty)| Wanted {
            quantity: Quantity::new(name, ty),
            source: None,
            is_optional: false,
            max_age: None,
        });
        let mut batch = Batch::new(3);
        let mut read = || {
            let options =
                crate::table::Options { expected: ["p", "n", "x"].map(Into::into).into(), ..Default::default() };
            let mut rows = Rows::new(Reader::open("t", text.as_bytes(), &options)?, &wanted, &Options::default())?;
            if is_fast {
                return rows.fill(&mut batch);
            }
            while rows.reader.next(&mut rows.row)? {
                rows.add_row(&mut batch)?;
            }
            Ok(())
        };
        let error = read().err().map(|error: Diagnostic| error.message);
        let row = |(row, &time)| (time, [0, 1, 2].map(|column| batch.cell(row, column)));
        (batch.times().iter().enumerate().map(row).collect(), error)
    }

    #[test]
    fn the_fast_way_agrees_with_the_general_one() {
        let mut total = 0;
        for seed in 0..200 {
            let text = table(&mut Rng::with_seed(seed));
            let found = samples(&text, true);
            assert_eq!(found, samples(&text, false), "seed {seed}");
            total += found.0.len();
        }
        assert!(total > 10_000, "only {total} rows were read");
    }
}
