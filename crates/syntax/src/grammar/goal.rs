//! Goals, procedures and justifications.

use super::expression::expression;
use super::literal::text;
use super::name::name;
use crate::ast::{Goal, Justify, Procedure};
use crate::codes;
use crate::parser::{Head, Parser};
use ironbird_diagnostic::Diagnostic;

pub fn goal(p: &mut Parser, head: Head) -> Option<Goal> {
    let (name, on) = (text(p)?, p.clause("on", name)?);
    let mut statements = 0;
    let mut formulas = p.block(|p| {
        statements += 1;
        expression(p)
    })?;
    if statements != 1 {
        let error = Diagnostic::error(codes::UNEXPECTED, "a goal holds one formula").at(name.span);
        return p.fail(error.hint("join several with `and`, or reach them in turn with a `procedure`"));
    }
    Some(Goal { name, on, formula: formulas.pop()?, span: p.span_from(head.mark) })
}

pub fn procedure(p: &mut Parser, head: Head) -> Option<Procedure> {
    let (name, on) = (text(p)?, p.clause("on", name)?);
    Some(Procedure { name, on, goals: p.list_block(text)?, span: p.span_from(head.mark) })
}

pub fn justify(p: &mut Parser, head: Head) -> Option<Justify> {
    let (patterns, on) = (p.list(text)?, p.clause("on", name)?);
    p.expect("because")?;
    Some(Justify { patterns, on, reason: text(p)?, span: p.span_from(head.mark) })
}
