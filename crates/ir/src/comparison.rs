//! Comparing a case's outputs with those of another profile, or of a baseline.

use crate::Word;
use crate::model::SignalId;
use crate::outcome::Verdict;
use serde::{Deserialize, Serialize};

/// How far a signal may be from its reference. The larger of `absolute` and `relative` applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tolerance {
    /// In nanoseconds for a duration.
    pub absolute: f64,
    /// A fraction of the reference.
    pub relative: f64,
    /// How many ticks early it may be.
    pub leading: u64,
    /// How many ticks late.
    pub lagging: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// MIL, which is the reference, and then SIL. Absent if the reference is a baseline.
    pub profiles: Option<Profiles>,
    /// Why the two cannot be equal, whatever their values: one was cut short, for example.
    pub obstacle: Option<String>,
    pub outputs: Vec<Difference>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profiles {
    pub verdicts: [Verdict; 2],
    pub ticks: [u64; 2],
    /// Whose steps and fault the case's outcome holds: SIL's if its verdict is the worse, and otherwise MIL's.
    pub shows_sil: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub signal: SignalId,
    /// The largest at any one tick. Nanoseconds for a duration; 1 between unlike bools or variants.
    pub maximum: f64,
    /// The first tick with that difference, or 0 if there is none.
    pub maximum_at: u64,
    pub first_beyond: Option<Excess>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Excess {
    pub tick: u64,
    pub reference: Word,
    pub actual: Word,
}

impl Comparison {
    pub fn is_equal(&self) -> bool {
        self.obstacle.is_none() && self.outputs.iter().all(|output| output.first_beyond.is_none())
    }
}
