//! What a run consists of, with every case addressed by an index.

use crate::model::Model;
use crate::scenario::Scenario;
use serde::{Deserialize, Serialize};

/// The most cases that one run takes.
pub const CASE_LIMIT: u64 = 1_000_000_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    pub models: Vec<Model>,
    /// In source order. Selecting is leaving some out.
    pub scenarios: Vec<Scenario>,
}

/// One case of a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case {
    /// An index into the plan's scenarios.
    pub scenario: usize,
    /// Which of that scenario's cases, from 0.
    pub number: u64,
}

/// Finds a case from its index in the plan, without listing them.
#[derive(Clone, Debug)]
pub struct Cases {
    /// Where each scenario's cases begin, and last their total.
    starts: Vec<u64>,
}

impl Plan {
    pub fn cases(&self) -> Cases {
        let ends = self.scenarios.iter().scan(0u64, |total, scenario| {
            *total = total.saturating_add(scenario.case_count());
            Some(*total)
        });
        Cases { starts: std::iter::once(0).chain(ends).collect() }
    }
}

impl Cases {
    pub fn count(&self) -> u64 {
        self.starts[self.starts.len() - 1]
    }

    pub fn get(&self, index: u64) -> Case {
        let scenario = self.starts.partition_point(|&start| start <= index) - 1;
        Case { scenario, number: index - self.starts[scenario] }
    }
}
