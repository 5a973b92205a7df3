//! The rows of a workbook's sheet, as text.

use super::{Row, bad_table};
use calamine::{DataRef, ExcelDateTime, Reader, SheetVisible, Xlsx};
use ironbird_diagnostic::Diagnostic;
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

fn too_large(why: &str) -> Diagnostic {
    bad_table(why).hint("save it as CSV")
}

fn read_sheet(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str, size: &mut Size) -> Result<Sheet, Diagnostic> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let (mut rows, mut uncalculated) = (Vec::<Row>::new(), Vec::new());
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        let (line, column, text) = (u64::from(cell.pos.0) + 1, cell.pos.1 as usize, text(&cell.value));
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
        (size.cells, size.text) = (size.cells + gap + 1, size.text + text.len());
        if size.cells > MAX_CELLS || size.text > MAX_TEXT {
            return Err(too_large("it has over 50 million cells, or over 1 GiB of text"));
        }
        (0..gap).for_each(|_| row.push(""));
        row.push(&text);
    }
    Ok(Sheet { name: name.into(), rows, uncalculated })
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
