//! Missions: their interface, elements, groups and events.

use super::component::{member, signal_named, target};
use super::expression::expression;
use super::literal::text;
use super::name::{joined, name, path};
use super::phase::{phase, profiles};
use super::route::mission_path;
use super::scenario::step;
use crate::ast::{
    Element, Event, InterfaceSignal, Member, Mission, Path, PhaseGroup, Role, SignalGroup, Step, StepKind, Target,
};
use crate::lexer::Class;
use crate::parser::{Head, Parser, Rule};

/// The steps of a scenario that speak of all of it, and so fit a mission or a path too.
const HEADINGS: [&str; 5] = ["open", "sweep", "repeat", "verifies", "waives"];

/// Adds a statement that has been read to its mission.
type Addition = Box<dyn FnOnce(&mut Mission)>;

const STATEMENTS: &[Rule<Addition>] = &[
    ("interface", |p, _| interface(p)),
    ("element", |p, head| add([element(p, head)?], |mission| &mut mission.elements)),
    ("continuous", |p, _| add(p.list(target)?, |mission| &mut mission.continuous)),
    ("throughout", |p, _| add(p.block(member)?, |mission| &mut mission.members)),
    ("phase", |p, head| add([phase(p, head)?], |mission| &mut mission.phases)),
    ("group", |p, head| add([group(p, head)?], |mission| &mut mission.groups)),
    ("event", |p, head| add([event(p, head)?], |mission| &mut mission.events)),
    ("path", |p, head| add([mission_path(p, head)?], |mission| &mut mission.paths)),
    ("open", open),
];

const INTERFACE: &[Rule<InterfaceSignal>] = &[
    ("input", |p, head| interface_signal(p, head, Role::Input, false)),
    ("output", |p, head| interface_signal(p, head, Role::Output, false)),
    ("fault", |p, head| interface_signal(p, head, Role::Input, true)),
];

fn add<T: 'static>(
    items: impl IntoIterator<Item = T> + 'static,
    list: fn(&mut Mission) -> &mut Vec<T>,
) -> Option<Addition> {
    Some(Box::new(move |mission| list(mission).extend(items)))
}

pub fn mission(p: &mut Parser, head: Head) -> Option<Mission> {
    let (name, on, additions) = (name(p)?, p.clause("on", name)?, p.block(statement)?);
    let mut mission = Mission {
        doc: head.doc,
        name,
        on,
        interface: Vec::new(),
        interface_files: Vec::new(),
        elements: Vec::new(),
        continuous: Vec::new(),
        members: Vec::new(),
        phases: Vec::new(),
        groups: Vec::new(),
        events: Vec::new(),
        paths: Vec::new(),
        steps: Vec::new(),
        span: p.span_from(head.mark),
    };
    additions.into_iter().for_each(|addition| addition(&mut mission));
    Some(mission)
}

fn statement(p: &mut Parser) -> Option<Addition> {
    if p.at("param") || p.at("const") {
        add([member(p)?], |mission| &mut mission.members)
    } else if p.text() != "open" && at_heading(p) {
        add([step(p)?], |mission| &mut mission.steps)
    } else {
        p.statement("a part of a mission", STATEMENTS)
    }
}

pub fn at_heading(p: &mut Parser) -> bool {
    HEADINGS.iter().any(|keyword| p.at(keyword))
}

/// With a type, it is short for a `param` and an `open` of it.
fn open(p: &mut Parser, head: Head) -> Option<Addition> {
    let mark = head.mark;
    if p.following().text != ":" {
        let kind = super::scenario::open(p)?;
        return add([Step { kind, span: p.span_from(mark) }], |mission| &mut mission.steps);
    }
    let name = name(p)?;
    let target =
        Target { span: name.span, path: Path { span: name.span, segments: vec![name.clone()] }, indices: vec![] };
    let mut param = signal_named(p, head, Role::Param, name)?;
    if param.range.is_none() {
        return p.expected("`in` and a range");
    }
    param.initial = param.initial.or_else(|| param.range.as_ref().map(|range| range.low.clone()));
    let step = Step { kind: StepKind::Open { target, range: None, value: None }, span: p.span_from(mark) };
    Some(Box::new(|mission| {
        mission.members.push(Member::Signal(param));
        mission.steps.push(step);
    }))
}

fn interface(p: &mut Parser) -> Option<Addition> {
    if p.class() == Class::Text {
        return add([text(p)?], |mission| &mut mission.interface_files);
    }
    add(p.block(|p| p.statement("a signal", INTERFACE))?, |mission| &mut mission.interface)
}

fn interface_signal(p: &mut Parser, head: Head, role: Role, is_fault: bool) -> Option<InterfaceSignal> {
    let name = joined(&path(p)?);
    Some(InterfaceSignal { signal: signal_named(p, head, role, name)?, is_fault })
}

fn element(p: &mut Parser, head: Head) -> Option<Element> {
    let title = name(p)?;
    let (mut signals, mut groups) = (Vec::new(), Vec::new());
    p.list_block(|p| {
        if p.following().text == "{" {
            groups.push(SignalGroup { name: name(p)?, signals: p.list_block(target)? });
        } else {
            signals.push(target(p)?);
        }
        Some(())
    })?;
    Some(Element { doc: head.doc, name: title, signals, groups, span: p.span_from(head.mark) })
}

fn group(p: &mut Parser, head: Head) -> Option<PhaseGroup> {
    Some(PhaseGroup { doc: head.doc, name: name(p)?, members: p.list_block(name)?, span: p.span_from(head.mark) })
}

fn event(p: &mut Parser, head: Head) -> Option<Event> {
    let (title, places) = (name(p)?, p.clause("in", |p| p.list(name))?.unwrap_or_default());
    let (when, (profiles, switchings)) = (p.clause("when", expression)?, profiles(p)?);
    Some(Event { doc: head.doc, name: title, places, when, profiles, switchings, span: p.span_from(head.mark) })
}
