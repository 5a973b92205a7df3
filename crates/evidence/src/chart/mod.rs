//! A mission's chart as a run's record keeps it, and as a page shows it. It needs no system, so a draft has one too.

mod drawing;
mod tables;

pub use tables::chart_page;
pub(crate) use tables::charts;

use ironbird_ir::mission::{Chart, Edge, Path, Timing};
use ironbird_ir::plan::Plan;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Phases and events are referred to by their position here.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ChartRecord {
    name: String,
    doc: String,
    /// What keeps a draft from running.
    lacks: Vec<String>,
    phases: Vec<ChartPhase>,
    events: Vec<String>,
    paths: Vec<ChartPath>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
struct ChartPhase {
    name: String,
    doc: String,
    /// As written.
    ending: String,
    points: u32,
    groups: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
struct ChartPath {
    name: String,
    doc: String,
    class: String,
    /// Runs of phases. An event that branches leaves one for the next.
    legs: Vec<Vec<usize>>,
    transitions: Vec<ChartTransition>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
struct ChartTransition {
    from: usize,
    /// Null where the flight ends, or an event acts within the phase.
    to: Option<usize>,
    /// Null at the end of the phase.
    event: Option<usize>,
    when: String,
}

impl ChartRecord {
    /// Of the missions that have a path in the plan.
    pub fn all(plan: &Plan) -> Vec<Self> {
        let flown = plan.scenarios.iter().filter_map(|one| Some((one.model, one.flight.as_ref()?.chart)));
        let flown: std::collections::BTreeSet<_> = flown.collect();
        flown.into_iter().map(|(model, chart)| Self::new(&plan.models[model].charts[chart])).collect()
    }

    pub fn new(chart: &Chart) -> Self {
        let phases = chart.phases.iter().enumerate().map(|(index, phase)| {
            let groups = chart.groups.iter().filter(|group| group.phases.contains(&index));
            let (name, doc, ending) = (phase.name.clone(), phase.doc.clone(), phase.ending.clone());
            ChartPhase { name, doc, ending, points: phase.points, groups: groups.map(|it| it.name.clone()).collect() }
        });
        let paths = chart.paths.iter().map(|path| ChartPath {
            name: path.name.clone(),
            doc: path.doc.clone(),
            class: path.class.name().into(),
            legs: path.legs.clone(),
            transitions: chart.edges(path).into_iter().map(|edge| transition(chart, path, edge)).collect(),
        });
        Self {
            name: chart.name.clone(),
            doc: chart.doc.clone(),
            lacks: chart.lacks.iter().map(|(_, what)| what.clone()).collect(),
            phases: phases.collect(),
            events: chart.events.iter().map(|event| event.name.clone()).collect(),
            paths: paths.collect(),
        }
    }
}

fn transition(chart: &Chart, path: &Path, edge: Edge) -> ChartTransition {
    let (from, to) = (edge.source(), edge.target());
    let Edge::Event { event, .. } = edge else {
        return ChartTransition { from, to, event: None, when: chart.phases[from].ending.clone() };
    };
    let timing =
        path.triggers.iter().find(|trigger| trigger.event == event).and_then(|trigger| match &trigger.timing {
            Timing::Points(_) => Some("at a test point".into()),
            Timing::Condition => None,
            Timing::After(delay) => Some(format!("{} after the event before it", delay.as_deref().unwrap_or("right"))),
        });
    let condition = chart.events[event].condition.iter().map(|condition| format!("when {condition}"));
    let when = timing.into_iter().chain(condition).collect::<Vec<String>>().join(", ");
    ChartTransition { from, to, event: Some(event), when }
}
