//! A table in memory.

use super::reader::not_utf8;
use super::{Column, Header, Options, Reader, Row};
use crate::codes;
use crate::number::Notation;
use crate::quantity::{Decoder, Quantity};
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::{Word, format_duration};

#[derive(Debug)]
pub struct Table {
    pub header: Header,
    /// Each row's line in a text file, or number in a sheet.
    pub lines: Vec<u64>,
    /// Every cell, row after row.
    cells: Row,
    notation: Notation,
}

impl Table {
    /// `file` is how messages name it.
    pub fn read(file: &str, bytes: &[u8], options: &Options) -> Result<Self, Diagnostic> {
        let mut reader = Reader::open(file, bytes, options)?;
        let (mut row, mut cells, mut lines) = (Row::default(), Row::default(), Vec::new());
        while reader.next(&mut row)? {
            lines.push(row.line);
            if cells.ends.len() > 100_000_000 {
                return Err(super::bad_table(format!("`{file}` has over 100 million cells")));
            }
            for position in 0..reader.header.headings.len() {
                // A number far down may settle the decimal mark of those above it.
                if row.raw(position).iter().any(|byte| matches!(byte, b'.' | b',')) {
                    _ = reader.notation.read(row.cell(position).unwrap_or_default());
                }
                cells.bytes.extend_from_slice(row.raw(position));
                cells.ends.push(cells.bytes.len());
            }
        }
        Ok(Self { header: reader.header, lines, cells, notation: reader.notation })
    }

    pub fn text(&self, row: usize, position: usize) -> Result<&str, Diagnostic> {
        let cell = self.cells.cell(row * self.header.headings.len() + position);
        cell.ok_or_else(|| self.in_cell(row, position, not_utf8()))
    }

    /// Says which cell a diagnostic is about.
    pub fn in_cell(&self, row: usize, position: usize, diagnostic: Diagnostic) -> Diagnostic {
        self.header.in_cell(self.lines[row], position, diagnostic)
    }

    /// A column in a quantity's type and unit. An empty cell is `None`.
    pub fn values(&self, column: &Column, quantity: Quantity) -> Result<Vec<Option<Word>>, Diagnostic> {
        let decoder = self.header.decoder(column, quantity)?;
        (0..self.lines.len()).map(|row| self.value(row, column.position, &decoder)).collect()
    }

    pub fn value(&self, row: usize, position: usize, decoder: &Decoder) -> Result<Option<Word>, Diagnostic> {
        let value = decoder.text(self.text(row, position)?, &mut self.notation.clone());
        value.map_err(|error| self.in_cell(row, position, error))
    }

    /// The time column in nanoseconds. No row lacks a time, and time never runs backwards.
    pub fn times(&self) -> Result<Vec<i64>, Diagnostic> {
        let column = self.header.time()?;
        let (decoder, mut latest) = (self.header.time_decoder(&column)?, i64::MIN);
        let time = |row| {
            let time = next_time(latest, self.value(row, column.position, &decoder)?);
            latest = time.map_err(|error| self.in_cell(row, column.position, error))?;
            Ok(latest)
        };
        (0..self.lines.len()).map(time).collect()
    }
}

/// Refuses a time that is absent, or earlier than the latest.
pub(crate) fn next_time(latest: i64, time: Option<Word>) -> Result<i64, Diagnostic> {
    let time = time.ok_or_else(|| Diagnostic::error(codes::BAD_TIME, "the time is missing"))? as i64;
    if time < latest {
        let message = format!("time runs backwards, from {} to {}", format_duration(latest), format_duration(time));
        return Err(Diagnostic::error(codes::BAD_TIME, message));
    }
    Ok(time)
}

#[cfg(test)]
mod tests {
    use super::*;
    use ironbird_ir::model::Type;

    fn read(text: &str) -> Result<(Vec<i64>, Vec<f64>), String> {
        let read = || {
            let table = Table::read("a.csv", text.as_bytes(), &Options::default())?;
            let quantity = Quantity { unit: Some("bar".into()), ..Quantity::new("oil_pressure", Type::Real) };
            let values = table.values(&table.header.require("oil_pressure")?, quantity)?;
            Ok((table.times()?, values.into_iter().flatten().map(f64::from_bits).collect()))
        };
        read().map_err(|error: Diagnostic| error.message)
    }

    #[test]
    fn every_dialect_gives_the_clean_result() {
        for text in [
            "time,oil_pressure\n0,1.5\n0.07,7.25",
            "\u{feff}Bench run 14;\r\n;\r\nTime [ms];Oil Pressure [bar]\r\n0;1,5\r\n70;7,25\r\n;\r\n",
            "Operator\tSmith\nRate\t100\nt\tOIL PRESSURE\ns\tkPa\n0\t150\n\n0,07\t725\n",
            "Exported by a logger, version two, on Monday\rtime_ms, oil_pressure (mbar)\r0, 1500\r70, 7250\r",
            "# time,oil_pressure\n0,\"1,5\",\n# paused\n70 ms,\"7,25\",\n",
            "sep=;\ntime;oil_pressure;note\n[s];[mbar];\n0,0;1.500;a, b\n0,07;7.250;\"c\nd\"\n",
            "ms,mbar,counts,raw\ntime,oil_pressure,adc,word\n0,1500,1,1\n70,7250,1,1\n",
            "Unit,mbar\ntime,oil_pressure\n0,1500\n0.07,7250\n",
            "Bench,A\ntime,oil_pressure\n0,1.5\n0.07,7.25\n",
            "note,time,oil_pressure\n# of pumps is 2,0,1.5\n# paused\n,0.07,7.25\n",
            ",time,oil_pressure\n0,00:00:00,1.5\n,time,oil_pressure\n1,00:00:00.07,7.25\n",
        ] {
            assert_eq!(read(text), Ok((vec![0, 70_000_000], vec![1.5, 7.25])), "{text}");
        }
    }

    #[test]
    fn refusals_name_place_value_and_cause() {
        for (text, expected) in [
            ("time;oil_pressure\n\n0;1,500\n", "line 3, column `oil_pressure`: `1,500` is ambiguous"),
            ("time,oil_pressure\n0,1\n1,1,5\n", "line 3 has 3 cells"),
            ("time,oil_pressure\r\n2,1\r\n1,1\r\n", "line 3, column `time`: time runs backwards"),
            ("time,oil_pressure [V]\n0,1\n", "V and bar measure different things"),
            ("time,oil_pressure,note\n0,1,\"a\n1,9,b\n", "line 2 opens a quote"),
            ("time,Oil Pressure,OilPressure\n0,1,2\n", "could be `Oil Pressure` (column 2) or"),
            ("time,oil_pressure,note\n0,1,\"\n1,9,\"\n", "line 2 has a lone `\"`"),
            ("time,note,oil_pressure\n0,\",1\n1,\",9\n", "line 2 has a lone `\"`"),
            ("0,1\n1,2\n", "no row of column names"),
            ("", "no row of column names"),
        ] {
            let message = read(text).unwrap_err();
            assert!(message.contains(expected), "{text}: {message}");
        }
    }
}
