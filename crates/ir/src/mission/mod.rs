//! Missions. A [`Chart`] needs no system; a [`Program`] ties it to one; a [`Flight`] is one path with its cases.

mod chart;
mod edge;
mod log;
mod program;

pub use chart::{Category, Chart, Class, Event, Group, Path, Phase, TestPoint, Timing, Trigger};
pub use edge::Edge;
pub use log::{Log, Shortfall, Stretch};
pub use program::{
    Ending, EventProgram, PhaseProgram, Profile, Program, Register, Samples, Segment, Shape, Switch, Track, Watch,
};

use crate::model::ExprId;
use serde::{Deserialize, Serialize};

/// In a case, the choice of an event that does not occur.
pub const ABSENT: u32 = u32::MAX;

/// What makes a scenario a path of a mission.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Flight {
    /// An index into the model's charts.
    pub chart: usize,
    pub path: Path,
    /// For each case, a choice for each of the path's triggers: [`ABSENT`], or which test point, or else 0.
    pub cases: Vec<Vec<u32>>,
    /// An index into the model's programs. None for a draft, which cannot run.
    pub program: Option<usize>,
    /// For each trigger, how long after the one before it comes.
    pub delays: Vec<Option<ExprId>>,
    /// How many flights a case takes, if not one.
    pub flights: Option<ExprId>,
}

impl Flight {
    /// What sets a case apart from the path's others, event by event: `Leak in Cruise 3/4`.
    pub fn labels(&self, case: usize) -> impl Iterator<Item = String> {
        let chosen = self.path.triggers.iter().zip(&self.cases[case]).filter(|&(_, &choice)| choice != ABSENT);
        chosen.filter_map(|(trigger, &choice)| match &trigger.timing {
            Timing::Points(points) => Some(format!("{} in {}", trigger.name, points[choice as usize].label)),
            _ => trigger.is_optional.then(|| trigger.name.clone()),
        })
    }
}
