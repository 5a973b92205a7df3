//! A table's columns, and which of them is which signal.

use super::{Row, within};
use crate::codes;
use crate::names::{self, Index, Likeness};
use crate::quantity::{Decoder, Quantity, brief};
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::model::Type;

#[derive(Clone, Debug)]
pub struct Header {
    /// As messages name the file.
    pub file: String,
    /// Each column's, as written. It may be empty.
    pub headings: Vec<String>,
    /// From a row of their own.
    units: Vec<String>,
    index: Index,
    /// What the file's own tools call a row's number.
    row_word: &'static str,
}

/// A column, taken as some signal.
#[derive(Clone, Debug)]
pub struct Column {
    pub position: usize,
    pub unit: Option<String>,
    pub likeness: Likeness,
}

impl Header {
    pub(super) fn new(file: &str, row_word: &'static str, names: &Row, units: Option<&Row>) -> Self {
        let mut headings = texts(names);
        if let Some(rest) = headings[0].strip_prefix("# ") {
            headings[0] = rest.trim().into();
        }
        let bare = |unit: String| {
            names::bracketed(&unit).filter(|(name, _)| name.is_empty()).map_or(unit.as_str(), |(_, unit)| unit).into()
        };
        let mut units: Vec<String> = units.map(texts).unwrap_or_default().into_iter().map(bare).collect();
        // A heading may be merged over both rows.
        units.iter_mut().zip(&headings).filter(|(unit, heading)| unit == heading).for_each(|(unit, _)| unit.clear());
        let index = Index::of_headings(headings.iter().map(String::as_str));
        Self { file: file.into(), headings, units, index, row_word }
    }

    /// The column of a name, whatever its letter case and spacing.
    pub fn find(&self, name: &str) -> Result<Option<Column>, Diagnostic> {
        let mut found = self.index.best(name);
        if found.len() > 1 {
            let list: Vec<_> = found
                .iter()
                .map(|entry| format!("`{}` (column {})", self.headings[entry.position], entry.position + 1))
                .collect();
            let message = format!("`{}`: `{name}` could be {}", self.file, list.join(" or "));
            return Err(Diagnostic::error(codes::AMBIGUOUS_COLUMN, message));
        }
        let Some(entry) = found.pop() else { return Ok(None) };
        let below = self.units.get(entry.position).filter(|unit| !unit.is_empty());
        if let (Some(above), Some(below)) = (&entry.unit, below)
            && above != below
            && !crate::unit::is_none(below)
        {
            let error = Diagnostic::error(codes::BAD_UNIT, format!("the row of units says {below}"));
            return Err(self.in_column(entry.position, error));
        }
        Ok(Some(Column { position: entry.position, unit: entry.unit.or(below.cloned()), likeness: entry.likeness }))
    }

    pub fn require(&self, name: &str) -> Result<Column, Diagnostic> {
        self.find(name)?.ok_or_else(|| {
            let error = Diagnostic::error(codes::MISSING_COLUMN, format!("`{}` has no column `{name}`", self.file));
            let bare = self.headings.iter().map(|heading| names::without_unit(heading));
            error.hint(self.listing()).suggest(name, bare)
        })
    }

    /// A column that the user gave to a signal by its whole heading, which may end in the unit, as `speed_mph` does.
    pub fn chosen(&self, heading: &str, quantity: &Quantity) -> Result<Column, Diagnostic> {
        let column = self.require(heading)?;
        let mut suffixes = names::readings(&self.headings[column.position]).into_iter().filter_map(|(_, unit, _)| unit);
        let fits = |unit: &&str| Decoder::new(quantity.clone(), Some(unit)).is_ok();
        Ok(Column { unit: column.unit.or_else(|| suffixes.find(fits).map(Into::into)), ..column })
    }

    /// The time column, by one of its usual names.
    pub fn time(&self) -> Result<Column, Diagnostic> {
        names::TIME.iter().find_map(|name| self.find(name).transpose()).unwrap_or_else(|| {
            Err(Diagnostic::error(codes::BAD_TIME, format!("`{}` has no column `time`", self.file))
                .hint(self.listing()))
        })
    }

    /// Refuses a unit that cannot be converted to the quantity's.
    pub fn decoder(&self, column: &Column, quantity: Quantity) -> Result<Decoder, Diagnostic> {
        Decoder::new(quantity, column.unit.as_deref()).map_err(|error| self.in_column(column.position, error))
    }

    pub fn time_decoder(&self, column: &Column) -> Result<Decoder, Diagnostic> {
        self.decoder(column, Quantity::new("time", Type::Duration))
    }

    /// Such as `` `a.csv` line 7, column `Speed` ``.
    pub fn place(&self, line: u64, position: usize) -> String {
        format!("`{}` {} {line}, column `{}`", self.file, self.row_word, brief(&self.headings[position]))
    }

    /// Says which cell a diagnostic is about.
    pub fn in_cell(&self, line: u64, position: usize, diagnostic: Diagnostic) -> Diagnostic {
        within(&self.place(line, position), diagnostic)
    }

    pub fn in_column(&self, position: usize, diagnostic: Diagnostic) -> Diagnostic {
        within(&format!("`{}` column `{}`", self.file, brief(&self.headings[position])), diagnostic)
    }

    pub fn row_word(&self) -> &'static str {
        self.row_word
    }

    pub fn listing(&self) -> String {
        let mut shown: Vec<_> = self.headings.iter().take(12).map(|heading| format!("`{}`", brief(heading))).collect();
        if self.headings.len() > shown.len() {
            shown.push(format!("and {} more", self.headings.len() - shown.len()));
        }
        format!("its columns are {}", shown.join(", "))
    }
}

fn texts(row: &Row) -> Vec<String> {
    let text = |column| {
        let words = String::from_utf8_lossy(row.raw(column)).split_whitespace().collect::<Vec<_>>().join(" ");
        // The apostrophe is what keeps a name such as `-x` from being a formula.
        let bare = words.trim_matches('"');
        bare.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(bare).into()
    };
    (0..row.extent()).map(text).collect()
}
