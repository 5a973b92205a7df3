//! Where a channel's value lies in a record, and what it means.

use super::block::{Block, Storage};
use super::conversion::{Conversion, Physical};
use super::{bad_mdf, damaged};
use crate::number::{Notation, marks_no_value};
use crate::quantity::{Decoder, Quantity};
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::Word;
use ironbird_ir::model::Type;
use std::borrow::Cow;

const ALL_INVALID: u64 = 1;
const HAS_INVALIDATION_BIT: u64 = 2;
const COLUMN_MAJOR: u64 = 64;
/// The data types of text.
const LATIN_1: u8 = 6;
const UTF_8: u8 = 7;

#[derive(Clone)]
pub(super) struct Channel {
    pub name: String,
    pub group: usize,
    kind: u8,
    synchronisation: u8,
    data_type: u8,
    bit_offset: u32,
    byte_offset: u64,
    bits: u32,
    flags: u64,
    invalidation_bit: u64,
    composition: u64,
    conversion: u64,
    unit: u64,
}

/// Reads one channel from its group's records.
pub(super) struct Extractor {
    channel: Channel,
    conversion: Conversion,
    /// A value without a label is the raw one: writers leave it so, where nothing is scaled.
    is_else_raw: bool,
    decoder: Decoder,
}

impl Channel {
    pub fn new(name: String, group: usize, block: &Block) -> Self {
        let kind = block.field(0, 1) as u8;
        Self {
            name,
            group,
            kind,
            synchronisation: block.field(1, 1) as u8,
            data_type: block.field(2, 1) as u8,
            bit_offset: block.field(3, 1) as u32,
            byte_offset: block.field(4, 4),
            bits: block.field(8, 4) as u32,
            // A master is valid, whatever its bit says.
            flags: block.field(12, 4) & if matches!(kind, 2 | 3) { !HAS_INVALIDATION_BIT } else { u64::MAX },
            invalidation_bit: block.field(16, 4),
            composition: block.link(1),
            conversion: block.link(4),
            unit: block.link(6),
        }
    }

    pub fn is_time_master(&self) -> bool {
        matches!(self.kind, 2 | 3) && self.synchronisation == 1
    }

    /// Sets it apart from its array's other elements.
    pub fn place(&self) -> (usize, u64) {
        (self.group, self.byte_offset)
    }

    /// Its raw value is the record's number.
    fn is_virtual(&self) -> bool {
        matches!(self.kind, 3 | 6)
    }

    fn size(&self) -> usize {
        (u64::from(self.bit_offset) + u64::from(self.bits)).div_ceil(8) as usize
    }

    /// Itself, or with indices such as `[1][2]` an element of its array.
    pub fn element(&self, storage: &Storage, indices: &str) -> Result<Self, Diagnostic> {
        if self.composition == 0 && indices.is_empty() {
            return Ok(self.clone());
        }
        let refusal = || bad_mdf(format!("`{}{indices}` is no single value of that channel", self.name));
        let is_array = self.composition != 0 && storage.header(self.composition)?.0 == *b"CA";
        let array = storage.block(Some(self.composition).filter(|_| is_array).ok_or_else(refusal)?, &[b"CA"])?;
        let indices = indices.split(['[', ']', ',']).filter(|index| !index.is_empty());
        let indices: Vec<u64> =
            indices.map(|index| index.trim().parse().map_err(|_| refusal())).collect::<Result<_, _>>()?;
        let sizes = (0..array.field(2, 2) as usize).map(|dimension| array.field(16 + 8 * dimension, 8));
        let mut pairs: Vec<_> = indices.iter().zip(sizes.clone()).collect();
        if array.field(4, 4) & COLUMN_MAJOR != 0 {
            pairs.reverse();
        }
        let step = |flat: u32, (&index, size): (&u64, u64)| {
            u32::try_from(u64::from(flat).checked_mul(size)?.checked_add(index)?).ok().filter(|_| index < size)
        };
        let is_in_record = array.field(1, 1) == 0 && array.link(0) == 0 && indices.len() == sizes.len();
        let flat = pairs.into_iter().try_fold(0, step).filter(|_| is_in_record).ok_or_else(refusal)?;
        let byte_offset = self.byte_offset.checked_add_signed(i64::from(flat) * i64::from(array.field(8, 4) as i32));
        let invalidation_bit = self.invalidation_bit + u64::from(flat) * array.field(12, 4);
        Ok(Self { byte_offset: byte_offset.ok_or_else(refusal)?, invalidation_bit, ..self.clone() })
    }
}

impl Extractor {
    pub fn new(
        storage: &Storage,
        channel: Channel,
        quantity: Quantity,
        sizes: (usize, usize),
    ) -> Result<Self, Diagnostic> {
        let is_supported = match channel.data_type {
            _ if channel.is_virtual() => true,
            _ if matches!(channel.kind, 1 | 5) || channel.kind > 6 || channel.bit_offset > 7 => false,
            0..=3 => (1..=64).contains(&channel.bits),
            4 | 5 => matches!(channel.bits, 16 | 32 | 64),
            LATIN_1 | UTF_8 => true,
            _ => false,
        };
        if !is_supported {
            return Err(bad_mdf("it holds neither numbers nor text of a fixed length"));
        }
        let has_bit =
            channel.flags & HAS_INVALIDATION_BIT == 0 || channel.invalidation_bit / 8 < sizes.1 as u64 || sizes.1 == 0;
        if !has_bit || (!channel.is_virtual() && channel.byte_offset + channel.size() as u64 > sizes.0 as u64) {
            return Err(damaged("the channel lies outside its record"));
        }
        let (conversion, converted_unit) = Conversion::read(storage, channel.conversion)?;
        let unit = if channel.unit == 0 { converted_unit } else { storage.text(channel.unit)? };
        let is_else_raw = conversion.is_verbal() && !matches!(quantity.ty, Type::Enum(_));
        Ok(Self { decoder: Decoder::new(quantity, Some(&unit))?, conversion, is_else_raw, channel })
    }

    /// None if the sample is invalid. `number` counts the group's records from 0.
    pub fn value(&self, record: &[u8], invalidation: &[u8], number: u64) -> Result<Option<Word>, Diagnostic> {
        let Channel { flags, invalidation_bit: bit, .. } = self.channel;
        let is_marked = || invalidation.get(bit as usize / 8).is_some_and(|byte| byte >> (bit % 8) & 1 != 0);
        if flags & ALL_INVALID != 0 || (flags & HAS_INVALIDATION_BIT != 0 && is_marked()) {
            return Ok(None);
        }
        if self.channel.data_type >= LATIN_1 && !self.channel.is_virtual() {
            return self.decode(self.conversion.apply(Physical::Text(self.text(record).trim())));
        }
        let raw = self.raw(record, number);
        match self.conversion.apply(raw) {
            Physical::Text(label) => self.labelled(label, raw),
            Physical::Undefined if self.is_else_raw => self.decode(raw),
            physical => self.decode(physical),
        }
    }

    fn decode(&self, value: Physical) -> Result<Option<Word>, Diagnostic> {
        match value {
            Physical::Integer(value) => self.decoder.integer(value).map(Some),
            Physical::Real(value) => self.decoder.real(value),
            Physical::Text(text) => self.decoder.text(text, &mut Notation::POINT.clone()),
            Physical::Undefined => Ok(None),
        }
    }

    /// A number that the file shows as a word. Among physical values, a word marks a sample that is none.
    fn labelled(&self, label: &str, raw: Physical) -> Result<Option<Word>, Diagnostic> {
        match (self.decoder.quantity.ty, self.decoder.word(label)) {
            (Type::Bool | Type::Enum(_), Some(word)) => Ok(Some(word)),
            _ if marks_no_value(label) => Ok(None),
            (Type::Enum(_), None) => Err(self.decoder.mismatch(label)),
            (Type::Bool | Type::Int, _) if !self.conversion.scales() => self.decode(raw),
            _ => Ok(None),
        }
    }

    fn bytes<'r>(&self, record: &'r [u8]) -> &'r [u8] {
        &record[self.channel.byte_offset as usize..][..self.channel.size()]
    }

    fn text<'r>(&self, record: &'r [u8]) -> Cow<'r, str> {
        let bytes = self.bytes(record).split(|&byte| byte == 0).next().unwrap_or_default();
        if self.channel.data_type == LATIN_1 {
            encoding_rs::mem::decode_latin1(bytes)
        } else {
            String::from_utf8_lossy(bytes)
        }
    }

    fn raw(&self, record: &[u8], number: u64) -> Physical<'static> {
        let Channel { data_type, bits, bit_offset, .. } = self.channel;
        if self.channel.is_virtual() {
            return Physical::Integer(number.into());
        }
        let bytes = self.bytes(record);
        let push = |value: u128, byte: &u8| value << 8 | u128::from(*byte);
        let all = if data_type % 2 == 0 { bytes.iter().rev().fold(0, push) } else { bytes.iter().fold(0, push) };
        let top = ((all >> bit_offset) as u64) << (64 - bits);
        match (data_type / 2, bits) {
            (0, _) => Physical::Integer((top >> (64 - bits)).into()),
            (1, _) => Physical::Integer((top as i64 >> (64 - bits)).into()),
            (_, 16) => Physical::Real(half((top >> 48) as u16)),
            (_, 32) => Physical::Real(f32::from_bits((top >> 32) as u32).into()),
            _ => Physical::Real(f64::from_bits(top)),
        }
    }
}

/// An IEEE float of 16 bits.
fn half(bits: u16) -> f64 {
    let (exponent, fraction) = (bits >> 10 & 31, f64::from(bits & 1023));
    let size = match exponent {
        0 => fraction / f64::from(1 << 24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (1024.0 + fraction) * f64::from(1 << exponent) / f64::from(1 << 25),
    };
    if bits >> 15 == 0 { size } else { -size }
}
