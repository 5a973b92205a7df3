//! State machines. Each list is in written order.

use super::{Doc, Equation, Expr, Name, Path};
use ironbird_diagnostic::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    pub doc: Doc,
    pub name: Name,
    /// The equations directly inside `machine { }`.
    pub defaults: Vec<Equation>,
    pub states: Vec<State>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub doc: Doc,
    pub name: Name,
    pub transitions: Vec<Transition>,
    /// The equations of all its `entry { }` blocks.
    pub entry: Vec<Equation>,
    /// The equations of all its `exit { }` blocks.
    pub exit: Vec<Equation>,
    pub equations: Vec<Equation>,
    pub states: Vec<State>,
    /// Machines that run in parallel while this state is active.
    pub machines: Vec<Machine>,
    pub span: Span,
}

/// `after d when c -> Target { actions }`, with `after`, `when` or both.
#[derive(Clone, Debug, PartialEq)]
pub struct Transition {
    pub doc: Doc,
    pub after: Option<Expr>,
    pub when: Option<Expr>,
    pub target: Path,
    pub actions: Vec<Equation>,
    pub span: Span,
}
