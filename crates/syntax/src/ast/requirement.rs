//! Requirements and named formulas.

use super::{Doc, Equation, Expr, Machine, Name, Signal, Text};
use ironbird_diagnostic::Span;

/// `requirement "ID" on System { body }`
#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    pub doc: Doc,
    pub id: Text,
    pub on: Option<Name>,
    /// None if it is informal.
    pub body: Option<Vec<Clause>>,
    pub span: Span,
}

/// A statement of a requirement.
#[derive(Clone, Debug, PartialEq)]
pub enum Clause {
    Formula(Expr),
    /// `violated when condition`
    Ruling(Ruling, Expr),
    Var(Box<Signal>),
    Equation(Equation),
    Machine(Machine),
}

/// What an observer says of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    Violated,
    Fulfilled,
    Open,
}

/// `formula name(params) { body }`
#[derive(Clone, Debug, PartialEq)]
pub struct NamedFormula {
    pub doc: Doc,
    pub name: Name,
    pub params: Vec<Name>,
    pub body: Expr,
    pub span: Span,
}
