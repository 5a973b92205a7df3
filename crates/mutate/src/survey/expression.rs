//! The faults of an expression.

use super::Survey;
use crate::fault::{Change, FaultKind, Owner};
use ironbird_diagnostic::Span;
use ironbird_ir::Value;
use ironbird_ir::model::{Expr, ExprId, ExprKind, Role, SignalId, Type, Work};
use ironbird_ir::op::{Binary, Unary};

/// How many declarations away a signal may be, to be mistaken for another.
const NEARBY: usize = 32;

/// What an operator is mistaken for, and how that is written.
fn mistaken(op: Binary) -> Option<(Binary, &'static str)> {
    Some(match op {
        Binary::And => (Binary::Or, "or"),
        Binary::Or => (Binary::And, "and"),
        Binary::Add => (Binary::Sub, "-"),
        Binary::Sub | Binary::Mul => (Binary::Add, "+"),
        Binary::Div => (Binary::Mul, "*"),
        Binary::Rem => (Binary::Div, "div"),
        Binary::Min => (Binary::Max, "max"),
        Binary::Max => (Binary::Min, "min"),
        Binary::Lt => (Binary::Le, "<="),
        Binary::Le => (Binary::Lt, "<"),
        Binary::Gt => (Binary::Ge, ">="),
        Binary::Ge => (Binary::Gt, ">"),
        Binary::Eq | Binary::Ne | Binary::Xor | Binary::Call(_) => return None,
    })
}

impl Survey<'_> {
    pub(super) fn root(&mut self, id: ExprId) {
        self.expression(id, None);
    }

    /// What has the span of the expression around it was made by the compiler, as for `rising(x)`.
    fn expression(&mut self, id: ExprId, outer: Option<Expr>) {
        if !self.seen.insert((self.owner, id)) {
            return;
        }
        let expr = self.model.exprs[id];
        if let ExprKind::Unary(Unary::ToReal, inner) = expr.kind {
            return self.expression(inner, outer);
        }
        if outer.is_none_or(|outer| outer.span != expr.span) {
            let is_negated = outer.is_some_and(|outer| matches!(outer.kind, ExprKind::Unary(Unary::Not, _)));
            let is_compound = matches!(expr.kind, ExprKind::Const(_) | ExprKind::Unary(Unary::Not, _))
                || matches!(expr.kind, ExprKind::Binary(Binary::And | Binary::Or, _, b) if self.span(b) != expr.span);
            if expr.ty == Type::Bool && !is_negated && !is_compound {
                self.replace(FaultKind::NegatedCondition, id, "is negated", ExprKind::Unary(Unary::Not, id));
            }
            self.written(id, expr);
        }
        expr.kind.operands().for_each(|operand| self.expression(operand, Some(expr)));
    }

    fn span(&self, id: ExprId) -> Span {
        self.model.exprs[id].span
    }

    fn replace(&mut self, kind: FaultKind, id: ExprId, what: &str, by: ExprKind) {
        self.add(kind, self.span(id), format!("{} {what}", self.quote(self.span(id))), Change::Replace(id, by));
    }

    fn written(&mut self, id: ExprId, expr: Expr) {
        let exprs = &self.model.exprs;
        match expr.kind {
            ExprKind::Const(value) => self.constant(id, value, &|_| true),
            ExprKind::Signal(signal) => self.variable(id, signal, false),
            ExprKind::Prev(signal) => {
                self.variable(id, signal, true);
                if let Some(present) = self.present(signal) {
                    self.replace(FaultKind::MissingDelay, id, "loses its delay", present);
                }
            }
            ExprKind::Unary(Unary::Not, a) => {
                self.replace(FaultKind::NegatedCondition, id, "is negated", exprs[a].kind);
            }
            ExprKind::Unary(Unary::Neg | Unary::Abs, a) => {
                self.replace(FaultKind::WrongOperator, id, "loses its operator", exprs[a].kind);
            }
            ExprKind::Binary(op, a, b) => self.binary(id, op, a, b),
            _ => {}
        }
    }

    fn binary(&mut self, id: ExprId, op: Binary, a: ExprId, b: ExprId) {
        let exprs = &self.model.exprs;
        let is_made = |operand: ExprId| {
            exprs[operand].span == exprs[id].span && !matches!(exprs[operand].kind, ExprKind::Unary(Unary::ToReal, _))
        };
        if is_made(a) || is_made(b) {
            return self.made(id, op, a, b);
        }
        if let Some((other, symbol)) = mistaken(op) {
            self.replace(FaultKind::WrongOperator, id, &format!("uses `{symbol}`"), ExprKind::Binary(other, a, b));
        }
        for (dropped, kept) in [(a, b), (b, a)].into_iter().filter(|_| matches!(op, Binary::And | Binary::Or)) {
            if !matches!(exprs[dropped].kind, ExprKind::Binary(inner, ..) if inner == op) {
                let (span, change) = (exprs[dropped].span, Change::Replace(id, exprs[kept].kind));
                self.add(FaultKind::DroppedCondition, span, format!("{} is dropped", self.quote(span)), change);
            }
        }
    }

    /// An edge is a conjunction, and a state's path a comparison.
    fn made(&mut self, id: ExprId, op: Binary, a: ExprId, b: ExprId) {
        let (exprs, text) = (&self.model.exprs, self.sources.text(self.span(id)));
        match (op, exprs[a].kind) {
            (Binary::And, now) if text.starts_with("rising") => {
                self.replace(FaultKind::MissingDelay, id, "ignores the tick before", now);
            }
            (Binary::And, _) if text.starts_with("falling") => {
                self.replace(FaultKind::MissingDelay, id, "ignores the tick before", exprs[b].kind);
            }
            (Binary::Eq, ExprKind::Prev(active)) if self.is_ready(active) => {
                self.replace(FaultKind::MissingDelay, a, "loses its delay", ExprKind::Signal(active));
            }
            _ => {}
        }
    }

    pub(super) fn constant(&mut self, id: ExprId, value: Value, is_allowed: &dyn Fn(Value) -> bool) {
        let (model, ty) = (self.model, self.model.exprs[id].ty);
        let step = if ty == Type::Duration { model.instances[self.instance].period } else { 1 };
        let others = match (ty, value) {
            (Type::Enum(of), _) if model.enums[of].is_text() => Vec::new(),
            (Type::Enum(of), Value::Int(at)) => vec![Value::Int((at + 1) % model.enums[of].variants.len() as i64)],
            (_, Value::Bool(value)) => vec![Value::Bool(!value)],
            (_, Value::Int(value)) => [step, -step].map(|step| Value::Int(value.saturating_add(step))).into(),
            (_, Value::Real(0.0)) => vec![Value::Real(1.0), Value::Real(-1.0)],
            (_, Value::Real(value)) => [11.0, 9.0].map(|tenths| Value::Real(value * tenths / 10.0)).into(),
        };
        let is_finite = |other: Value| !matches!(other, Value::Real(real) if !real.is_finite());
        if let Some(other) = others.into_iter().find(|&other| other != value && is_finite(other) && is_allowed(other)) {
            let kind = if ty == Type::Duration { FaultKind::Timer } else { FaultKind::WrongConstant };
            // A real may stand for a duration in nanoseconds, which the text does not show.
            let what = match (value, other) {
                (Value::Real(old), Value::Real(new)) if old != 0.0 => {
                    format!("is 10% {}", if new.abs() > old.abs() { "larger" } else { "smaller" })
                }
                _ => format!("becomes `{}`", model.show(ty, other.word())),
            };
            self.replace(kind, id, &what, ExprKind::Const(other));
        }
    }

    /// Whether the present task can read a signal's value of this tick.
    fn is_ready(&self, id: SignalId) -> bool {
        match (self.writers[id.index()], self.owner) {
            (Some(writer), Owner::Task(reader)) => writer < reader,
            _ => matches!(self.model.signals[id].role, Role::Input | Role::Param),
        }
    }

    /// A signal's value of this tick, unless that would make a loop or reorder the tasks.
    fn present(&self, id: SignalId) -> Option<ExprKind> {
        if self.is_ready(id) {
            return Some(ExprKind::Signal(id));
        }
        let writer = self.writers[id.index()].filter(|&writer| Owner::Task(writer) != self.owner)?;
        let Work::Equation(equation) = self.model.tasks[writer].work else { return None };
        let period = |instance| self.model.instances[instance].period;
        let mut is_ready =
            equation.index.is_none() && period(self.model.tasks[writer].instance) == period(self.instance);
        self.model.visit_reads(equation.value, &mut |read, prev| is_ready &= prev || self.is_ready(read));
        is_ready.then(|| self.model.exprs[equation.value].kind)
    }

    /// Takes the nearest declaration that the text could have named.
    fn variable(&mut self, id: ExprId, read: SignalId, prev: bool) {
        let (signals, meant) = (&self.model.signals, &self.model.signals[read]);
        let is_declared = |role| matches!(role, Role::Input | Role::Output | Role::Var | Role::Param);
        let fits = |&other: &SignalId| {
            let found = &signals[other];
            let is_visible = is_declared(found.role) && (found.role == meant.role || meant.instance == self.instance);
            let has_past = found.role == Role::Input || self.writers[other.index()].is_some();
            (found.instance, found.ty, &found.unit) == (meant.instance, meant.ty, &meant.unit)
                && is_visible
                && if prev { has_past } else { self.is_ready(other) }
        };
        let around = (1..=NEARBY).flat_map(|away| [read.index().checked_add(away), read.index().checked_sub(away)]);
        let mut around = around.flatten().filter(|&index| index < signals.len()).map(SignalId::new);
        if let Some(other) = around.find(fits).filter(|_| is_declared(meant.role)) {
            let by = if prev { ExprKind::Prev(other) } else { ExprKind::Signal(other) };
            self.replace(FaultKind::WrongVariable, id, &format!("reads `{}`", signals[other].name), by);
        }
    }
}
