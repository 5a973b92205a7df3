//! The operators of faults, and what they take.

use super::codes::BAD_OPERATOR;
use crate::bus::Harm;
use crate::report::error;
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::model::Type;
use ironbird_ir::{Range, Value};
use ironbird_syntax::ast;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Stuck,
    Frozen,
    Offset,
    Gain,
    Clamp,
    Noise,
    Drift,
    Spike,
    Dropout,
    Delay,
    Quantise,
    Invert,
    BitFlip,
    Frames(Harm),
}

/// The targets that an operator suits.
#[derive(Clone, Copy)]
pub enum Targets {
    Signals,
    Numbers,
    NumbersAndBools,
    Frames,
}

/// What A or B is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    /// A value of the target's type.
    Own,
    /// The same, but it may be a fraction where the target is an int.
    Amount,
    Factor,
    Probability,
    Length,
    Bit,
}

pub struct Operator {
    pub name: &'static str,
    pub kind: Kind,
    pub targets: Targets,
    /// How many of its values must be given.
    pub needed: usize,
    pub values: &'static [Sort],
}

const fn operator(
    name: &'static str,
    kind: Kind,
    targets: Targets,
    needed: usize,
    values: &'static [Sort],
) -> Operator {
    Operator { name, kind, targets, needed, values }
}

const OPERATORS: &[Operator] = &[
    operator("stuck", Kind::Stuck, Targets::Signals, 1, &[Sort::Own]),
    operator("frozen", Kind::Frozen, Targets::Signals, 0, &[]),
    operator("offset", Kind::Offset, Targets::Numbers, 1, &[Sort::Own]),
    operator("gain", Kind::Gain, Targets::Numbers, 1, &[Sort::Factor]),
    operator("clamp", Kind::Clamp, Targets::Numbers, 2, &[Sort::Own, Sort::Own]),
    operator("noise", Kind::Noise, Targets::Numbers, 1, &[Sort::Amount, Sort::Amount]),
    operator("drift", Kind::Drift, Targets::Numbers, 1, &[Sort::Amount, Sort::Amount]),
    operator("spike", Kind::Spike, Targets::Numbers, 1, &[Sort::Own, Sort::Probability]),
    operator("dropout", Kind::Dropout, Targets::Signals, 1, &[Sort::Probability, Sort::Own]),
    operator("delay", Kind::Delay, Targets::Signals, 1, &[Sort::Length]),
    operator("quantise", Kind::Quantise, Targets::Numbers, 1, &[Sort::Amount, Sort::Amount]),
    operator("invert", Kind::Invert, Targets::NumbersAndBools, 0, &[]),
    operator("bit_flip", Kind::BitFlip, Targets::NumbersAndBools, 1, &[Sort::Bit, Sort::Amount]),
    operator("drop", Kind::Frames(Harm::Drop), Targets::Frames, 0, &[Sort::Probability]),
    operator("wrong_counter", Kind::Frames(Harm::WrongCounter), Targets::Frames, 0, &[Sort::Probability]),
    operator("wrong_checksum", Kind::Frames(Harm::WrongChecksum), Targets::Frames, 0, &[Sort::Probability]),
    operator("silent", Kind::Frames(Harm::Silence), Targets::Frames, 0, &[]),
];

pub fn find(name: &ast::Name) -> Result<&'static Operator, Diagnostic> {
    OPERATORS.iter().find(|operator| operator.name == name.text).ok_or_else(|| {
        let names: Vec<_> = OPERATORS.iter().map(|operator| operator.name).collect();
        let unknown = error(BAD_OPERATOR, name.span, format!("there is no fault operator `{}`", name.text));
        unknown.hint(format!("the operators are `{}`", names.join("`, `"))).suggest(&name.text, names)
    })
}

impl Targets {
    pub fn hold(self, ty: Type) -> bool {
        !matches!(
            (self, ty),
            (Targets::Numbers, Type::Bool) | (Targets::Numbers | Targets::NumbersAndBools, Type::Enum(_))
        )
    }
}

impl Sort {
    pub fn ty(self, target: Type) -> Type {
        match (self, target) {
            (Sort::Own, _) | (Sort::Amount, Type::Duration) => target,
            (Sort::Amount | Sort::Factor | Sort::Probability, _) => Type::Real,
            (Sort::Length, _) => Type::Duration,
            (Sort::Bit, _) => Type::Int,
        }
    }

    pub fn range(self, target: Type) -> Option<Range> {
        match self {
            Sort::Probability => Some(Range { min: Value::Real(0.0), max: Value::Real(1.0) }),
            Sort::Bit => Some(Range { min: Value::Int(0), max: Value::Int(if target == Type::Bool { 0 } else { 62 }) }),
            _ => None,
        }
    }
}
