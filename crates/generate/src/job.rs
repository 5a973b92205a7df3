//! What generation is given, and what it gives back.

use ironbird_coverage::{Coverage, MarkId};
use ironbird_diagnostic::Span;
use ironbird_ir::Word;
use ironbird_ir::model::{InstanceId, Model, SignalId};
use ironbird_prove::{Numbers, Solver};
use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// Instrumented for generation.
    pub model: Model,
    pub coverage: Coverage,
    /// The marks that existing tests set.
    pub earned: Vec<MarkId>,
    /// Whether to look for faults of the model too.
    pub seeks_faults: bool,
    pub exports_proofs: bool,
    pub seed: u64,
    /// Wall time.
    pub budget: Duration,
}

/// How the prover is asked.
#[derive(Clone, Copy, Default)]
pub struct Engines<'a> {
    pub solver: Option<&'a Solver>,
    pub numbers: Numbers,
    /// Hears the fates of all marks whenever some may have changed.
    pub watcher: Option<Watcher<'a>>,
}

pub type Watcher<'a> = &'a (dyn Fn(&[Fate]) + Sync);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Harvest {
    pub tests: Vec<Test>,
    /// One for each mark.
    pub marks: Vec<Fate>,
    pub hazards: Vec<Hazard>,
    pub proofs: Vec<Proof>,
    /// How many ticks search went through, those that it leapt included.
    pub searched: u64,
    /// It is looked for only if something was proved.
    pub dead_end: Option<DeadEnd>,
}

/// A state from which no inputs keep the assumptions.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct DeadEnd {
    /// How many ticks lead to it.
    pub tick: u64,
    /// Whether no run was found that lasts longer, which makes every proof void.
    pub is_inevitable: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fate {
    /// No run of `depth` ticks or fewer reaches it.
    Open { depth: u64, remark: Option<String> },
    /// It has a witness, though only a test's replay makes that count.
    Reached,
    /// The solver reaches it over ideal numbers, and doubles do not follow.
    ReachedIdeally,
    /// A fault whose witness takes huge values of inputs that have no range.
    ReachedAtExtremes,
    /// By these of [`Harvest::proofs`].
    Unreachable(Vec<usize>),
}

/// A place where the model might fault.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hazard {
    pub span: Span,
    pub instance: InstanceId,
    pub fate: Fate,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proof {
    pub method: String,
    /// Present if the job exports proofs.
    pub smtlib: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Aim {
    Mark(MarkId),
    /// An index into [`Harvest::hazards`].
    Hazard(usize),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Test {
    /// What it was made for. It may reach much else.
    pub aim: Aim,
    /// The tick in which it reaches that.
    pub reached: u64,
    pub steps: Vec<Step>,
    /// The marks that it set in the search.
    pub marks: Vec<MarkId>,
}

impl Test {
    pub fn ticks(&self) -> u64 {
        self.steps.iter().map(|step| if let Step::Hold(_, ticks) = step { *ticks } else { 0 }).sum()
    }

    /// Adds a check after the tick in which it reaches its aim.
    pub fn check_on_reaching(&mut self, signal: SignalId, word: Word) {
        let mut left = self.reached;
        for (at, step) in self.steps.iter_mut().enumerate() {
            let Step::Hold(values, ticks) = step else { continue };
            if *ticks < left {
                left -= *ticks;
                continue;
            }
            let rest = (*ticks > left).then(|| Step::Hold(values.clone(), *ticks - left));
            *ticks = left;
            self.steps.splice(at + 1..at + 1, [Step::Check(vec![(signal, word)])].into_iter().chain(rest));
            return;
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    Set(SignalId, Word),
    /// Runs ticks, in each of which signals have these values. There may be none.
    Hold(Vec<(SignalId, Word)>, u64),
    /// Signals have these values now.
    Check(Vec<(SignalId, Word)>),
}

/// Why the system could not be searched.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub message: String,
    pub span: Option<Span>,
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Failure { message, span: None }
    }
}
