//! The operators, and the one definition of what they compute. Both operands always have the same kind.

use crate::{Kind, Word};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Unary {
    Not,
    Neg,
    Abs,
    /// Int to the nearest real.
    ToReal,
    /// Real to int, towards zero.
    ToInt,
    /// Real to a whole real, as is `Ceil`.
    Floor,
    Ceil,
    Sqrt,
    Call(Function),
    /// Real to the nearest int, however far that is. A tie goes to the even one.
    Nearest,
    Field(Field),
    /// A real's IEEE bits, as an int.
    ToBits(Width),
    FromBits(Width),
}

/// Takes `len` bits of an int, from bit `from` on, and puts them at bit `to`. Neither end lies past bit 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Field {
    pub from: u8,
    pub len: u8,
    pub to: u8,
    /// The bits above the result repeat its highest. Otherwise they are 0, as are those below it.
    pub is_signed: bool,
}

impl Field {
    /// How far it shifts: left, right, and left again.
    pub fn shifts(self) -> [u8; 3] {
        [64 - self.from - self.len, 64 - self.len, self.to]
    }

    #[inline]
    pub fn apply(self, a: Word) -> Word {
        let [up, down, to] = self.shifts();
        (if self.is_signed { ((a << up) as i64 >> down) as Word } else { a << up >> down }) << to
    }
}

/// A format of IEEE 754.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Width {
    Single,
    Double,
}

/// A real function that comes from `libm`, and so has the same bits on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Function {
    /// To a whole real, halves away from zero.
    Round,
    Exp,
    Ln,
    Log10,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Tanh,
}

/// A function of two reals that comes from `libm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Function2 {
    Pow,
    Atan2,
    /// The remainder, with the sign of the dividend.
    Fmod,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Binary {
    /// In a model, `And` and `Or` skip their right side once the left decides.
    And,
    Or,
    /// Ints only, bit by bit.
    Xor,
    Add,
    Sub,
    Mul,
    /// On ints it truncates, as in C.
    Div,
    /// Ints only; it has the sign of the dividend, as in C.
    Rem,
    /// `if a < b then a else b`, which settles the sign of a zero. `Max` is the same with `>`.
    Min,
    Max,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    Call(Function2),
}

/// Why an operator has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Undefined {
    Overflow,
    DivisionByZero,
    NotFinite,
}

impl fmt::Display for Undefined {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Undefined::Overflow => "the result overflows a 64-bit integer",
            Undefined::DivisionByZero => "division by zero",
            Undefined::NotFinite => "the result is NaN or infinite",
        })
    }
}

macro_rules! native {
    ($function:path, $($argument:ident),*) => {{
        extern "C" fn native($($argument: f64),*) -> f64 {
            $function($($argument),*)
        }
        native
    }};
}

impl Function {
    /// The implementation, callable from compiled code.
    pub fn native(self) -> extern "C" fn(f64) -> f64 {
        match self {
            Function::Round => native!(libm::round, x),
            Function::Exp => native!(libm::exp, x),
            Function::Ln => native!(libm::log, x),
            Function::Log10 => native!(libm::log10, x),
            Function::Sin => native!(libm::sin, x),
            Function::Cos => native!(libm::cos, x),
            Function::Tan => native!(libm::tan, x),
            Function::Asin => native!(libm::asin, x),
            Function::Acos => native!(libm::acos, x),
            Function::Atan => native!(libm::atan, x),
            Function::Tanh => native!(libm::tanh, x),
        }
    }
}

impl Function2 {
    /// The implementation, callable from compiled code.
    pub fn native(self) -> extern "C" fn(f64, f64) -> f64 {
        match self {
            Function2::Pow => native!(libm::pow, x, y),
            Function2::Atan2 => native!(libm::atan2, x, y),
            Function2::Fmod => native!(libm::fmod, x, y),
        }
    }
}

/// The reals that fit an int lie in `-INT_LIMIT..INT_LIMIT`.
pub const INT_LIMIT: f64 = 9_223_372_036_854_775_808.0;

impl Unary {
    pub fn result(self, operand: Kind) -> Kind {
        match self {
            Unary::ToReal | Unary::FromBits(_) => Kind::Real,
            Unary::ToInt | Unary::Nearest | Unary::ToBits(_) => Kind::Int,
            _ => operand,
        }
    }

    /// Whether [`apply`](Self::apply) can fail.
    pub fn is_partial(self, operand: Kind) -> bool {
        matches!((self, operand), (Unary::Neg | Unary::Abs, Kind::Int) | (Unary::ToInt, _))
    }

    /// A real result may be NaN or infinite; [`finite`] checks that.
    #[inline]
    pub fn apply(self, kind: Kind, a: Word) -> Result<Word, Undefined> {
        let (int, real) = (a as i64, f64::from_bits(a));
        Ok(match (self, kind) {
            (Unary::Not, _) => a ^ 1,
            (Unary::Neg, Kind::Int) => int.checked_neg().ok_or(Undefined::Overflow)? as Word,
            (Unary::Abs, Kind::Int) => int.checked_abs().ok_or(Undefined::Overflow)? as Word,
            (Unary::Neg, _) => (-real).to_bits(),
            (Unary::Abs, _) => real.abs().to_bits(),
            (Unary::ToReal, _) => (int as f64).to_bits(),
            (Unary::ToInt, _) if (-INT_LIMIT..INT_LIMIT).contains(&real) => real as i64 as Word,
            (Unary::ToInt, _) => return Err(Undefined::Overflow),
            (Unary::Floor, _) => real.floor().to_bits(),
            (Unary::Ceil, _) => real.ceil().to_bits(),
            (Unary::Sqrt, _) => real.sqrt().to_bits(),
            (Unary::Call(function), _) => function.native()(real).to_bits(),
            (Unary::Nearest, _) => real.round_ties_even() as i64 as Word,
            (Unary::Field(field), _) => field.apply(a),
            (Unary::ToBits(Width::Single), _) => (real as f32).to_bits().into(),
            (Unary::FromBits(Width::Single), _) => f64::from(f32::from_bits(a as u32)).to_bits(),
            (Unary::ToBits(Width::Double) | Unary::FromBits(Width::Double), _) => a,
        })
    }
}

impl Binary {
    pub fn is_comparison(self) -> bool {
        matches!(self, Binary::Eq | Binary::Ne | Binary::Lt | Binary::Le | Binary::Gt | Binary::Ge)
    }

    pub fn result(self, operands: Kind) -> Kind {
        if self.is_comparison() { Kind::Bool } else { operands }
    }

    /// A real result may be NaN or infinite; [`finite`] checks that.
    #[inline]
    pub fn apply(self, kind: Kind, a: Word, b: Word) -> Result<Word, Undefined> {
        match kind {
            Kind::Real => self.on_reals(f64::from_bits(a), f64::from_bits(b)),
            Kind::Bool | Kind::Int => self.on_ints(a as i64, b as i64).map(|result| result as Word),
        }
    }

    #[inline]
    fn on_ints(self, a: i64, b: i64) -> Result<i64, Undefined> {
        match self {
            Binary::Div | Binary::Rem if b == 0 => return Err(Undefined::DivisionByZero),
            Binary::And => Some(a & b),
            Binary::Or => Some(a | b),
            Binary::Xor => Some(a ^ b),
            Binary::Add => a.checked_add(b),
            Binary::Sub => a.checked_sub(b),
            Binary::Mul => a.checked_mul(b),
            Binary::Div => a.checked_div(b),
            Binary::Rem => Some(a.wrapping_rem(b)),
            Binary::Min => Some(a.min(b)),
            Binary::Max => Some(a.max(b)),
            _ => Some(self.compare(a, b).into()),
        }
        .ok_or(Undefined::Overflow)
    }

    #[inline]
    fn on_reals(self, a: f64, b: f64) -> Result<Word, Undefined> {
        let result = match self {
            Binary::Div if b == 0.0 => return Err(Undefined::DivisionByZero),
            Binary::Add => a + b,
            Binary::Sub => a - b,
            Binary::Mul => a * b,
            Binary::Div => a / b,
            Binary::Min if a < b => a,
            Binary::Max if a > b => a,
            Binary::Min | Binary::Max => b,
            Binary::Call(function) => function.native()(a, b),
            _ => return Ok(self.compare(a, b).into()),
        };
        Ok(result.to_bits())
    }

    #[inline]
    fn compare<T: PartialOrd>(self, a: T, b: T) -> bool {
        match self {
            Binary::Eq => a == b,
            Binary::Ne => a != b,
            Binary::Lt => a < b,
            Binary::Le => a <= b,
            Binary::Gt => a > b,
            Binary::Ge => a >= b,
            _ => unreachable!("{self:?} does not apply to operands of this kind"),
        }
    }
}

/// Refuses a real that is NaN or infinite.
#[inline]
pub fn finite(kind: Kind, word: Word) -> Result<Word, Undefined> {
    if kind == Kind::Real && !f64::from_bits(word).is_finite() { Err(Undefined::NotFinite) } else { Ok(word) }
}
