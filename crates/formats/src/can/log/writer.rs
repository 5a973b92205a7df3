//! Writes a log.

use super::{Format, asc, candump};
use crate::can::Frame;
use std::io::{self, BufWriter, Write};

const SECOND: i64 = 1_000_000_000;
/// A later time is a date, in 2001 or after, and not the time since a start.
const FIRST_DATE: i64 = 1_000_000_000;

pub struct Writer<W: Write> {
    out: BufWriter<W>,
    format: Format,
    /// The names that this format has for the channels.
    channels: Vec<String>,
    /// What times count from, once the header is written.
    start: Option<i64>,
    line: Vec<u8>,
}

impl<W: Write> Writer<W> {
    pub fn new(out: W, format: Format, channels: &[String]) -> Self {
        let out = BufWriter::with_capacity(1 << 16, out);
        let mut writer = Self { out, format, channels: Vec::new(), start: None, line: Vec::new() };
        writer.learn(channels);
        writer
    }

    /// Takes the list of channels again, after it has grown. ASC's channel 1 is candump's `can0`.
    pub fn learn(&mut self, channels: &[String]) {
        for name in channels.iter().skip(self.channels.len()) {
            let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
            let number = name[stem.len()..].parse().map_or(0, |number: u8| u32::from(number));
            let index = if stem.is_empty() { number.saturating_sub(1) } else { number };
            let own =
                (self.format == Format::Candump && !stem.is_empty()).then(|| name.replace(char::is_whitespace, "_"));
            let numbered = (index..).map(|index| match self.format {
                Format::Candump => format!("can{index}"),
                Format::Asc => (index + 1).to_string(),
            });
            let free = own.into_iter().chain(numbered).find(|name| !self.channels.contains(name));
            self.channels.extend(free);
        }
    }

    /// An ASC file's times count from the second of its first frame, if that has a date.
    pub fn write(&mut self, frame: &Frame) -> io::Result<()> {
        let time = frame.time - self.begin(frame.time)?;
        if time < 0 {
            return Err(io::Error::other("a frame's time lies before the start of the log"));
        }
        let write = if self.format == Format::Asc { asc::write } else { candump::write };
        write(&mut self.line, &Frame { time, ..*frame }, &self.channels[frame.channel])?;
        self.out.write_all(&self.line)?;
        self.line.clear();
        Ok(())
    }

    fn begin(&mut self, time: i64) -> io::Result<i64> {
        if self.start.is_none() && self.format == Format::Asc {
            let second = Some(time / SECOND).filter(|&second| second >= FIRST_DATE).unwrap_or(0);
            asc::write_header(&mut self.line, second)?;
            self.start = Some(second * SECOND);
        }
        Ok(self.start.unwrap_or(0))
    }

    pub fn finish(mut self) -> io::Result<W> {
        if self.format == Format::Asc {
            self.begin(0)?;
            self.line.extend(b"End TriggerBlock\n");
        }
        self.out.write_all(&self.line)?;
        self.out.into_inner().map_err(io::IntoInnerError::into_error)
    }
}
