//! The abstract syntax: plain owned data, one file per notation.
//!
//! Whatever holds a syntax error is left out, so every node here is complete.

mod automaton;
mod comparison;
mod component;
mod expression;
mod fault;
mod goal;
mod machine;
mod mission;
mod profile;
mod requirement;
mod scenario;

pub use automaton::*;
pub use comparison::*;
pub use component::*;
pub use expression::*;
pub use fault::*;
pub use goal::*;
pub use machine::*;
pub use mission::*;
pub use profile::*;
pub use requirement::*;
pub use scenario::*;

use ironbird_diagnostic::Span;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct File {
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Const(Const),
    Enum(Enum),
    /// A `component` or a `system`.
    Component(Component),
    Profile(Profile),
    Scenario(Scenario),
    Campaign(Campaign),
    Automaton(Automaton),
    Mission(Box<Mission>),
    Segment(SegmentTemplate),
    Phase(Box<PhaseTemplate>),
    Requirement(Requirement),
    Formula(NamedFormula),
    Goal(Goal),
    Procedure(Procedure),
    Justify(Justify),
    Fault(Box<Fault>),
}

/// An identifier, without its backticks if it had any.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// Names joined by dots. Never empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub segments: Vec<Name>,
    pub span: Span,
}

impl std::fmt::Display for Path {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (index, segment) in self.segments.iter().enumerate() {
            write!(f, "{}{}", if index == 0 { "" } else { "." }, segment.text)?;
        }
        Ok(())
    }
}

/// A string literal with its escapes resolved, or the text of a unit.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub value: String,
    pub span: Span,
}

/// The `///` lines above an item, without their markers and joined by newlines.
pub type Doc = Option<String>;
