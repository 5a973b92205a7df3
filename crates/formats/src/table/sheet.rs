//! The rows of a workbook's sheet, as text.

use super::{Row, bad_table};
use calamine::{DataRef, ExcelDateTime, Reader, SheetVisible, Xlsx};
use ironbird_diagnostic::Diagnostic;
use std::io::Cursor;

const MAX_CELLS: usize = 50_000_000;

/// Each visible sheet that holds anything, or the one named.
pub(super) fn read(bytes: &[u8], wanted: Option<&str>) -> Result<Vec<(String, Vec<Row>)>, Diagnostic> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let all = workbook.sheets_metadata().to_vec();
    let mut sheets = Vec::new();
    for sheet in &all {
        if wanted.map_or(sheet.visible == SheetVisible::Visible, |name| name.eq_ignore_ascii_case(&sheet.name))
            && sheet.typ == calamine::SheetType::WorkSheet
        {
            sheets.push((sheet.name.clone(), rows(&mut workbook, &sheet.name)?));
        }
    }
    if let (Some(name), true) = (wanted, sheets.is_empty()) {
        let names: Vec<_> = all.iter().map(|sheet| sheet.name.as_str()).collect();
        return Err(bad_table(format!("there is no sheet `{name}`")).hint(format!("it has {}", names.join(", "))));
    }
    Ok(sheets)
}

fn rows(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<Vec<Row>, Diagnostic> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let (mut rows, mut count) = (Vec::<Row>::new(), 0);
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        let ((line, column), text) = (cell.get_position(), text(cell.get_value()));
        if text.is_empty() {
            continue;
        }
        let line = u64::from(line) + 1;
        if rows.last().is_none_or(|row| row.line != line) {
            rows.push(Row { line, ..Row::default() });
        }
        let last = rows.len() - 1;
        let row = &mut rows[last];
        let gap =
            (column as usize).checked_sub(row.ends.len()).ok_or_else(|| bad_table("its cells are out of order"))?;
        count += gap + 1;
        if count > MAX_CELLS {
            return Err(bad_table("it has over 50 million cells").hint("save it as CSV"));
        }
        (0..gap).for_each(|_| row.push(""));
        row.push(&text);
    }
    Ok(rows)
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
