//! The rows of a workbook's sheet, as text.

use super::{Row, bad_table};
use calamine::{DataRef, Dimensions, ExcelDateTime, Reader, SheetVisible, Xlsx};
use ironbird_diagnostic::Diagnostic;
use std::collections::BTreeMap;
use std::io::Cursor;

/// Of all the sheets that are read. Text counts each time that a cell holds it.
const MAX_CELLS: usize = 50_000_000;
const MAX_TEXT: usize = 1 << 30;
const MAX_UNPACKED: u128 = 4 << 30;

pub(super) struct Sheet {
    pub name: String,
    /// Those that hold anything.
    pub rows: Vec<Row>,
    /// The row and column of each formula that was saved without its value.
    pub uncalculated: Vec<(u64, usize)>,
    /// The cells that are merged over several rows, the highest last.
    merged: Vec<Dimensions>,
}

impl Sheet {
    /// The rows from one on. A merged cell is saved in its first row alone, and is meant in all.
    pub fn rows_from(mut self, first: usize) -> Result<Vec<Row>, Diagnostic> {
        self.rows.drain(..first);
        let (mut spanning, mut size) = (BTreeMap::new(), Size::default());
        for row in &mut self.rows {
            while let Some(cell) = self.merged.pop_if(|cell| u64::from(cell.start.0) < row.line) {
                let (column, is_its_row) = (cell.start.1 as usize, u64::from(cell.start.0) + 1 == row.line);
                let text = row.cell(column).filter(|text| is_its_row && !text.is_empty());
                spanning.extend(text.map(|text| (column, (u64::from(cell.end.0) + 1, text.to_owned()))));
            }
            spanning.retain(|_, (last, _)| *last >= row.line);
            let Some((&last, _)) = spanning.last_key_value() else { continue };
            let own = std::mem::replace(row, Row { line: row.line, ..Row::default() });
            for column in 0..own.ends.len().max(last + 1) {
                row.push(spanning.get(&column).map_or(own.cell(column).unwrap_or_default(), |(_, text)| text));
            }
            size.add(row.ends.len(), row.bytes.len())?;
        }
        Ok(self.rows)
    }
}

/// Each visible sheet, or the one named.
pub(super) fn read(bytes: &[u8], wanted: Option<&str>) -> Result<Vec<Sheet>, Diagnostic> {
    let unpacked = zip::ZipArchive::new(Cursor::new(bytes)).ok().and_then(|archive| archive.decompressed_size());
    if unpacked > Some(MAX_UNPACKED) {
        return Err(too_large("it unpacks to over 4 GiB"));
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let all = workbook.sheets_metadata().to_vec();
    let (mut sheets, mut size) = (Vec::new(), Size::default());
    for sheet in &all {
        if wanted.map_or(sheet.visible == SheetVisible::Visible, |name| name.eq_ignore_ascii_case(&sheet.name))
            && sheet.typ == calamine::SheetType::WorkSheet
        {
            sheets.push(read_sheet(&mut workbook, &sheet.name, &mut size)?);
        }
    }
    if let (Some(name), true) = (wanted, sheets.is_empty()) {
        let names: Vec<_> = all.iter().map(|sheet| sheet.name.as_str()).collect();
        return Err(bad_table(format!("there is no sheet `{name}`")).hint(format!("it has {}", names.join(", "))));
    }
    Ok(sheets)
}

#[derive(Default)]
struct Size {
    cells: usize,
    text: usize,
}

impl Size {
    fn add(&mut self, cells: usize, text: usize) -> Result<(), Diagnostic> {
        (self.cells, self.text) = (self.cells + cells, self.text + text);
        if self.cells > MAX_CELLS || self.text > MAX_TEXT {
            return Err(too_large("it has over 50 million cells, or over 1 GiB of text"));
        }
        Ok(())
    }
}

fn too_large(why: &str) -> Diagnostic {
    bad_table(why).hint("save it as CSV")
}

fn read_sheet(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str, size: &mut Size) -> Result<Sheet, Diagnostic> {
    let mut merged = workbook.merge_cells_by_sheet_name(name).map_err(damaged)?;
    merged.retain(|cell| cell.end.0 > cell.start.0);
    merged.sort_by_key(|cell| std::cmp::Reverse(cell.start));
    let percentages = percentages(workbook, name)?;
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let (mut rows, mut uncalculated) = (Vec::<Row>::new(), Vec::new());
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        let (line, column, mut text) = (u64::from(cell.pos.0) + 1, cell.pos.1 as usize, text(&cell.value));
        if percentages.binary_search(&cell.pos).is_ok() {
            // Through the text, since multiplying would round.
            text = format!("{text}e2").parse().map_or(text, |percent: f64| format!("{percent}%"));
        }
        if cell.formula.is_some() && cell.value == DataRef::Empty {
            uncalculated.push((line, column));
        }
        if text.trim().is_empty() {
            continue;
        }
        if rows.last().is_none_or(|row| row.line != line) {
            rows.push(Row { line, ..Row::default() });
        }
        let last = rows.len() - 1;
        let row = &mut rows[last];
        let gap = column.checked_sub(row.ends.len()).ok_or_else(|| bad_table("its cells are out of order"))?;
        size.add(gap + 1, text.len())?;
        (0..gap).for_each(|_| row.push(""));
        row.push(&text);
    }
    Ok(Sheet { name: name.into(), rows, uncalculated, merged })
}

/// The cells that hold 0.95 and show 95%, in order.
fn percentages(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<Vec<(u32, u32)>, Diagnostic> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let formats = cells.styles().iter().map(|style| style.number_format.as_ref());
    let scaled: Vec<_> = formats.map(|format| format.is_some_and(|format| is_percent(&format.format_code))).collect();
    let (mut found, mut size) = (Vec::new(), Size::default());
    let is_worth_reading = scaled.contains(&true);
    while is_worth_reading && let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
        if scaled.get(style) == Some(&true) && matches!(cell.get_value(), DataRef::Int(_) | DataRef::Float(_)) {
            size.add(1, 0)?;
            found.push(cell.get_position());
        }
    }
    found.sort_unstable();
    Ok(found)
}

/// A sign in quotes, or after `\`, `_` or `*`, is mere text.
fn is_percent(format: &str) -> bool {
    let mut unquoted = format.split('"').step_by(2);
    unquoted.any(|part| part.match_indices('%').any(|(at, _)| !part[..at].ends_with(['\\', '_', '*'])))
}

fn text(value: &DataRef) -> String {
    match value {
        DataRef::Int(value) => value.to_string(),
        DataRef::Float(value) => value.to_string(),
        DataRef::Bool(value) => if *value { "TRUE" } else { "FALSE" }.into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::DateTime(time) => clock(time),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

/// A cell that is formatted as a time holds days.
fn clock(time: &ExcelDateTime) -> String {
    if time.is_duration() || time.as_f64() < 60.0 {
        return format!("{} us", (time.as_f64() * 86_400e6).round());
    }
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}")
}

fn damaged(error: calamine::XlsxError) -> Diagnostic {
    bad_table(format!("it is not a readable xlsx workbook: {error}"))
}
