//! What became of one step, and what stopped a case.

use super::values::{Values, seconds};
use crate::CaseRun;
use crate::place::Place;
use ironbird_ir::outcome::{Cause, Fault, StepOutcome, StepStatus};
use ironbird_ir::scenario::Action;
use schemars::JsonSchema;
use serde::Serialize;

/// A step that ended. Its `source` is its own text, without the rest of the line.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Step")]
pub(super) struct StepResult<'a> {
    /// The step's first word, such as `set` or `check`.
    action: &'static str,
    #[serde(with = "Status")]
    status: StepStatus,
    #[serde(flatten)]
    place: Place<'a>,
    /// The tick at which it first failed, or else ended.
    tick: u64,
    /// That tick's time, in seconds.
    time: f64,
    /// Every signal in the step, at that tick.
    #[serde(skip_serializing_if = "Values::is_empty")]
    observed: Values<'a>,
    /// The text of a `note`.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
    /// Of test vectors: the first row that differs in each column.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    mismatches: Vec<String>,
}

/// A step that judges nothing is `done`. A `wait` that fails is `timed_out` or `too_early`.
/// An `assume` that does not hold is `unmet`.
#[derive(Serialize, JsonSchema)]
#[serde(remote = "StepStatus", rename = "StepStatus", rename_all = "snake_case")]
enum Status {
    Done,
    Passed,
    Failed,
    TimedOut,
    TooEarly,
    Unmet,
}

/// Why a case could not go on.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Fault")]
pub(super) struct FaultResult<'a> {
    #[serde(with = "FaultCause")]
    cause: Cause,
    message: &'a str,
    #[serde(flatten)]
    place: Place<'a>,
    /// 0 before the first tick. Absent after a crash or a hang.
    #[serde(skip_serializing_if = "Option::is_none")]
    tick: Option<u64>,
    /// That tick's time, in seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
#[serde(remote = "Cause", rename = "Cause", rename_all = "snake_case")]
enum FaultCause {
    Arithmetic,
    Range,
    Constraint,
    Foreign,
    Crash,
    Timeout,
}

impl<'a> StepResult<'a> {
    pub fn new(case: &CaseRun<'a>, step: &StepOutcome) -> Self {
        let instruction = &case.scenario().instructions[step.instruction as usize];
        let observed = instruction.observed.iter().copied().zip(step.observed.iter().copied());
        Self {
            action: first_word(&instruction.action),
            status: step.status,
            place: Place::with_own_text(case.run.sources, instruction.span),
            tick: step.tick,
            time: time_of(case, step.tick),
            observed: Values::new(case.model(), observed),
            mismatches: step.mismatches.clone(),
            note: if let Action::Note(text) = &instruction.action { Some(text) } else { None },
        }
    }
}

impl<'a> FaultResult<'a> {
    pub fn new(case: &CaseRun<'a>, fault: &'a Fault) -> Self {
        Self {
            cause: fault.cause,
            message: &fault.message,
            place: Place::new(case.run.sources, fault.span),
            tick: fault.tick,
            time: fault.tick.map(|tick| time_of(case, tick)),
        }
    }
}

fn time_of(case: &CaseRun, tick: u64) -> f64 {
    seconds(i128::from(tick) * i128::from(case.model().tick))
}

fn first_word(action: &Action) -> &'static str {
    match action {
        Action::Set { .. } => "set",
        Action::Tune { .. } => "tune",
        Action::Inject { .. } => "inject",
        Action::Clear { .. } => "clear",
        Action::Run { .. } => "run",
        Action::Check { .. } | Action::Hold { .. } => "check",
        Action::Wait { .. } => "wait",
        Action::Note(_) => "note",
        Action::Pulse { .. } => "pulse",
        Action::Let { .. } => "let",
        Action::Assume { .. } => "assume",
        Action::Vectors(_) => "vectors",
    }
}
