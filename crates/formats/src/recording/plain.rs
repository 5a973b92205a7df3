//! The fast way through lines without quotes. It stops at any line that it is unsure of, for the general reader to take.

use super::rows::decode;
use super::{Batch, Cell};
use crate::number::{Decimal, Notation};
use crate::quantity::Decoder;
use ironbird_ir::Word;
use ironbird_ir::model::Type;
use std::ops::Range;

/// How far a cell's parser may look ahead.
const REACH: usize = 48;
/// Looking for repeated lines pays if it finds this many. While it does not, it is tried ever less often.
const SHORT_RUN: usize = 4;
const LONGEST_PAUSE: usize = 1024;
const POWERS: [u64; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
const BYTES: u64 = 0x0101_0101_0101_0101;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Unwanted,
    Bool,
    /// An int or a duration, with the factor that converts it.
    Whole(u64),
    Real,
    Other,
}

#[derive(Clone, Copy)]
struct Step {
    kind: Kind,
    /// In the batch, where the times are column 0.
    column: usize,
}

pub(super) struct Plain {
    /// One for each cell of a line.
    steps: Vec<Step>,
    decoders: Vec<Option<Decoder>>,
}

impl Plain {
    /// None if one column feeds two signals.
    pub fn new(width: usize, columns: &[Option<(usize, Decoder)>]) -> Option<Self> {
        let mut steps = vec![Step { kind: Kind::Unwanted, column: 0 }; width];
        for (column, (position, decoder)) in
            columns.iter().enumerate().filter_map(|(at, column)| Some((at, column.as_ref()?)))
        {
            let factor = || {
                let power = 10_i64.checked_pow(decoder.conversion.exponent.try_into().ok()?)?;
                decoder.conversion.whole_factor()?.checked_mul(power)
            };
            let kind = match (decoder.quantity.ty, factor()) {
                (Type::Bool, Some(1)) => Kind::Bool,
                (Type::Int | Type::Duration, Some(factor)) => Kind::Whole(factor as u64),
                (Type::Real, _) => Kind::Real,
                _ => Kind::Other,
            };
            if std::mem::replace(&mut steps[*position], Step { kind, column }).kind != Kind::Unwanted {
                return None;
            }
        }
        Some(Self {
            steps,
            decoders: columns.iter().map(|column| column.as_ref().map(|(_, decoder)| decoder.clone())).collect(),
        })
    }

    /// Adds whole lines to the batch, and returns how many bytes they had.
    pub fn read(
        &self,
        bytes: &[u8],
        separator: u8,
        notation: &mut Notation,
        latest: &mut i64,
        batch: &mut Batch,
    ) -> usize {
        let (mut at, mut previous) = (0, *latest);
        let mut line = Line { bytes, separator, mark: notation.shown_mark(), notation };
        let (mut skip, mut pause) = (0_usize, 0);
        while !batch.is_full() {
            let Some(end) = self.line(&mut line, at, batch) else { break };
            let time = batch.words[batch.len] as i64;
            if time < previous {
                break;
            }
            let start = std::mem::replace(&mut at, end);
            previous = time;
            batch.len += 1;
            if let Some(skipped) = skip.checked_sub(1) {
                skip = skipped;
                continue;
            }
            let before = batch.len;
            (at, previous) = self.repeats(&line, start..end, batch).unwrap_or((at, previous));
            pause = if batch.len - before >= SHORT_RUN { 0 } else { (2 * pause + 1).min(LONGEST_PAUSE) };
            skip = pause / SHORT_RUN;
        }
        *latest = previous;
        at
    }

    /// Signals seldom change, so this takes the lines that differ from the one just read in their time alone.
    /// Returns where they end, and the last time.
    fn repeats(&self, line: &Line, model: Range<usize>, batch: &mut Batch) -> Option<(usize, i64)> {
        let Step { kind: Kind::Whole(factor), column: 0 } = self.steps[0] else { return None };
        let (_, length) = whole(line.bytes.get(model.start..)?.first_chunk()?, line.mark, factor)?;
        let rest = model.start + length..model.end;
        if rest.len() > REACH || !line.ends_cell(line.bytes[rest.start]) || batch.has_gaps() {
            return None;
        }
        let words = |at: usize| {
            let ahead: &[u8; REACH] = line.bytes.get(at..)?.first_chunk()?;
            Some(std::array::from_fn::<u64, { REACH / 8 }, _>(|word| word_at(ahead, 8 * word).unwrap_or(0)))
        };
        let expected = words(rest.start)?;
        let masks: [u64; REACH / 8] =
            std::array::from_fn(|word| !u64::MAX.unbounded_shl(8 * rest.len().saturating_sub(8 * word) as u32));
        let (first, mut at, mut latest) = (batch.len, model.end, batch.words[batch.len - 1] as i64);
        for slot in &mut batch.words[first..batch.capacity] {
            let time =
                line.bytes.get(at..).and_then(<[u8]>::first_chunk).and_then(|ahead| whole(ahead, line.mark, factor));
            let Some((time, length)) = time.filter(|&(time, _)| time as i64 >= latest) else { break };
            let differs = |found: [u64; REACH / 8]| {
                (0..REACH / 8).fold(0, |bits, word| bits | ((found[word] ^ expected[word]) & masks[word]))
            };
            if words(at + length).map(differs) != Some(0) {
                break;
            }
            (*slot, latest, at) = (time, time as i64, at + length + rest.len());
            batch.len += 1;
        }
        for column in batch.words.chunks_mut(batch.capacity).skip(1) {
            let value = column[first - 1];
            column[first..batch.len].fill(value);
        }
        Some((at, latest))
    }

    /// Returns where the next line starts.
    #[inline(always)]
    fn line(&self, line: &mut Line, mut at: usize, batch: &mut Batch) -> Option<usize> {
        let (row, capacity, mut ending) = (batch.len, batch.capacity, line.separator);
        for step in &self.steps {
            let ahead: &[u8; REACH] = line.bytes.get(at..)?.first_chunk().filter(|_| ending == line.separator)?;
            let parsed = match step.kind {
                Kind::Bool => boolean(ahead),
                Kind::Whole(factor) => whole(ahead, line.mark, factor),
                Kind::Real => real(ahead, line.mark, self.decoders[step.column].as_ref()?),
                Kind::Unwanted | Kind::Other => None,
            };
            let slot = step.column * capacity + row;
            match parsed {
                Some((word, length)) if line.ends_cell(ahead[length]) => {
                    batch.words[slot] = word;
                    (at, ending) = (at + length + 1, ahead[length]);
                }
                _ => {
                    let end = self.any_cell(line, at, *step, slot, batch)?;
                    (at, ending) = (end + 1, line.bytes[end]);
                }
            }
        }
        if ending == b'\n' { Some(at) } else { line.end(at - 1) }
    }

    /// Returns where the cell ends.
    #[inline(never)]
    fn any_cell(&self, line: &mut Line, at: usize, step: Step, slot: usize, batch: &mut Batch) -> Option<usize> {
        let rest = &line.bytes[at..];
        let text = &rest[..line.cell_length(rest)?];
        if matches!(text.first(), Some(b'"' | b'#')) {
            return None;
        }
        if step.kind != Kind::Unwanted {
            let text = std::str::from_utf8(text).ok()?.trim();
            let cell = decode(text, self.decoders[step.column].as_ref()?, line.notation).ok()?;
            line.mark = line.notation.shown_mark();
            batch.set(slot, Some(cell).filter(|cell| step.column > 0 || matches!(cell, Cell::Value(_)))?);
        }
        Some(at + text.len())
    }
}

struct Line<'a> {
    bytes: &'a [u8],
    separator: u8,
    /// The decimal mark, once the file has shown it.
    mark: Option<u8>,
    notation: &'a mut Notation,
}

impl Line<'_> {
    #[inline(always)]
    fn ends_cell(&self, byte: u8) -> bool {
        byte == self.separator || byte == b'\n' || byte == b'\r'
    }

    /// Looks at eight bytes at a time.
    fn cell_length(&self, rest: &[u8]) -> Option<usize> {
        rest.as_chunks::<8>().0.iter().enumerate().find_map(|(index, chunk)| {
            let word = u64::from_le_bytes(*chunk);
            let equal =
                |byte: u8| (word ^ (BYTES * u64::from(byte))).wrapping_sub(BYTES) & !(word ^ (BYTES * u64::from(byte)));
            let found = (equal(self.separator) | equal(b'\n') | equal(b'\r')) & (BYTES * 0x80);
            (found != 0).then(|| index * 8 + found.trailing_zeros() as usize / 8)
        })
    }

    /// Passes empty cells and CRLF.
    fn end(&self, mut at: usize) -> Option<usize> {
        while *self.bytes.get(at)? == self.separator {
            at += 1;
        }
        match self.bytes.get(at..at + 2)? {
            [b'\n', _] => Some(at + 1),
            b"\r\n" => Some(at + 2),
            _ => None,
        }
    }
}

#[inline(always)]
fn word_at(ahead: &[u8; REACH], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*ahead.get(at..)?.first_chunk()?))
}

/// Without a branch on the value, which no processor could predict.
#[inline(always)]
fn boolean(ahead: &[u8; REACH]) -> Option<(Word, usize)> {
    if ahead[0] & !1 == b'0' {
        return Some(((ahead[0] & 1).into(), 1));
    }
    // `t` and `T` have the bit of 16, and `f` and `F` lack it.
    let value = usize::from(ahead[0] >> 4 & 1);
    let lower = word_at(ahead, 0)? | (BYTES * 0x20);
    let (spelling, mask) = [(*b"false\0\0\0", 0xff_ffff_ffff), (*b"true\0\0\0\0", 0xffff_ffff)][value];
    (lower & mask == u64::from_le_bytes(spelling)).then_some((value as Word, 5 - value))
}

/// Adds the digits at a place to a number, eight at a time, and returns where they end.
#[inline(always)]
fn digits(ahead: &[u8; REACH], mut at: usize, mut number: u64) -> Option<(u64, usize)> {
    loop {
        let word = word_at(ahead, at)? ^ (BYTES * 0x30);
        let count = ((word.wrapping_add(BYTES * 0x76) | word) & (BYTES * 0x80)).trailing_zeros() as usize / 8;
        let word = word.unbounded_shl(64 - 8 * count as u32);
        let pairs = (word * 10 + (word >> 8)) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
        let value = (fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff;
        (number, at) = (number.checked_mul(POWERS[count])?.checked_add(value)?, at + count);
        if count < 8 {
            return Some((number, at));
        }
    }
}

/// The digits without sign or mark, how many of them are decimals, and the length.
#[inline(always)]
fn decimal(ahead: &[u8; REACH], mark: Option<u8>) -> Option<(u64, usize, usize)> {
    let start = usize::from(ahead[0] == b'-');
    let (number, at) = digits(ahead, start, 0).filter(|&(_, at)| at > start)?;
    if Some(*ahead.get(at)?) != mark {
        return Some((number, 0, at));
    }
    digits(ahead, at + 1, number).map(|(number, end)| (number, end - at - 1, end))
}

#[inline(always)]
fn whole(ahead: &[u8; REACH], mark: Option<u8>, factor: u64) -> Option<(Word, usize)> {
    let (number, decimals, length) = decimal(ahead, mark)?;
    let size = match decimals {
        0 => i64::try_from(number.checked_mul(factor)?).ok()?,
        _ => {
            let power = 10_u64.checked_pow(decimals as u32)?;
            i64::try_from(number.checked_mul(factor / power).filter(|_| factor.is_multiple_of(power))?).ok()?
        }
    };
    Some((if ahead[0] == b'-' { -size } else { size } as Word, length))
}

#[inline(always)]
fn real(ahead: &[u8; REACH], mark: Option<u8>, decoder: &Decoder) -> Option<(Word, usize)> {
    let (number, decimals, length) = decimal(ahead, mark)?;
    let digits = if ahead[0] == b'-' { -i128::from(number) } else { number.into() };
    let value = Decimal { digits, exponent: -(decimals as i32) }.real(decoder.conversion.exponent);
    Some((decoder.conversion.finish(value).to_bits(), length))
}
