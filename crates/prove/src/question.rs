//! What is asked, and what can be answered.

use ironbird_ir::Word;
use ironbird_ir::model::{Model, SignalId, Type};
use ironbird_ir::step::{SiteId, Slot, Step, Trap};
use std::sync::Arc;

/// Which targets can some run reach? A run sets the inputs and then ticks, again and again. It ends at a trap.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub model: &'a Model,
    /// It has no foreign parts.
    pub step: &'a Step,
    /// The memory before the first tick, after `derive`, `initialise` and `prepare`.
    pub initial: &'a [Word],
    /// Each takes any value of its type and range in each tick. All else that no tick writes keeps its initial value.
    pub inputs: &'a [SignalId],
    /// A bool that is true at the end of every tick of a run. For a tick that traps, it is worked out as if the tick
    /// had gone on.
    pub assumption: Option<Slot>,
    pub targets: &'a [Target],
    pub numbers: Numbers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// A bool that is true at the end of a tick.
    Slot(Slot),
    /// A tick ends in this trap.
    Trap(Trap),
    /// A tick ends in any trap of this site.
    Site(SiteId),
}

/// What the step's numbers stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numbers {
    /// Doubles and 64-bit ints, as the step computes them.
    #[default]
    Machine,
    /// Mathematical reals and integers, as in Lustre. Nothing overflows or rounds.
    Ideal,
}

impl Numbers {
    /// Whether a run of the model's step is a run in these numbers too. With ints alone it is, until it overflows.
    pub fn follow_step(self, model: &Model) -> bool {
        self == Numbers::Machine || model.signals.values().all(|signal| signal.ty != Type::Real)
    }
}

/// A memory that a run has reached: 0 is the initial one, and [`Session::offer`](crate::Session::offer) numbers the rest.
pub type Start = usize;

#[derive(Clone, Debug)]
pub enum Finding {
    /// With machine numbers, the interpreter has replayed it.
    Reached(Witness),
    Unreachable(Proof),
    Unknown {
        /// No run of this many ticks or fewer reaches the target.
        depth: u64,
        remark: Option<String>,
    },
}

/// The target is reached in the last tick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness {
    pub start: Start,
    pub stretches: Vec<Stretch>,
    /// Whether it holds for ideal numbers on the solver's word, so that a replay in doubles may differ.
    pub ideal: bool,
}

/// Inputs that are held for a number of ticks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stretch {
    /// In the order of [`Question::inputs`].
    pub inputs: Vec<Word>,
    pub ticks: u64,
}

/// Why no run reaches a target. Targets that were proved together share one.
#[derive(Clone)]
pub struct Proof {
    /// Such as "induction with 12 invariants".
    pub method: String,
    pub(crate) script: Arc<dyn Fn() -> String + Send + Sync>,
}

impl Proof {
    /// A script for any SMT-LIB solver. The proof holds if every `check-sat` in it answers `unsat`.
    pub fn smtlib(&self) -> String {
        (self.script)()
    }
}

impl std::fmt::Debug for Proof {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.method)
    }
}
