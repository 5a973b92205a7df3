//! The values of one open parameter.

use ironbird_ir::{Range, Value};

#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub range: Range,
    /// What `run` takes.
    pub default: Value,
    /// Ints keep a multiple of this from the low end: 1, or for a duration the tick.
    pub step: i64,
}

fn real(value: Value) -> f64 {
    match value {
        Value::Real(real) => real,
        other => other.word() as i64 as f64,
    }
}

impl Axis {
    /// How many values it has. Saturates.
    pub fn count(&self) -> u64 {
        match (self.range.min, self.range.max) {
            (Value::Int(low), Value::Int(high)) => (high.abs_diff(low) / self.step as u64).saturating_add(1),
            (low, high) if low == high => 1,
            _ => u64::MAX,
        }
    }

    /// The value at a place from 0 to 1. Each int gets an equal share.
    pub fn at(&self, place: f64) -> Value {
        if let Value::Int(low) = self.range.min {
            let steps = ((place * self.count() as f64) as u64).min(self.count() - 1);
            return Value::Int(low.wrapping_add((steps as i64).wrapping_mul(self.step)));
        }
        let (low, high) = (real(self.range.min), real(self.range.max));
        Value::Real((low * (1.0 - place) + high * place).clamp(low, high))
    }

    /// Values to try in place of this one, the plainest first: the default, and then it with ever more digits.
    pub fn simpler(&self, value: Value) -> Vec<Value> {
        let rounded = (0..8).filter_map(|digits| format!("{:.digits$e}", real(value)).parse::<f64>().ok());
        let rounded = rounded.filter_map(|rounded| match self.range.min {
            Value::Int(low) => {
                (rounded as i64).abs_diff(low).is_multiple_of(self.step as u64).then_some(Value::Int(rounded as i64))
            }
            _ => Some(Value::Real(rounded)),
        });
        let all = [self.default].into_iter().chain(rounded).take_while(|&simpler| simpler != value);
        let mut all: Vec<_> = all.filter(|&simpler| self.range.contains(simpler)).collect();
        all.dedup();
        all
    }
}
