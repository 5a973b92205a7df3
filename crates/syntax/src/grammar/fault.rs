//! Named faults, and the steps that switch them.

use super::component::{instance, target};
use super::expression::expression;
use super::name::{name, path};
use crate::ast::{Effect, Expr, Fault, Switching};
use crate::codes;
use crate::parser::{Head, Parser, Rule};
use ironbird_diagnostic::Diagnostic;

enum Line {
    Effect(Box<Effect>),
    /// With its position among `start`, `duration` and `seed`.
    Setting(usize, Expr),
    Optional,
}

const LINES: &[Rule<Line>] = &[
    ("sent", |p, head| effect(p, head, false)),
    ("received", |p, head| effect(p, head, true)),
    ("start", |p, _| Some(Line::Setting(0, expression(p)?))),
    ("duration", |p, _| Some(Line::Setting(1, expression(p)?))),
    ("seed", |p, _| Some(Line::Setting(2, expression(p)?))),
    ("optional", |_, _| Some(Line::Optional)),
];

pub fn fault(p: &mut Parser, head: Head) -> Option<Fault> {
    let (name, on) = (name(p)?, p.clause("on", name)?);
    let (mut found, mut settings, mut is_optional, mut is_sound) = (None, [const { None }; 3], false, true);
    p.block(|p| {
        let span = p.span();
        let is_repeated = p.statement("a line of a fault", LINES).map(|line| match line {
            Line::Effect(effect) => found.replace(*effect).is_some(),
            Line::Setting(position, value) => settings[position].replace(value).is_some(),
            Line::Optional => std::mem::replace(&mut is_optional, true),
        });
        is_sound &= is_repeated == Some(false);
        let twice = || Diagnostic::error(codes::UNEXPECTED, "the fault already has such a line").at(span);
        if is_repeated? { p.fail(twice()) } else { Some(()) }
    })?;
    let ([start, duration, seed], span) = (settings, p.span_from(head.mark));
    match found {
        Some(effect) => Some(Fault { doc: head.doc, name, on, effect, start, duration, seed, is_optional, span }),
        None if is_sound => {
            let error = Diagnostic::error(codes::UNEXPECTED, "this fault does nothing").at(name.span);
            p.fail(error.hint("add a line such as `sent sensor.y: stuck(0)` or `received controller.u: frozen`"))
        }
        None => None,
    }
}

fn effect(p: &mut Parser, head: Head, is_received: bool) -> Option<Line> {
    let target = target(p)?;
    let reader = if is_received { p.clause("by", path)? } else { None };
    if !p.eat(":") {
        return p.expected("`:` and an operator, such as `stuck(0)`");
    }
    let operator = instance(p)?;
    Some(Line::Effect(Box::new(Effect { is_received, target, reader, operator, span: p.span_from(head.mark) })))
}

pub fn switching(p: &mut Parser, on: bool) -> Option<Switching> {
    Some(Switching { on, faults: p.list(expression)? })
}

/// In a phase or an event, where a signal may be called `enable` too.
pub fn at_switching(p: &mut Parser) -> bool {
    matches!(p.text(), "enable" | "disable") && !matches!(p.following().text, ":" | "." | "[")
}
