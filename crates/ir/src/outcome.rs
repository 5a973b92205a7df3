//! What running one case gave. Names and source lines come from the plan.

use crate::Word;
use crate::comparison::Comparison;
use crate::judgement::Judgement;
use ironbird_diagnostic::Span;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Verdict {
    Passed,
    Failed,
    Inconclusive,
    Error,
    Cancelled,
    #[default]
    NotRun,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    /// How many ticks were completed.
    pub ticks: u64,
    /// One for each instruction that ended, in order. A structured scenario's others are here too.
    pub steps: Vec<StepOutcome>,
    /// One for each of the model's formal requirements, in order. Empty if the case never began or was lost.
    pub requirements: Vec<Judgement>,
    /// Present exactly when the verdict is an error.
    pub fault: Option<Fault>,
    /// What foreign parts logged, each line led by the part's name.
    pub log: Vec<String>,
    /// The value of each of the scenario's measures. None unless a tick ran and the case was not cut short.
    pub measures: Vec<Word>,
    /// One for each `record` step that ran.
    pub windows: Vec<crate::scenario::recording::Window>,
    pub comparison: Option<Box<Comparison>>,
    /// The positions among the model's marks of those that were set.
    pub marks: Vec<u32>,
    /// One for each time that a named fault was enabled, in order.
    pub enablings: Vec<crate::fault::Enabling>,
    /// For a mission's case.
    pub flight: Option<Box<crate::mission::Log>>,
}

impl From<Fault> for Outcome {
    /// A case of which nothing is known but its fault.
    fn from(fault: Fault) -> Self {
        Outcome { verdict: Verdict::Error, fault: Some(fault), ..Outcome::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepOutcome {
    /// An index into the scenario's instructions.
    pub instruction: u32,
    pub status: StepStatus,
    /// The tick at which it first failed, or else ended.
    pub tick: u64,
    /// The values at that tick of the instruction's observed signals.
    pub observed: Vec<Word>,
    /// Of test vectors: the first row that differs in each column, in words.
    pub mismatches: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StepStatus {
    /// It judged nothing.
    Done,
    Passed,
    /// A check did not hold.
    Failed,
    TimedOut,
    TooEarly,
    /// An assumption did not hold, so the case could not test what it was for.
    Unmet,
    /// A fault or a cancellation came while it ran.
    Interrupted,
    /// It did not run, since the case was cut short.
    Skipped,
}

impl StepStatus {
    pub fn is_failure(self) -> bool {
        matches!(self, StepStatus::Failed | StepStatus::TimedOut | StepStatus::TooEarly)
    }
}

/// Why a case could not go on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub cause: Cause,
    pub message: String,
    pub span: Span,
    /// 0 before the first tick. Unknown after a crash or a hang.
    pub tick: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// Overflow, division by zero, a real that is not finite, or an index out of bounds.
    Arithmetic,
    Range,
    /// A parameter or a step's length that the model or the tick does not allow.
    Constraint,
    /// A foreign part reported a failure.
    Foreign,
    Crash,
    Timeout,
}
