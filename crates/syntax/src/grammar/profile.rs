//! Profiles.

use super::component::instance;
use super::expression::expression;
use super::literal::text;
use super::name::{joined, name, path};
use crate::ast::{Binding, Channel, Name, Path, Profile, StandIn};
use crate::parser::{Head, Parser, Rule};

const CHANNEL: &[Rule<Channel>] = &[("channel", |p, head| name(p).and_then(|name| mapping(p, head, name)))];

pub fn profile(p: &mut Parser, head: Head) -> Option<Profile> {
    let (name, on) = (name(p)?, p.clause("on", name)?);
    let (mut stand_ins, mut channels) = (Vec::new(), Vec::new());
    p.list_block(|p| {
        // A part may be called `channel` too.
        if p.text() == "channel" && !matches!(p.following().text, ":" | ".") {
            channels.push(p.statement("a channel", CHANNEL)?);
        } else {
            stand_ins.push(stand_in(p)?);
        }
        Some(())
    })?;
    Some(Profile { doc: head.doc, name, on, stand_ins, channels, span: p.span_from(head.mark) })
}

/// What follows a channel's name.
pub fn mapping(p: &mut Parser, head: Head, name: Name) -> Option<Channel> {
    p.expect("=")?;
    Some(Channel { doc: head.doc, name, signal: expression(p)?, span: p.span_from(head.mark) })
}

fn stand_in(p: &mut Parser) -> Option<StandIn> {
    let part = path(p)?;
    p.expect(":")?;
    code(p, part)
}

/// What runs in the place of `part`.
pub fn code(p: &mut Parser, part: Path) -> Option<StandIn> {
    let mark = p.mark();
    let instance = instance(p)?;
    let bindings = if p.at("{") { p.list_block(binding)? } else { Vec::new() };
    Some(StandIn { part, instance, bindings, span: p.span_from(mark) })
}

fn binding(p: &mut Parser) -> Option<Binding> {
    let mark = p.mark();
    let port = joined(&path(p)?);
    p.expect("=")?;
    Some(Binding { port, foreign: text(p)?, span: p.span_from(mark) })
}
