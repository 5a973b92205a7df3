//! Timed input/output automata.

use super::{Doc, Expr, Name, Step};
use ironbird_diagnostic::Span;

/// `automaton Name on System { .. }`
#[derive(Clone, Debug, PartialEq)]
pub struct Automaton {
    pub doc: Doc,
    pub name: Name,
    pub on: Option<Name>,
    pub members: Vec<AutomatonMember>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AutomatonMember {
    /// `input Dial: pulse dial = true`
    Input(Name, Box<Step>),
    /// `output Ring: rising(bell)`
    Output(Name, Expr),
    Clocks(Vec<Name>),
    Location(Name, Vec<LocationMember>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum LocationMember {
    Invariant(Expr),
    Edge(Edge),
}

/// `on Input when guard -> Target reset x, y`, or `emit Output ..`
#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub is_input: bool,
    pub action: Name,
    pub guard: Option<Expr>,
    pub target: Name,
    pub resets: Vec<Name>,
    pub span: Span,
}
