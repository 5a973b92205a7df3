//! All that is known of a mission before it meets a system.

use super::chart::{self, Route};
use super::interface::{self, Entry};
use super::template::{Expansion, Templates};
use crate::namespace::{Namespace, member_name, repeated_names};
use crate::report::{Checked, Report, error, gather};
use crate::{Resources, codes};
use ironbird_ir::mission::Chart;
use ironbird_syntax::ast::{self, Item, Member, Name, Role, Step, StepKind};

/// The signal that counts the flights of a case.
pub const FLIGHT: &str = "flight";

pub struct Outline<'a> {
    pub written: &'a ast::Mission,
    /// Among the project's items.
    pub position: usize,
    /// With their templates expanded.
    pub phases: Vec<ast::Phase>,
    pub events: Vec<ast::Event>,
    pub interface: Vec<Entry<'a>>,
    pub chart: Chart,
    pub routes: Vec<Route<'a>>,
    /// For each path, a scenario with its name and the steps that speak of all its cases.
    pub headings: Vec<ast::Scenario>,
    /// Its models and parameters, and a signal for each phase, group and event.
    pub component: ast::Component,
}

/// Those that have no error.
pub fn outlines<'a>(namespace: &Namespace<'a>, resources: &mut dyn Resources, report: &mut Report) -> Vec<Outline<'a>> {
    let templates = Templates::new(namespace, report);
    let items = namespace.items.iter().enumerate();
    let missions =
        items.filter_map(|(at, &item)| if let Item::Mission(mission) = item { Some((at, mission)) } else { None });
    repeated_names(missions.clone().map(|(_, mission)| &mission.name)).for_each(|repeat| report.add(repeat));
    let outlines = missions.map(|(position, written)| -> Checked<_> {
        let mut expansion = Expansion::new(&templates, report);
        let phases = gather(written.phases.iter().map(|phase| expansion.phase(phase)));
        let (events, phases) = (gather(written.events.iter().map(|event| expansion.event(event)))?, phases?);
        let (chart, routes) = chart::draw(namespace, written, (&phases, &events), report)?;
        let (interface, component) = (interface::read(written, resources, report)?, component(written, report));
        let headings = written.paths.iter().map(|path| heading(written, path)).collect();
        let outline = Outline { written, position, phases, events, interface, chart, routes, headings, component };
        outline.check_signals(report);
        Ok(outline)
    });
    outlines.flatten().collect()
}

fn component(written: &ast::Mission, report: &mut Report) -> ast::Component {
    let mut members = Vec::new();
    for member in &written.members {
        let span = match member {
            Member::Signal(signal) if signal.role == Role::Input => signal.span,
            Member::Tick(expr) | Member::Assume(expr) => expr.span,
            Member::Profile(profile) => profile.span,
            _ => {
                members.push(member.clone());
                continue;
            }
        };
        report.add(error(codes::MISPLACED, span, "this belongs in the system, and not in a mission's `throughout`"));
    }
    let names = (written.phases.iter().map(|phase| &phase.name))
        .chain(written.groups.iter().map(|group| &group.name))
        .chain(written.events.iter().map(|event| &event.name));
    members.extend(names.map(|name| variable(name.clone(), "bool")));
    let flights = written.paths.iter().find_map(|path| path.flights.as_ref());
    members.extend(flights.map(|flights| variable(Name { text: FLIGHT.into(), span: flights.span }, "int")));
    ast::Component { doc: None, is_system: false, name: written.name.clone(), members, span: written.span }
}

fn variable(name: Name, ty: &str) -> Member {
    let span = name.span;
    let ty = ast::Type { kind: ast::TypeKind::Named(Name { text: ty.into(), span }), span };
    Member::Signal(ast::Signal { doc: None, role: Role::Var, name, ty, unit: None, range: None, initial: None, span })
}

fn heading(mission: &ast::Mission, path: &ast::MissionPath) -> ast::Scenario {
    let name = ast::Text { value: format!("{}/{}", mission.name.text, path.name.value), span: path.name.span };
    let steps = mission.steps.iter().chain(&path.steps).map(|step| qualified(step.clone(), mission)).collect();
    ast::Scenario {
        doc: path.doc.clone(),
        name,
        parameters: Vec::new(),
        on: mission.on.clone(),
        steps,
        span: path.span,
    }
}

/// A scenario's steps see the system, from where the mission's own names need the mission's before them.
fn qualified(mut step: Step, mission: &ast::Mission) -> Step {
    if let StepKind::Sweep { target, .. } | StepKind::Open { target, .. } = &mut step.kind {
        let segments = &mut target.path.segments;
        if mission.members.iter().filter_map(member_name).any(|name| name.text == segments[0].text) {
            segments.insert(0, Name { text: mission.name.text.clone(), span: segments[0].span });
        }
    }
    step
}
