//! Expressions. Each occurrence in the source has its own id and span, for coverage and mutation to refer to.

use super::{Model, SignalId, Type};
use crate::op::{Binary, Unary};
use crate::{Id, Value};
use ironbird_diagnostic::Span;
use serde::{Deserialize, Serialize};

pub type ExprId = Id<Expr>;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum ExprKind {
    Const(Value),
    /// The present tick's time.
    Time,
    Signal(SignalId),
    /// The value one tick of the system earlier.
    Prev(SignalId),
    /// An element chosen at run time.
    Element {
        first: SignalId,
        index: Index,
        prev: bool,
    },
    Unary(Unary, ExprId),
    Binary(Binary, ExprId, ExprId),
    If(ExprId, ExprId, ExprId),
    /// The int itself, and a fault unless it lies in `0..len`: one index of a nested array.
    Bounded(Index),
}

/// A position among `len` signals. Outside `0..len` it is a fault.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Index {
    pub position: ExprId,
    pub len: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Assignment {
    /// The signal written or, with an index, the first of those to choose from. The others hold.
    pub target: SignalId,
    pub index: Option<Index>,
    pub value: ExprId,
    pub span: Span,
}

impl Assignment {
    /// Every signal that it can write.
    pub fn targets(&self) -> impl Iterator<Item = SignalId> + use<> {
        let first = self.target;
        (0..self.index.map_or(1, |index| index.len)).map(move |element| first.offset(element))
    }

    /// Every expression that it evaluates.
    pub fn operands(&self) -> impl Iterator<Item = ExprId> + use<> {
        self.index.map(|index| index.position).into_iter().chain([self.value])
    }
}

impl ExprKind {
    pub fn operands(self) -> impl Iterator<Item = ExprId> {
        match self {
            ExprKind::Const(_) | ExprKind::Time | ExprKind::Signal(_) | ExprKind::Prev(_) => [None; 3],
            ExprKind::Element { index, .. } | ExprKind::Bounded(index) => [Some(index.position), None, None],
            ExprKind::Unary(_, a) => [Some(a), None, None],
            ExprKind::Binary(_, a, b) => [Some(a), Some(b), None],
            ExprKind::If(a, b, c) => [Some(a), Some(b), Some(c)],
        }
        .into_iter()
        .flatten()
    }
}

impl Model {
    /// Visits every signal that an expression can read, with whether it does so through `prev`.
    pub fn visit_reads(&self, expr: ExprId, visit: &mut dyn FnMut(SignalId, bool)) {
        let kind = self.exprs[expr].kind;
        match kind {
            ExprKind::Signal(signal) => visit(signal, false),
            ExprKind::Prev(signal) => visit(signal, true),
            ExprKind::Element { first, index, prev } => (0..index.len).for_each(|at| visit(first.offset(at), prev)),
            _ => {}
        }
        kind.operands().for_each(|operand| self.visit_reads(operand, visit));
    }
}
