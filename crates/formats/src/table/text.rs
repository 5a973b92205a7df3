//! Rows of delimited text, from a stream.

use super::{Row, bad_table};
use csv_core::{ReadRecordResult, ReaderBuilder};
use ironbird_diagnostic::Diagnostic;
use std::io::Read;

const BLOCK: usize = 1 << 18;
const MAX_ROW: usize = 16 << 20;

pub(crate) struct Text<'a> {
    input: Box<dyn Read + Send + 'a>,
    buffer: Vec<u8>,
    position: usize,
    ended: bool,
    parser: csv_core::Reader,
    pub separator: u8,
    /// Of the byte at `position`.
    line: u64,
    after_return: bool,
}

impl<'a> Text<'a> {
    pub fn new(input: impl Read + Send + 'a, separator: u8) -> Self {
        let parser = ReaderBuilder::new().delimiter(separator).build();
        let (input, buffer) = (Box::new(input), Vec::new());
        Self { input, buffer, position: 0, ended: false, parser, separator, line: 1, after_return: false }
    }

    /// What has been read and not yet parsed. Empty at the end alone.
    fn pending(&mut self) -> Result<&[u8], Diagnostic> {
        if self.position == self.buffer.len() && !self.ended {
            self.position = 0;
            self.buffer.clear();
            let read = self.input.by_ref().take(BLOCK as u64).read_to_end(&mut self.buffer);
            self.ended = read.map_err(|error| bad_table(error.to_string()))? < BLOCK;
        }
        Ok(&self.buffer[self.position..])
    }

    /// What has been read, from the start of the next row on.
    pub fn at_row(&mut self) -> Result<&[u8], Diagnostic> {
        while self.pending()?.first().is_some_and(|byte| matches!(byte, b'\n' | b'\r')) {
            self.consume(1);
        }
        self.pending()
    }

    /// Passes whole lines that were parsed elsewhere.
    pub fn skip_lines(&mut self, length: usize, lines: u64) {
        self.position += length;
        self.line += lines;
        self.after_return &= lines == 0;
    }

    /// Returns false at the end.
    pub fn next(&mut self, row: &mut Row) -> Result<bool, Diagnostic> {
        self.at_row()?;
        row.line = self.line;
        row.bytes.resize(row.bytes.len().max(64), 0);
        row.ends.resize(row.ends.len().max(8), 0);
        let (mut bytes, mut cells, mut closing) = (0, 0, false);
        loop {
            // A last line without its ending is given one, which an open quote would swallow.
            let at_end = self.pending()?.is_empty();
            let input = if at_end { b"\n" } else { &self.buffer[self.position..] };
            let (result, read, written, ended) =
                self.parser.read_record(input, &mut row.bytes[bytes..], &mut row.ends[cells..]);
            (bytes, cells) = (bytes + written, cells + ended);
            closing |= at_end && read > 0;
            self.consume(if at_end { 0 } else { read });
            match result {
                ReadRecordResult::Record => break,
                _ if closing && bytes + cells == 0 => return Ok(false),
                _ if closing => return Err(bad_table(format!("line {} opens a quote that is never closed", row.line))),
                _ if bytes + cells > MAX_ROW => {
                    return Err(bad_table(format!("the row at line {} is over 16 MiB long", row.line)));
                }
                ReadRecordResult::OutputFull => row.bytes.resize(bytes * 2 + 64, 0),
                ReadRecordResult::OutputEndsFull => row.ends.resize(cells * 2 + 8, 0),
                ReadRecordResult::InputEmpty | ReadRecordResult::End => {}
            }
        }
        row.bytes.truncate(bytes);
        row.ends.truncate(cells);
        Ok(true)
    }

    fn consume(&mut self, length: usize) {
        for &byte in &self.buffer[self.position..][..length] {
            self.line += u64::from(byte == b'\r' || (byte == b'\n' && !self.after_return));
            self.after_return = byte == b'\r';
        }
        self.position += length;
    }
}
