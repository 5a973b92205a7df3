//! The lines of Vector's ASC format. Of its header only `base` and `timestamps` matter, which no language translates.

use super::Line;
use super::words::{self, Words, number};
use crate::can::{Frame, Id, Kind, MAX_LENGTH, length_code};
use std::io::{self, Write};

/// Among the flags of a `CANFD` line, which may hold a classic frame too.
const IS_REMOTE: u32 = 1 << 4;
const IS_FD: u32 = 1 << 12;
const CUT_SHORT: &str = "is cut short, or damaged";

pub(super) struct Dialect {
    base: u8,
    /// Each time counts from the event before, of whatever kind.
    is_relative: bool,
    latest: i64,
}

impl Default for Dialect {
    fn default() -> Self {
        Self { base: 16, is_relative: false, latest: 0 }
    }
}

fn is(word: &[u8], keyword: &str) -> bool {
    word.eq_ignore_ascii_case(keyword.as_bytes())
}

fn is_direction(word: &[u8]) -> bool {
    is(word, "Rx") || is(word, "Tx")
}

fn base(mut words: Words) -> Option<u8> {
    let name = is(words.word(), "base").then(|| words.word())?;
    is(name, "hex").then_some(16).or(is(name, "dec").then_some(10))
}

/// Whether only an ASC file would have this line.
pub(super) fn is_telling(line: &[u8]) -> bool {
    base(Words(line)).is_some() || matches!(Dialect::default().read(line, &mut Frame::default()), Ok(Some(_)))
}

impl Dialect {
    pub fn read<'a>(&mut self, line: &'a [u8], frame: &mut Frame) -> Line<'a> {
        let mut words = Words(line);
        let Some(time) = words::time(words.word()) else { return self.header(line) };
        self.latest = if self.is_relative { self.latest.checked_add(time).ok_or("has too late a time")? } else { time };
        frame.time = self.latest;
        let second = words.word();
        let is_fd = is(second, "CANFD");
        let channel = if is_fd { words.word() } else { second };
        match number(channel, 10) {
            Some(_) if is_fd => self.fd(words, frame).map(|is_frame| is_frame.then_some(channel)),
            Some(_) => self.classic(words, frame).map(|is_frame| is_frame.then_some(channel)),
            None if is_fd || channel.is_empty() || is(channel, "CANXL") => Err("is no frame of CAN or CAN FD"),
            None => passed_over(line),
        }
    }

    fn header(&mut self, line: &[u8]) -> Line<'static> {
        let mut words = Words(line);
        if let Some(base) = base(words) {
            (self.base, self.is_relative) = (base, words.any(|word| is(word, "relative")));
        } else if is(words.peek(), "base") {
            return Err("gives a base other than hex or dec");
        } else if !words.peek().starts_with(b"//") {
            return if words.any(is_direction) { Err("has no time") } else { passed_over(line) };
        }
        Ok(None)
    }

    fn id(&self, word: &[u8]) -> Option<Id> {
        id(word, self.base)
    }

    fn classic(&self, mut words: Words, frame: &mut Frame) -> Result<bool, &'static str> {
        let (name, direction) = (words.word(), words.word());
        if is(name, "ErrorFrame") {
            return Ok(error(frame));
        }
        if !is_direction(direction) {
            // A request to send is no frame yet, and other events start with a word.
            let is_event = is(direction, "TxRq") || name.first().is_some_and(u8::is_ascii_alphabetic);
            return if is_event && (self.id(name).is_none() || is(direction, "TxRq")) {
                Ok(false)
            } else {
                Err(CUT_SHORT)
            };
        }
        frame.is_sent = is(direction, "Tx");
        let (kind, length) = (words.word(), code(words.word()).map(|code| code.min(8)));
        if is(kind, "r") {
            (frame.kind, frame.length) = (Kind::Remote, length.unwrap_or(0));
        } else {
            (frame.kind, frame.length) = (Kind::Classic, length.filter(|_| is(kind, "d")).ok_or(CUT_SHORT)?);
            words::bytes(&mut words, self.base, &mut frame.bytes[..frame.length.into()])?;
            if words::byte(words.peek(), self.base).is_some() {
                return Err("has more bytes than its length says");
            }
        }
        // A log with the messages' names gives each id at the end of its line, in decimal.
        let trailing = || id(words.skip_while(|&word| word != b"ID").nth(2)?, 10);
        frame.id = self.id(name).or_else(trailing).ok_or("has no id that a frame can have")?;
        Ok(true)
    }

    fn fd(&self, mut words: Words, frame: &mut Frame) -> Result<bool, &'static str> {
        let (direction, name) = (words.word(), words.word());
        if is(name, "ErrorFrame") {
            return Ok(error(frame));
        }
        if !is_direction(direction) {
            return if is(direction, "TxRq") { Ok(false) } else { Err(CUT_SHORT) };
        }
        (frame.is_sent, frame.id) = (is(direction, "Tx"), self.id(name).ok_or("has no id that a frame can have")?);
        if number(words.peek(), 2).is_none() {
            words.word();
        }
        let mut bit = || number(words.word(), 2).map(|bit| bit == 1).ok_or(CUT_SHORT);
        let (switches_rate, is_error_passive) = (bit()?, bit()?);
        let code = code(words.word()).ok_or(CUT_SHORT)?;
        let length = number(words.word(), 10).filter(|&length| length as usize <= MAX_LENGTH).ok_or(CUT_SHORT)? as u8;
        words::bytes(&mut words, self.base, &mut frame.bytes[..length.into()])?;
        let flags = words.nth(2).and_then(|flags| number(flags, 16)).unwrap_or(IS_FD);
        (frame.kind, frame.length) = match length {
            0 if code > 0 || flags & IS_REMOTE != 0 => (Kind::Remote, code.min(8)),
            ..=8 if flags & IS_FD == 0 && !switches_rate => (Kind::Classic, length),
            _ => (Kind::Fd { switches_rate, is_error_passive }, length),
        };
        Ok(true)
    }
}

/// Pasting can put no-break spaces between a frame's words, and it must not then be taken for another event.
fn passed_over(line: &[u8]) -> Line<'static> {
    let is_garbled = line.windows(3).any(|three| matches!(three, [b'R' | b'T', b'x', 0x80..=0xFF]));
    if is_garbled { Err("has another character where a plain space belongs") } else { Ok(None) }
}

fn id(word: &[u8], base: u8) -> Option<Id> {
    match word {
        [digits @ .., b'x' | b'X'] => Id::new(number(digits, base)?, true),
        digits => Id::new(number(digits, base)?, false),
    }
}

/// A data length code is one hex digit, or two decimal ones.
fn code(word: &[u8]) -> Option<u8> {
    number(word, if word.len() == 1 { 16 } else { 10 }).filter(|&code| code < 16).map(|code| code as u8)
}

fn error(frame: &mut Frame) -> bool {
    *frame = Frame { time: frame.time, kind: Kind::Error, ..Frame::default() };
    true
}

/// `start` is in seconds since 1970.
pub(super) fn write_header(line: &mut Vec<u8>, start: i64) -> io::Result<()> {
    let start = jiff::Timestamp::from_second(start).map_err(io::Error::other)?;
    let date = start.strftime("%a %b %d %I:%M:%S.000 %P %Y");
    writeln!(line, "date {date}\nbase hex  timestamps absolute\ninternal events logged\nBegin Triggerblock {date}")?;
    writeln!(line, "   0.000000 Start of measurement")
}

pub(super) fn write(line: &mut Vec<u8>, frame: &Frame, channel: &str) -> io::Result<()> {
    line.extend(b"   ");
    words::push_time(line, frame.time);
    let id = format!("{:X}{}", frame.id.number, if frame.id.is_extended { "x" } else { "" });
    let (direction, length) = (if frame.is_sent { "Tx" } else { "Rx" }, frame.length);
    match frame.kind {
        Kind::Error => writeln!(line, " {channel}  ErrorFrame"),
        Kind::Remote => writeln!(line, " {channel}  {id:<15} {direction}   r {length}"),
        Kind::Classic => {
            write!(line, " {channel}  {id:<15} {direction}   d {length}")?;
            words::push_bytes(line, frame.data(), b" ");
            writeln!(line)
        }
        Kind::Fd { switches_rate, is_error_passive } => {
            let (rate, passive, code) =
                (u32::from(switches_rate), u32::from(is_error_passive), length_code(length.into()));
            write!(line, " CANFD {channel:>3} {direction} {id:>10} {rate} {passive} {code:x} {length:>2}")?;
            words::push_bytes(line, frame.data(), b" ");
            // The frame's duration, its bits, its CRC and the bit timings are not known.
            writeln!(line, " 0 0 {:x} 0 0 0 0 0", IS_FD | rate << 13 | passive << 14)
        }
    }
}
