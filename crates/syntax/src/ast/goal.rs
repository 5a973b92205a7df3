//! Goals, procedures and justifications.

use super::{Expr, Name, Text};
use ironbird_diagnostic::Span;

/// `goal "name" on System { formula }`
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    pub name: Text,
    pub on: Option<Name>,
    pub formula: Expr,
    pub span: Span,
}

/// `procedure "name" on System { "goal", "goal" }`
#[derive(Clone, Debug, PartialEq)]
pub struct Procedure {
    pub name: Text,
    pub on: Option<Name>,
    pub goals: Vec<Text>,
    pub span: Span,
}

/// `justify "obligation", "obligation" on System because "reason"`
#[derive(Clone, Debug, PartialEq)]
pub struct Justify {
    pub patterns: Vec<Text>,
    pub on: Option<Name>,
    pub reason: Text,
    pub span: Span,
}
