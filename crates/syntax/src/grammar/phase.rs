//! Phases and the segments that drive their signals, in a mission or as templates.

use super::component::{instance, target};
use super::expression::{expression, without_until};
use super::fault::{at_switching, switching};
use super::name::name;
use crate::ast::{
    Expr, Instance, Name, Phase, PhaseTemplate, Segment, SegmentTemplate, SignalProfile, Switching, Symbol,
};
use crate::parser::{Head, Parser};

pub fn phase(p: &mut Parser, head: Head) -> Option<Phase> {
    let (name, template) = (name(p)?, p.clause(":", instance)?);
    rest_of_phase(p, head, name, template)
}

pub fn phase_template(p: &mut Parser, head: Head) -> Option<PhaseTemplate> {
    let (name, symbols) = (name(p)?, symbols(p)?);
    Some(PhaseTemplate { symbols, phase: rest_of_phase(p, head, name, None)? })
}

pub fn segment_template(p: &mut Parser, head: Head) -> Option<SegmentTemplate> {
    let (name, symbols, segments) = (name(p)?, symbols(p)?, p.list_block(segment)?);
    Some(SegmentTemplate { doc: head.doc, name, symbols, segments, span: p.span_from(head.mark) })
}

fn symbols(p: &mut Parser) -> Option<Vec<Symbol>> {
    if !p.at("(") {
        return Some(Vec::new());
    }
    p.arguments(|p| Some(Symbol { name: name(p)?, default: p.clause("=", expression)? }))
}

fn rest_of_phase(p: &mut Parser, head: Head, name: Name, template: Option<Instance>) -> Option<Phase> {
    let [length, points, until, within] = clauses(p, ["for", "points", "until", "within"])?;
    let (doc, (profiles, switchings)) = (head.doc, profiles(p)?);
    Some(Phase {
        doc,
        name,
        template,
        length,
        points,
        until,
        within,
        profiles,
        switchings,
        span: p.span_from(head.mark),
    })
}

/// The expression after each of some keywords, which come in any order and at most once.
fn clauses<const N: usize>(p: &mut Parser, keywords: [&'static str; N]) -> Option<[Option<Expr>; N]> {
    let mut found = [const { None }; N];
    while let Some(at) = (0..N).find(|&at| found[at].is_none() && p.eat(keywords[at])) {
        found[at] = Some(if keywords[at] == "until" { expression(p)? } else { without_until(p)? });
    }
    Some(found)
}

/// A block that may be left out.
pub fn profiles(p: &mut Parser) -> Option<(Vec<SignalProfile>, Vec<Switching>)> {
    let (mut profiles, mut switchings) = (Vec::new(), Vec::new());
    if p.at("{") {
        p.block(|p| {
            if !at_switching(p) {
                return profile(p).map(|profile| profiles.push(profile));
            }
            let on = p.text() == "enable";
            p.bump();
            switching(p, on).map(|switching| switchings.push(switching))
        })?;
    }
    Some((profiles, switchings))
}

fn profile(p: &mut Parser) -> Option<SignalProfile> {
    let mark = p.mark();
    let target = target(p)?;
    if !p.eat(":") {
        return p.expected("`:` and a segment, such as `set(1)`");
    }
    Some(SignalProfile { target, segments: p.list(segment)?, span: p.span_from(mark) })
}

fn segment(p: &mut Parser) -> Option<Segment> {
    let mark = p.mark();
    let call = instance(p)?;
    let [length, until, blend] = clauses(p, ["for", "until", "blend"])?;
    Some(Segment { call, length, until, blend, span: p.span_from(mark) })
}
