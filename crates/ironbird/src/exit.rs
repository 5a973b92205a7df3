//! Exit codes.

use ironbird_evidence::RunVerdict;
use ironbird_evidence::document::Obstacle;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Passed = 0,
    Failed = 1,
    Invalid = 2,
    Inconclusive = 3,
    Error = 4,
    Cancelled = 130,
}

impl From<RunVerdict> for Exit {
    fn from(verdict: RunVerdict) -> Self {
        match verdict {
            RunVerdict::Passed => Exit::Passed,
            RunVerdict::Failed => Exit::Failed,
            RunVerdict::Inconclusive => Exit::Inconclusive,
            RunVerdict::Error => Exit::Error,
            RunVerdict::Cancelled => Exit::Cancelled,
        }
    }
}

impl From<Obstacle> for Exit {
    fn from(obstacle: Obstacle) -> Self {
        match obstacle {
            Obstacle::Invalid => Exit::Invalid,
            Obstacle::Error => Exit::Error,
        }
    }
}
