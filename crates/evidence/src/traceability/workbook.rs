//! The matrix as xlsx. Every cell is written as text, so none can be a formula.

use super::{Matrix, Row};
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatAlign, Workbook, Worksheet, XlsxError};
use std::io::{self, Write};

const HEADINGS: [(&str, u8); 5] = [("ID", 16), ("Wording", 60), ("Kind", 11), ("Verdict", 13), ("Cases", 24)];
/// What a sheet and a cell can hold.
const MOST_COLUMNS: usize = 16_000;
const MOST_CHARACTERS: usize = 32_000;

impl Matrix<'_> {
    /// `started` stands in for the time of writing, so that a run always gives the same bytes.
    pub fn write_workbook(&self, started: &str, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(
            &self.workbook(started).and_then(|mut workbook| workbook.save_to_buffer()).map_err(io::Error::other)?,
        )
    }

    fn workbook(&self, started: &str) -> Result<Workbook, XlsxError> {
        let mut workbook = Workbook::new();
        workbook.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::parse_from_str(started)?));
        for first in (0..self.columns.len().max(1)).step_by(MOST_COLUMNS) {
            let name = if first == 0 { "Matrix".into() } else { format!("Matrix {}", first / MOST_COLUMNS + 1) };
            let columns = &self.columns[first..self.columns.len().min(first + MOST_COLUMNS)];
            fill(workbook.add_worksheet().set_name(name)?, self.rows.iter(), first, columns)?;
        }
        fill(workbook.add_worksheet().set_name("Untested")?, self.untested(), 0, &[])?;
        fill(workbook.add_worksheet().set_name("Undeclared IDs")?, self.undeclared(), 0, &[])?;
        Ok(workbook)
    }
}

/// `columns` start at the matrix's column `first`.
fn fill<'a>(
    sheet: &mut Worksheet,
    rows: impl Iterator<Item = &'a Row<'a>>,
    first: usize,
    columns: &[String],
) -> Result<(), XlsxError> {
    let plain = Format::new().set_text_wrap().set_align(FormatAlign::Top);
    let bold = plain.clone().set_bold();
    for (column, (heading, width)) in
        HEADINGS.into_iter().chain(columns.iter().map(|name| (name.as_str(), 18))).enumerate()
    {
        write(sheet.set_column_width(column as u16, width)?, 0, column, heading, &bold)?;
    }
    for (line, row) in (1..).zip(rows) {
        for (column, text) in
            [row.id, row.wording(), row.kind(), row.verdict(), &row.total().tally()].into_iter().enumerate()
        {
            write(sheet, line, column, text, &if column == 3 { tinted(&plain, text) } else { plain.clone() })?;
        }
        for (column, cell) in row.cells.range(first..first + columns.len()) {
            write(sheet, line, HEADINGS.len() + column - first, &cell.text(), &tinted(&plain, cell.worst()))?;
        }
    }
    sheet.set_freeze_panes(1, 1).map(drop)
}

fn write(sheet: &mut Worksheet, line: u32, column: usize, text: &str, format: &Format) -> Result<(), XlsxError> {
    sheet
        .write_string_with_format(line, column as u16, &text[..text.floor_char_boundary(MOST_CHARACTERS)], format)
        .map(drop)
}

fn tinted(plain: &Format, verdict: &str) -> Format {
    match verdict {
        "passed" => plain.clone().set_background_color(0xd5eedd),
        "failed" | "error" => plain.clone().set_background_color(0xf8d4d1),
        "vacuous" | "waived" => plain.clone(),
        _ => plain.clone().set_background_color(0xfbecc4),
    }
}
