//! Opens a table, whatever its format and dialect, and streams the rows below its header.

use super::layout::{self, Layout};
use super::row::is_value;
use super::sheet::{self, Sheet};
use super::text::Text;
use super::{Header, Row, bad_table, within};
use crate::names::{self, key};
use crate::number::Notation;
use crate::quantity::brief;
use encoding_rs_io::DecodeReaderBytesBuilder;
use ironbird_diagnostic::Diagnostic;
use std::collections::HashSet;
use std::io::{self, Cursor, Read};

/// How much is looked at to tell the dialect.
const SAMPLE_BYTES: u64 = 4 << 20;
const SAMPLE_ROWS: usize = 400;
const MAX_WORKBOOK: u64 = 512 << 20;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Names that columns may have, which help to tell the header from the rows around it.
    pub expected: Vec<String>,
    /// Needed only if several sheets of a workbook could be meant.
    pub sheet: Option<String>,
    /// Overrides what the file shows of its decimal mark.
    pub notation: Option<Notation>,
}

pub(crate) enum Source<'a> {
    Text(Box<Text<'a>>),
    Sheet(std::vec::IntoIter<Row>),
}

pub struct Reader<'a> {
    pub header: Header,
    pub notation: Notation,
    pub(crate) source: Source<'a>,
    /// The header as written, which comes again where files were joined.
    names: Row,
}

impl<'a> Reader<'a> {
    /// `file` is how messages name it. The content tells the format.
    pub fn open(file: &str, input: impl Read + Send + 'a, options: &Options) -> Result<Self, Diagnostic> {
        let mut reader = Self::detect(file, input, options).map_err(|error| within(&format!("`{file}`"), error))?;
        reader.notation = options.notation.unwrap_or(reader.notation);
        Ok(reader)
    }

    fn detect(file: &str, mut input: impl Read + Send + 'a, options: &Options) -> Result<Self, Diagnostic> {
        let expected = options.expected.iter().map(String::as_str).chain(names::TIME).map(key).collect();
        let mut start = read_up_to(&mut input, 4)?;
        match start.as_slice() {
            b"PK\x03\x04" => {
                start.append(&mut read_up_to(&mut input, MAX_WORKBOOK)?);
                if start.len() as u64 > MAX_WORKBOOK {
                    return Err(bad_table("the workbook is larger than 512 MiB").hint("save it as CSV"));
                }
                Self::of_workbook(file, &start, options.sheet.as_deref(), &expected)
            }
            b"\xd0\xcf\x11\xe0" => {
                Err(bad_table("it is an xls or an encrypted workbook").hint("save it as plain xlsx"))
            }
            _ => {
                let input = Cursor::new(start).chain(input);
                Self::of_text(
                    file,
                    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input),
                    &expected,
                )
            }
        }
    }

    fn of_text(file: &str, mut input: impl Read + Send + 'a, expected: &HashSet<String>) -> Result<Self, Diagnostic> {
        let mut sample = read_up_to(&mut input, 1 << 16)?;
        if sample.iter().filter(|&&byte| byte == b'\n').count() < SAMPLE_ROWS {
            sample.append(&mut read_up_to(&mut input, SAMPLE_BYTES)?);
        }
        // Of equal fits the last wins, since a comma may well be a decimal mark.
        let dialects = b",|;\t".iter().filter(|&&separator| separator == b',' || sample.contains(&separator));
        let dialects = dialects.filter_map(|&separator| {
            let rows = first_rows(&sample, separator);
            Some((separator, layout::find(&rows, expected)?, rows))
        });
        let best = dialects.max_by_key(|(separator, layout, _)| {
            (layout.known.max(1), layout.fitting, layout.fitting == 0 && *separator == b',')
        });
        let (separator, layout, rows) = best.ok_or_else(no_header)?;
        // A lone column may hold decimal commas.
        let is_lone = rows[layout.header].extent() == 1;
        let (rows, separator) =
            if is_lone && separator == b',' { (first_rows(&sample, b'\t'), b'\t') } else { (rows, separator) };
        let layout = layout::find(&rows, expected).ok_or_else(no_header)?;
        let mut notation = Notation::beside(separator);
        rows[layout.header..].iter().flat_map(Row::filled).for_each(|cell| _ = notation.read(cell));
        let mut text = Text::new(Cursor::new(sample).chain(input), separator);
        let (mut row, last) = (Row::default(), rows[layout.end()].line);
        while text.next(&mut row)? && row.line < last {}
        let header = Header::new(file, "line", &rows[layout.header], layout.units.map(|at| &rows[at]));
        Ok(Self { header, notation, source: Source::Text(Box::new(text)), names: rows[layout.header].clone() })
    }

    fn of_workbook(
        file: &str,
        bytes: &[u8],
        sheet: Option<&str>,
        expected: &HashSet<String>,
    ) -> Result<Self, Diagnostic> {
        let with_layout =
            |sheet: Sheet| Some((layout::find(&sheet.rows[..sheet.rows.len().min(SAMPLE_ROWS)], expected)?, sheet));
        let mut sheets: Vec<_> = sheet::read(bytes, sheet)?.into_iter().filter_map(with_layout).collect();
        // A cover sheet has none of the expected columns, or no second column at all.
        let merit = |layout: &Layout| (layout.known > 0, layout.fitting > 1);
        let best = sheets.iter().map(|(layout, _)| merit(layout)).max();
        sheets.retain(|(layout, _)| Some(merit(layout)) == best);
        if let [(_, Sheet { name: first, .. }), (_, Sheet { name: second, .. }), ..] = sheets.as_slice() {
            let error = bad_table(format!("both sheet `{first}` and sheet `{second}` hold a table"));
            return Err(error.hint(format!("say which, as in `{file}#{first}`")));
        }
        let (layout, sheet) = sheets.pop().ok_or_else(no_header)?;
        let Sheet { mut rows, uncalculated, .. } = sheet;
        let mut header = Header::new(file, "row", &rows[layout.header], layout.units.map(|at| &rows[at]));
        let names = rows[layout.header].clone();
        rows.drain(..=layout.end());
        // Words beside the table are remarks, but values that adjoin it are a column without a heading.
        if rows.iter().any(|row| !row.is_comment() && row.cell(names.extent()).is_some_and(is_value)) {
            header.headings.push(String::new());
        }
        // It would read as an empty cell, which expects nothing.
        let is_in_table = |&&(line, column): &&(u64, usize)| line >= names.line && column < header.headings.len();
        if let Some(&(line, column)) = uncalculated.iter().find(is_in_table) {
            let heading = brief(&header.headings[column]);
            let error = bad_table(format!("the formula in row {line}, column `{heading}` was saved without its value"));
            return Err(error.hint("open the workbook in a spreadsheet program, and save it again"));
        }
        Ok(Self { header, notation: Notation::POINT, source: Source::Sheet(rows.into_iter()), names })
    }

    /// Reads the next row that holds values. Returns false at the end.
    pub fn next(&mut self, row: &mut Row) -> Result<bool, Diagnostic> {
        loop {
            row.clear();
            let found = match &mut self.source {
                Source::Text(text) => {
                    text.next(row).map_err(|error| within(&format!("`{}`", self.header.file), error))?
                }
                Source::Sheet(rows) => rows.next().map(|next| *row = next).is_some(),
            };
            if !found {
                return Ok(false);
            }
            let (extent, width) = (row.extent(), self.header.headings.len());
            let is_comment = row.is_comment() && !(names::is_remark(&self.header.headings[0]) && row.has_values());
            if extent == 0 || is_comment || (row.bytes == self.names.bytes && row.ends == self.names.ends) {
                continue;
            }
            if matches!(&self.source, Source::Text(text) if row.has_ditto(text.separator)) {
                let message =
                    format!("`{}` line {} has a lone `\"`, which quotes the next row", self.header.file, row.line);
                return Err(bad_table(message).hint("write the text out, or leave the cell empty"));
            }
            // In a sheet a remark beside the table shifts nothing.
            if extent > width && matches!(self.source, Source::Text(_)) {
                let message =
                    format!("`{}` line {} has {extent} cells, but the header has {width}", self.header.file, row.line);
                return Err(bad_table(message).hint("name every column, and quote a cell that holds the separator"));
            }
            return Ok(true);
        }
    }

    /// A cell of a row, as text.
    pub fn cell<'r>(&self, row: &'r Row, position: usize) -> Result<&'r str, Diagnostic> {
        row.cell(position).ok_or_else(|| self.header.in_cell(row.line, position, not_utf8()))
    }
}

pub(super) fn not_utf8() -> Diagnostic {
    bad_table("the cell is not UTF-8 text").hint("save the file as UTF-8")
}

/// The rows that hold anything. What is wrong with one is said when the stream reaches it.
fn first_rows(sample: &[u8], separator: u8) -> Vec<Row> {
    let (mut text, mut row, mut rows) = (Text::new(sample, separator), Row::default(), Vec::new());
    while rows.len() < SAMPLE_ROWS && text.next(&mut row).unwrap_or(false) {
        rows.extend((row.extent() > 0).then(|| row.clone()));
    }
    rows
}

fn read_up_to(input: &mut impl Read, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    input.take(limit).read_to_end(&mut bytes).map_err(|error: io::Error| bad_table(error.to_string()))?;
    Ok(bytes)
}

fn no_header() -> Diagnostic {
    bad_table("there is no row of column names above the values")
}
