//! What a column must give, and how its cells become such values.

use crate::codes;
use crate::names::key;
use crate::number::{Decimal, Notation, Unreadable, is_missing, read_bool};
use crate::unit::{self, Conversion};
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::Word;
use ironbird_ir::model::{Model, SignalId, Type};

/// A signal as a file knows it.
#[derive(Clone, Debug)]
pub struct Quantity {
    pub name: String,
    /// The names of its channels, by which a recording that lacks its own may know it.
    pub aliases: Vec<String>,
    pub ty: Type,
    pub unit: Option<String>,
    /// Of an enum.
    pub variants: Vec<String>,
}

impl Quantity {
    pub fn new(name: &str, ty: Type) -> Self {
        Self { name: name.into(), aliases: Vec::new(), ty, unit: None, variants: Vec::new() }
    }

    pub fn of(model: &Model, signal: SignalId) -> Self {
        let aliases = model.channel_names(signal).map(String::from).collect();
        let signal = &model.signals[signal];
        let variants = if let Type::Enum(id) = signal.ty { model.enums[id].variants.clone() } else { Vec::new() };
        Self { name: signal.name.clone(), aliases, ty: signal.ty, unit: signal.unit.clone(), variants }
    }

    /// From a file's unit to this one. Without a unit a duration is in seconds, and any other value is taken as it is.
    fn conversion(&self, from: Option<&str>) -> Result<Conversion, String> {
        match (from.filter(|from| !unit::is_none(from)), self.unit.as_deref()) {
            (from, _) if self.ty == Type::Duration => {
                let is_clock =
                    |from: &&str| from.to_ascii_lowercase().contains("mm:ss") || from.eq_ignore_ascii_case("UTC");
                Conversion::between(from.filter(|from| !is_clock(from)).unwrap_or("s"), "ns")
            }
            (Some(from), Some(to)) => Conversion::between(from, if unit::is_none(to) { "1" } else { to }),
            (Some(from), None) => Err(format!("`{}` declares no unit to convert {from} to", self.name)),
            (None, Some(to)) if from == Some("1") => Conversion::between("1", to).or(Ok(Conversion::NONE)),
            (None, _) => Ok(Conversion::NONE),
        }
    }
}

/// Turns one column's or channel's values into words. Its diagnostics do not say where.
#[derive(Clone, Debug)]
pub struct Decoder {
    pub quantity: Quantity,
    pub(crate) conversion: Conversion,
    is_of_differences: bool,
}

impl Decoder {
    pub fn new(quantity: Quantity, unit: Option<&str>) -> Result<Self, Diagnostic> {
        let conversion = quantity.conversion(unit).map_err(|cause| {
            let error = Diagnostic::error(codes::BAD_UNIT, cause);
            match (unit, &quantity.unit, quantity.ty) {
                (Some(unit), None, Type::Real | Type::Int) => error.hint(format!("write `[{unit}]` after its type")),
                _ => error,
            }
        })?;
        Ok(Self { quantity, conversion, is_of_differences: false })
    }

    /// For differences, which a scale's zero does not move.
    #[must_use]
    pub fn of_differences(self) -> Self {
        Self { conversion: self.conversion.without_offset(), is_of_differences: true, ..self }
    }

    /// A cell's value, if it has one.
    pub fn text(&self, text: &str, notation: &mut Notation) -> Result<Option<Word>, Diagnostic> {
        match notation.read(text) {
            Ok(number) => self.decimal(number, self.conversion).map(Some).ok_or_else(|| self.mismatch(text)),
            Err(Unreadable::Ambiguous) => Err(ambiguous(text)),
            Err(Unreadable::NotANumber) => match self.word(text) {
                Some(word) => Ok(Some(word)),
                None if is_missing(text) => Ok(None),
                None => self.with_own_unit(text, notation).map(Some),
            },
        }
    }

    /// A binary value. NaN is none.
    pub fn real(&self, value: f64) -> Result<Option<Word>, Diagnostic> {
        if value.is_nan() {
            return Ok(None);
        }
        self.converted(self.conversion.apply(value)).map(Some).ok_or_else(|| self.mismatch(&value.to_string()))
    }

    pub fn integer(&self, value: i128) -> Result<Word, Diagnostic> {
        let number = Decimal { digits: value, exponent: 0 };
        self.decimal(number, self.conversion).ok_or_else(|| self.mismatch(&value.to_string()))
    }

    fn decimal(&self, number: Decimal, conversion: Conversion) -> Option<Word> {
        match conversion.whole_factor() {
            Some(factor) if self.quantity.ty != Type::Real => {
                let (value, exact) = number.whole(factor, conversion.exponent)?;
                self.whole(value).filter(|_| exact || self.quantity.ty == Type::Duration)
            }
            _ => self.converted(conversion.finish(number.real(conversion.exponent))),
        }
    }

    fn converted(&self, value: f64) -> Option<Word> {
        match self.quantity.ty {
            Type::Real => Some(value.to_bits()),
            _ if value.abs() >= i64::MAX as f64 => None,
            Type::Duration => Some(value.round() as i64 as Word),
            _ => self.whole(value as i64).filter(|_| value.fract() == 0.0),
        }
    }

    fn whole(&self, value: i64) -> Option<Word> {
        let fits = match self.quantity.ty {
            Type::Bool => (0..2).contains(&value),
            Type::Enum(_) => (0..self.quantity.variants.len() as i64).contains(&value),
            _ => true,
        };
        fits.then_some(value as Word)
    }

    /// A value that is written without a plain number.
    pub(crate) fn word(&self, text: &str) -> Option<Word> {
        match self.quantity.ty {
            Type::Bool => read_bool(text).map(Word::from),
            Type::Enum(_) => self.variant(text).or_else(|| self.variant(text.split_once('.')?.1)),
            Type::Duration => crate::clock::read(text).map(|time| time as Word),
            Type::Real => text.parse().ok().filter(|value: &f64| value.is_infinite()).map(f64::to_bits),
            Type::Int => Word::from_str_radix(text.strip_prefix("0x")?, 16).ok().filter(|&word| word as i64 >= 0),
        }
    }

    fn variant(&self, text: &str) -> Option<Word> {
        let variants = &self.quantity.variants;
        let loosely = || {
            let written = key(text);
            let mut alike = (0..variants.len()).filter(|&index| key(&variants[index]) == written);
            alike.next().filter(|_| alike.next().is_none())
        };
        variants.iter().position(|variant| variant == text).or_else(loosely).map(|index| index as Word)
    }

    /// Such as `20 ms` or `50%`.
    fn with_own_unit(&self, text: &str, notation: &mut Notation) -> Result<Word, Diagnostic> {
        let at = text.find(|c: char| c.is_alphabetic() && !matches!(c, 'e' | 'E') || matches!(c, '%' | '°'));
        let (number, unit) = text.split_at(at.ok_or_else(|| self.mismatch(text))?);
        let number = notation.read(number.trim_end()).map_err(|cause| match cause {
            Unreadable::Ambiguous => ambiguous(text),
            Unreadable::NotANumber => self.mismatch(text),
        })?;
        let conversion = self.quantity.conversion(Some(unit));
        let conversion =
            conversion.map_err(|cause| Diagnostic::error(codes::BAD_UNIT, format!("in `{}`, {cause}", brief(text))))?;
        let conversion = if self.is_of_differences { conversion.without_offset() } else { conversion };
        self.decimal(number, conversion).ok_or_else(|| self.mismatch(text))
    }

    pub(crate) fn mismatch(&self, text: &str) -> Diagnostic {
        let wanted = match self.quantity.ty {
            Type::Bool => "TRUE, FALSE, 1 or 0".into(),
            Type::Int => "a whole number of at most 64 bits".into(),
            Type::Real => "a number".into(),
            Type::Duration => "a time: a number, `12:30:05.25` or `2027-01-31 12:30:05.25`".into(),
            Type::Enum(_) => format!("one of {}", self.quantity.variants.join(", ")),
        };
        Diagnostic::error(codes::BAD_CELL, format!("`{}` is not {wanted}", brief(text)))
    }
}

fn ambiguous(text: &str) -> Diagnostic {
    let message = format!("`{text}` is ambiguous: its mark may start decimals or group thousands");
    Diagnostic::error(codes::AMBIGUOUS_NUMBER, message).hint("write it with a fourth decimal, or without the mark")
}

/// A file's text, fit for a message.
pub(crate) fn brief(text: &str) -> String {
    let shown: String = text.chars().take(60).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(60).is_some() { shown + "..." } else { shown }
}
