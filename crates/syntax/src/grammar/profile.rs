//! Profiles.

use super::component::instance;
use super::literal::text;
use super::name::{joined, name, path};
use crate::ast::{Binding, Path, Profile, StandIn};
use crate::parser::{Head, Parser};

pub fn profile(p: &mut Parser, head: Head) -> Option<Profile> {
    let (name, on) = (name(p)?, p.clause("on", name)?);
    Some(Profile { doc: head.doc, name, on, stand_ins: p.list_block(stand_in)?, span: p.span_from(head.mark) })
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
