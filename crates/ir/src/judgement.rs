//! What judging one trace against one formal requirement gave. Times are in nanoseconds.

use crate::Word;
use crate::model::Model;
use crate::scenario::Scenario;
use ironbird_diagnostic::Span;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::cell::LazyCell;

/// The most stretches of open instances that a judgement lists.
pub const OPEN_LIMIT: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum RequirementVerdict {
    Passed,
    Failed,
    Inconclusive,
    #[default]
    Vacuous,
    /// Given by a scenario, never by a monitor.
    Waived,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    /// An index into the model's requirements.
    pub requirement: usize,
    pub verdict: RequirementVerdict,
    /// How many instances were fulfilled.
    pub fulfilled: u64,
    /// How many are undecided: they ran past the end, met a missing sample, or await their event.
    pub open: u64,
    /// The first stretches of those, each by the times of its first and last instance.
    pub left_open: Vec<(i64, i64)>,
    /// When the first instance arose that still awaits the event of an unbounded `eventually` or `until`.
    pub awaiting: Option<i64>,
    /// For each `=>` that [`Model::implications`](crate::model::Model::implications) lists, how often its premise held.
    pub triggers: Vec<u64>,
    /// The one that became certain first.
    pub violation: Option<Box<Violation>>,
    /// Present on request. It is infinite if no number bears on the requirement.
    pub robustness: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Violation {
    /// The part of the formula that was violated.
    pub span: Span,
    /// The instance that was violated.
    pub arose: Moment,
    /// When that became certain.
    pub broke: Moment,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    pub time: i64,
    /// Of the requirement's observed signals; None where a sample is missing. Empty if they were not kept.
    pub values: Vec<Option<Word>>,
}

impl Scenario {
    /// Tells whether a judgement keeps a case of it from passing, without failing it.
    pub fn is_undecided_by<'a>(&'a self, model: &'a Model) -> impl Fn(&Judgement) -> bool + 'a {
        let claims = LazyCell::new(|| FxHashSet::from_iter(&self.verifies));
        move |judgement| {
            let is_claimed = || claims.contains(&model.requirements[judgement.requirement].id);
            match judgement.verdict {
                RequirementVerdict::Inconclusive => self.flight.is_some() || is_claimed(),
                RequirementVerdict::Vacuous => is_claimed(),
                RequirementVerdict::Passed | RequirementVerdict::Failed | RequirementVerdict::Waived => false,
            }
        }
    }
}

impl RequirementVerdict {
    pub fn word(self) -> &'static str {
        match self {
            RequirementVerdict::Passed => "passed",
            RequirementVerdict::Failed => "failed",
            RequirementVerdict::Inconclusive => "inconclusive",
            RequirementVerdict::Vacuous => "vacuous",
            RequirementVerdict::Waived => "waived",
        }
    }
}
