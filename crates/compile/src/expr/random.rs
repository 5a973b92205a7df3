//! Random numbers in compiled code, from the two int signals that hold the states of [`GENERATORS`].

use crate::builder::Builder;
use ironbird_diagnostic::Span;
use ironbird_ir::model::{Assignment, ExprId, SignalId, Type};
use ironbird_ir::op::{Binary, Function, Unary};
use ironbird_ir::random::GENERATORS;
use std::f64::consts::TAU;

impl Builder<'_> {
    /// Takes both generators one step on.
    pub fn step_random(&mut self, states: [SignalId; 2], span: Span) -> [Assignment; 2] {
        [0, 1].map(|at| {
            let (state, (multiplier, modulus)) = (self.signal(states[at], false, span), GENERATORS[at]);
            let [multiplier, modulus] = [multiplier, modulus].map(|int| self.int(int, span));
            let product = self.binary(Binary::Mul, state, multiplier, span);
            Assignment {
                target: states[at],
                index: None,
                value: self.binary(Binary::Rem, product, modulus, span),
                span,
            }
        })
    }

    /// From 0 up to but not including 1.
    pub fn uniform(&mut self, states: [SignalId; 2], span: Span) -> ExprId {
        let [first, second] = self.fractions(states, span);
        let sum = self.binary(Binary::Add, first, second, span);
        let whole = self.unary(Unary::Floor, sum, span);
        self.binary(Binary::Sub, sum, whole, span)
    }

    /// Standard normal, by Box and Muller's transform.
    pub fn normal(&mut self, states: [SignalId; 2], span: Span) -> ExprId {
        let [first, second] = self.fractions(states, span);
        let logarithm = self.unary(Unary::Call(Function::Ln), first, span);
        let square = self.with_real(logarithm, Binary::Mul, -2.0);
        let (radius, angle) = (self.unary(Unary::Sqrt, square, span), self.with_real(second, Binary::Mul, TAU));
        let cosine = self.unary(Unary::Call(Function::Cos), angle, span);
        self.binary(Binary::Mul, radius, cosine, span)
    }

    fn fractions(&mut self, states: [SignalId; 2], span: Span) -> [ExprId; 2] {
        [0, 1].map(|at| {
            let state = self.signal(states[at], false, span);
            let state = self.widen(state);
            self.with_real(state, Binary::Div, GENERATORS[at].1 as f64)
        })
    }

    pub fn with_real(&mut self, a: ExprId, op: Binary, b: f64) -> ExprId {
        let b = self.literal(Type::Real, b.to_bits(), self.span(a));
        self.binary(op, a, b, self.span(a))
    }
}
