//! One row of cells.

use crate::number::{Notation, Unreadable, read_bool};

#[derive(Clone, Debug, Default)]
pub struct Row {
    /// The line of a text file or the row of a sheet, from 1.
    pub line: u64,
    pub(super) bytes: Vec<u8>,
    pub(super) ends: Vec<usize>,
}

impl Row {
    /// Without the space around it. Empty beyond the row's end, and `None` if it is not UTF-8.
    pub fn cell(&self, column: usize) -> Option<&str> {
        std::str::from_utf8(self.raw(column)).ok().map(str::trim)
    }

    pub(super) fn raw(&self, column: usize) -> &[u8] {
        let Some(&end) = self.ends.get(column) else { return &[] };
        &self.bytes[column.checked_sub(1).map_or(0, |before| self.ends[before])..end]
    }

    pub(super) fn push(&mut self, cell: &str) {
        self.bytes.extend_from_slice(cell.as_bytes());
        self.ends.push(self.bytes.len());
    }

    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }

    /// The cells that hold something.
    pub(super) fn filled(&self) -> impl Iterator<Item = &str> {
        (0..self.ends.len()).map(|column| self.cell(column).unwrap_or("?")).filter(|cell| !cell.is_empty())
    }

    /// The number of cells up to the last that holds something.
    pub(super) fn extent(&self) -> usize {
        (0..self.ends.len()).rfind(|&column| self.cell(column) != Some("")).map_or(0, |last| last + 1)
    }

    pub(super) fn has_values(&self) -> bool {
        self.filled().any(is_value)
    }

    /// Whether a quote that stood alone in its cell, as a ditto mark does, has taken in the line after it.
    pub(super) fn has_ditto(&self, separator: u8) -> bool {
        let swallows = |cell: &[u8]| {
            cell.first().is_some_and(|first| [b'\r', b'\n', separator].contains(first))
                && cell.iter().any(|byte| matches!(byte, b'\r' | b'\n'))
                && cell.iter().filter(|&&byte| byte == separator).count() + 1 >= self.ends.len().max(2)
        };
        (0..self.ends.len()).any(|column| swallows(self.raw(column)))
    }

    /// A line that starts with `#`, unless that begins a value such as `#12` or `#N/A`.
    pub(super) fn is_comment(&self) -> bool {
        let first = self.raw(0);
        first.starts_with(b"# ") || (first.starts_with(b"#") && self.extent() == 1 && first != b"#N/A")
    }
}

pub(super) fn is_value(cell: &str) -> bool {
    is_number(cell) || (cell.len() > 3 && read_bool(cell).is_some())
}

pub(super) fn is_number(cell: &str) -> bool {
    Notation::POINT.clone().read(cell) != Err(Unreadable::NotANumber)
}
