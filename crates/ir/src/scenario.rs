//! Scenarios as programs, and the cases that their sweeps and repeats make.

mod position;
pub mod recording;
pub mod vectors;

pub use position::{Call, Phase, Position};

use crate::mission::Flight;
use crate::model::{ExprId, InstanceId, Model, RigId, SignalId};
use crate::{Range, Value, Word};
use ironbird_diagnostic::Span;
use serde::{Deserialize, Serialize};
use std::fmt::Write;
use std::sync::Arc;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scenario {
    pub name: String,
    pub doc: String,
    /// An index into the plan's models.
    pub model: usize,
    pub rig: Option<RigId>,
    /// The last varies fastest, and repeats faster still.
    pub sweeps: Vec<Sweep>,
    /// The targets of sweeps of one value, each with the range in which a search may choose others.
    pub open: Vec<(SignalId, Range)>,
    /// For the path of a mission, which has no instructions. Its own cases vary slowest.
    pub flight: Option<Flight>,
    pub repeats: u64,
    pub verifies: Vec<String>,
    pub waives: Vec<Waiver>,
    /// Those of a called scenario stand in the place of its call.
    pub instructions: Vec<Instruction>,
    pub calls: Vec<Call>,
    /// It has a setup, a teardown or a call, so its outcome also lists the instructions that did not end.
    pub is_structured: bool,
    /// Signals of the rig, whose last values the evidence keeps.
    pub measures: Vec<SignalId>,
    pub questions: crate::debug::Questions,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Waiver {
    pub requirement: String,
    pub reason: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sweep {
    /// A free input, a parameter or a local.
    pub target: SignalId,
    pub values: SweepValues,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum SweepValues {
    List(Vec<Value>),
    /// A table's column. It moves in step with the sweep before it, and so multiplies nothing.
    Beside(Vec<Value>),
    /// `first + i * step` for ints and durations.
    Ints {
        first: i64,
        step: i64,
        count: u64,
    },
    /// `(first + i * step) / scale`, so that steps of 0.1 reach 0.3 and not 0.30000000000000004.
    Reals {
        first: f64,
        step: f64,
        scale: f64,
        count: u64,
    },
}

/// One step of a scenario. A step on a whole array becomes one instruction per element.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Instruction {
    pub action: Action,
    /// The signals whose values the evidence keeps, as they are when the instruction ends.
    pub observed: Vec<SignalId>,
    pub position: Position,
    pub span: Span,
}

/// Expressions here never read `prev`; followers in the scenario's rig do that for them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    /// Gives a free input a value, which must lie in its range.
    Set {
        signal: SignalId,
        value: ExprId,
    },
    Tune {
        signal: SignalId,
        value: ExprId,
    },
    Inject {
        signal: SignalId,
        value: ExprId,
    },
    Clear {
        signal: SignalId,
    },
    /// Enables or disables a named fault.
    Switch(crate::fault::Switching),
    Run {
        length: ExprId,
    },
    Check {
        condition: ExprId,
    },
    /// `check condition for length`.
    Hold {
        condition: ExprId,
        length: ExprId,
    },
    Wait {
        condition: ExprId,
        earliest: Option<ExprId>,
        latest: ExprId,
    },
    Note(String),
    /// Only marks where a call begins.
    Call,
    /// Sets a free input for exactly one tick, and runs that tick.
    Pulse {
        signal: SignalId,
        value: ExprId,
    },
    /// Gives a local a new value.
    Let {
        signal: SignalId,
        value: ExprId,
    },
    /// Ends the case, which then cannot pass, unless the condition holds.
    Assume {
        condition: ExprId,
        reason: String,
    },
    Vectors(Box<vectors::Vectors>),
    /// Stops a part or starts it again, through one of the model's stop switches.
    Stop {
        switch: SignalId,
        is_stopped: bool,
    },
    /// Puts a part back in its initial state.
    Reset {
        part: InstanceId,
    },
    Record(Box<recording::Record>),
    /// Shared, since a search copies its scenario for every trial.
    Replay(Arc<recording::Replay>),
}

impl Action {
    /// Every expression that it evaluates.
    pub fn operands(&self) -> impl Iterator<Item = ExprId> + use<> {
        match *self {
            Action::Set { value, .. } | Action::Tune { value, .. } | Action::Inject { value, .. } => {
                [Some(value), None, None]
            }
            Action::Run { length: operand } | Action::Check { condition: operand } => [Some(operand), None, None],
            Action::Pulse { value: operand, .. }
            | Action::Let { value: operand, .. }
            | Action::Assume { condition: operand, .. } => [Some(operand), None, None],
            Action::Switch(switching) => [Some(switching.fault), None, None],
            Action::Record(ref record) => [record.length, None, None],
            Action::Stop { .. } | Action::Reset { .. } | Action::Replay(_) => [None; 3],
            Action::Hold { condition, length } => [Some(condition), Some(length), None],
            Action::Wait { condition, earliest, latest } => [Some(condition), earliest, Some(latest)],
            Action::Clear { .. } | Action::Note(_) | Action::Call | Action::Vectors(_) => [None; 3],
        }
        .into_iter()
        .flatten()
    }
}

impl SweepValues {
    pub fn count(&self) -> u64 {
        match *self {
            SweepValues::List(ref values) | SweepValues::Beside(ref values) => values.len() as u64,
            SweepValues::Ints { count, .. } | SweepValues::Reals { count, .. } => count,
        }
    }

    /// By how much it multiplies the cases.
    fn factor(&self) -> u64 {
        if matches!(self, SweepValues::Beside(_)) { 1 } else { self.count() }
    }

    pub fn get(&self, index: u64) -> Value {
        match *self {
            SweepValues::List(ref values) | SweepValues::Beside(ref values) => values[index as usize],
            SweepValues::Ints { first, step, .. } => Value::Int(first.wrapping_add(step.wrapping_mul(index as i64))),
            SweepValues::Reals { first, step, scale, .. } => Value::Real((first + step * index as f64) / scale),
        }
    }
}

impl Scenario {
    /// Saturates, so that a limit can be checked.
    pub fn case_count(&self) -> u64 {
        self.variations().saturating_mul(self.flight.as_ref().map_or(1, |flight| flight.cases.len() as u64))
    }

    /// Which of its flight's cases one of this scenario's is.
    pub fn flight_case(&self, case: u64) -> usize {
        (case / self.variations()) as usize
    }

    /// How many cases the sweeps and repeats make.
    fn variations(&self) -> u64 {
        self.sweeps.iter().fold(self.repeats, |count, sweep| count.saturating_mul(sweep.values.factor()))
    }

    /// What each sweep gives its target in one of this scenario's cases.
    pub fn swept(&self, case: u64) -> impl Iterator<Item = (SignalId, Word)> {
        let mut stride = self.variations();
        self.sweeps.iter().map(move |sweep| {
            let count = sweep.values.count();
            stride /= sweep.values.factor();
            (sweep.target, sweep.values.get(case / stride % count).word())
        })
    }

    /// The scenario's name, and what sets this case apart: `Limit [gain.k = 3, repeat 2]`.
    pub fn case_name(&self, model: &Model, case: u64) -> String {
        let mut name = self.name.clone();
        let mut separator = " [";
        for label in self.flight.iter().flat_map(|flight| flight.labels(self.flight_case(case))) {
            let _ = write!(name, "{separator}{label}");
            separator = ", ";
        }
        for (target, word) in self.swept(case) {
            let signal = &model.signals[target];
            let _ = write!(name, "{separator}{} = {}", signal.name, model.show(signal.ty, word));
            separator = ", ";
        }
        if self.repeats > 1 {
            let _ = write!(name, "{separator}repeat {}", case % self.repeats + 1);
        }
        if name.len() > self.name.len() {
            name.push(']');
        }
        name
    }

    /// Depends on nothing but the run's seed and which case this is. Below 2^53, so that JSON keeps it whole.
    pub fn case_seed(&self, run_seed: u64, case: u64) -> u64 {
        named_seed(run_seed, &self.name, case)
    }
}

/// A seed below 2^53 for one of several things that share a name.
pub fn named_seed(seed: u64, name: &str, number: u64) -> u64 {
    let named = name.bytes().fold(mix(seed), |seed, byte| seed.rotate_left(7).wrapping_mul(31) ^ u64::from(byte));
    mix(mix(named) ^ number) >> 11
}

/// The SplitMix64 finaliser.
fn mix(seed: u64) -> u64 {
    let seed = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let seed = (seed ^ (seed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let seed = (seed ^ (seed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    seed ^ (seed >> 31)
}
