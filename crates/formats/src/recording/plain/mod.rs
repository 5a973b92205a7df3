//! The fast way through lines without quotes. It stops at any line that it is unsure of, for the general reader to take.

mod cells;
mod memo;

use super::rows::decode;
use super::{Batch, Cell};
use crate::number::Notation;
use crate::quantity::Decoder;
use cells::{BYTES, REACH, Whole, boolean, real};
use ironbird_ir::model::Type;
use memo::Memo;

#[derive(Clone)]
enum Kind {
    Unwanted,
    Bool,
    Whole(Whole),
    Real,
    Other,
}

#[derive(Clone)]
struct Step {
    kind: Kind,
    /// In the batch, where the times are column 0.
    column: usize,
}

pub(super) struct Plain {
    /// One for each cell of a line.
    steps: Vec<Step>,
    decoders: Vec<Option<Decoder>>,
    /// If the time comes first.
    memo: Option<Memo>,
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
                (Type::Int | Type::Duration, Some(factor)) => Kind::Whole(Whole::new(factor as u64)),
                (Type::Real, _) => Kind::Real,
                _ => Kind::Other,
            };
            if !matches!(std::mem::replace(&mut steps[*position], Step { kind, column }).kind, Kind::Unwanted) {
                return None;
            }
        }
        let memo = match &steps[0] {
            Step { kind: Kind::Whole(time), column: 0 } => {
                Some(Memo::new(time.clone(), (1..columns.len()).filter(|&at| columns[at].is_some()).collect()))
            }
            _ => None,
        };
        let decoders = columns.iter().map(|column| column.as_ref().map(|(_, decoder)| decoder.clone())).collect();
        Some(Self { steps, decoders, memo })
    }

    /// Adds whole lines to the batch, and returns how many bytes they had.
    pub fn read(
        &mut self,
        bytes: &[u8],
        separator: u8,
        notation: &mut Notation,
        latest: &mut i64,
        batch: &mut Batch,
    ) -> usize {
        let (mut at, mut previous) = (0, *latest);
        let mut line = Line { bytes, separator, mark: notation.shown_mark(), notation };
        while !batch.is_full() {
            let Some(end) = self.line(&mut line, at, batch) else { break };
            let time = batch.words[batch.len] as i64;
            if time < previous {
                break;
            }
            let start = std::mem::replace(&mut at, end);
            previous = time;
            batch.len += 1;
            if let Some(memo) = &mut self.memo
                && memo.is_due()
            {
                at = memo.follow(&line, start..end, batch);
                previous = batch.words[batch.len - 1] as i64;
            }
        }
        *latest = previous;
        at
    }

    /// Returns where the next line starts.
    #[inline(always)]
    fn line(&self, line: &mut Line, mut at: usize, batch: &mut Batch) -> Option<usize> {
        let (row, capacity, mut ending) = (batch.len, batch.capacity, line.separator);
        for step in &self.steps {
            let ahead: &[u8; REACH] = line.bytes.get(at..)?.first_chunk().filter(|_| ending == line.separator)?;
            let parsed = match &step.kind {
                Kind::Bool => boolean(ahead),
                Kind::Whole(whole) => whole.read(ahead, line.mark),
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
                    let end = self.any_cell(line, at, step, slot, batch)?;
                    (at, ending) = (end + 1, line.bytes[end]);
                }
            }
        }
        if ending == b'\n' { Some(at) } else { line.end(at - 1) }
    }

    /// Returns where the cell ends.
    #[inline(never)]
    fn any_cell(&self, line: &mut Line, at: usize, step: &Step, slot: usize, batch: &mut Batch) -> Option<usize> {
        let rest = &line.bytes[at..];
        let text = &rest[..line.cell_length(rest)?];
        if matches!(text.first(), Some(b'"' | b'#')) {
            return None;
        }
        if !matches!(step.kind, Kind::Unwanted) {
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
