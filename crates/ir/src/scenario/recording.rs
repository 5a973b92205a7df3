//! The steps that make and use recordings. Both go on beside the steps after them.

use crate::Word;
use crate::model::{ExprId, SignalId};
use serde::{Deserialize, Serialize};

/// The most values that the windows of one case hold together.
pub const WINDOW_LIMIT: usize = 5_000_000;

/// Keeps signals in every tick from the next one on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// Safe in a file's name, and without a dot.
    pub name: String,
    /// Signals, or the labels of channels.
    pub columns: Vec<SignalId>,
    /// Without one, the window lasts to the end of the case.
    pub length: Option<ExprId>,
}

/// What a [`Record`] kept in one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub instruction: u32,
    pub first_tick: u64,
    /// Where its length ends it, if it has one. The case may have ended earlier.
    pub last_tick: Option<u64>,
    /// Row by row.
    pub words: Vec<Word>,
}

/// Gives free inputs the values of a recording.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Replay {
    pub tracks: Vec<Track>,
    /// How many ticks it takes to reach the last sample.
    pub ticks: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Track {
    pub signal: SignalId,
    /// Each value, and the first tick that uses it. The tick after the step is 1.
    pub changes: Vec<(u64, Word)>,
}
