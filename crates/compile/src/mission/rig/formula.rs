//! The formulas of a track's generator, in terms of its registers.

use crate::builder::Builder;
use ironbird_diagnostic::Span;
use ironbird_ir::mission::Register;
use ironbird_ir::model::{Assignment, ExprId, ExprKind, SignalId, Type};
use ironbird_ir::op::{Binary, Function, Unary};
use std::f64::consts::TAU;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Formula {
    Line,
    Slope,
    Wave,
    Noise,
    Expression(ExprId),
}

struct Pen<'p, 'a> {
    builder: &'p mut Builder<'a>,
    first: SignalId,
    span: Span,
    out: Vec<Assignment>,
}

impl Builder<'_> {
    /// The assignments that give `signal` its value. `first` is the first register.
    pub(super) fn generate(
        &mut self,
        formula: Formula,
        is_blended: bool,
        signal: SignalId,
        first: SignalId,
        span: Span,
    ) -> Vec<Assignment> {
        let mut pen = Pen { builder: self, first, span, out: Vec::new() };
        let mut value = match formula {
            Formula::Line => pen.line(),
            Formula::Slope => pen.around(|pen| pen.since(Register::Began, 1e9)),
            Formula::Wave => pen.around(Pen::wave),
            Formula::Noise => pen.around(Pen::normal),
            Formula::Expression(value) => value,
        };
        if is_blended {
            value = pen.blended(value);
        }
        if pen.builder.ty(value) != pen.builder.model.signals[signal].ty {
            let rounded = pen.call(Function::Round, value);
            value = pen.builder.node(ExprKind::Unary(Unary::ToInt, rounded), Type::Int, span);
        }
        pen.assign(signal, value);
        pen.out
    }

    /// The time since the one that a signal holds.
    pub fn since(&mut self, began: SignalId, span: Span) -> ExprId {
        let (time, began) = (self.node(ExprKind::Time, Type::Duration, span), self.signal(began, false, span));
        self.binary(Binary::Sub, time, began, span)
    }
}

impl Pen<'_, '_> {
    fn assign(&mut self, target: SignalId, value: ExprId) {
        self.out.push(Assignment { target, index: None, value, span: self.span });
    }

    fn read(&mut self, register: Register) -> ExprId {
        self.builder.signal(register.of(self.first), false, self.span)
    }

    fn op(&mut self, a: ExprId, op: Binary, b: ExprId) -> ExprId {
        self.builder.binary(op, a, b, self.span)
    }

    fn scaled(&mut self, a: ExprId, op: Binary, by: f64) -> ExprId {
        self.builder.with_real(a, op, by)
    }

    fn with(&mut self, register: Register, op: Binary, b: ExprId) -> ExprId {
        let a = self.read(register);
        self.op(a, op, b)
    }

    fn call(&mut self, function: Function, a: ExprId) -> ExprId {
        self.builder.unary(Unary::Call(function), a, self.span)
    }

    /// The time since a register's, in units of so many nanoseconds.
    fn since(&mut self, register: Register, unit: f64) -> ExprId {
        let time = self.builder.since(register.of(self.first), self.span);
        let time = self.builder.widen(time);
        self.scaled(time, Binary::Div, unit)
    }

    /// `Base + A * shape`
    fn around(&mut self, shape: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        let shape = shape(self);
        let scaled = self.with(Register::A, Binary::Mul, shape);
        self.with(Register::Base, Binary::Add, scaled)
    }

    fn line(&mut self) -> ExprId {
        self.between([Register::Base, Register::A], Register::Began, Register::B)
    }

    /// From one register to another over some ticks. Dividing last keeps round values round, and the end is exact.
    fn between(&mut self, [from, to]: [Register; 2], began: Register, length: Register) -> ExprId {
        let tick = self.builder.model.tick as f64;
        let ([ticks, again], start, length) =
            ([(); 2].map(|()| self.since(began, tick)), self.read(from), self.read(length));
        let rise = self.with(to, Binary::Sub, start);
        let risen = self.op(rise, Binary::Mul, ticks);
        let risen = self.op(risen, Binary::Div, length);
        let (value, is_done, end) =
            (self.op(start, Binary::Add, risen), self.op(again, Binary::Ge, length), self.read(to));
        self.builder.choose(is_done, end, value, self.span)
    }

    fn wave(&mut self) -> ExprId {
        let [time, again] = [(); 2].map(|()| self.since(Register::Began, 1e9));
        let swept = self.with(Register::C, Binary::Mul, time);
        let frequency = self.with(Register::B, Binary::Add, swept);
        let turns = self.op(frequency, Binary::Mul, again);
        let angle = self.scaled(turns, Binary::Mul, TAU);
        self.call(Function::Sin, angle)
    }

    fn normal(&mut self) -> ExprId {
        let states = Register::RANDOM.map(|register| register.of(self.first));
        self.out.extend(self.builder.step_random(states, self.span));
        self.builder.normal(states, self.span)
    }

    fn blended(&mut self, value: ExprId) -> ExprId {
        self.assign(Register::Raw.of(self.first), value);
        self.between([Register::Origin, Register::Raw], Register::BlendBegan, Register::BlendLength)
    }
}
