//! The paths of a mission.

use super::expression::expression;
use super::literal::text;
use super::mission::at_heading;
use super::name::name;
use super::scenario::step;
use crate::ast::{MissionPath, Occurrence, RouteStep, RouteStepKind};
use crate::codes;
use crate::lexer::Class;
use crate::parser::{Head, Parser};
use ironbird_diagnostic::Diagnostic;

pub fn mission_path(p: &mut Parser, head: Head) -> Option<MissionPath> {
    let title = text(p)?;
    if p.class() != Class::Word {
        return p.expected("the path's class, such as `nominal` or `exception`");
    }
    let mut path = MissionPath {
        doc: head.doc,
        name: title,
        class: name(p)?,
        category: None,
        frequency: None,
        flights: None,
        route: Vec::new(),
        exclusions: Vec::new(),
        steps: Vec::new(),
        span: p.span(),
    };
    if p.at("{") {
        p.block(|p| statement(p, &mut path))?;
    }
    Some(MissionPath { span: p.span_from(head.mark), ..path })
}

fn statement(p: &mut Parser, path: &mut MissionPath) -> Option<()> {
    match p.text() {
        // A phase may be spelt like a keyword.
        _ if p.following().text == "->" => route(p, &mut path.route)?,
        "category" => once(p, &mut path.category, name)?,
        "frequency" => once(p, &mut path.frequency, expression)?,
        "flights" => once(p, &mut path.flights, expression)?,
        "exclude" => path.exclusions.push(exclusion(p)?),
        _ if at_heading(p) => path.steps.push(step(p)?),
        _ => route(p, &mut path.route)?,
    }
    Some(())
}

fn once<T>(p: &mut Parser, place: &mut Option<T>, rule: fn(&mut Parser) -> Option<T>) -> Option<()> {
    if place.is_some() {
        return p.fail(Diagnostic::error(codes::UNEXPECTED, format!("`{}` is given twice", p.text())).at(p.span()));
    }
    p.bump();
    *place = Some(rule(p)?);
    Some(())
}

fn exclusion(p: &mut Parser) -> Option<Vec<Occurrence>> {
    let mut occurrences = Vec::new();
    while p.eat(if occurrences.is_empty() { "exclude" } else { "and" }) {
        occurrences.push(Occurrence { event: name(p)?, place: p.clause("in", name)? });
    }
    Some(occurrences)
}

fn route(p: &mut Parser, steps: &mut Vec<RouteStep>) -> Option<()> {
    loop {
        let mark = p.mark();
        steps.push(RouteStep { kind: route_step(p)?, span: p.span_from(mark) });
        if !(p.at("->") || p.at("on") || p.at("then")) {
            return Some(());
        }
    }
}

fn route_step(p: &mut Parser) -> Option<RouteStepKind> {
    Some(if p.eat("->") {
        after_arrow(p)?
    } else if p.eat("then") {
        RouteStepKind::Then { event: name(p)?, delay: p.clause("after", expression)? }
    } else if eat_keyword(p, "on") {
        RouteStepKind::On(name(p)?)
    } else if eat_keyword(p, "follow") {
        RouteStepKind::Follow(text(p)?)
    } else if eat_keyword(p, "combine") {
        let pairwise = p.eat("pairwise");
        if !pairwise && !p.eat("exhaustive") {
            return p.expected("`exhaustive` or `pairwise`");
        }
        RouteStepKind::Combine { pairwise, events: p.list(name)? }
    } else {
        RouteStepKind::Start(name(p)?)
    })
}

fn after_arrow(p: &mut Parser) -> Option<RouteStepKind> {
    Some(if eat_keyword(p, "join") {
        RouteStepKind::Join { phase: name(p)?, path: p.clause("in", text)? }
    } else if eat_keyword(p, "loop") {
        RouteStepKind::Loop(name(p)?)
    } else {
        RouteStepKind::Next(name(p)?)
    })
}

fn eat_keyword(p: &mut Parser, keyword: &'static str) -> bool {
    p.following().text != "->" && p.eat(keyword)
}
