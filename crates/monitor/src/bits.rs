//! Sequences of booleans, 64 to a word, with the earliest in the lowest bit.

use std::ops::Range;

/// A sequence that grows at its end and is dropped from its start. The bits past its end are zero.
#[derive(Clone, Default)]
pub struct Bits {
    pub words: Vec<u64>,
    pub len: usize,
}

pub fn all(value: bool) -> u64 {
    0u64.wrapping_sub(value.into())
}

/// The lowest `count` bits.
pub fn low(count: usize) -> u64 {
    if count >= 64 { !0 } else { (1 << count) - 1 }
}

pub fn get(words: &[u64], position: usize) -> bool {
    words[position / 64] >> (position % 64) & 1 != 0
}

pub fn pack<T>(items: &[T], test: impl Fn(&T) -> bool) -> Vec<u64> {
    let word = |items: &[T]| {
        let mut bytes = [0u8; 64];
        bytes.iter_mut().zip(items).for_each(|(byte, item)| *byte = test(item).into());
        // The product gathers the low bits of eight bytes in its top byte.
        let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        bytes.as_chunks().0.iter().rfold(0, |word, eight| word << 8 | gather(eight))
    };
    items.chunks(64).map(word).collect()
}

/// Each word that a range touches, by its index and with the range's bits set.
pub fn masks(range: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let words = if range.is_empty() { 0..0 } else { range.start / 64..range.end.div_ceil(64) };
    words.map(move |word| (word, !low(range.start.saturating_sub(word * 64)) & low(range.end - word * 64)))
}

impl Bits {
    pub fn clear(&mut self) {
        self.words.clear();
        self.len = 0;
    }

    /// Repeats a value up to a length.
    pub fn fill_to(&mut self, len: usize, value: bool) {
        if let Some(partial) = self.words.get_mut(self.len / 64) {
            *partial |= all(value) & !low(self.len % 64);
        }
        self.words.resize(len.div_ceil(64), all(value));
        self.end_at(len);
    }

    pub fn extend(&mut self, words: &[u64], count: usize) {
        match self.len % 64 {
            0 => self.words.extend_from_slice(words),
            used => {
                let mut carried = self.words.pop().unwrap_or_default();
                for word in words {
                    self.words.push(carried | word << used);
                    carried = word >> (64 - used);
                }
                self.words.push(carried);
            }
        }
        self.words.truncate((self.len + count).div_ceil(64));
        self.end_at(self.len + count);
    }

    fn end_at(&mut self, len: usize) {
        self.len = len;
        if let Some(partial) = self.words.get_mut(len / 64) {
            *partial &= low(len % 64);
        }
    }

    /// `count` is a multiple of 64.
    pub fn drop_first(&mut self, count: usize) {
        self.words.drain(..count / 64);
        self.len -= count;
    }
}
