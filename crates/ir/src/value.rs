//! Scalar values.

use serde::{Deserialize, Serialize};
use std::fmt;

/// A value as it sits in memory: a bool is 0 or 1, an int is two's complement, a real is its IEEE bits.
pub type Word = u64;

/// How a word is read. Durations (nanoseconds) and enum variants (their position, from 0) are ints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    Bool,
    Int,
    Real,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub enum Value {
    Bool(bool),
    Int(i64),
    Real(f64),
}

impl Value {
    pub fn from_word(kind: Kind, word: Word) -> Value {
        match kind {
            Kind::Bool => Value::Bool(word != 0),
            Kind::Int => Value::Int(word as i64),
            Kind::Real => Value::Real(f64::from_bits(word)),
        }
    }

    pub fn word(self) -> Word {
        match self {
            Value::Bool(value) => value.into(),
            Value::Int(value) => value as Word,
            Value::Real(value) => value.to_bits(),
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Value::Bool(_) => Kind::Bool,
            Value::Int(_) => Kind::Int,
            Value::Real(_) => Kind::Real,
        }
    }
}

impl fmt::Display for Value {
    /// Reals take the fewest digits that read back to the same bits.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Value::Bool(value) => value.fmt(f),
            Value::Int(value) => value.fmt(f),
            Value::Real(value) => {
                let mut buffer = zmij::Buffer::new();
                let text = buffer.format(value);
                f.write_str(text.strip_suffix(".0").unwrap_or(text))
            }
        }
    }
}

/// Closed bounds, of the same kind as the values that they limit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Range {
    pub min: Value,
    pub max: Value,
}

impl Range {
    pub fn contains(self, value: Value) -> bool {
        self.min <= value && value <= self.max
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Enumeration {
    pub name: String,
    pub variants: Vec<String>,
}

/// A duration as the language writes it, in the largest unit that keeps it whole.
pub fn format_duration(nanoseconds: i64) -> String {
    const UNITS: [(i64, &str); 5] =
        [(3_600_000_000_000, "h"), (60_000_000_000, "min"), (1_000_000_000, "s"), (1_000_000, "ms"), (1_000, "us")];
    if nanoseconds == 0 {
        return "0 s".into();
    }
    let (size, unit) = UNITS.into_iter().find(|(size, _)| nanoseconds % size == 0).unwrap_or((1, "ns"));
    format!("{} {unit}", nanoseconds / size)
}
