//! Makes the model's expression nodes, and converts between their types.

use crate::builder::Builder;
use crate::codes;
use crate::report::{Checked, error};
use ironbird_diagnostic::Span;
use ironbird_ir::model::{Expr, ExprId, ExprKind, Index, SignalId, Type};
use ironbird_ir::op::{Binary, Unary};
use ironbird_ir::{Value, Word};

impl Builder<'_> {
    pub fn node(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        self.model.exprs.push(Expr { kind, ty, span })
    }

    pub fn ty(&self, expr: ExprId) -> Type {
        self.model.exprs[expr].ty
    }

    pub fn span(&self, expr: ExprId) -> Span {
        self.model.exprs[expr].span
    }

    pub fn literal(&mut self, ty: Type, word: Word, span: Span) -> ExprId {
        self.node(ExprKind::Const(Value::from_word(ty.kind(), word)), ty, span)
    }

    pub fn int(&mut self, value: i64, span: Span) -> ExprId {
        self.literal(Type::Int, value as Word, span)
    }

    pub fn signal(&mut self, signal: SignalId, prev: bool, span: Span) -> ExprId {
        let (facts, ty) = (self.facts[signal.index()], self.model.signals[signal].ty);
        match facts.default {
            Some(word) if facts.constant => self.literal(ty, word, span),
            _ if prev => self.node(ExprKind::Prev(signal), ty, span),
            _ => self.node(ExprKind::Signal(signal), ty, span),
        }
    }

    /// An operator whose result has the type of its operand.
    pub fn unary(&mut self, op: Unary, operand: ExprId, span: Span) -> ExprId {
        self.node(ExprKind::Unary(op, operand), self.ty(operand), span)
    }

    /// A comparison, or an operator whose result has the type of its left operand.
    pub fn binary(&mut self, op: Binary, left: ExprId, right: ExprId, span: Span) -> ExprId {
        self.check_text_comparison(left, right, span);
        let ty = if op.is_comparison() { Type::Bool } else { self.ty(left) };
        self.node(ExprKind::Binary(op, left, right), ty, span)
    }

    pub fn choose(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId, span: Span) -> ExprId {
        self.node(ExprKind::If(condition, then, otherwise), self.ty(then), span)
    }

    /// Joins one or more operands in a balanced tree, so that its depth stays small.
    pub fn reduce(&mut self, op: Binary, operands: &[ExprId], span: Span) -> ExprId {
        if let &[only] = operands {
            return only;
        }
        let (left, right) = operands.split_at(operands.len().div_ceil(2));
        let (left, right) = (self.reduce(op, left, span), self.reduce(op, right, span));
        self.binary(op, left, right, span)
    }

    /// An int, or a duration's nanoseconds, as a real.
    pub fn widen(&mut self, expr: ExprId) -> ExprId {
        let Expr { kind, ty, span } = self.model.exprs[expr];
        match kind {
            _ if ty == Type::Real => expr,
            ExprKind::Const(Value::Int(value)) => self.literal(Type::Real, (value as f64).to_bits(), span),
            _ => self.node(ExprKind::Unary(Unary::ToReal, expr), Type::Real, span),
        }
    }

    pub fn convert(&mut self, expr: ExprId, wanted: Type) -> Checked<ExprId> {
        let found = self.ty(expr);
        let hint = match (found, wanted) {
            _ if found == wanted => return Ok(expr),
            (Type::Int, Type::Real) => return Ok(self.widen(expr)),
            (Type::Real, Type::Int) => Some("`round`, `floor` and `ceil` turn a real into an int"),
            (Type::Int | Type::Real, Type::Duration) => Some("a duration has a unit, as in `10 ms` or `10 ticks`"),
            (Type::Duration, Type::Real) => Some("`seconds(d)` turns a duration into a real"),
            (Type::Int | Type::Real, Type::Bool) => Some("compare it with something, as in `x != 0`"),
            (Type::Bool, Type::Int | Type::Real) => Some("write `if c then 1 else 0`"),
            _ => None,
        };
        let message = format!("expected `{}`, found `{}`", self.type_name(wanted), self.type_name(found));
        let mut diagnostic = error(codes::TYPE_MISMATCH, self.span(expr), message);
        diagnostic.hint = hint.map(str::to_owned);
        self.refuse(diagnostic)
    }

    /// Gives all operands one type: that of the first, or `real` where ints meet reals.
    pub fn unify(&mut self, operands: &mut [ExprId]) -> Checked<Type> {
        let has = |ty| operands.iter().any(|&operand| self.ty(operand) == ty);
        let ty = match self.ty(operands[0]) {
            Type::Int | Type::Real if has(Type::Duration) => Type::Duration,
            Type::Int if has(Type::Real) => Type::Real,
            first => first,
        };
        for operand in operands {
            *operand = self.convert(*operand, ty)?;
        }
        Ok(ty)
    }

    /// The same expression again, since nodes other than leaves have one user each.
    pub fn copy(&mut self, expr: ExprId) -> Checked<ExprId> {
        let Expr { kind, ty, span } = self.model.exprs[expr];
        let kind = match kind {
            ExprKind::Const(_) | ExprKind::Time | ExprKind::Signal(_) | ExprKind::Prev(_) => return Ok(expr),
            ExprKind::Element { first, index, prev } => {
                ExprKind::Element { first, index: self.copy_index(index)?, prev }
            }
            ExprKind::Bounded(index) => ExprKind::Bounded(self.copy_index(index)?),
            ExprKind::Unary(op, a) => ExprKind::Unary(op, self.copy(a)?),
            ExprKind::Binary(op, a, b) => ExprKind::Binary(op, self.copy(a)?, self.copy(b)?),
            ExprKind::If(a, b, c) => ExprKind::If(self.copy(a)?, self.copy(b)?, self.copy(c)?),
        };
        self.make_room(0, 1, span)?;
        Ok(self.node(kind, ty, span))
    }

    pub fn copy_index(&mut self, index: Index) -> Checked<Index> {
        Ok(Index { position: self.copy(index.position)?, ..index })
    }

    /// The expression and then copies of it, `count` in all.
    pub fn copies(&mut self, expr: ExprId, count: usize) -> Checked<Vec<ExprId>> {
        (0..count).map(|at| if at == 0 { Ok(expr) } else { self.copy(expr) }).collect()
    }
}
