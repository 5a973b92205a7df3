//! Logs of frames, as candump and Vector's tools write them.

mod asc;
mod candump;
mod words;
mod writer;

pub(crate) use words::push_time;
pub use writer::Writer;

use super::Frame;
use super::codes::BAD_LOG;
use crate::quantity::brief;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use ironbird_diagnostic::Diagnostic;
use std::io::{self, BufRead, BufReader, Read};

/// How much of a file [`Format::of`] wants to see.
pub const SAMPLE: u64 = 1 << 14;
const LONGEST_LINE: usize = 1 << 20;
const MOST_CHANNELS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Candump,
    Asc,
}

/// The channel of the frame that a line holds, if it holds one. The error says what is wrong with the line.
type Line<'a> = Result<Option<&'a [u8]>, &'static str>;

fn decoded<R: Read>(input: R) -> DecodeReaderBytes<R, Vec<u8>> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

impl Format {
    /// Of a file that starts so.
    pub fn of(start: &[u8]) -> Option<Self> {
        let mut text = Vec::new();
        decoded(start).read_to_end(&mut text).ok()?;
        text.split(|byte| b"\n\r".contains(byte)).find_map(|line| {
            let is_candump = matches!(candump::read(line, &mut Frame::default()), Ok(Some(_)));
            is_candump.then_some(Self::Candump).or_else(|| asc::is_telling(line).then_some(Self::Asc))
        })
    }

    pub fn of_extension(extension: &str) -> Option<Self> {
        let known = [("log", Self::Candump), ("asc", Self::Asc)];
        known.into_iter().find(|(own, _)| own.eq_ignore_ascii_case(extension)).map(|(_, format)| format)
    }
}

/// Streams the frames, in the log's order. A line that may have been a frame is never skipped.
pub struct Reader<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// Absent for candump.
    asc: Option<asc::Dialect>,
    text: Vec<u8>,
    /// The last line ended with CR, so an LF that comes next belongs to it.
    is_after_return: bool,
    pub line: u64,
    /// As the log spells them, in the order in which they came.
    pub channels: Vec<String>,
}

impl<R: Read> Reader<R> {
    pub fn new(input: R, format: Format) -> Self {
        let (input, asc) = (BufReader::with_capacity(1 << 16, decoded(input)), asc::Dialect::default());
        Self {
            input,
            asc: (format == Format::Asc).then_some(asc),
            text: Vec::new(),
            is_after_return: false,
            line: 0,
            channels: Vec::new(),
        }
    }

    /// Returns false at the end.
    pub fn next(&mut self, frame: &mut Frame) -> Result<bool, Diagnostic> {
        loop {
            self.line += 1;
            match self.read_line() {
                Ok(0) => return Ok(false),
                Ok(LONGEST_LINE..) => return Err(self.refuse("is over 1 MiB long")),
                Ok(_) => {}
                Err(error) => return Err(Diagnostic::error(BAD_LOG, error.to_string())),
            }
            let found = match &mut self.asc {
                Some(dialect) => dialect.read(&self.text, frame),
                None => candump::read(&self.text, frame),
            };
            let Some(name) = found.map_err(|cause| self.refuse(cause))? else { continue };
            frame.channel = match self.channels.iter().position(|known| known.as_bytes() == name) {
                Some(known) => known,
                None if self.channels.len() == MOST_CHANNELS => return Err(self.refuse("names a 257th channel")),
                None => {
                    self.channels.push(String::from_utf8_lossy(name).into());
                    self.channels.len() - 1
                }
            };
            return Ok(true);
        }
    }

    /// Up to LF, CR or both, or a little past the limit. Returns the length, which is 0 at the end.
    fn read_line(&mut self) -> io::Result<usize> {
        self.text.clear();
        if self.is_after_return && self.input.fill_buf()?.starts_with(b"\n") {
            self.input.consume(1);
        }
        loop {
            let ready = self.input.fill_buf()?;
            let end = memchr::memchr2(b'\n', b'\r', ready);
            let length = end.map_or(ready.len(), |end| end + 1);
            self.text.extend(&ready[..length]);
            self.input.consume(length);
            if end.is_some() || length == 0 || self.text.len() >= LONGEST_LINE {
                self.is_after_return = self.text.ends_with(b"\r");
                return Ok(self.text.len());
            }
        }
    }

    #[cold]
    fn refuse(&self, cause: &str) -> Diagnostic {
        let words: Vec<_> = words::Words(&self.text).take(30).map(String::from_utf8_lossy).collect();
        Diagnostic::error(BAD_LOG, format!("line {} {cause}: `{}`", self.line, brief(&words.join(" "))))
    }
}
