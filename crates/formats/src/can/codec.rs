//! Signals to and from a frame's bytes. A signal's *bits* are its field as an unsigned number.

use super::{ByteOrder, Coding, Layout, Message, Signal};

/// The part of a signal that lies in one byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub byte: usize,
    /// Where its least bit is in the byte, and in the signal's bits.
    pub in_byte: u32,
    pub in_signal: u32,
    pub bits: u32,
}

impl Layout {
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    /// Of its first bit, with each byte counted in the direction in which the signal runs.
    fn position(self) -> u32 {
        match self.order {
            ByteOrder::Little => self.start,
            ByteOrder::Big => self.start ^ 7,
        }
    }

    /// How many bytes a frame needs to carry all of it.
    pub fn end(self) -> usize {
        (self.position() as usize + self.bits as usize).div_ceil(8)
    }

    pub fn pieces(self) -> impl Iterator<Item = Piece> {
        let (first, last) = (self.position(), self.position() + self.bits);
        (first / 8..last.div_ceil(8)).map(move |byte| {
            let (from, to) = (first.max(byte * 8), last.min(byte * 8 + 8));
            let (in_byte, in_signal) = match self.order {
                ByteOrder::Little => (from - byte * 8, from - first),
                ByteOrder::Big => (byte * 8 + 8 - to, last - to),
            };
            Piece { byte: byte as usize, in_byte, in_signal, bits: to - from }
        })
    }

    /// Nothing if the data is too short.
    #[inline]
    pub fn read(self, data: &[u8]) -> Option<u64> {
        let position = self.position();
        // A classic frame is one word.
        if let Some(&word) = data.first_chunk().filter(|_| position + self.bits <= 64) {
            let aligned = match self.order {
                ByteOrder::Little => u64::from_le_bytes(word) >> position,
                ByteOrder::Big => u64::from_be_bytes(word) >> (64 - position - self.bits),
            };
            return Some(aligned & self.mask());
        }
        let bytes = data.get(position as usize / 8..self.end())?;
        let join = |joined: u128, &byte: &u8| joined << 8 | u128::from(byte);
        let aligned = match self.order {
            ByteOrder::Little => bytes.iter().rev().fold(0, join) >> (position % 8),
            ByteOrder::Big => bytes.iter().fold(0, join) >> ((position + self.bits).wrapping_neg() % 8),
        };
        Some(aligned as u64 & self.mask())
    }

    /// The data must be long enough.
    pub fn write(self, bits: u64, data: &mut [u8]) {
        for piece in self.pieces() {
            let mask = u8::MAX >> (8 - piece.bits) << piece.in_byte;
            data[piece.byte] = data[piece.byte] & !mask | ((bits >> piece.in_signal) as u8) << piece.in_byte & mask;
        }
    }
}

impl Signal {
    /// The raw value of a signal that is no float.
    #[inline]
    pub fn integer(&self, bits: u64) -> i128 {
        let spare = 64 - self.layout.bits;
        if self.coding == Coding::Signed { (((bits << spare) as i64) >> spare).into() } else { bits.into() }
    }

    #[inline]
    pub fn raw(&self, bits: u64) -> f64 {
        match (self.coding, self.layout.bits) {
            (Coding::Float, 32) => f32::from_bits(bits as u32).into(),
            (Coding::Float, _) => f64::from_bits(bits),
            (Coding::Signed, _) => self.integer(bits) as i64 as f64,
            (Coding::Unsigned, _) => bits as f64,
        }
    }

    #[inline]
    pub fn physical(&self, bits: u64) -> f64 {
        self.raw(bits) * self.factor + self.offset
    }

    #[inline]
    pub fn label_of(&self, bits: u64) -> Option<&str> {
        match self.coding {
            Coding::Float => self.label(Some(self.raw(bits)).filter(|raw| raw.fract() == 0.0)? as i128),
            _ => self.label(self.integer(bits)),
        }
    }

    /// Whether every physical value is a whole number.
    pub fn is_whole(&self) -> bool {
        let is_whole = |value: f64| value.abs() < 1e18 && value as i64 as f64 == value;
        self.coding != Coding::Float && is_whole(self.factor) && is_whole(self.offset)
    }

    /// The exact physical value of a signal that is whole.
    #[inline]
    pub fn whole(&self, bits: u64) -> i128 {
        self.integer(bits) * i128::from(self.factor as i64) + i128::from(self.offset as i64)
    }

    /// The least and greatest raw value of a signal that is no float.
    pub fn raw_range(&self) -> (i128, i128) {
        let mask = i128::from(self.layout.mask());
        if self.coding == Coding::Signed { (-(mask >> 1) - 1, mask >> 1) } else { (0, mask) }
    }

    /// Nothing if the raw value does not fit.
    pub fn bits_of_integer(&self, raw: i128) -> Option<u64> {
        let (least, greatest) = self.raw_range();
        (least..=greatest).contains(&raw).then_some(raw as u64 & self.layout.mask())
    }

    /// Rounds to the nearest raw value, and a tie to the even one. Nothing if that does not fit.
    pub fn bits_of_raw(&self, raw: f64) -> Option<u64> {
        match (self.coding, self.layout.bits) {
            _ if !raw.is_finite() => None,
            (Coding::Float, 32) => (raw as f32).is_finite().then(|| (raw as f32).to_bits().into()),
            (Coding::Float, _) => Some(raw.to_bits()),
            _ => self.bits_of_integer(raw.round_ties_even() as i128),
        }
    }
}

impl Message {
    /// Whether a frame carries a signal, given the bits of its multiplexers.
    #[inline]
    pub fn carries(&self, signal: usize, bits: impl Fn(usize) -> Option<u64>) -> bool {
        let selector = |signal: usize| self.signals[signal].selector.as_ref();
        std::iter::successors(selector(signal), |inner| selector(inner.multiplexer)).all(|one| {
            bits(one.multiplexer).is_some_and(|value| one.values.iter().any(|values| values.contains(&value)))
        })
    }

    /// Nothing unless the data carries the signal whole.
    #[inline]
    pub fn bits(&self, signal: usize, data: &[u8]) -> Option<u64> {
        let read = |signal: usize| self.signals[signal].layout.read(data);
        self.carries(signal, read).then(|| read(signal)).flatten()
    }

    /// The signals that the data carries, with their bits.
    #[inline]
    pub fn decode<'a>(&'a self, data: &'a [u8]) -> impl Iterator<Item = (usize, u64)> + 'a {
        (0..self.signals.len()).filter_map(|signal| Some((signal, self.bits(signal, data)?)))
    }

    /// Takes the bits of every signal. Unused bits are 0, and of two signals that overlap the later wins.
    pub fn encode(&self, bits: &[u64]) -> Vec<u8> {
        let mut data = vec![0; self.length];
        for (index, signal) in self.signals.iter().enumerate() {
            if self.carries(index, |multiplexer| Some(bits[multiplexer])) {
                signal.layout.write(bits[index], &mut data);
            }
        }
        data
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The frame's bit for each of the signal's, from the least, as the format describes the walk.
    fn walk(layout: Layout) -> Vec<u32> {
        let next = |&bit: &u32| match layout.order {
            ByteOrder::Little => Some(bit + 1),
            ByteOrder::Big => Some(if bit % 8 == 0 { bit + 15 } else { bit - 1 }),
        };
        let mut bits: Vec<_> = std::iter::successors(Some(layout.start), next).take(layout.bits as usize).collect();
        if layout.order == ByteOrder::Big {
            bits.reverse();
        }
        bits
    }

    #[test]
    fn every_layout_writes_its_own_bits_alone_and_reads_them_back() {
        for order in [ByteOrder::Little, ByteOrder::Big] {
            for layout in (0..24).flat_map(|start| (1..=64).map(move |bits| Layout { start, bits, order })) {
                let value = 0x9E37_79B9_7F4A_7C15_u64.rotate_left(layout.start) & layout.mask();
                let (mut data, mut expected) = ([0x5A; 12], [0x5A; 12]);
                for (own, bit) in walk(layout).into_iter().enumerate() {
                    let byte = &mut expected[bit as usize / 8];
                    *byte = *byte & !(1 << (bit % 8)) | ((value >> own & 1) as u8) << (bit % 8);
                }
                layout.write(value, &mut data);
                assert_eq!(data, expected, "{layout:?}");
                assert_eq!(layout.read(&data[..layout.end()]), Some(value), "{layout:?}");
                assert_eq!(layout.read(&data[..layout.end() - 1]), None, "{layout:?}");
            }
        }
    }
}
