//! Cells in their usual spellings, a word at a time. Each parser gives a value and its length, or gives up.

use crate::number::Decimal;
use crate::quantity::Decoder;
use ironbird_ir::Word;

/// How far a parser may look ahead.
pub const REACH: usize = 48;
const POWERS: [u64; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
const BYTES: u64 = 0x0101_0101_0101_0101;

#[inline(always)]
fn word_at(ahead: &[u8; REACH], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*ahead.get(at..)?.first_chunk()?))
}

/// Without a branch on the value, which no processor could predict.
#[inline(always)]
pub fn boolean(ahead: &[u8; REACH]) -> Option<(Word, usize)> {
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

/// What turns digits with so many decimals into a whole number, given the factor of those with none.
pub fn scales(factor: u64) -> Vec<u64> {
    std::iter::successors(Some(factor), |scale| scale.is_multiple_of(10).then_some(scale / 10)).take(20).collect()
}

#[inline(always)]
pub fn whole(ahead: &[u8; REACH], mark: Option<u8>, scales: &[u64]) -> Option<(Word, usize)> {
    let (number, decimals, length) = decimal(ahead, mark)?;
    let size = i64::try_from(number.checked_mul(*scales.get(decimals)?)?).ok()?;
    Some((if ahead[0] == b'-' { -size } else { size } as Word, length))
}

#[inline(always)]
pub fn real(ahead: &[u8; REACH], mark: Option<u8>, decoder: &Decoder) -> Option<(Word, usize)> {
    let (number, decimals, length) = decimal(ahead, mark)?;
    let digits = if ahead[0] == b'-' { -i128::from(number) } else { number.into() };
    let value = Decimal { digits, exponent: -(decimals as i32) }.real(decoder.conversion.exponent);
    Some((decoder.conversion.finish(value).to_bits(), length))
}
