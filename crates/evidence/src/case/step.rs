//! What became of one step, and what stopped a case.

use super::values::{Values, seconds};
use crate::CaseRun;
use crate::place::Place;
use ironbird_ir::model::{Role, Signal};
use ironbird_ir::outcome::{Cause, Fault, StepOutcome, StepStatus};
use ironbird_ir::scenario::recording::Replay;
use ironbird_ir::scenario::{Action, Phase};
use schemars::JsonSchema;
use serde::Serialize;

/// What became of a step. Its `source` is its own text, without the rest of the line.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Step")]
pub(super) struct StepResult<'a> {
    /// The step's first word, such as `set` or `check`.
    action: &'static str,
    #[serde(with = "Status")]
    status: StepStatus,
    #[serde(flatten)]
    place: Place<'a>,
    /// The phase of the case's own scenario. Absent if that has no setup, teardown or call.
    #[serde(skip_serializing_if = "Option::is_none")]
    phase: Option<PhaseName>,
    /// The calls that led to it, outermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    calls: Vec<CallResult<'a>>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    replay: Option<ReplayResult<'a>>,
    /// Of test vectors: the first row that differs in each column.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    mismatches: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename = "ScenarioPhase", rename_all = "snake_case")]
enum PhaseName {
    Setup,
    Body,
    Teardown,
}

/// What a `replay` step found in its recording.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Replay")]
struct ReplayResult<'a> {
    /// The inputs that it drives, or the messages.
    signals: Vec<&'a str>,
    /// How many ticks it takes to reach the last sample.
    ticks: u64,
    /// The case ended before that.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    cut_short: bool,
}

/// A `call` step that was under way.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Call")]
struct CallResult<'a> {
    /// The scenario that it calls.
    scenario: &'a str,
    /// The phase that this was in.
    phase: PhaseName,
    #[serde(flatten)]
    place: Place<'a>,
}

/// A step that judges nothing is `done`. A `wait` that fails is `timed_out` or `too_early`.
/// An `assume` that does not hold is `unmet`. In a scenario with a setup, a teardown or a call,
/// a step that a fault or a cancellation cut short is `interrupted`, and one that did not run is `skipped`.
#[derive(Serialize, JsonSchema)]
#[serde(remote = "StepStatus", rename = "StepStatus", rename_all = "snake_case")]
enum Status {
    Done,
    Passed,
    Failed,
    TimedOut,
    TooEarly,
    Unmet,
    Interrupted,
    Skipped,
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

impl From<Phase> for PhaseName {
    fn from(phase: Phase) -> Self {
        match phase {
            Phase::Setup => Self::Setup,
            Phase::Body => Self::Body,
            Phase::Teardown => Self::Teardown,
        }
    }
}

impl<'a> StepResult<'a> {
    pub fn new(case: &CaseRun<'a>, step: &StepOutcome) -> Self {
        let scenario = case.scenario();
        let instruction = &scenario.instructions[step.instruction as usize];
        let calls = scenario.calls_to(instruction.position).map(|(call, phase)| CallResult {
            scenario: &call.scenario,
            phase: phase.into(),
            place: Place::with_own_text(case.run.sources, call.span),
        });
        let mut calls: Vec<_> = calls.collect();
        calls.reverse();
        let observed = instruction.observed.iter().copied().zip(step.observed.iter().copied());
        Self {
            action: first_word(&instruction.action),
            status: step.status,
            phase: scenario.is_structured.then(|| scenario.own_phase(instruction.position).into()),
            calls,
            place: Place::with_own_text(case.run.sources, instruction.span),
            tick: step.tick,
            time: time_of(case, step.tick),
            observed: Values::new(case.model(), observed),
            replay: if let Action::Replay(replay) = &instruction.action {
                Some(ReplayResult::new(case, replay, step.tick))
            } else {
                None
            },
            mismatches: step.mismatches.clone(),
            note: if let Action::Note(text) = &instruction.action { Some(text) } else { None },
        }
    }
}

impl<'a> ReplayResult<'a> {
    fn new(case: &CaseRun<'a>, replay: &Replay, start: u64) -> Self {
        let name = |signal: &'a Signal| match signal.name.rsplit_once('.') {
            Some((message, _)) if signal.role == Role::Probe => message,
            _ => &signal.name,
        };
        let mut signals: Vec<_> = replay.tracks.iter().map(|track| name(&case.model().signals[track.signal])).collect();
        signals.dedup();
        Self { signals, ticks: replay.ticks, cut_short: start.saturating_add(replay.ticks) > case.outcome.ticks }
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
        Action::Switch(switching) if switching.on => "enable",
        Action::Switch(_) => "disable",
        Action::Run { .. } => "run",
        Action::Check { .. } | Action::Hold { .. } => "check",
        Action::Wait { .. } => "wait",
        Action::Note(_) => "note",
        Action::Call => "call",
        Action::Stop { is_stopped: true, .. } => "stop",
        Action::Stop { is_stopped: false, .. } => "start",
        Action::Reset { .. } => "reset",
        Action::Record(_) => "record",
        Action::Replay(_) => "replay",
        Action::Pulse { .. } => "pulse",
        Action::Let { .. } => "let",
        Action::Assume { .. } => "assume",
        Action::Vectors(_) => "vectors",
    }
}
