//! Timed input/output automata.

use super::expression::expression;
use super::name::name;
use super::scenario::step;
use crate::ast::{Automaton, AutomatonMember, Edge, LocationMember, Name};
use crate::parser::{Head, Parser, Rule};

const MEMBERS: &[Rule<AutomatonMember>] = &[
    ("input", |p, _| Some(AutomatonMember::Input(action(p)?, Box::new(step(p)?)))),
    ("output", |p, _| Some(AutomatonMember::Output(action(p)?, expression(p)?))),
    ("clock", |p, _| p.list(name).map(AutomatonMember::Clocks)),
    ("location", |p, _| location(p)),
];

const IN_LOCATION: &[Rule<LocationMember>] = &[
    ("invariant", |p, _| expression(p).map(LocationMember::Invariant)),
    ("on", |p, head| edge(p, head, true)),
    ("emit", |p, head| edge(p, head, false)),
];

pub fn automaton(p: &mut Parser, head: Head) -> Option<Automaton> {
    let (name, on) = (name(p)?, p.clause("on", name)?);
    let members = p.block(|p| p.statement("an action, a clock or a location", MEMBERS))?;
    Some(Automaton { doc: head.doc, name, on, members, span: p.span_from(head.mark) })
}

fn action(p: &mut Parser) -> Option<Name> {
    let name = name(p)?;
    p.expect(":").map(|()| name)
}

fn location(p: &mut Parser) -> Option<AutomatonMember> {
    let name = name(p)?;
    let members =
        if p.at("{") { p.block(|p| p.statement("an edge or an invariant", IN_LOCATION))? } else { Vec::new() };
    Some(AutomatonMember::Location(name, members))
}

fn edge(p: &mut Parser, head: Head, is_input: bool) -> Option<LocationMember> {
    let (action, guard) = (name(p)?, p.clause("when", expression)?);
    p.expect("->")?;
    let (target, resets) = (name(p)?, p.clause("reset", |p| p.list(name))?.unwrap_or_default());
    Some(LocationMember::Edge(Edge { is_input, action, guard, target, resets, span: p.span_from(head.mark) }))
}
