//! The rows of a workbook's sheet, as text.

use super::{Row, bad_table};
use crate::unit;
use calamine::{DataRef, Dimensions, ExcelDateTime, Reader, SheetVisible, Xlsx};
use ironbird_diagnostic::Diagnostic;
use std::collections::BTreeMap;
use std::io::Cursor;
use std::rc::Rc;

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
    let units = shown_units(workbook, name)?;
    let merged = workbook.merge_cells_by_sheet_name(name).map_err(damaged)?;
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let (mut rows, mut uncalculated) = (Vec::<Row>::new(), Vec::new());
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        let (line, column, mut text) = (u64::from(cell.pos.0) + 1, cell.pos.1 as usize, text(&cell.value));
        match units.binary_search_by_key(&cell.pos, |&(position, _)| position).map(|at| &units[at].1) {
            // Through the text, since multiplying would round.
            Ok(Shown::Percent) => text = format!("{text}e2").parse().map_or(text, |percent: f64| format!("{percent}%")),
            Ok(Shown::With(unit)) => text = format!("{text} {unit}"),
            Err(_) => {}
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
    spread(&mut rows, merged, size)?;
    Ok(Sheet { name: name.into(), rows, uncalculated })
}

/// A cell that is merged over several rows is saved in the first alone, and is meant in all.
fn spread(rows: &mut [Row], mut merged: Vec<Dimensions>, size: &mut Size) -> Result<(), Diagnostic> {
    merged.retain(|cell| cell.end.0 > cell.start.0);
    merged.sort_by_key(|cell| std::cmp::Reverse(cell.start));
    let mut spanning = BTreeMap::new();
    for row in rows {
        while let Some(cell) = merged.pop_if(|cell| u64::from(cell.start.0) < row.line) {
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
        size.add(row.ends.len() - own.ends.len(), row.bytes.len().saturating_sub(own.bytes.len()))?;
    }
    Ok(())
}

/// What a cell's format adds to its number.
#[derive(Clone)]
enum Shown {
    /// It holds 0.95 and shows 95%.
    Percent,
    With(Rc<str>),
}

type Position = (u32, u32);

/// In the order of the cells.
fn shown_units(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<Vec<(Position, Shown)>, Diagnostic> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let shown: Vec<_> = cells.styles().iter().map(|style| shown(&style.number_format.as_ref()?.format_code)).collect();
    let (mut found, mut size) = (Vec::new(), Size::default());
    let is_worth_reading = shown.iter().any(Option::is_some);
    while is_worth_reading && let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
        if let (Some(Some(shown)), DataRef::Int(_) | DataRef::Float(_)) = (shown.get(style), cell.get_value()) {
            size.add(1, 0)?;
            found.push((cell.get_position(), shown.clone()));
        }
    }
    found.sort_unstable_by_key(|&(position, _)| position);
    Ok(found)
}

/// A percent sign in quotes, or after `\`, `_` or `*`, is mere text. A comma after the digits shows thousands.
fn shown(format: &str) -> Option<Shown> {
    let mut unquoted = format.split('"').step_by(2);
    if unquoted.any(|part| part.match_indices('%').any(|(at, _)| !part[..at].ends_with(['\\', '_', '*']))) {
        return Some(Shown::Percent);
    }
    let (digits, unit) = format.split(';').next()?.strip_suffix('"')?.rsplit_once('"')?;
    let is_scaled = digits.trim_end_matches([' ', '\\']).ends_with(',');
    (!is_scaled && unit::is_known(unit.trim())).then(|| Shown::With(unit.trim().into()))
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
