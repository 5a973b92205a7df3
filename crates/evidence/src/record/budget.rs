//! Which cases have their traces kept.

use super::{KeptTrace, TraceFate};

const MOST_IN_SCENARIO: usize = 20;
const MOST_IN_RUN: usize = 100;
/// In rows times signals. A value takes about ten bytes of CSV.
pub const MOST_TRACE_VALUES: u64 = 2_000_000;
const MOST_VALUES_IN_RUN: u64 = 5_000_000;

/// Takes the first cases that it is offered, so merged shards keep what one run would have kept.
#[derive(Default)]
pub struct TraceBudget {
    pub chosen: Vec<KeptTrace>,
    values: u64,
}

impl TraceBudget {
    pub fn has_room(&self, scenario: &str) -> bool {
        let in_scenario = || self.chosen.iter().rev().take_while(|trace| trace.scenario == scenario).count();
        self.chosen.len() < MOST_IN_RUN && in_scenario() < MOST_IN_SCENARIO
    }

    /// Returns whether its file is wanted. One that is too long is listed as omitted.
    pub fn offer(&mut self, mut trace: KeptTrace) -> bool {
        if !self.has_room(&trace.scenario) {
            return false;
        }
        if trace.values > MOST_TRACE_VALUES.min(MOST_VALUES_IN_RUN - self.values) {
            trace.fate = TraceFate::Omitted("it is larger than the budget allows; `--trace` writes every trace".into());
        }
        let is_wanted = trace.file().is_some();
        self.values += if is_wanted { trace.values } else { 0 };
        self.chosen.push(trace);
        is_wanted
    }
}
