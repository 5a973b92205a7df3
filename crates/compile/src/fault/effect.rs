//! What each operator makes of a value.

use super::operator::Kind;
use super::work::Sheet;
use ironbird_ir::fault::Site;
use ironbird_ir::model::{Assignment, ExprId, ExprKind, Index, SignalId, Type};
use ironbird_ir::op::{Binary, Function, Function2, Unary};

/// A `delay`'s ring of past values: the first of them, and how many there are.
pub type Line = (SignalId, u32);

impl Sheet<'_, '_> {
    /// The value of an active fault. Until that is assigned, `site.value` still has the previous tick's.
    pub fn effect(&mut self, kind: Kind, site: Site, line: Option<Line>) -> ExprId {
        let (x, held) = (self.read(site.original), self.read(site.value));
        let [a, b] = [self.fault.a, self.fault.b].map(|value| value.map(|value| self.read(value)));
        match (kind, a, b, line) {
            (Kind::Stuck, Some(a), ..) => a,
            (Kind::Offset, Some(a), ..) => self.op(x, Binary::Add, a),
            (Kind::Gain, Some(a), ..) => {
                let scaled = self.on_reals(x, Binary::Mul, a);
                self.like(x, scaled)
            }
            (Kind::Clamp, Some(a), Some(b), _) => self.clamp(x, a, b),
            (Kind::Noise, Some(a), ..) => self.noise(x, a, b),
            (Kind::Drift, Some(a), ..) => self.drift(x, a, b),
            (Kind::Spike, Some(a), ..) => self.spike(x, a, b),
            (Kind::Dropout, Some(a), ..) => {
                let is_lost = self.happens(a);
                self.choose(is_lost, b.unwrap_or(held), x)
            }
            (Kind::Delay, Some(a), _, Some(line)) => self.delay(x, held, a, line),
            (Kind::Quantise, Some(a), ..) => self.quantise(x, a, b),
            (Kind::Invert | Kind::BitFlip, ..) if self.builder.ty(x) == Type::Bool => self.unary(Unary::Not, x),
            (Kind::Invert, ..) => {
                // Negating would turn a real 0 into -0.
                let zero = self.builder.literal(self.builder.ty(x), 0, self.span);
                self.op(zero, Binary::Sub, x)
            }
            (Kind::BitFlip, Some(a), ..) => self.bit_flip(x, a, b),
            _ => held,
        }
    }

    fn unary(&mut self, op: Unary, a: ExprId) -> ExprId {
        self.builder.unary(op, a, self.span)
    }

    fn real(&mut self, value: f64) -> ExprId {
        self.builder.literal(Type::Real, value.to_bits(), self.span)
    }

    fn on_reals(&mut self, a: ExprId, op: Binary, b: ExprId) -> ExprId {
        let [a, b] = [a, b].map(|operand| self.builder.widen(operand));
        self.op(a, op, b)
    }

    fn rounded(&mut self, real: ExprId, ty: Type) -> ExprId {
        let whole = self.unary(Unary::Call(Function::Round), real);
        self.builder.node(ExprKind::Unary(Unary::ToInt, whole), ty, self.span)
    }

    /// A real in the type of `x`.
    fn like(&mut self, x: ExprId, real: ExprId) -> ExprId {
        match self.builder.ty(x) {
            Type::Real => real,
            ty => self.rounded(real, ty),
        }
    }

    fn shifted(&mut self, x: ExprId, by: ExprId) -> ExprId {
        let by = self.like(x, by);
        self.op(x, Binary::Add, by)
    }

    fn clamp(&mut self, x: ExprId, low: ExprId, high: ExprId) -> ExprId {
        let raised = self.op(x, Binary::Max, low);
        self.op(raised, Binary::Min, high)
    }

    fn happens(&mut self, probability: ExprId) -> ExprId {
        let draw = self.read(self.fault.draw);
        self.op(draw, Binary::Lt, probability)
    }

    /// How long the fault has been active, this tick included.
    fn elapsed(&mut self) -> ExprId {
        self.builder.since(self.fault.registers.from, self.span)
    }

    fn in_ticks(&mut self, length: ExprId) -> ExprId {
        let tick = self.int(self.builder.model.tick);
        self.builder.node(ExprKind::Binary(Binary::Div, length, tick), Type::Int, self.span)
    }

    fn noise(&mut self, x: ExprId, deviation: ExprId, mean: Option<ExprId>) -> ExprId {
        let normal = self.builder.normal(self.fault.registers.random, self.span);
        let noise = self.on_reals(deviation, Binary::Mul, normal);
        let noise = mean.map_or(noise, |mean| self.on_reals(noise, Binary::Add, mean));
        self.shifted(x, noise)
    }

    fn drift(&mut self, x: ExprId, rate: ExprId, limit: Option<ExprId>) -> ExprId {
        let (elapsed, second) = (self.elapsed(), self.real(1e9));
        let drift = self.on_reals(rate, Binary::Mul, elapsed);
        let mut drift = self.op(drift, Binary::Div, second);
        if let Some(limit) = limit {
            let high = self.builder.widen(limit);
            let low = self.unary(Unary::Neg, high);
            drift = self.clamp(drift, low, high);
        }
        self.shifted(x, drift)
    }

    fn spike(&mut self, x: ExprId, height: ExprId, probability: Option<ExprId>) -> ExprId {
        let strikes = match probability {
            Some(probability) => self.happens(probability),
            None => {
                let (elapsed, tick) = (self.elapsed(), self.int(self.builder.model.tick));
                self.op(elapsed, Binary::Eq, tick)
            }
        };
        let raised = self.op(x, Binary::Add, height);
        self.choose(strikes, raised, x)
    }

    /// The reader keeps what it had until the first late value arrives, so it never sees a value twice.
    fn delay(&mut self, x: ExprId, held: ExprId, length: ExprId, (first, len): Line) -> ExprId {
        let (elapsed, size) = (self.elapsed(), self.int(len.into()));
        let (now, lag, zero) = (self.in_ticks(elapsed), self.in_ticks(length), self.int(0));
        let (ahead, then) = (self.op(now, Binary::Max, zero), self.op(now, Binary::Sub, lag));
        let [put, taken] = [ahead, then].map(|tick| Index { position: self.op(tick, Binary::Rem, size), len });
        self.out.push(Assignment { target: first, index: Some(put), value: x, span: self.span });
        let ty = self.builder.ty(x);
        let late = self.builder.node(ExprKind::Element { first, index: taken, prev: false }, ty, self.span);
        let has_arrived = self.op(then, Binary::Gt, zero);
        self.choose(has_arrived, late, held)
    }

    fn quantise(&mut self, x: ExprId, step: ExprId, origin: Option<ExprId>) -> ExprId {
        let origin = origin.unwrap_or_else(|| self.real(0.0));
        let distance = self.on_reals(x, Binary::Sub, origin);
        let steps = self.on_reals(distance, Binary::Div, step);
        let steps = self.unary(Unary::Call(Function::Round), steps);
        let distance = self.on_reals(steps, Binary::Mul, step);
        let level = self.on_reals(distance, Binary::Add, origin);
        self.like(x, level)
    }

    /// Flips a bit of the count of `resolution`s in two's complement, as in a converter's register.
    fn bit_flip(&mut self, x: ExprId, bit: ExprId, resolution: Option<ExprId>) -> ExprId {
        let two = self.real(2.0);
        let weight = self.on_reals(two, Binary::Call(Function2::Pow), bit);
        let weight = self.rounded(weight, Type::Int);
        if resolution.is_none() && self.builder.ty(x) != Type::Real {
            let change = self.flip(x, weight);
            return self.op(x, Binary::Add, change);
        }
        let resolution = resolution.unwrap_or_else(|| self.real(1.0));
        let count = self.on_reals(x, Binary::Div, resolution);
        let count = self.rounded(count, Type::Int);
        let change = self.flip(count, weight);
        let change = self.on_reals(change, Binary::Mul, resolution);
        self.shifted(x, change)
    }

    /// What flipping the bit of this weight adds to a count. A negative count has the bits of -1 - count inverted.
    fn flip(&mut self, count: ExprId, weight: ExprId) -> ExprId {
        let [minus_one, zero, two] = [-1, 0, 2].map(|value| self.int(value));
        let (is_negative, inverted) = (self.op(count, Binary::Lt, zero), self.op(minus_one, Binary::Sub, count));
        let bits = self.choose(is_negative, inverted, count);
        let shifted = self.op(bits, Binary::Div, weight);
        let bit = self.op(shifted, Binary::Rem, two);
        let is_one = self.op(bit, Binary::Ne, zero);
        let (is_set, taken) = (self.op(is_one, Binary::Ne, is_negative), self.unary(Unary::Neg, weight));
        self.choose(is_set, taken, weight)
    }
}
