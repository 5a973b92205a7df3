//! Intervals of bools, ints and reals alike. Each operator allows all that `oracle::reals` does, so that a solver can
//! check a proof that rests on them.

use super::Number;
use crate::fact::double;
use ironbird_ir::Kind;
use ironbird_ir::op::{Binary, Function, Function2, Unary};

/// The ints below this are doubles, and so are their sums and products while they stay below it.
const EXACT: f64 = (1u64 << 53) as f64;
/// More than is lost by rounding a bound and then the result itself, and more than the oracle allows for underflow.
const RELATIVE: f64 = 4.0 * f64::EPSILON;
const ABSOLUTE: f64 = 2e-30;

/// An infinite end is no bound. Where no value is possible, any interval is right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub min: f64,
    pub max: f64,
}

impl Interval {
    pub const ALL: Interval = Interval::new(f64::NEG_INFINITY, f64::INFINITY);
    pub const NONE: Interval = Interval::new(f64::INFINITY, f64::NEG_INFINITY);
    pub const ZERO: Interval = Interval::new(0.0, 0.0);
    pub const ONE: Interval = Interval::new(1.0, 1.0);

    pub const fn new(min: f64, max: f64) -> Self {
        Interval { min, max }
    }

    pub fn of(kind: Kind, value: Number) -> Self {
        match kind {
            Kind::Real if double(value).is_finite() => Interval::new(double(value), double(value)),
            Kind::Real => Interval::ALL,
            _ => Interval::ints((value, value)),
        }
    }

    pub fn ints((min, max): (Number, Number)) -> Self {
        Interval::new(min as f64, max as f64).outward(Kind::Int)
    }

    pub fn bool(can_be_false: bool, can_be_true: bool) -> Self {
        Interval::new(u8::from(!can_be_false).into(), u8::from(can_be_true).into())
    }

    fn around(size: f64) -> Self {
        Interval::new(-size, size)
    }

    pub fn is_empty(self) -> bool {
        self.min > self.max
    }

    pub fn lies_in(self, other: Self) -> bool {
        other.min <= self.min && self.max <= other.max
    }

    fn has_zero(self) -> bool {
        Interval::ZERO.lies_in(self)
    }

    pub fn is_finite(self) -> bool {
        self.lies_in(Interval::around(f64::MAX))
    }

    fn size(self) -> f64 {
        self.min.abs().max(self.max.abs())
    }

    pub fn hull(self, other: Self) -> Self {
        Interval::new(self.min.min(other.min), self.max.max(other.max))
    }

    pub fn meet(self, other: Self) -> Self {
        Interval::new(self.min.max(other.min), self.max.min(other.max))
    }

    /// With room for rounding, which never crosses zero.
    fn outward(self, kind: Kind) -> Self {
        let up = |bound: f64| match bound.max(f64::MIN) {
            bound if kind != Kind::Real && bound.abs() < EXACT => bound,
            bound if bound <= 0.0 => (bound - bound * RELATIVE + ABSOLUTE).min(0.0),
            bound => bound + bound * RELATIVE + ABSOLUTE,
        };
        Interval::new(-up(-self.min), up(self.max))
    }

    /// How far rounding can have moved a result that lies in it.
    pub fn error(self) -> Self {
        Interval::around(self.size() * RELATIVE + ABSOLUTE)
    }

    fn whole(self) -> Self {
        Interval::new(self.min.floor(), self.max.ceil())
    }

    pub fn negated(self) -> Self {
        Interval::new(-self.max, -self.min)
    }

    pub fn plus(self, other: Self, kind: Kind) -> Self {
        Interval::new(self.min + other.min, self.max + other.max).outward(kind)
    }

    /// A corner that is NaN has an end without a bound, and the corners beside it say what follows from that.
    fn corners(self, other: Self, op: fn(f64, f64) -> f64) -> Self {
        let corners = [self.min, self.max].into_iter().flat_map(|a| [op(a, other.min), op(a, other.max)]);
        let corners = corners.map(|corner| if corner.is_nan() { 0.0 } else { corner });
        corners.fold(Interval::NONE, |all, corner| all.hull(Interval::new(corner, corner)))
    }

    pub fn times(self, other: Self, kind: Kind) -> Self {
        self.corners(other, |a, b| a * b).outward(kind)
    }

    pub fn over(self, other: Self) -> Self {
        if other.has_zero() { Interval::ALL } else { self.corners(other, |a, b| a / b).outward(Kind::Real) }
    }

    /// Euclidean, as is the remainder.
    pub fn quotient(self, other: Self) -> Self {
        let exact = self.over(other);
        if other.min > 0.0 { Interval::new(exact.min.floor(), exact.max.floor()) } else { exact.whole() }
    }

    pub fn remainder(divisor: Self) -> Self {
        let below = Interval::new(1.0, divisor.size()).plus(Interval::ONE.negated(), Kind::Int);
        if divisor.has_zero() { Interval::ALL } else { below }
    }

    pub fn unary(self, op: Unary) -> Self {
        match op {
            Unary::Neg => self.negated(),
            Unary::Abs => Interval::new(self.min.max(-self.max).max(0.0), self.size()),
            Unary::Floor | Unary::Ceil | Unary::ToInt | Unary::Call(Function::Round) => self.whole(),
            // It saturates.
            Unary::Nearest => self.whole().hull(Interval::ZERO),
            Unary::ToReal => self.outward(Kind::Int),
            Unary::Sqrt if self.min >= 0.0 => self.hull(Interval::ONE),
            Unary::Call(Function::Sin | Function::Cos | Function::Tanh) => Interval::around(1.0),
            Unary::Call(Function::Atan) => Interval::around(2.0),
            Unary::Call(Function::Asin | Function::Acos) if self.size() <= 1.0 => Interval::around(4.0),
            Unary::Call(Function::Ln | Function::Log10) if self.min > 0.0 => Interval::around(745.0),
            Unary::Call(Function::Exp) if self.max <= 0.0 => Interval::new(0.0, 1.0),
            Unary::Call(Function::Exp) if self.max <= 709.0 => Interval::new(0.0, f64::MAX),
            _ => Interval::ALL,
        }
    }

    /// For reals.
    pub fn binary(self, op: Binary, other: Self) -> Self {
        match op {
            Binary::Lt => Interval::bool(self.max >= other.min, self.min < other.max),
            Binary::Add => self.plus(other, Kind::Real),
            Binary::Sub => self.plus(other.negated(), Kind::Real),
            Binary::Mul => self.times(other, Kind::Real),
            Binary::Div => self.over(other),
            Binary::Call(Function2::Atan2) => Interval::around(4.0),
            Binary::Call(Function2::Fmod) if !other.has_zero() => Interval::around(other.size()),
            _ => Interval::ALL,
        }
    }
}
