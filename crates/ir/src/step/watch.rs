//! Where a tick logs the changes of the requirements' atoms.

use super::Slot;
use crate::formula::FormulaId;
use rustc_hash::FxHashMap;

/// How many changes the log holds. A full log stops the ticks.
pub const LOG_LENGTH: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Watch {
    /// Each atom's bit among an entry's words. Atoms that compute the same share one.
    pub bits: FxHashMap<FormulaId, usize>,
    /// How many bits are used.
    pub count: usize,
    /// The entries, end to end: each a tick's time, and the atoms' values from then on.
    pub log: Slot,
    /// How many words of the log are used. Whoever reads them clears it.
    pub logged: Slot,
    /// Set if a tick stopped for no reason but the full log. Cleared likewise.
    pub paused: Slot,
    /// Set within a tick in which an atom changed, until that is logged.
    pub changed: Slot,
}

impl Watch {
    /// In words.
    pub fn entry_size(&self) -> usize {
        1 + self.count.div_ceil(64)
    }
}
