//! Named faults.

use super::{Doc, Expr, Instance, Name, Path, Target};
use ironbird_diagnostic::Span;

/// `fault Name on System { sent signal: operator(a, b); start time; duration time; seed n; optional }`
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub doc: Doc,
    pub name: Name,
    pub on: Option<Name>,
    pub effect: Effect,
    pub start: Option<Expr>,
    pub duration: Option<Expr>,
    pub seed: Option<Expr>,
    pub is_optional: bool,
    pub span: Span,
}

/// `sent target: operator`, or `received target by reader: operator`
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub is_received: bool,
    pub target: Target,
    pub reader: Option<Path>,
    pub operator: Instance,
    pub span: Span,
}

/// `enable fault, fault` or `disable fault`
#[derive(Clone, Debug, PartialEq)]
pub struct Switching {
    pub on: bool,
    pub faults: Vec<Expr>,
}
