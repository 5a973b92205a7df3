//! Expressions for probes, with constants folded.

use crate::probes::Probes;
use ironbird_ir::Value;
use ironbird_ir::model::{ExprId, ExprKind, SignalId, Type};
use ironbird_ir::op::{Binary, Unary};

impl Probes<'_> {
    pub fn constant(&self, expr: ExprId) -> Option<bool> {
        if let ExprKind::Const(Value::Bool(value)) = self.model.exprs[expr].kind { Some(value) } else { None }
    }

    pub fn bool(&mut self, value: bool) -> ExprId {
        self.node(ExprKind::Const(Value::Bool(value)), Type::Bool)
    }

    pub fn int(&mut self, value: i64) -> ExprId {
        self.node(ExprKind::Const(Value::Int(value)), Type::Int)
    }

    pub fn duration(&mut self, nanoseconds: i64) -> ExprId {
        self.node(ExprKind::Const(Value::Int(nanoseconds)), Type::Duration)
    }

    pub fn time(&mut self) -> ExprId {
        self.node(ExprKind::Time, Type::Duration)
    }

    /// The time since a moment.
    pub fn age(&mut self, moment: ExprId) -> ExprId {
        let time = self.time();
        self.node(ExprKind::Binary(Binary::Sub, time, moment), Type::Duration)
    }

    pub fn is_first_tick(&mut self) -> ExprId {
        let (time, tick) = (self.time(), self.duration(self.model.tick));
        self.compare(Binary::Le, time, tick)
    }

    pub fn read(&mut self, signal: SignalId) -> ExprId {
        self.node(ExprKind::Signal(signal), self.model.signals[signal].ty)
    }

    pub fn prev(&mut self, signal: SignalId) -> ExprId {
        self.node(ExprKind::Prev(signal), self.model.signals[signal].ty)
    }

    pub fn compare(&mut self, op: Binary, a: ExprId, b: ExprId) -> ExprId {
        self.node(ExprKind::Binary(op, a, b), Type::Bool)
    }

    pub fn equals(&mut self, a: ExprId, value: usize) -> ExprId {
        let value = self.node(ExprKind::Const(Value::Int(value as i64)), self.model.exprs[a].ty);
        self.compare(Binary::Eq, a, value)
    }

    pub fn not(&mut self, a: ExprId) -> ExprId {
        match self.model.exprs[a].kind {
            ExprKind::Const(Value::Bool(value)) => self.bool(!value),
            ExprKind::Unary(Unary::Not, inner) => inner,
            _ => self.node(ExprKind::Unary(Unary::Not, a), Type::Bool),
        }
    }

    /// Whether a bool has a value.
    pub fn is(&mut self, a: ExprId, value: bool) -> ExprId {
        if value { a } else { self.not(a) }
    }

    pub fn and(&mut self, a: ExprId, b: ExprId) -> ExprId {
        self.join(true, a, b)
    }

    pub fn or(&mut self, a: ExprId, b: ExprId) -> ExprId {
        self.join(false, a, b)
    }

    /// `and` if the neutral value is true, and `or` if it is false.
    pub fn join(&mut self, neutral: bool, a: ExprId, b: ExprId) -> ExprId {
        match (self.constant(a), self.constant(b)) {
            (Some(left), _) => [a, b][usize::from(left == neutral)],
            (_, Some(right)) => [b, a][usize::from(right == neutral)],
            _ => self.node(ExprKind::Binary(if neutral { Binary::And } else { Binary::Or }, a, b), Type::Bool),
        }
    }

    pub fn all(&mut self, operands: impl AsRef<[ExprId]>) -> ExprId {
        self.join_all(true, operands.as_ref())
    }

    pub fn any(&mut self, operands: impl AsRef<[ExprId]>) -> ExprId {
        self.join_all(false, operands.as_ref())
    }

    fn join_all(&mut self, neutral: bool, operands: &[ExprId]) -> ExprId {
        match *operands {
            [] => self.bool(neutral),
            [only] => only,
            _ => {
                let (left, right) = operands.split_at(operands.len() / 2);
                let (left, right) = (self.join_all(neutral, left), self.join_all(neutral, right));
                self.join(neutral, left, right)
            }
        }
    }

    pub fn choose(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId) -> ExprId {
        match self.constant(condition) {
            Some(value) => [otherwise, then][usize::from(value)],
            None => self.node(ExprKind::If(condition, then, otherwise), self.model.exprs[then].ty),
        }
    }
}
