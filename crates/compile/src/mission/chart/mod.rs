//! Works out a mission's chart and its cases, with no system in sight.

mod cases;
mod ending;
mod pairwise;
mod registration;
mod route;
mod sequence;

pub use pairwise::cover as cover_pairs;
pub use route::Route;

use super::codes::{MISSION_TOO_LARGE, UNREACHABLE};
use crate::builder::NESTING_LIMIT;
use crate::codes;
use crate::namespace::{Global, Layer, Namespace, member_name, repeated_names};
use crate::report::{Checked, Refused, Report, error, gather, warning};
use ironbird_diagnostic::{Diagnostic, Span};
use ironbird_ir::mission::{Chart, Event, Group, Phase};
use ironbird_syntax::ast::{self, Expr, ExprKind, Member, Name};
use rustc_hash::FxHashMap;

const POINT_LIMIT: i64 = 10_000;

#[derive(Clone, Copy)]
enum Node {
    Phase(usize),
    Group(usize),
    Event(usize),
}

struct Drawing<'d, 'a> {
    namespace: &'d Namespace<'a>,
    report: &'d mut Report,
    written: &'a ast::Mission,
    /// With their templates expanded.
    phases: &'d [ast::Phase],
    nodes: FxHashMap<&'a str, Node>,
    chart: Chart,
    case_count: usize,
}

/// Gives the chart, and for each of its paths the route with its cases. `phases` and `events` are expanded.
pub fn draw<'a>(
    namespace: &Namespace<'a>,
    written: &'a ast::Mission,
    (phases, events): (&[ast::Phase], &[ast::Event]),
    report: &mut Report,
) -> Checked<(Chart, Vec<Route<'a>>)> {
    let mut nodes = FxHashMap::default();
    nodes.extend(written.phases.iter().enumerate().map(|(at, phase)| (phase.name.text.as_str(), Node::Phase(at))));
    nodes.extend(written.groups.iter().enumerate().map(|(at, group)| (group.name.text.as_str(), Node::Group(at))));
    nodes.extend(written.events.iter().enumerate().map(|(at, event)| (event.name.text.as_str(), Node::Event(at))));
    let groups = written.groups.iter().map(|group| &group.name);
    let names = phases.iter().map(|phase| &phase.name).chain(groups).chain(events.iter().map(|event| &event.name));
    if repeated_names(names).map(|repeat| report.add(repeat)).count() > 0 {
        return Err(Refused);
    }
    let (name, doc) = (written.name.text.clone(), written.doc.clone().unwrap_or_default());
    let chart = Chart { name, doc, span: written.name.span, ..Chart::default() };
    let mut drawing = Drawing { namespace, report, written, phases, nodes, chart, case_count: 0 };
    drawing.chart.phases = gather(phases.iter().map(|phase| drawing.phase(phase)))?;
    drawing.chart.groups = gather(written.groups.iter().map(|group| drawing.group(group)))?;
    drawing.chart.events = gather(events.iter().map(|event| drawing.event(event)))?;
    let routes = drawing.routes()?;
    drawing.chart.paths = routes.iter().map(|route| route.path.clone()).collect();
    drawing.warn_of_unreachable();
    Ok((drawing.chart, routes))
}

impl<'a> Drawing<'_, 'a> {
    fn refuse<T>(&mut self, diagnostic: Diagnostic) -> Checked<T> {
        self.report.add(diagnostic);
        Err(Refused)
    }

    fn lacks(&mut self, span: Span, what: String) {
        self.chart.lacks.push((span, what));
    }

    fn text(&self, expr: &Expr) -> &'a str {
        self.namespace.sources.text(expr.span)
    }

    /// What an expression is if the constants that it is a name for are put in its place.
    fn literal<'e>(&'e self, mut expr: &'e Expr) -> &'e ExprKind {
        for _ in 0..NESTING_LIMIT {
            let ExprKind::Path(ast::Path { segments, .. }) = &expr.kind else { break };
            let [name] = &segments[..] else { break };
            let mut members = self.written.members.iter();
            let own = members.find(|member| member_name(member).is_some_and(|own| own.text == name.text));
            expr = match (own, self.namespace.get(Layer::Project, &name.text)) {
                (Some(Member::Const(constant)), _) => &constant.value,
                (None, Some(Global::Const(constant, _))) => &constant.value,
                _ => break,
            };
        }
        &expr.kind
    }

    fn phase(&mut self, written: &ast::Phase) -> Checked<Phase> {
        self.check_phase(written)?;
        let points = match written.points.as_ref().map(|points| (self.literal(points), points.span)) {
            None => 1,
            Some((&ExprKind::Int(points @ 1..=POINT_LIMIT), _)) => points as u32,
            Some((&ExprKind::Int(1..), span)) => {
                return self.refuse(error(
                    MISSION_TOO_LARGE,
                    span,
                    format!("a phase has at most {POINT_LIMIT} points"),
                ));
            }
            Some((_, span)) => {
                let message = "`points` takes a whole number from 1, or a constant that is written as one";
                return self.refuse(error(codes::NOT_CONSTANT, span, message));
            }
        };
        let clauses = [("for", &written.length), ("until", &written.until), ("within", &written.within)];
        let clauses = clauses.iter().filter_map(|(word, expr)| Some(format!("{word} {}", self.text(expr.as_ref()?))));
        let (name, doc) = (written.name.text.clone(), written.doc.clone().unwrap_or_default());
        Ok(Phase { name, doc, points, ending: clauses.collect::<Vec<_>>().join(" "), span: written.name.span })
    }

    fn group(&mut self, written: &'a ast::PhaseGroup) -> Checked<Group> {
        Ok(Group { name: written.name.text.clone(), phases: self.places(&written.members)?, span: written.name.span })
    }

    fn event(&mut self, written: &ast::Event) -> Checked<Event> {
        self.check_event(written)?;
        let anywhere = written.places.is_empty();
        Ok(Event {
            name: written.name.text.clone(),
            doc: written.doc.clone().unwrap_or_default(),
            phases: if anywhere { (0..self.phases.len()).collect() } else { self.places(&written.places)? },
            condition: written.when.as_ref().map(|when| self.text(when).to_owned()),
            span: written.name.span,
        })
    }

    /// The phases that some phases and groups stand for.
    fn places(&mut self, names: &[Name]) -> Checked<Vec<usize>> {
        let (mut phases, mut opened) = (Vec::new(), vec![false; self.written.groups.len()]);
        let mut pending: Vec<&Name> = names.iter().collect();
        while let Some(name) = pending.pop() {
            match self.node(name, "phase or group", |node| (!matches!(node, Node::Event(_))).then_some(node))? {
                Node::Phase(phase) => phases.push(phase),
                Node::Group(group) if !std::mem::replace(&mut opened[group], true) => {
                    pending.extend(&self.written.groups[group].members);
                }
                _ => {}
            }
        }
        phases.sort_unstable();
        phases.dedup();
        Ok(phases)
    }

    fn phase_named(&mut self, name: &Name) -> Checked<usize> {
        self.node(name, "phase", |node| if let Node::Phase(phase) = node { Some(phase) } else { None })
    }

    fn event_named(&mut self, name: &Name) -> Checked<usize> {
        self.node(name, "event", |node| if let Node::Event(event) = node { Some(event) } else { None })
    }

    fn node<T>(&mut self, name: &Name, what: &str, pick: fn(Node) -> Option<T>) -> Checked<T> {
        let found = self.nodes.get(name.text.as_str()).copied();
        found.and_then(pick).ok_or(Refused).or_else(|_| {
            let code = if found.is_some() { codes::WRONG_KIND } else { codes::UNKNOWN_NAME };
            let unknown = error(code, name.span, format!("`{}` has no {what} `{}`", self.chart.name, name.text));
            let fitting = self.nodes.iter().filter(|&(_, &node)| pick(node).is_some()).map(|(&name, _)| name);
            self.refuse(unknown.suggest(&name.text, fitting))
        })
    }

    fn warn_of_unreachable(&mut self) {
        let Chart { phases, events, paths, .. } = &self.chart;
        if paths.iter().all(|path| path.legs[0].is_empty()) {
            return;
        }
        let (mut flown, mut fired) = (vec![false; phases.len()], vec![false; events.len()]);
        for path in paths {
            path.legs.iter().flatten().for_each(|&phase| flown[phase] = true);
            path.triggers.iter().for_each(|trigger| fired[trigger.event] = true);
        }
        let phases = phases.iter().zip(flown).map(|(phase, used)| (used, "reaches phase", &phase.name, phase.span));
        let events = events.iter().zip(fired).map(|(event, used)| (used, "has event", &event.name, event.span));
        for (_, what, name, span) in phases.chain(events).filter(|&(used, ..)| !used) {
            self.report.add(warning(UNREACHABLE, span, format!("no path {what} `{name}`")));
        }
    }
}
