//! Message sequence charts, as written in the textual notation of ITU-T Z.120.

mod event;
mod expand;
mod parse;
mod tokens;

pub(crate) use expand::{Expansion, Occurrence, expand};
pub use parse::parse;

use ironbird_diagnostic::Span;

#[derive(Clone, Debug)]
pub struct Chart {
    pub name: Name,
    pub instances: Vec<Instance>,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Instance {
    pub name: Name,
    pub body: Vec<Item>,
}

#[derive(Clone, Debug)]
pub enum Item {
    Event(Event),
    Inline(Inline),
}

/// One instance's share of an inline expression. A coregion is a `par` of single events.
#[derive(Clone, Debug)]
pub struct Inline {
    /// The same in every instance that shares it.
    pub id: usize,
    pub operator: Operator,
    pub operands: Vec<Vec<Item>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Alt,
    Opt,
    Par,
    Loop(usize, usize),
    Coregion,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub label: Option<Name>,
    pub kind: EventKind,
    pub constraints: Vec<Constraint>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum EventKind {
    /// `tag` tells two messages of one name apart. `peer` is absent for the environment.
    Message {
        sends: bool,
        name: Name,
        tag: Option<String>,
        peer: Option<Name>,
    },
    Action,
    StartTimer(String, Option<Interval>),
    StopTimer(String),
    Timeout(String),
}

/// The time to or from another event or, without one, since the start.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub other: Option<Name>,
    pub interval: Interval,
}

/// Each end is a time in nanoseconds, and whether it is left out.
#[derive(Clone, Copy, Debug)]
pub struct Interval {
    pub least: (i64, bool),
    pub most: Option<(i64, bool)>,
    pub span: Span,
}

impl Chart {
    pub(crate) fn labels(&self) -> Vec<&str> {
        let (mut labels, mut pending) =
            (Vec::new(), Vec::from_iter(self.instances.iter().flat_map(|instance| &instance.body)));
        while let Some(item) = pending.pop() {
            match item {
                Item::Event(event) => labels.extend(event.label.as_ref().map(|label| label.text.as_str())),
                Item::Inline(inline) => pending.extend(inline.operands.iter().flatten()),
            }
        }
        labels
    }
}
