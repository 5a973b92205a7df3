//! Logic and arithmetic.

use super::builder::{Builder, constant};
use super::types::{Cell, Ty};
use super::{Checked, Flat, Translation};
use ironbird_diagnostic::Span;
use ironbird_ir::Value;
use ironbird_ir::model::{Expr, ExprKind, Type};
use ironbird_ir::op::{Binary, Unary};

const BOOL: (&str, &[Type]) = ("`bool`", &[Type::Bool]);
const INT: (&str, &[Type]) = ("`int`", &[Type::Int]);
const REAL: (&str, &[Type]) = ("`real`", &[Type::Real]);
const NUMBER: (&str, &[Type]) = ("`int` or `real`", &[Type::Int, Type::Real]);

impl Translation<'_> {
    fn scalar(&self, value: Flat, (expected, allowed): (&str, &[Type]), span: Span) -> Checked<Expr> {
        match value.ty {
            Ty::Scalar(ty, _) if allowed.contains(&ty) => Ok(value.scalars[0]),
            _ => Err(self.mismatch(expected, &value.ty, span)),
        }
    }

    pub fn prefix(&mut self, operator: &str, operand: Flat, span: Span) -> Checked<Expr> {
        let (op, allowed) = match operator {
            "not" => (Unary::Not, BOOL),
            "-" => (Unary::Neg, NUMBER),
            "real" => (Unary::ToReal, INT),
            _ => (Unary::ToInt, REAL),
        };
        let (operand, builder) = (self.scalar(operand, allowed, span)?, &mut self.builder);
        let operand = match (op, operand.kind) {
            (Unary::ToInt, _) => builder.unary(Unary::Floor, operand, span),
            (Unary::ToReal, ExprKind::Const(Value::Int(value))) if value.unsigned_abs() < 1 << 49 => {
                return Ok(builder.real(value as f64, span));
            }
            // Through a signal, so that it cannot become a constant that is folded in doubles.
            (Unary::ToReal, _) => {
                let signal = builder.set_aside(operand);
                builder.read(signal, span)
            }
            _ => operand,
        };
        Ok(builder.unary(op, operand, span))
    }

    /// Both operands have the same type.
    pub fn infix(&mut self, operator: &str, left: Flat, right: &[Expr], span: Span) -> Checked<Expr> {
        let (op, allowed) = match operator {
            "=" => return Ok(self.builder.compare_each(Binary::Eq, Binary::And, &left.scalars, right, span)),
            "<>" => return Ok(self.builder.compare_each(Binary::Ne, Binary::Or, &left.scalars, right, span)),
            "and" => (Binary::And, BOOL),
            "or" | "=>" => (Binary::Or, BOOL),
            "xor" => (Binary::Ne, BOOL),
            "<" => (Binary::Lt, NUMBER),
            "<=" => (Binary::Le, NUMBER),
            ">" => (Binary::Gt, NUMBER),
            ">=" => (Binary::Ge, NUMBER),
            "+" => (Binary::Add, NUMBER),
            "-" => (Binary::Sub, NUMBER),
            "*" => (Binary::Mul, NUMBER),
            "/" => (Binary::Div, REAL),
            "div" => (Binary::Div, INT),
            _ => (Binary::Rem, INT),
        };
        let (left, builder) = (self.scalar(left, allowed, span)?, &mut self.builder);
        let left = if operator == "=>" { builder.unary(Unary::Not, left, left.span) } else { left };
        Ok(match op {
            Binary::Div | Binary::Rem => builder.divide(op, left, right[0], span),
            _ => builder.binary(op, left, right[0], span),
        })
    }
}

impl Builder {
    pub fn compare_each(&mut self, op: Binary, join: Binary, left: &[Expr], right: &[Expr], span: Span) -> Expr {
        let each: Vec<Expr> = left.iter().zip(right).map(|(&a, &b)| self.binary(op, a, b, span)).collect();
        let joined = each.into_iter().reduce(|all, one| self.binary(join, all, one, span));
        joined.unwrap_or(constant(Value::Bool(op == Binary::Eq), span))
    }

    /// Division by zero is no fault in Lustre, but any value.
    fn divide(&mut self, op: Binary, a: Expr, b: Expr, span: Span) -> Expr {
        let b = self.shared(b);
        let zero = if b.ty == Type::Real { self.real(0.0, span) } else { constant(Value::Int(0), span) };
        let literal = match b.kind {
            ExprKind::Const(value) => Some(value),
            ExprKind::Signal(signal) if b.ty == Type::Real => self.model.signals[signal].initial.and_then(|initial| {
                if let ExprKind::Const(value) = self.model.exprs[initial].kind { Some(value) } else { None }
            }),
            _ => None,
        };
        if literal.is_some_and(|value| value.word() != 0) {
            return self.quotient(op, a, b, span);
        }
        let name = format!("division by zero {}", self.model.signals.len());
        let open = self.free(Cell { name, ty: b.ty, range: None }, span);
        // The parts of a quotient may be worked out even when the choice passes it by.
        let one = if b.ty == Type::Real { self.real(1.0, span) } else { constant(Value::Int(1), span) };
        let is_zero = self.binary(Binary::Eq, b, zero, span);
        let is_zero = self.shared(is_zero);
        let divisor = self.choose(is_zero, one, b, span);
        let divisor = self.shared(divisor);
        let quotient = self.quotient(op, a, divisor, span);
        self.choose(is_zero, self.read(open, span), quotient, span)
    }

    /// On ints it is Euclidean, where the model's own truncates. `b` is shared, and not zero.
    fn quotient(&mut self, op: Binary, a: Expr, b: Expr, span: Span) -> Expr {
        if b.ty == Type::Real {
            return self.binary(op, a, b, span);
        }
        let a = self.shared(a);
        let (truncated, rest) = (self.binary(op, a, b, span), self.binary(Binary::Rem, a, b, span));
        let borrow = self.clamp(rest, -1, 0, span);
        let (step, apply) = match op {
            Binary::Div => (self.clamp(b, -1, 1, span), Binary::Add),
            _ => (self.unary(Unary::Abs, b, span), Binary::Sub),
        };
        let correction = self.binary(Binary::Mul, borrow, step, span);
        self.binary(apply, truncated, correction, span)
    }

    fn clamp(&mut self, value: Expr, min: i64, max: i64, span: Span) -> Expr {
        let capped = self.binary(Binary::Min, value, constant(Value::Int(max), span), span);
        self.binary(Binary::Max, constant(Value::Int(min), span), capped, span)
    }
}
