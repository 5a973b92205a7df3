//! What a debugger asks of a paused case, and what it sees.

use crate::Word;
use crate::fault::Enabling;
use crate::model::{ExprId, Task};
use crate::outcome::{Fault, Outcome, StepOutcome};
use serde::{Deserialize, Serialize};

/// The expressions that were typed for a scenario. They decide nothing in it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Questions {
    /// For each, its value or those of its elements.
    pub values: Vec<Vec<ExprId>>,
    /// What their `prev` and edges need. The debugger adds it to the scenario's rig.
    pub followers: Vec<Task>,
}

/// A place at which a case can pause: straight after a tick, or ahead of an instruction. Neither number ever falls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stop {
    /// How many ticks have run.
    pub tick: u64,
    /// How many instructions have ended.
    pub step: usize,
}

impl Stop {
    pub const NEVER: Stop = Stop { tick: u64::MAX, step: usize::MAX };

    pub fn has_reached(self, other: Stop) -> bool {
        self.tick >= other.tick && self.step >= other.step
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Goal {
    Reach(Stop),
    /// The next tick in which the question at this position holds, or has no value.
    Condition(usize),
    /// The first tick of a mission's next phase or event.
    Turn,
}

/// It does not matter where the case is, so an order can be given again to a process that starts afresh.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    /// Where the way to the goal begins.
    pub from: Stop,
    pub goal: Goal,
    /// The positions of the questions to answer there.
    pub questions: Vec<usize>,
}

/// A case at a stop, or at its end.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sight {
    pub stop: Stop,
    /// One for each of the model's signals. Empty if they could not be had.
    pub signals: Vec<Word>,
    /// One for each question of the order.
    pub answers: Vec<Result<Vec<Word>, Fault>>,
    pub steps: Vec<StepOutcome>,
    pub enablings: Vec<Enabling>,
    pub outcome: Option<Outcome>,
}
