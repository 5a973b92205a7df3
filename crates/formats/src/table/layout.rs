//! Finds the header among a table's first rows.

use super::Row;
use super::row::is_number;
use crate::names::{self, key};
use crate::unit;
use std::collections::HashSet;

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    /// Indices into the rows that were looked at.
    pub header: usize,
    pub units: Option<usize>,
    /// How many headings are names that the caller expects.
    pub known: usize,
    /// How many rows, from the header on, have several cells and no more than it has.
    pub fitting: usize,
}

impl Layout {
    /// The last row that holds no values.
    pub fn end(&self) -> usize {
        self.header.max(self.units.unwrap_or(0))
    }
}

/// The header is the row of words that best spans the columns. Of equals, it is the nearest above the numbers.
pub(super) fn find(rows: &[Row], expected: &HashSet<String>) -> Option<Layout> {
    let width = rows[rows.len() / 2..].iter().map(|row| row.filled().count()).max()?;
    let starts_with_number =
        |row: &Row| row.filled().next().is_some_and(is_number) && row.filled().count() >= width.min(2);
    let numbers = rows.iter().position(starts_with_number);
    let known = |row: &Row| {
        let is_known = |cell: &&str| {
            cell.len() < 200 && names::readings(cell).iter().any(|(name, ..)| expected.contains(&key(name)))
        };
        row.filled().filter(is_known).count()
    };
    let candidates = (0..numbers.unwrap_or(rows.len()).min(200)).filter(|&at| !rows[at].has_values());
    let header = candidates
        .filter(|&at| {
            at == 0 || known(&rows[at]) > 1 || !is_units(rows, at) || rows[at - 1].extent() < rows[at].extent()
        })
        .max_by_key(|&at| {
            let (known, nearness) = (known(&rows[at]), if numbers.is_some() { at as isize } else { -(at as isize) });
            (
                if known > 1 { known } else { 0 },
                rows[at].filled().count().min(width),
                known,
                !rows[at].is_comment(),
                nearness,
            )
        })?;
    let extent = rows[header].extent();
    let fitting =
        rows[header..].iter().filter(|row| extent > 1 && row.ends.len() > 1 && row.extent() <= extent).count();
    // A title may hold a word such as `A`, so in a row above one unit is not enough, unless it leads the row.
    let above = header.checked_sub(1).filter(|&at| {
        let (row, fits) = (&rows[at], |cell: &&str| is_unit(cell) || unit::is_none(cell));
        let fitting = row.filled().filter(fits).count();
        let is_likely = fitting > 1 || fitting == row.filled().count() || row.cell(0).is_some_and(is_unit);
        (2..=extent).contains(&row.extent()) && is_likely && is_units(rows, at)
    });
    let units = Some(header + 1).filter(|&at| at < rows.len() && is_units(rows, at)).or(above);
    Some(Layout { header, units, known: known(&rows[header]), fitting })
}

/// A row of words in which a unit stands above a number.
fn is_units(rows: &[Row], at: usize) -> bool {
    let (row, below) = (&rows[at], &rows[at + 1..rows.len().min(at + 20)]);
    let heads_numbers = |column| below.iter().any(|row| row.cell(column).is_some_and(is_number));
    let is_dash = |cell: &str| matches!(cell, "-" | "–" | "--");
    let is_telling = |cell: &str| (cell != "1" && is_unit(cell)) || (is_dash(cell) && row.filled().all(is_dash));
    // In `1,N,1` the first cell is a time, and the second a gear.
    let is_time = |cell: &str| cell.starts_with(|c: char| c.is_ascii_digit()) && !is_telling(cell);
    !row.filled().next().is_some_and(is_time)
        && row.filled().all(|cell| cell == "1" || !is_number(cell))
        && (0..row.extent()).any(|column| row.cell(column).is_some_and(is_telling) && heads_numbers(column))
}

fn is_unit(cell: &str) -> bool {
    cell != "t" && (unit::is_known(cell) || names::bracketed(cell).is_some_and(|(name, _)| name.is_empty()))
}
