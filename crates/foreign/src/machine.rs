//! C's scalar types, and checked conversion between them and words.

use ironbird_ir::{Kind, Range, Value, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Machine {
    Float64,
    Float32,
    Int8,
    UInt8,
    Int16,
    UInt16,
    Int32,
    UInt32,
    Int64,
    UInt64,
    /// C's `bool`.
    Bool8,
    /// An `int` that stands for a truth value.
    Bool32,
}

impl Machine {
    pub fn kind(self) -> Kind {
        match self {
            Machine::Float64 | Machine::Float32 => Kind::Real,
            Machine::Bool8 | Machine::Bool32 => Kind::Bool,
            _ => Kind::Int,
        }
    }

    /// The values that both this type and a word hold.
    pub fn limits(self) -> Range {
        let ints = |min: i64, max: i64| Range { min: Value::Int(min), max: Value::Int(max) };
        let reals = |max: f64| Range { min: Value::Real(-max), max: Value::Real(max) };
        match self {
            Machine::Float64 => reals(f64::INFINITY),
            Machine::Float32 => reals(f32::MAX.into()),
            Machine::Int8 => ints(i8::MIN.into(), i8::MAX.into()),
            Machine::UInt8 => ints(0, u8::MAX.into()),
            Machine::Int16 => ints(i16::MIN.into(), i16::MAX.into()),
            Machine::UInt16 => ints(0, u16::MAX.into()),
            Machine::Int32 => ints(i32::MIN.into(), i32::MAX.into()),
            Machine::UInt32 => ints(0, u32::MAX.into()),
            Machine::Int64 => ints(i64::MIN, i64::MAX),
            Machine::UInt64 => ints(0, i64::MAX),
            Machine::Bool8 | Machine::Bool32 => Range { min: Value::Bool(false), max: Value::Bool(true) },
        }
    }
}

/// A C array of one machine type. It has a word's room for each element, so any type fits and is aligned.
pub struct Buffer(Box<[Word]>);

impl Buffer {
    pub fn new(length: usize) -> Buffer {
        Buffer(vec![0; length].into())
    }

    /// The elements, if they are doubles.
    #[inline(always)]
    pub fn words(&mut self) -> &mut [Word] {
        &mut self.0
    }

    /// Stores a word, or returns nothing if it does not fit.
    #[inline(always)]
    pub fn store(&mut self, machine: Machine, index: usize, word: Word) -> Option<()> {
        let int = word as i64;
        match machine {
            Machine::Float64 | Machine::Int64 => self.0[index] = word,
            Machine::Float32 => self.view()[index] = Some(f64::from_bits(word) as f32).filter(|x| x.is_finite())?,
            Machine::Int8 => self.view()[index] = i8::try_from(int).ok()?,
            Machine::UInt8 | Machine::Bool8 => self.view()[index] = u8::try_from(int).ok()?,
            Machine::Int16 => self.view()[index] = i16::try_from(int).ok()?,
            Machine::UInt16 => self.view()[index] = u16::try_from(int).ok()?,
            Machine::Int32 | Machine::Bool32 => self.view()[index] = i32::try_from(int).ok()?,
            Machine::UInt32 => self.view()[index] = u32::try_from(int).ok()?,
            Machine::UInt64 => self.0[index] = u64::try_from(int).ok()?,
        }
        Some(())
    }

    /// Reads an element. The error holds a real that is not finite, or an unsigned value too large for an int.
    #[inline(always)]
    pub fn fetch(&mut self, machine: Machine, index: usize) -> Result<Word, Word> {
        Ok(match machine {
            Machine::Float64 => finite(self.0[index])?,
            Machine::Float32 => finite(f64::from(self.view::<f32>()[index]).to_bits())?,
            Machine::Int8 => self.view::<i8>()[index] as Word,
            Machine::UInt8 => self.view::<u8>()[index].into(),
            Machine::Int16 => self.view::<i16>()[index] as Word,
            Machine::UInt16 => self.view::<u16>()[index].into(),
            Machine::Int32 => self.view::<i32>()[index] as Word,
            Machine::UInt32 => self.view::<u32>()[index].into(),
            Machine::UInt64 if self.0[index] > i64::MAX as Word => return Err(self.0[index]),
            Machine::Int64 | Machine::UInt64 => self.0[index],
            Machine::Bool8 => (self.view::<u8>()[index] != 0).into(),
            Machine::Bool32 => (self.view::<i32>()[index] != 0).into(),
        })
    }

    #[inline(always)]
    fn view<T: Number>(&mut self) -> &mut [T] {
        // SAFETY: a `Number` is no larger than a word and is valid whatever its bits.
        unsafe { std::slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), self.0.len()) }
    }
}

#[inline(always)]
pub fn finite(word: Word) -> Result<Word, Word> {
    if f64::from_bits(word).is_finite() { Ok(word) } else { Err(word) }
}

trait Number {}
impl Number for f32 {}
impl Number for i8 {}
impl Number for u8 {}
impl Number for i16 {}
impl Number for u16 {}
impl Number for i32 {}
impl Number for u32 {}
