//! A signal's type and range, and the way between its physical and its raw value.

use super::circuit::{Circuit, Gate};
use ironbird_formats::can::{Coding, Signal};
use ironbird_ir::model::{ExprId, SignalId, Type};
use ironbird_ir::op::{Binary, Unary, Width};
use ironbird_ir::{Range, Value, Word};

/// The most bits that a real holds with room to round.
const REAL_BITS: u32 = 52;

pub fn unit(signal: &Signal) -> Option<&str> {
    signal.unit.as_deref().map(str::trim).filter(|unit| !matches!(*unit, "" | "-"))
}

/// A code or a count is an int or a bool, and a quantity is a real.
pub fn type_of(signal: &Signal) -> Type {
    let is_plain = signal.coding != Coding::Float && signal.factor == 1.0 && signal.offset == 0.0;
    match signal.layout.bits {
        1 if is_plain && signal.coding == Coding::Unsigned && !signal.is_multiplexer => Type::Bool,
        bits if is_plain && (unit(signal).is_none() || bits > REAL_BITS) => Type::Int,
        _ => Type::Real,
    }
}

/// The value that a signal's bits stand for, if its type holds it.
pub fn value(signal: &Signal, bits: u64) -> Option<Value> {
    match type_of(signal) {
        Type::Bool => Some(Value::Bool(bits != 0)),
        Type::Int => signal.integer(bits).try_into().ok().map(Value::Int),
        _ => Some(signal.physical(bits)).filter(|value| value.is_finite()).map(Value::Real),
    }
}

/// The start value, if the signal can be encoded from there.
pub fn start(signal: &Signal) -> Option<Value> {
    let (least, greatest) = raw_range(signal);
    let fits =
        signal.coding == Coding::Float || (least.into()..=greatest.into()).contains(&signal.integer(signal.start));
    value(signal, signal.start).filter(|_| fits && signal.factor != 0.0)
}

/// The value that a label of the value table names.
pub fn label(signal: &Signal, raw: i128) -> Option<Value> {
    // Files also write a negative value as its bits.
    let as_bits = || u64::try_from(raw).ok().filter(|&bits| bits <= signal.layout.mask());
    let bits =
        if signal.coding == Coding::Float { signal.bits_of_raw(raw as f64) } else { signal.bits_of_integer(raw) };
    value(signal, bits.or_else(as_bits)?)
}

/// A real that is too large for an int rounds to the last one, so that must not fit.
fn raw_range(signal: &Signal) -> (i64, i64) {
    let margin = i128::from(type_of(signal) == Type::Real);
    let held = |raw: i128| raw.clamp(i128::from(i64::MIN) + margin, i128::from(i64::MAX) - margin) as i64;
    (held(signal.raw_range().0), held(signal.raw_range().1))
}

/// What may be sent: the file's limits as far as they fit, and the values that the file itself names.
pub fn range(signal: &Signal) -> Option<Range> {
    let limits = signal.limits.filter(|(min, max)| min < max);
    let mut values = match (type_of(signal), signal.coding) {
        (Type::Bool, _) => return None,
        (_, Coding::Float) => limits.map(|(min, max)| vec![Value::Real(min), Value::Real(max)])?,
        _ => {
            let (min, max) = limits.unwrap_or((f64::MIN, f64::MAX));
            [min, max].into_iter().flat_map(|limit| reach(signal, limit)).collect()
        }
    };
    values.extend(signal.labels.iter().filter_map(|&(raw, _)| label(signal, raw)).chain(start(signal)));
    let min = values.iter().copied().reduce(|a, b| if b < a { b } else { a })?;
    Some(Range { min, max: values.into_iter().fold(min, |a, b| if b > a { b } else { a }) })
}

/// The value nearest to a limit that a frame can hold, and the limit itself if it rounds to that.
fn reach(signal: &Signal, limit: f64) -> impl Iterator<Item = Value> {
    let ((least, greatest), raw) = (raw_range(signal), ((limit - signal.offset) / signal.factor).round_ties_even());
    let nearest = (raw as i64).clamp(least, greatest);
    let own = (type_of(signal) == Type::Real && nearest as f64 == raw).then_some(Value::Real(limit));
    value(signal, nearest as u64 & signal.layout.mask()).into_iter().chain(own)
}

fn width(signal: &Signal) -> Width {
    if signal.layout.bits == 32 { Width::Single } else { Width::Double }
}

impl Circuit<'_, '_> {
    /// The raw value of a physical one. One that does not fit is a fault, even if it was injected.
    pub fn encode(&mut self, signal: &Signal, physical: SignalId, gate: Gate) -> SignalId {
        let (name, value) = (format!("{}.raw", signal.name), self.unscaled(signal, physical));
        let value = match type_of(signal) {
            Type::Bool => {
                let (one, zero) = (self.int(1), self.int(0));
                let bit = self.choose(value, one, zero);
                return self.latch(&name, gate, signal.start, bit);
            }
            Type::Real if signal.coding == Coding::Float => return self.encode_float(signal, &name, value, gate),
            Type::Real => self.unary(Unary::Nearest, value, Type::Int),
            _ => value,
        };
        let (raw, (least, greatest)) =
            (self.latch(&name, gate, signal.integer(signal.start) as Word, value), raw_range(signal));
        self.limit(raw, Value::Int(least), Value::Int(greatest))
    }

    /// A raw value before it is rounded. Only a real has a factor or an offset.
    pub fn unscaled(&mut self, signal: &Signal, physical: SignalId) -> ExprId {
        let value = self.now(physical);
        let value = self.unless_neutral(value, Binary::Sub, signal.offset, 0.0);
        self.unless_neutral(value, Binary::Div, signal.factor, 1.0)
    }

    fn encode_float(&mut self, signal: &Signal, name: &str, mut value: ExprId, gate: Gate) -> SignalId {
        if width(signal) == Width::Single {
            let checked = self.latch(name, gate, 0, value);
            self.limit(checked, Value::Real(f32::MIN.into()), Value::Real(f32::MAX.into()));
            value = self.now(checked);
        }
        let bits = self.unary(Unary::ToBits(width(signal)), value, Type::Int);
        self.latch(&format!("{}.bits", signal.name), gate, signal.start, bits)
    }

    /// A signal's physical value in a frame. One that its type does not hold is a fault.
    pub fn decode(&mut self, signal: &Signal, words: &[SignalId], gate: Gate) -> ExprId {
        let mut raw = self.extract(words, signal.layout, signal.coding == Coding::Signed);
        if (signal.coding, signal.layout.bits) == (Coding::Unsigned, 64) {
            let checked = self.latch(&format!("{}.raw as an int", signal.name), gate, 0, raw);
            self.limit(checked, Value::Int(0), Value::Int(i64::MAX));
            raw = self.now(checked);
        }
        let to_real = match type_of(signal) {
            Type::Bool => return self.with(raw, Binary::Ne, 0),
            Type::Int => return raw,
            _ if signal.coding == Coding::Float => Unary::FromBits(width(signal)),
            _ => Unary::ToReal,
        };
        let value = self.unary(to_real, raw, Type::Real);
        let value = self.unless_neutral(value, Binary::Mul, signal.factor, 1.0);
        // Adding 0 would only turn the -0 of a negative factor into 0.
        let neutral = if signal.factor < 0.0 { f64::NAN } else { 0.0 };
        self.unless_neutral(value, Binary::Add, signal.offset, neutral)
    }

    fn unless_neutral(&mut self, value: ExprId, op: Binary, operand: f64, neutral: f64) -> ExprId {
        if operand == neutral { value } else { self.with(value, op, operand.to_bits()) }
    }
}
