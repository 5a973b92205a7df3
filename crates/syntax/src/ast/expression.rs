//! Expressions and temporal formulas.

use super::{Name, Path};
use ironbird_diagnostic::Span;

/// Parentheses leave no node of their own.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Bool(bool),
    /// Negative only for `-9223372036854775808`; any other `-n` is a `Negate`.
    Int(i64),
    Real(f64),
    /// `1.5 s`, in nanoseconds.
    Duration(i64),
    /// `100 ticks`, or `n ticks` and `(n + 1) ticks`: that many times `dt`.
    Ticks(Box<Expr>),
    Text(String),
    /// Any name: a signal, constant, state, enum variant, `time` or `dt`.
    Path(Path),
    /// `[a, b, c]`
    Array(Vec<Expr>),
    /// `[value; count]`
    Repeat {
        value: Box<Expr>,
        count: Box<Expr>,
    },
    Index {
        array: Box<Expr>,
        index: Box<Expr>,
    },
    /// `prev a[i]` is `Index(Prev(a), i)`, with this tick's `i`; `prev (a[i])` is `Prev(Index(a, i))`.
    Unary {
        op: UnaryOp,
        operand: Box<Expr>,
    },
    Binary {
        op: BinaryOp,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    /// `left == right +- tolerance`, or with `!=` if `negated`.
    Near {
        negated: bool,
        left: Box<Expr>,
        right: Box<Expr>,
        tolerance: Box<Expr>,
    },
    /// `left until[a, b] right`
    Temporal {
        op: TemporalOp,
        bounds: Option<Box<Range>>,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    /// `min(a, b)`, `eventually[0 s, 1 s](f)`
    Call {
        function: Name,
        bounds: Option<Box<Range>>,
        args: Vec<Expr>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Not,
    Prev,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Implies,
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Add,
    Subtract,
    Multiply,
    /// `/`
    Divide,
    /// `div`
    Div,
    Mod,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemporalOp {
    Until,
    Release,
    Since,
}

/// `low..high`, or the temporal bounds `[low, high]`. Both ends are included.
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    pub low: Expr,
    pub high: Expr,
    pub span: Span,
}
