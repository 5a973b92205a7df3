//! What tests are asked to show, in terms of marks.

use crate::{Criterion, Paced};
use ironbird_diagnostic::Span;
use ironbird_ir::model::SignalId;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// An index into [`Coverage::marks`].
pub type MarkId = usize;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Mark {
    /// A bool that is set only if the event has happened.
    pub signal: SignalId,
    /// A bool that some values of [`Coverage::choices`] set whenever the event happens. A proof has to rule this one
    /// out. It differs from `signal` only where an observer has too little memory to be exact.
    pub bound: SignalId,
    /// The position of a requirement. A case that violates it does not earn this mark.
    pub unless_violated: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Purpose {
    Procedure,
    Goal,
    Cover(Criterion),
    /// The requirement at this position fails.
    Violation(usize),
}

impl Purpose {
    pub fn name(self) -> &'static str {
        match self {
            Purpose::Procedure => "procedure",
            Purpose::Goal => "goal",
            Purpose::Cover(criterion) => criterion.name(),
            Purpose::Violation(_) => "violation",
        }
    }

    /// Whether the user wrote it, and so expects it to be reachable.
    pub fn is_written(self) -> bool {
        matches!(self, Purpose::Procedure | Purpose::Goal)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Obligation {
    /// Unique in its model. It holds no line number, so that it outlives edits elsewhere.
    pub id: String,
    pub purpose: Purpose,
    pub span: Span,
    /// It is covered once all the marks of one way have been set, by any tests. Only MC/DC needs more than one.
    pub ways: Vec<Vec<MarkId>>,
    /// Why it stays unknown even if no run sets its marks.
    pub obstacle: Option<String>,
}

impl Obligation {
    /// The first way whose marks are all set.
    pub fn way(&self, is_set: impl Fn(MarkId) -> bool) -> Option<&[MarkId]> {
        self.ways.iter().map(Vec::as_slice).find(|way| way.iter().all(|&mark| is_set(mark)))
    }
}

/// What [`instrument`](crate::instrument) added to a model.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Coverage {
    pub obligations: Vec<Obligation>,
    pub marks: Vec<Mark>,
    /// For a mark, the signals that a value has to pass and that some test overrides. Such a test does not earn it.
    pub passages: BTreeMap<MarkId, Vec<SignalId>>,
    /// Marks that no obligation names. They tell search that it has come somewhere new.
    pub guides: Vec<MarkId>,
    /// For each requirement that can await an event without a bound, a mark that says that it awaits none.
    pub settled: Vec<MarkId>,
    /// Bools that tell how far the observers of formulas have come.
    pub progress: Vec<SignalId>,
    /// For each conjunction in a goal, an int that tells which of its conditions do not hold. It is 0 if all do.
    pub lacks: Vec<SignalId>,
    /// Bools that the solver chooses in each tick. Only bounds depend on them.
    pub choices: Vec<SignalId>,
    /// A bool that is true after each tick whose inputs are allowed. It is false in a tick until that is known.
    pub assumption: Option<SignalId>,
    pub paced: Vec<Paced>,
}

impl Coverage {
    /// The marks that say that a requirement is violated.
    pub fn violations(&self) -> Vec<MarkId> {
        let all = self.obligations.iter().filter(|obligation| matches!(obligation.purpose, Purpose::Violation(_)));
        all.flat_map(|obligation| obligation.ways.concat()).collect()
    }
}
