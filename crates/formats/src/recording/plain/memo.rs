//! Switches and modes take few values, so most lines end like an earlier one. This remembers what such tails meant.

use super::Line;
use super::cells::{Shape, Whole};
use crate::number::Notation;
use crate::recording::Batch;
use ironbird_ir::Word;
use std::array::from_fn;
use std::ops::Range;
use wide::u8x16;

const SLOTS: usize = 1024;
/// The longest tails, in lanes of 16 bytes. Short ones are quicker to find.
const SHORT: usize = 2;
const LONG: usize = 8;
/// After this many lines in a row that led to no known one, it looks ever less often.
const PATIENCE: usize = 64;
const LONGEST_PAUSE: usize = 1024;
/// So many equal tails promise more, which need no looking up.
const STREAK: usize = 8;

/// A window on this keeps a number of bytes, and clears the rest.
static MASKS: [[u8; 16 * LONG]; 2] = [[0xff; 16 * LONG], [0; 16 * LONG]];

pub(super) struct Memo {
    time: Whole,
    /// The batch's columns that a tail fills.
    columns: Vec<usize>,
    short: Tails<SHORT>,
    long: Tails<LONG>,
    /// What the file had shown when the tails were read.
    notation: Notation,
    misses: usize,
    pause: usize,
}

impl Memo {
    pub fn new(time: Whole, columns: Vec<usize>) -> Self {
        let (short, long, notation) = Default::default();
        Self { time, columns, short, long, notation, misses: 0, pause: 0 }
    }

    /// Counts a line that was read cell by cell.
    #[inline(always)]
    pub fn is_due(&mut self) -> bool {
        self.pause = self.pause.saturating_sub(1);
        self.pause == 0
    }

    /// Learns the line that the batch ends with, and adds those after it that are known. Returns where they end.
    #[inline(never)]
    pub fn follow(&mut self, line: &Line, last: Range<usize>, batch: &mut Batch) -> usize {
        if std::mem::replace(&mut self.notation, *line.notation) != *line.notation {
            self.short.texts.clear();
            self.long.texts.clear();
        }
        let end = self.learn(line, last.clone(), batch).unwrap_or(last.end);
        self.misses = if end == last.end { self.misses + 1 } else { 0 };
        self.pause = self.misses.saturating_sub(PATIENCE).min(LONGEST_PAUSE);
        end
    }

    fn learn(&mut self, line: &Line, last: Range<usize>, batch: &mut Batch) -> Option<usize> {
        let (_, length) = self.time.read(line.bytes[last.start..].first_chunk()?, line.mark)?;
        let (time, tail) = (last.start..last.start + length, last.start + length..last.end);
        let is_whole = |&column: &usize| batch.value(batch.len - 1, column - 1).is_some();
        if tail.len() > 16 * LONG || !line.ends_cell(line.bytes[tail.start]) || !self.columns.iter().all(is_whole) {
            return None;
        }
        let stamps = Stamps { time: &self.time, mark: line.mark, shape: self.time.shape(&line.bytes[time], line.mark) };
        let rest = if tail.len() <= 16 * SHORT && self.long.texts.is_empty() {
            self.short.follow(&line.bytes[tail.start..], &stamps, &self.columns, batch)
        } else {
            self.long.follow(&line.bytes[tail.start..], &stamps, &self.columns, batch)
        };
        Some(line.bytes.len() - rest?.len())
    }
}

/// Reads times, which are mostly written like the last.
struct Stamps<'a> {
    time: &'a Whole,
    mark: Option<u8>,
    shape: Option<Shape>,
}

impl Stamps<'_> {
    /// A known tail starts with the end of a cell, so finding one shows that the time was read whole.
    #[inline(always)]
    fn read(&self, rest: &[u8]) -> Option<(Word, usize)> {
        let ahead = rest.first_chunk()?;
        if let Some(shape) = self.shape
            && let Some((time, length)) = shape.read(ahead)
            && !ahead[length].is_ascii_digit()
        {
            return Some((time, length));
        }
        self.time.read(ahead, self.mark)
    }
}

/// What follows the time in a line, with its line feed.
struct Tail<const LANES: usize> {
    /// Padded with zeros.
    text: [u8x16; LANES],
    mask: [u8x16; LANES],
    length: usize,
}

impl<const LANES: usize> Tail<LANES> {
    #[inline(always)]
    fn lanes(bytes: &[u8]) -> Option<[u8x16; LANES]> {
        Some(bytes.as_chunks().0.first_chunk::<LANES>()?.map(u8x16::from_array))
    }

    #[inline(always)]
    fn at(bytes: &[u8]) -> Option<Self> {
        let text = Self::lanes(bytes)?;
        let feeds = text.map(|lane| lane.simd_eq(u8x16::splat(b'\n')).to_bitmask());
        let feeds = feeds.iter().rev().fold(0_u128, |bits, &lane| bits << 16 | u128::from(lane));
        let length = (feeds != 0).then(|| feeds.trailing_zeros() as usize + 1)?;
        let mask = Self::lanes(&MASKS.as_flattened()[16 * LONG - length..])?;
        Some(Self { text: from_fn(|lane| text[lane] & mask[lane]), mask, length })
    }

    #[inline(always)]
    fn starts(&self, text: &[u8x16; LANES]) -> bool {
        let differences = (0..LANES).map(|lane| (text[lane] & self.mask[lane]) ^ self.text[lane]);
        differences.fold(u8x16::ZERO, |bits, more| bits | more) == u8x16::ZERO
    }

    #[inline(always)]
    fn slot(&self) -> usize {
        let halves = self.text.iter().map(|lane| u128::from_le_bytes(lane.to_array()));
        let halves = halves.flat_map(|bits| [bits as u64, (bits >> 64) as u64]).zip(0..);
        let mixed = halves.fold(0_u64, |sum, (half, index)| sum.wrapping_add(half.rotate_right(3 * index)));
        (mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize
    }

    /// Adds the times of the lines that have this tail and times of one shape, and returns what is left.
    #[inline(always)]
    fn run<'a>(&self, mut rest: &'a [u8], shape: Shape, batch: &mut Batch) -> &'a [u8] {
        let (mut row, times) = (batch.len, &mut batch.words[..batch.capacity]);
        let mut latest = times[row - 1];
        while let Some((time, length)) = rest.first_chunk().and_then(|ahead| shape.read(ahead))
            && Self::lanes(&rest[length..]).is_some_and(|text| self.starts(&text))
            && time as i64 >= latest as i64
            && let Some(slot) = times.get_mut(row)
        {
            (*slot, latest, row, rest) = (time, time, row + 1, &rest[length + self.length..]);
        }
        for column in batch.words.chunks_mut(batch.capacity).skip(1) {
            let value = column[batch.len - 1];
            column[batch.len..row].fill(value);
        }
        batch.len = row;
        rest
    }
}

#[derive(Default)]
struct Tails<const LANES: usize> {
    texts: Vec<[u8x16; LANES]>,
    values: Vec<Word>,
}

impl<const LANES: usize> Tails<LANES> {
    /// Learns the tail of the batch's last line, and returns what is left after the lines with known ones.
    fn follow<'a>(
        &mut self,
        bytes: &'a [u8],
        stamps: &Stamps,
        columns: &[usize],
        batch: &mut Batch,
    ) -> Option<&'a [u8]> {
        let (capacity, width, tail) = (batch.capacity, columns.len(), Tail::<LANES>::at(bytes)?);
        self.texts.resize(SLOTS, [u8x16::ZERO; LANES]);
        self.values.resize(SLOTS * width, 0);
        let (mut rest, mut slot, mut streak) = (&bytes[tail.length..], tail.slot(), 0);
        self.texts[slot] = tail.text;
        for (value, column) in self.values[slot * width..].iter_mut().zip(columns) {
            *value = batch.words[column * capacity + batch.len - 1];
        }
        let (texts, values) = (&self.texts[..SLOTS], &self.values[..]);
        let mut latest = batch.words[batch.len - 1];
        while !batch.is_full()
            && let Some((time, length)) = stamps.read(rest)
            && let Some(tail) = Tail::<LANES>::at(&rest[length..])
        {
            let before = std::mem::replace(&mut slot, tail.slot());
            let (row, words) = (batch.len, &mut batch.words[..]);
            if !tail.starts(&texts[slot]) || (time as i64) < latest as i64 {
                break;
            }
            (words[row], latest) = (time, time);
            for (value, column) in values[slot * width..].iter().zip(columns) {
                words[column * capacity + row] = *value;
            }
            (batch.len, rest) = (row + 1, &rest[length + tail.length..]);
            streak = (streak + 1) * usize::from(slot == before);
            if let (STREAK, Some(shape)) = (streak, stamps.shape) {
                (rest, streak) = (tail.run(rest, shape, batch), 0);
                latest = batch.words[batch.len - 1];
            }
        }
        Some(rest)
    }
}
