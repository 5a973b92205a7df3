//! The usual spellings of cells. Each parser gives the value and its length, or nothing if it is unsure.

use crate::number::Decimal;
use crate::quantity::Decoder;
use ironbird_ir::Word;

/// How far a parser may look ahead.
pub(super) const REACH: usize = 48;
pub(super) const BYTES: u64 = 0x0101_0101_0101_0101;
const POWERS: [u64; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

#[inline(always)]
fn word_at(ahead: &[u8; REACH], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*ahead.get(at..)?.first_chunk()?))
}

/// Without a branch on the value, which no processor could predict.
#[inline(always)]
pub(super) fn boolean(ahead: &[u8; REACH]) -> Option<(Word, usize)> {
    if ahead[0] & !1 == b'0' {
        return Some(((ahead[0] & 1).into(), 1));
    }
    // `t` and `T` have the bit of 16, and `f` and `F` lack it.
    let value = usize::from(ahead[0] >> 4 & 1);
    let lower = word_at(ahead, 0)? | (BYTES * 0x20);
    let (spelling, mask) = [(*b"false\0\0\0", 0xff_ffff_ffff), (*b"true\0\0\0\0", 0xffff_ffff)][value];
    (lower & mask == u64::from_le_bytes(spelling)).then_some((value as Word, 5 - value))
}

/// Marks the first byte that is over 9, and perhaps later ones.
#[inline(always)]
fn non_digits(word: u64) -> u64 {
    (word.wrapping_add(BYTES * 0x76) | word) & (BYTES * 0x80)
}

/// Each byte is a digit's value.
#[inline(always)]
fn eight_digits(word: u64) -> u64 {
    let pairs = (word.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// Adds the digits at a place to a number, eight at a time, and returns where they end.
#[inline(always)]
fn digits(ahead: &[u8; REACH], mut at: usize, mut number: u64) -> Option<(u64, usize)> {
    loop {
        let word = word_at(ahead, at)? ^ (BYTES * 0x30);
        let count = non_digits(word).trailing_zeros() as usize / 8;
        let value = eight_digits(word.unbounded_shl(64 - 8 * count as u32));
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

/// Reads an int or a duration, and converts it.
#[derive(Clone)]
pub(super) struct Whole {
    /// What the digits are multiplied by, for each number of decimals that leaves the result whole.
    scales: Vec<u64>,
}

impl Whole {
    pub fn new(factor: u64) -> Self {
        let finer = |&scale: &u64| (scale > 0 && scale.is_multiple_of(10)).then_some(scale / 10);
        Self { scales: std::iter::successors(Some(factor), finer).collect() }
    }

    #[inline(always)]
    pub fn read(&self, ahead: &[u8; REACH], mark: Option<u8>) -> Option<(Word, usize)> {
        let (number, decimals, length) = decimal(ahead, mark)?;
        let size = i64::try_from(number.checked_mul(*self.scales.get(decimals)?)?).ok()?;
        Some((if ahead[0] == b'-' { -size } else { size } as Word, length))
    }

    /// The shape of a number that was read, if it has one.
    pub fn shape(&self, text: &[u8], mark: Option<u8>) -> Option<Shape> {
        let mut parts = text.split(|&byte| Some(byte) == mark);
        let (units, decimals) = (parts.next()?.len(), parts.next().map(<[u8]>::len));
        let fits = |count: usize| (1..=8).contains(&count);
        let (unit, last) = (self.scales[0], *self.scales.get(decimals.unwrap_or(0))?);
        let is_in_range = unit.checked_mul(*POWERS.get(units)?).is_some_and(|most| i64::try_from(most).is_ok());
        let fraction = mark.zip(decimals).map(|(mark, count)| (mark, count, last));
        (fits(units) && decimals.is_none_or(fits) && is_in_range).then_some(Shape { units, unit, fraction })
    }
}

/// How many digits a number has on each side of its mark. Knowing that, little is left to find out.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    units: usize,
    unit: u64,
    /// The mark, the number of decimals, and the worth of the last.
    fraction: Option<(u8, usize, u64)>,
}

impl Shape {
    #[inline(always)]
    pub fn read(&self, ahead: &[u8; REACH]) -> Option<(Word, usize)> {
        let run = |at: usize, count: usize| {
            let word = (word_at(ahead, at)? ^ (BYTES * 0x30)) << (64 - 8 * count);
            (non_digits(word) == 0).then(|| eight_digits(word))
        };
        let whole = run(0, self.units)? * self.unit;
        let Some((mark, count, last)) = self.fraction else { return Some((whole, self.units)) };
        let fraction = run(self.units + 1, count).filter(|_| ahead[self.units] == mark)?;
        Some((whole + fraction * last, self.units + 1 + count))
    }
}

#[inline(always)]
pub(super) fn real(ahead: &[u8; REACH], mark: Option<u8>, decoder: &Decoder) -> Option<(Word, usize)> {
    let (number, decimals, length) = decimal(ahead, mark)?;
    let digits = if ahead[0] == b'-' { -i128::from(number) } else { number.into() };
    let value = Decimal { digits, exponent: -(decimals as i32) }.real(decoder.conversion.exponent);
    Some((decoder.conversion.finish(value).to_bits(), length))
}
