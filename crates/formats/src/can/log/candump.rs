//! The lines of candump: `(1.5) can0 123#11AA` in its logs, and `(1.5) can0 123 [2] 11 AA` on its screen.

use super::Line;
use super::words::{self, Words, number};
use crate::can::{Frame, Id, Kind, MAX_LENGTH};
use std::io::{self, Write};

const ERROR_FLAG: u32 = 1 << 29;
/// The class of an error whose cause is not known.
const BUS_ERROR: u32 = 0x80;
const NO_FRAME: &str = "is no frame of candump";

pub(super) fn read<'a>(line: &'a [u8], frame: &mut Frame) -> Line<'a> {
    let rest = match line.trim_ascii_start() {
        [] | [b'#', ..] => return Ok(None),
        [b'(', rest @ ..] => rest,
        _ => return Err("is no frame with a time"),
    };
    let (stamp, rest) = rest.split_at(rest.iter().position(|&byte| byte == b')').ok_or(NO_FRAME)?);
    let dated = || crate::clock::read(str::from_utf8(stamp).ok()?).filter(|&time| time >= 0);
    frame.time = words::time(stamp.trim_ascii()).or_else(dated).ok_or("has no time")?;
    let mut words = Words(&rest[1..]);
    let (channel, first) = (words.word(), words.word());
    match first.iter().position(|&byte| byte == b'#') {
        Some(at) => logged(&first[..at], &first[at + 1..], words, frame)?,
        None => shown(first, words, frame)?,
    }
    Ok(Some(channel))
}

fn logged(id: &[u8], content: &[u8], mut words: Words, frame: &mut Frame) -> Result<(), &'static str> {
    match content {
        [b'R' | b'r', length @ ..] => {
            let length = length.first().map_or(Some(0), |&digit| number(&[digit], 9)).ok_or(NO_FRAME)?;
            (frame.kind, frame.length) = (Kind::Remote, length as u8);
        }
        [b'#', flags, data @ ..] => {
            let flags = number(&[*flags], 16).ok_or(NO_FRAME)?;
            frame.kind = Kind::Fd { switches_rate: flags & 1 != 0, is_error_passive: flags & 2 != 0 };
            packed(data, MAX_LENGTH, frame)?;
        }
        // A length code above 8 follows an underscore, and means 8 bytes too.
        [data @ .., b'_', _] | data => {
            frame.kind = Kind::Classic;
            packed(data, 8, frame)?;
        }
    }
    frame.is_sent = match (words.word(), words.word()) {
        (b"" | b"R" | b"r", b"") => false,
        (b"T" | b"t", b"") => true,
        _ => return Err("has more than a frame"),
    };
    identify(id, frame)
}

fn packed(mut data: &[u8], most: usize, frame: &mut Frame) -> Result<(), &'static str> {
    let mut length = 0;
    while !data.is_empty() {
        let (digits, rest) = data.split_at_checked(2).ok_or("ends within a byte")?;
        let slot = frame.bytes[..most].get_mut(length).ok_or("has more bytes than such a frame holds")?;
        *slot = words::byte(digits, 16).ok_or("has a byte that is not hex")?;
        (data, length) = (rest.strip_prefix(b".").unwrap_or(rest), length + 1);
    }
    frame.length = length as u8;
    Ok(())
}

fn shown(first: &[u8], mut words: Words, frame: &mut Frame) -> Result<(), &'static str> {
    frame.is_sent = first == b"TX";
    let (switches_rate, is_error_passive, id) = match first {
        b"RX" | b"TX" => (words.word() == b"B", words.word() == b"E", words.word()),
        id => (false, false, id),
    };
    let [b'[', digits @ .., b']'] = words.word() else { return Err(NO_FRAME) };
    // The length of a CAN FD frame has two digits.
    let (kind, most) =
        if digits.len() == 2 { (Kind::Fd { switches_rate, is_error_passive }, 64) } else { (Kind::Classic, 8) };
    frame.length = number(digits, 10).filter(|&length| length <= most).ok_or(NO_FRAME)? as u8;
    frame.kind = if words.peek() == b"remote" { Kind::Remote } else { kind };
    if frame.kind != Kind::Remote {
        words::bytes(&mut words, 16, &mut frame.bytes[..frame.length.into()])?;
    }
    if words::byte(words.peek(), 16).is_some() {
        return Err("has more bytes than its length says");
    }
    identify(id, frame)
}

fn identify(digits: &[u8], frame: &mut Frame) -> Result<(), &'static str> {
    let written = number(digits, 16).ok_or("has an id that is not hex")?;
    if written & ERROR_FLAG != 0 {
        frame.kind = Some(Kind::Error).filter(|_| frame.length <= 8).ok_or("is an error frame of over 8 bytes")?;
    }
    frame.id = Id::new(written & !ERROR_FLAG, digits.len() > 3).ok_or("has an id with too many bits")?;
    Ok(())
}

pub(super) fn write(line: &mut Vec<u8>, frame: &Frame, channel: &str) -> io::Result<()> {
    line.push(b'(');
    words::push_time(line, frame.time);
    write!(line, ") {channel} ")?;
    match frame.kind {
        Kind::Classic => write!(line, "{}#", frame.id),
        Kind::Fd { switches_rate, is_error_passive } => {
            write!(line, "{}##{}", frame.id, u8::from(switches_rate) | u8::from(is_error_passive) << 1)
        }
        Kind::Remote if frame.length == 0 => write!(line, "{}#R", frame.id),
        Kind::Remote => write!(line, "{}#R{}", frame.id, frame.length),
        Kind::Error => {
            write!(line, "{:08X}#", ERROR_FLAG | if frame.id.number == 0 { BUS_ERROR } else { frame.id.number })
        }
    }?;
    words::push_bytes(line, frame.data(), b"");
    line.write_all(if frame.is_sent { b" T\n" } else { b"\n" })
}
