//! The types of the prefix and infix operators.

use super::Term;
use crate::builder::Builder;
use crate::codes;
use crate::report::{Checked, error};
use ironbird_diagnostic::Span;
use ironbird_ir::model::{ExprId, ExprKind, Type};
use ironbird_ir::op::{Binary, Function, Function2, Unary};
use ironbird_ir::{Value, Word};
use ironbird_syntax::ast::{self, BinaryOp};

impl Builder<'_> {
    pub(super) fn not(&mut self, operand: &ast::Expr, span: Span) -> Checked<ExprId> {
        let operand = self.typed(operand, Type::Bool)?;
        Ok(self.unary(Unary::Not, operand, span))
    }

    pub(super) fn negated(&mut self, operand: &ast::Expr, span: Span) -> Checked<ExprId> {
        let operand = self.scalar(operand)?;
        let ty = self.quantities(&mut [operand])?;
        // A negative number is one literal, as it is to the reader.
        if let ExprKind::Const(value) = self.model.exprs[operand].kind
            && let Ok(word) = Unary::Neg.apply(ty.kind(), value.word())
        {
            return Ok(self.literal(ty, word, span));
        }
        Ok(self.unary(Unary::Neg, operand, span))
    }

    /// `count ticks`
    pub(super) fn ticks(&mut self, count: &ast::Expr, span: Span) -> Checked<ExprId> {
        let (count, period) = (self.typed(count, Type::Int)?, self.period(span)?);
        if let ExprKind::Const(Value::Int(count)) = self.model.exprs[count].kind
            && let Some(length) = count.checked_mul(period)
        {
            return Ok(self.literal(Type::Duration, length as Word, span));
        }
        let period = self.literal(Type::Duration, period as Word, span);
        Ok(self.binary(Binary::Mul, period, count, span))
    }

    /// Gives operands one type, which must be one that has an order and a sum.
    pub(super) fn quantities(&mut self, operands: &mut [ExprId]) -> Checked<Type> {
        let is_quantity = |ty| matches!(ty, Type::Int | Type::Real | Type::Duration);
        if let Some(&odd) = operands.iter().find(|&&operand| !is_quantity(self.ty(operand))) {
            let message = format!("expected a number or a duration, found `{}`", self.type_name(self.ty(odd)));
            return self.refuse(error(codes::TYPE_MISMATCH, self.span(odd), message));
        }
        self.unify(operands)
    }

    /// It loops over a chain such as `a + b + c`, which can be too long to recurse into.
    pub(super) fn infix(&mut self, whole: &ast::Expr) -> Checked<ExprId> {
        let (mut first, mut links) = (whole, Vec::new());
        while let ast::ExprKind::Binary { op, left, right } = &first.kind {
            links.push((*op, right, first.span));
            first = left;
        }
        let mut chain = self.term(first);
        for (op, written, span) in links.into_iter().rev() {
            let right = self.term(written);
            chain = chain
                .and_then(|left| match op {
                    BinaryOp::Equal | BinaryOp::NotEqual => self.equality(op == BinaryOp::NotEqual, left, right?, span),
                    _ => {
                        let (left, right) = (self.single(left, first.span), self.single(right?, written.span));
                        self.combine(op, left?, right?, span)
                    }
                })
                .map(Term::Scalar);
        }
        self.single(chain?, whole.span)
    }

    fn combine(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> Checked<ExprId> {
        let op = match op {
            BinaryOp::And | BinaryOp::Or | BinaryOp::Implies => return self.logic(op, left, right, span),
            BinaryOp::Multiply | BinaryOp::Divide | BinaryOp::Div | BinaryOp::Mod => {
                return self.product(op, left, right, span);
            }
            BinaryOp::Equal => Binary::Eq,
            BinaryOp::NotEqual => Binary::Ne,
            BinaryOp::Less => Binary::Lt,
            BinaryOp::LessEqual => Binary::Le,
            BinaryOp::Greater => Binary::Gt,
            BinaryOp::GreaterEqual => Binary::Ge,
            BinaryOp::Add => Binary::Add,
            BinaryOp::Subtract => Binary::Sub,
        };
        let mut pair = [left, right];
        self.quantities(&mut pair)?;
        Ok(self.binary(op, pair[0], pair[1], span))
    }

    fn logic(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> Checked<ExprId> {
        let (left, right) = (self.convert(left, Type::Bool), self.convert(right, Type::Bool));
        let (mut left, right) = (left?, right?);
        if op == BinaryOp::Implies {
            left = self.unary(Unary::Not, left, self.span(left));
        }
        Ok(self.binary(if op == BinaryOp::And { Binary::And } else { Binary::Or }, left, right, span))
    }

    /// Arrays are equal if all their elements are.
    fn equality(&mut self, negated: bool, left: Term, right: Term, span: Span) -> Checked<ExprId> {
        let (compare, join) = if negated { (Binary::Ne, Binary::Or) } else { (Binary::Eq, Binary::And) };
        let pairs = self.pair_up(left, right, span)?.1;
        let tests: Vec<_> = pairs.into_iter().map(|(left, right)| self.binary(compare, left, right, span)).collect();
        Ok(self.reduce(join, &tests, span))
    }

    /// `left == right +- tolerance`
    pub(super) fn near(
        &mut self,
        negated: bool,
        left: &ast::Expr,
        right: &ast::Expr,
        tolerance: &ast::Expr,
        span: Span,
    ) -> Checked<ExprId> {
        let (left, right, margin) = (self.term(left), self.term(right), self.scalar(tolerance));
        let (pairs, margin) = (self.pair_up(left?, right?, span)?.1, margin?);
        if matches!(self.model.exprs[margin].kind, ExprKind::Const(Value::Int(..0) | Value::Real(..0.0))) {
            return self.refuse(error(codes::EMPTY_WINDOW, tolerance.span, "a tolerance cannot be negative"));
        }
        let (compare, join) = if negated { (Binary::Gt, Binary::Or) } else { (Binary::Le, Binary::And) };
        let mut tests = Vec::new();
        for (margin, (left, right)) in self.copies(margin, pairs.len())?.into_iter().zip(pairs) {
            let difference = self.combine(BinaryOp::Subtract, left, right, span)?;
            let mut pair = [self.unary(Unary::Abs, difference, span), margin];
            pair[1] = if self.ty(left) == Type::Duration { self.convert(margin, Type::Duration)? } else { margin };
            self.quantities(&mut pair)?;
            tests.push(self.binary(compare, pair[0], pair[1], span));
        }
        Ok(self.reduce(join, &tests, span))
    }

    fn product(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> Checked<ExprId> {
        use {BinaryOp::*, Type::*};
        let exact = |op, ty| (ExprKind::Binary(op, left, right), ty);
        let (kind, ty) = match (op, self.ty(left), self.ty(right)) {
            (Multiply, Int, ty @ (Int | Duration)) | (Multiply, ty @ Duration, Int) => exact(Binary::Mul, ty),
            (Div, ty @ (Int | Duration), Int) => exact(Binary::Div, ty),
            (Div, Duration, Duration) => exact(Binary::Div, Int),
            (Mod, ty @ Int, Int) | (Mod, ty @ Duration, Duration) => exact(Binary::Rem, ty),
            (Divide, Int, Int) => {
                let diagnostic = error(codes::INT_DIVISION, span, "`/` does not divide two ints");
                return self
                    .refuse(diagnostic.hint("write `div` to truncate, or make one side a real: `2.0`, `real(n)`"));
            }
            (Multiply, Int | Real, Int | Real) => return Ok(self.on_reals(Binary::Mul, left, right, span)),
            (Divide, Int | Real, Int | Real) | (Divide, Duration, Duration) => {
                return Ok(self.on_reals(Binary::Div, left, right, span));
            }
            (Mod, Int | Real, Int | Real) => {
                return Ok(self.on_reals(Binary::Call(Function2::Fmod), left, right, span));
            }
            (Multiply, Duration, Real) | (Multiply, Real, Duration) | (Divide, Duration, Int | Real) => {
                let scaled = self.on_reals(if op == Multiply { Binary::Mul } else { Binary::Div }, left, right, span);
                (ExprKind::Unary(Unary::ToInt, self.unary(Unary::Call(Function::Round), scaled, span)), Duration)
            }
            (_, left, right) => return self.no_product(op, left, right, span),
        };
        Ok(self.node(kind, ty, span))
    }

    fn no_product<T>(&mut self, op: BinaryOp, left: Type, right: Type, span: Span) -> Checked<T> {
        let symbol = match op {
            BinaryOp::Multiply => "*",
            BinaryOp::Divide => "/",
            BinaryOp::Div => "div",
            _ => "mod",
        };
        let message = format!("`{} {symbol} {}` has no meaning", self.type_name(left), self.type_name(right));
        let mut diagnostic = error(codes::TYPE_MISMATCH, span, message);
        if [left, right].contains(&Type::Duration) {
            diagnostic = diagnostic.hint("`seconds(d)` turns a duration into a real");
        }
        self.refuse(diagnostic)
    }

    pub(super) fn on_reals(&mut self, op: Binary, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let (left, right) = (self.widen(left), self.widen(right));
        self.binary(op, left, right, span)
    }
}
