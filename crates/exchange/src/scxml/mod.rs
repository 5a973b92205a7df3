//! A chart as SCXML: a state for each phase, and a transition for each way to leave it or to act within it.
//!
//! The host clocks it with `tick` events. `script/pilot.js` does what the runner's pilot does, on tables that
//! `program` writes. A draft has states and transitions alone.

mod program;
mod script;

use crate::Obstacle;
use crate::node::Node;
use ironbird_ir::mission::{Chart, Edge, Path};
use ironbird_ir::model::Model;
use ironbird_ir::scenario::Scenario;
use script::{Script, quoted};
use std::collections::BTreeSet;

const PILOT: &str = include_str!("../../script/pilot.js");
const SEGMENTS: &str = include_str!("../../script/segments.js");
/// No phase has a hyphen in its ID, except as `phase-3`.
const READY: &str = "flight-ready";
const OVER: &str = "flight-over";
const OVERDUE: &str = "flight-overdue";
/// With their initial values. States and data share one space of IDs.
const DATA: [(&str, &str); 2] = [("chosen", "0"), ("signals", "({})")];

/// `cases` are of the chart's paths, each by its scenario and its number there.
pub fn write(model: &Model, chart: &Chart, cases: &[(&Scenario, u64)]) -> Result<String, Obstacle> {
    let mut scenarios: Vec<&Scenario> = cases.iter().map(|&(scenario, _)| scenario).collect();
    scenarios.dedup_by_key(|scenario| scenario.span);
    if let Some(path) = scenarios.iter().find(|path| !ironbird_ir::fault::enabled_by(model, path).is_empty()) {
        return Err((path.span, "this path enables a fault, which acts inside the system"));
    }
    let flights = || scenarios.iter().filter_map(|scenario| scenario.flight.as_ref());
    let paths: Vec<&Path> = flights().map(|flight| &flight.path).collect();
    let edges: BTreeSet<Edge> = paths.iter().flat_map(|path| chart.edges(path)).collect();
    let starts: BTreeSet<usize> = paths.iter().filter_map(|path| path.legs[0].first().copied()).collect();
    let root = Node::new("scxml")
        .with("xmlns", "http://www.w3.org/2005/07/scxml")
        .with("version", "1.0")
        .with("name", id(&chart.name, "mission", 0));
    let root = match flights().find_map(|flight| flight.program) {
        Some(program) => {
            let mut script = Script::new(model, &model.programs[program]);
            let states = states(chart, &mut script, &edges, &starts);
            let tables = script.tables(chart, &scenarios, cases)?;
            let data = |(name, value)| Node::new("data").with("id", name).with("expr", value);
            let model = Node::new("datamodel").holding(DATA.map(data));
            let ends = [OVER, OVERDUE].map(|end| Node::new("final").with("id", end));
            let code = run(format!("\n{PILOT}\n{SEGMENTS}\n{tables}"));
            root.with("datamodel", "ecmascript").holding([model, code, states]).holding(ends)
        }
        None => root.with("datamodel", "null").holding(draft(chart, &edges, &starts)),
    };
    root.document().ok_or((chart.span, "it has a character that XML cannot hold"))
}

/// The name itself, if it can be an ID.
fn id(name: &str, kind: &str, position: usize) -> String {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !DATA.iter().any(|&(own, _)| own == name);
    if is_plain { name.into() } else { format!("{kind}-{}", position + 1) }
}

fn phase_id(chart: &Chart, phase: usize) -> String {
    id(&chart.phases[phase].name, "phase", phase)
}

fn run(code: impl Into<String>) -> Node {
    Node::new("script").saying(code)
}

fn transition(chart: &Chart, edge: Edge) -> Node {
    let end = matches!(edge, Edge::End { .. }).then(|| OVER.into());
    Node::new("transition").with_any("target", edge.target().map(|to| phase_id(chart, to)).or(end))
}

fn leaving(edges: &BTreeSet<Edge>, phase: usize) -> impl Iterator<Item = Edge> {
    edges.iter().copied().filter(move |edge| edge.source() == phase)
}

fn states(chart: &Chart, script: &mut Script, edges: &BTreeSet<Edge>, starts: &BTreeSet<usize>) -> Node {
    let name = |phase: Option<usize>| phase.map_or("null".into(), |phase| quoted(&chart.phases[phase].name));
    let when = |condition: String| Node::new("transition").with("cond", condition);
    let take_off =
        |&start: &usize| when(format!("startsWith({})", name(Some(start)))).with("target", phase_id(chart, start));
    let ready = Node::new("state").with("id", READY).holding(starts.iter().map(take_off));
    let flown: BTreeSet<usize> = edges.iter().map(|edge| edge.source()).collect();
    let phases = flown.into_iter().map(|phase| {
        let entry = Node::new("onentry").holding([run(format!("enter({});", script.phase(chart, phase)))]);
        let transitions = leaving(edges, phase).map(|edge| {
            let condition = match edge {
                Edge::End { to, .. } => format!("endsFor({})", name(to)),
                Edge::Event { event, to, .. } => format!("occurs({}, {})", quoted(&chart.events[event].name), name(to)),
            };
            transition(chart, edge).with("cond", condition).holding([run("take();")])
        });
        Node::new("state").with("id", phase_id(chart, phase)).holding([entry]).holding(transitions)
    });
    let own = [
        Node::new("transition").with("event", "tick").holding([run("receive(_event.data);")]),
        when("isOverdue()".into()).with("target", OVERDUE),
        when("settling".into()).holding([run("drive();")]),
    ];
    Node::new("state").with("id", "flight-running").holding(own).holding([ready]).holding(phases)
}

/// Whoever steps through a draft sends `next.PHASE`, `end` and `event.EVENT`.
fn draft(chart: &Chart, edges: &BTreeSet<Edge>, starts: &BTreeSet<usize>) -> Vec<Node> {
    let next = |to: usize| format!("next.{}", phase_id(chart, to));
    let take_off = |&to: &usize| Node::new("transition").with("event", next(to)).with("target", phase_id(chart, to));
    let ready = Node::new("state").with("id", READY).holding(starts.iter().map(take_off));
    let phases = (0..chart.phases.len()).map(|phase| {
        // `event.E` also matches `event.E.PHASE`, and the first transition that matches is taken.
        let mut edges = Vec::from_iter(leaving(edges, phase));
        edges.sort_by_key(|edge| edge.target().is_none());
        Node::new("state").with("id", phase_id(chart, phase)).holding(edges.into_iter().map(|edge| {
            let event = match edge {
                Edge::End { to, .. } => to.map_or("end".into(), next),
                Edge::Event { event, to, .. } => {
                    let to = to.map(|to| format!(".{}", phase_id(chart, to))).unwrap_or_default();
                    format!("event.{}{to}", id(&chart.events[event].name, "event", event))
                }
            };
            transition(chart, edge).with("event", event)
        }))
    });
    [ready].into_iter().chain(phases).chain([Node::new("final").with("id", OVER)]).collect()
}
