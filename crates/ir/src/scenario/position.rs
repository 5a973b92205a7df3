//! Where an instruction stands: in which phase, and under which calls.

use super::Scenario;
use ironbird_diagnostic::Span;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Phase {
    Setup,
    #[default]
    Body,
    Teardown,
}

/// A phase of the scenario itself, or of one that it calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// An index into the scenario's calls.
    pub call: Option<u32>,
    pub phase: Phase,
}

/// One expansion of a `call` step.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    /// The name of the scenario that is called.
    pub scenario: String,
    /// Where the step stands.
    pub from: Position,
    pub span: Span,
}

impl Phase {
    pub fn name(self) -> &'static str {
        ["setup", "body", "teardown"][self as usize]
    }
}

impl Scenario {
    /// A position and those of the calls that lead to it. The last is in the scenario's own text.
    pub fn outwards(&self, position: Position) -> impl Iterator<Item = Position> {
        std::iter::successors(Some(position), |inner| inner.call.map(|call| self.calls[call as usize].from))
    }

    /// The calls that lead to a position, innermost first, each with the phase that the called scenario is in.
    pub fn calls_to(&self, position: Position) -> impl Iterator<Item = (&Call, Phase)> {
        self.outwards(position).filter_map(|at| Some((&self.calls[at.call? as usize], at.phase)))
    }

    /// The phase of the scenario itself.
    pub fn own_phase(&self, position: Position) -> Phase {
        self.outwards(position).last().unwrap_or(position).phase
    }

    /// Whether a position is in no setup and no teardown. Only what is judged there can earn a pass.
    pub fn is_in_body(&self, position: Position) -> bool {
        self.outwards(position).all(|at| at.phase == Phase::Body)
    }
}
