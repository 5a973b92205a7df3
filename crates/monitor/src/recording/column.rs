//! The values of a signal or an expression at the instants of a block.

use crate::bits::{self, all, pack};
use ironbird_ir::{Kind, Word};

/// Bools are packed, 64 to a word. Where a value is missing, its word means nothing.
#[derive(Clone)]
pub struct Column {
    pub kind: Kind,
    pub words: Vec<Word>,
    /// Packed.
    pub missing: Vec<u64>,
}

impl Column {
    /// `missing` may be empty. A NaN counts as missing.
    pub fn new(kind: Kind, words: &[Word], missing: &[bool]) -> Self {
        let mut mask = pack(missing, |&missing| missing);
        mask.resize(words.len().div_ceil(64), 0);
        if kind == Kind::Real {
            add_beyond(f64::INFINITY, words, &mut mask);
        }
        let words = if kind == Kind::Bool { pack(words, |&word| word & 1 != 0) } else { words.to_vec() };
        Column { kind, words, missing: mask }
    }

    pub fn constant(kind: Kind, value: Option<Word>, len: usize) -> Self {
        let (word, packed) = (value.unwrap_or_default(), len.div_ceil(64));
        let words = if kind == Kind::Bool { vec![all(word != 0); packed] } else { vec![word; len] };
        Column { kind, words, missing: vec![all(value.is_none()); packed] }
    }

    pub fn collect(kind: Kind, values: impl Iterator<Item = Option<Word>>) -> Self {
        let (words, missing): (Vec<_>, Vec<_>) = values.map(|value| (value.unwrap_or(0), value.is_none())).unzip();
        Column::new(kind, &words, &missing)
    }

    pub fn get(&self, instant: usize) -> Option<Word> {
        let word = if self.kind == Kind::Bool { bits::get(&self.words, instant).into() } else { self.words[instant] };
        (!bits::get(&self.missing, instant)).then_some(word)
    }

    /// Where a bool is known to have a value.
    pub fn is(&self, value: bool) -> Vec<u64> {
        zip(&self.words, &self.missing, |word, missing| (word ^ all(!value)) & !missing)
    }

    /// The values one instant earlier, with `first` in front.
    pub fn delayed(&self, first: Option<Word>) -> Self {
        let delay = |packed: &[u64], mut carry: u64| -> Vec<u64> {
            packed.iter().map(|&word| word << 1 | std::mem::replace(&mut carry, word >> 63)).collect()
        };
        let words = match self.kind {
            Kind::Bool => delay(&self.words, first.unwrap_or(0)),
            _ => [&[first.unwrap_or(0)], &self.words[..self.words.len() - 1]].concat(),
        };
        Column { kind: self.kind, words, missing: delay(&self.missing, first.is_none().into()) }
    }
}

pub fn zip<T>(a: &[u64], b: &[u64], op: impl Fn(u64, u64) -> T) -> Vec<T> {
    a.iter().zip(b).map(|(&a, &b)| op(a, b)).collect()
}

/// Sets the bits of the reals that are NaN, or greater in size than `limit`.
pub fn add_beyond(limit: f64, words: &[Word], mask: &mut [u64]) {
    // Sizes are ordered as their bits are, with NaN last, so the difference borrows exactly beyond the limit.
    let is_odd = |word: Word| limit.to_bits().wrapping_sub(word & !(1 << 63)) >> 63;
    if words.iter().fold(0, |any, &word| any | is_odd(word)) != 0 {
        mask.iter_mut().zip(pack(words, |&word| is_odd(word) != 0)).for_each(|(mask, odd)| *mask |= odd);
    }
}
