//! What happened when, in one case of a mission.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Log {
    /// Of the chart's phases, in time order.
    pub phases: Vec<Stretch>,
    /// Of the chart's events, each to the end of the case.
    pub events: Vec<Stretch>,
    /// Of the program's segments. A case that passed keeps none.
    pub segments: Vec<Stretch>,
    pub shortfall: Option<Shortfall>,
}

impl Log {
    pub fn is_overdue(&self) -> bool {
        matches!(self.shortfall, Some(Shortfall::Overdue { .. }))
    }
}

/// Something owned the ticks after `from`, up to and including `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stretch {
    pub of: usize,
    pub from: u64,
    pub to: u64,
}

impl Stretch {
    pub fn owns(&self, tick: u64) -> bool {
        self.from < tick && tick <= self.to
    }
}

/// Why a case did not go as its path says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shortfall {
    /// This phase's `within` ran out, which fails the case.
    Overdue { phase: usize },
    /// This trigger's event never acted, so the case cannot pass.
    Missed { trigger: usize },
}
