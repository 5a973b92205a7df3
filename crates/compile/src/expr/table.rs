//! The functions on arrays that lookup tables are made of.

use super::Term;
use crate::builder::{Builder, Timing};
use crate::codes;
use crate::report::{Checked, error};
use ironbird_diagnostic::Span;
use ironbird_ir::model::{ExprId, Index, Type};
use ironbird_ir::op::Binary;
use ironbird_syntax::ast;

impl Builder<'_> {
    pub(super) fn length(&mut self, array: &ast::Expr, span: Span) -> Checked<ExprId> {
        match self.term(array)?.shape().first() {
            Some(&len) => Ok(self.int(len.into(), span)),
            None => self.refuse(error(codes::SHAPE_MISMATCH, array.span, "expected an array, found a single value")),
        }
    }

    /// An array of one dimension, with at least `least` elements.
    fn vector_term(&mut self, array: &ast::Expr, least: u32) -> Checked<Term> {
        let term = self.term(array)?;
        if matches!(term.shape(), &[len] if len >= least) {
            return Ok(term);
        }
        self.refuse(error(
            codes::SHAPE_MISMATCH,
            array.span,
            format!("expected an array of {least} or more single values"),
        ))
    }

    pub fn vector(&mut self, array: &ast::Expr, least: u32) -> Checked<Vec<ExprId>> {
        let term = self.vector_term(array, least)?;
        self.elements(term, array.span)
    }

    /// Whether each element is greater than the one before.
    pub(super) fn ascending(&mut self, array: &ast::Expr, span: Span) -> Checked<ExprId> {
        let mut elements = self.vector(array, 1)?;
        self.quantities(&mut elements)?;
        let mut tests = Vec::new();
        for pair in elements.windows(2) {
            let before = self.copy(pair[0])?;
            tests.push(self.binary(Binary::Lt, before, pair[1], span));
        }
        Ok(if tests.is_empty() { self.literal(Type::Bool, 1, span) } else { self.reduce(Binary::And, &tests, span) })
    }

    /// The i with `points[i] <= value < points[i + 1]`, or the nearest end. A follower holds each step of the bisection.
    pub(super) fn segment(&mut self, points: &ast::Expr, value: &ast::Expr, span: Span) -> Checked<ExprId> {
        let (term, value) = (self.vector_term(points, 2), self.scalar(value));
        let (term, value) = (term?, value?);
        let points = match term {
            Term::Signals(place) if place.shift.is_none() && self.site.timing == Timing::InTick => place,
            _ => {
                return self.refuse(error(
                    codes::MISPLACED,
                    span,
                    "`segment` takes a named array, in a model's equation",
                ));
            }
        };
        let sample = self.signal(points.first, false, span);
        self.quantities(&mut [sample, value])?;
        let last = points.len() - 2;
        let mut low = self.int(0, span);
        for step in (0..u32::BITS - last.leading_zeros()).rev() {
            let position = self.advanced(low, 1 << step, last, span);
            let point = self.element(points.first, Some(Index { position, len: points.len() }), points.prev, span);
            let mut pair = [point, self.copy(value)?];
            self.unify(&mut pair)?;
            let reached = self.binary(Binary::Le, pair[0], pair[1], span);
            let further = self.advanced(low, 1 << step, last, span);
            let chosen = self.choose(reached, further, low, span);
            let follower = self.follow(Term::Scalar(chosen), span)?;
            low = self.signal(follower.first, false, span);
        }
        Ok(low)
    }

    /// `min(low + step, last)`
    fn advanced(&mut self, low: ExprId, step: i64, last: u32, span: Span) -> ExprId {
        let (step, last) = (self.int(step, span), self.int(last.into(), span));
        let sum = self.binary(Binary::Add, low, step, span);
        self.binary(Binary::Min, sum, last, span)
    }
}
