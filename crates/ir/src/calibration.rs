//! What a model keeps of its A2L files: who drives what, conversions, and records in a C part's memory.

use crate::model::{ExprId, InstanceId, SignalId};
use ironbird_diagnostic::Span;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The raw value of a characteristic that no test has calibrated, so that C keeps its own.
pub const UNCALIBRATED: f64 = f64::MAX;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Calibration {
    /// The path of each `a2l` part's file, and where that is written.
    pub files: BTreeMap<InstanceId, (String, Span)>,
    pub driven: BTreeMap<SignalId, Drive>,
    /// They show A2L objects, and changing them would change nothing else.
    pub shown: BTreeSet<SignalId>,
    /// What nothing computes or heeds in this profile, and no scenario that runs may name.
    pub unreached: BTreeSet<SignalId>,
}

/// Once `request` is tuned or swept, a signal has this value in place of its own.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Drive {
    pub request: SignalId,
    /// Reads parameters alone.
    pub value: ExprId,
    /// The request reaches a C part's memory, whatever becomes of this signal.
    pub is_in_memory: bool,
}

/// A real function of one real. It becomes a model's expression or C, which compute the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Curve {
    Input,
    /// NaN where the function has no value.
    Number(f64),
    Binary(Operator, Box<[Curve; 2]>),
    /// The first where the input is below the bound, and else the second.
    Split(f64, Box<[Curve; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    Add,
    Mul,
    Div,
}

impl Curve {
    fn with(self, operator: Operator, other: Curve) -> Curve {
        let neutral = if operator == Operator::Add { 0.0 } else { 1.0 };
        if other == Curve::Number(neutral) { self } else { Curve::Binary(operator, Box::new([self, other])) }
    }

    pub fn plus(self, term: f64) -> Curve {
        self.with(Operator::Add, Curve::Number(term))
    }

    pub fn times(self, factor: f64) -> Curve {
        self.with(Operator::Mul, Curve::Number(factor))
    }

    pub fn over(self, divisor: Curve) -> Curve {
        self.with(Operator::Div, divisor)
    }

    pub fn line(slope: f64, offset: f64) -> Curve {
        if slope == 0.0 { Curve::Number(offset) } else { Curve::Input.times(slope).plus(offset) }
    }

    /// Each piece with the input from which it holds, in rising order. The first also holds below.
    fn pieces(pieces: &[(f64, Curve)]) -> Curve {
        match pieces.split_at(pieces.len() / 2) {
            ([], [(_, only)]) => only.clone(),
            (low, high @ [(bound, _), ..]) => Curve::Split(*bound, Box::new([Curve::pieces(low), Curve::pieces(high)])),
            _ => Curve::Number(f64::NAN),
        }
    }

    /// Each piece with its least and greatest input, in rising order.
    pub fn ranges(ranges: impl IntoIterator<Item = (f64, f64, Curve)>, elsewhere: f64) -> Curve {
        let gap = |from| (from, Curve::Number(elsewhere));
        let pieces = ranges.into_iter().flat_map(|(least, greatest, piece)| [(least, piece), gap(greatest.next_up())]);
        Curve::pieces(&Vec::from_iter([gap(f64::MIN)].into_iter().chain(pieces)))
    }

    /// Straight lines through points in rising order.
    pub fn through(points: &[(f64, f64)]) -> Curve {
        let piece = |(at, &(x, y)): (usize, &(f64, f64))| match points.get(at + 1).filter(|next| next.0 > x) {
            Some(next) => (x, Curve::Input.plus(-x).times(next.1 - y).over(Curve::Number(next.0 - x)).plus(y)),
            None => (x, Curve::Number(y)),
        };
        Curve::pieces(&Vec::from_iter(points.iter().enumerate().map(piece)))
    }

    /// The output of the nearest of points in rising order.
    pub fn nearest(points: &[(f64, f64)]) -> Curve {
        let piece =
            |(at, &(x, y)): (usize, &(f64, f64))| (x.midpoint(points[at.saturating_sub(1)].0), Curve::Number(y));
        Curve::pieces(&Vec::from_iter(points.iter().enumerate().map(piece)))
    }

    pub fn at(&self, input: f64) -> f64 {
        match self {
            Curve::Input => input,
            Curve::Number(number) => *number,
            Curve::Binary(Operator::Add, both) => both[0].at(input) + both[1].at(input),
            Curve::Binary(Operator::Mul, both) => both[0].at(input) * both[1].at(input),
            Curve::Binary(Operator::Div, both) => both[0].at(input) / both[1].at(input),
            Curve::Split(bound, both) => both[usize::from(input >= *bound)].at(input),
        }
    }
}

/// With its size in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Number {
    Unsigned(u32),
    Signed(u32),
    Float(u32),
}

impl Number {
    pub fn size(self) -> u32 {
        let (Number::Unsigned(size) | Number::Signed(size) | Number::Float(size)) = self;
        size
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    pub number: Number,
    pub count: u32,
    /// It holds an axis's number of points, which must be this.
    pub points: Option<u32>,
}

/// What lies at a symbol: fields as a C struct has them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// In bytes from the symbol.
    pub offset: u64,
    pub fields: Vec<Field>,
    /// The field that is meant.
    pub own: usize,
    /// Its first index changes from each element to the next, and not its last.
    pub x_is_fastest: bool,
    pub is_reversed: bool,
    /// One run of bits.
    pub mask: Option<u64>,
    /// C may keep it in an enum, whose sign the compiler chooses.
    pub is_labelled: bool,
}

impl Record {
    pub fn field(&self) -> Field {
        self.fields[self.own]
    }

    /// The least and greatest raw value that it holds, and that a real holds exactly.
    pub fn range(&self) -> (f64, f64) {
        let power = |bits: u32| (1u64 << bits.min(53)) as f64;
        match (self.mask, self.field().number) {
            (Some(mask), _) => (0.0, power(mask.count_ones()) - 1.0),
            (_, Number::Unsigned(size)) => (0.0, power(size * 8) - 1.0),
            (_, Number::Signed(size)) => (-power(size * 8 - 1), power(size * 8 - 1) - 1.0),
            (_, Number::Float(4)) => (f32::MIN.into(), f32::MAX.into()),
            (_, Number::Float(_)) => (-1e300, 1e300),
        }
    }
}

/// How a C variable is reached as an A2L file describes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Access {
    pub record: Record,
    /// The steps from a raw value to the port's, for an output. A parameter is raw already.
    pub reading: Vec<Curve>,
}
