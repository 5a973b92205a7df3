//! Requirements and named formulas.

use super::component::{equation, signal};
use super::expression::expression;
use super::literal::text;
use super::machine::machine;
use super::name::name;
use crate::ast::{Clause, NamedFormula, Requirement, Role, Ruling};
use crate::codes;
use crate::lexer::Class;
use crate::parser::{Head, Parser, Rule};
use ironbird_diagnostic::Diagnostic;

const CLAUSES: &[Rule<Clause>] = &[
    ("var", |p, head| signal(p, head, Role::Var).map(|var| Clause::Var(Box::new(var)))),
    ("machine", |p, head| machine(p, head).map(Clause::Machine)),
    ("violated", |p, _| ruling(p, Ruling::Violated)),
    ("fulfilled", |p, _| ruling(p, Ruling::Fulfilled)),
    ("open", |p, _| ruling(p, Ruling::Open)),
];

pub fn requirement(p: &mut Parser, head: Head) -> Option<Requirement> {
    let (id, on) = (text(p)?, p.clause("on", name)?);
    let body = if p.at("{") { Some(p.block(clause)?) } else { None };
    Some(Requirement { doc: head.doc, id, on, body, span: p.span_from(head.mark) })
}

pub fn named_formula(p: &mut Parser, head: Head) -> Option<NamedFormula> {
    let (title, params) = (name(p)?, p.arguments(name)?);
    let mut statements = 0;
    let mut body = p.block(|p| {
        statements += 1;
        expression(p)
    })?;
    if statements != 1 {
        let error = Diagnostic::error(codes::UNEXPECTED, "a named formula holds one formula").at(title.span);
        return p.fail(error.hint("join several with `and`"));
    }
    Some(NamedFormula { doc: head.doc, name: title, params, body: body.pop()?, span: p.span_from(head.mark) })
}

/// A formula may start with a signal that is spelt like a keyword, but never with two names.
fn clause(p: &mut Parser) -> Option<Clause> {
    let next = p.following();
    let is_keyword = CLAUSES.iter().any(|(keyword, _)| *keyword == p.text());
    match next.text {
        "=" => equation(p).map(Clause::Equation),
        _ if is_keyword && matches!(next.class, Class::Word | Class::Backticked) => p.statement("a formula", CLAUSES),
        _ => expression(p).map(Clause::Formula),
    }
}

fn ruling(p: &mut Parser, ruling: Ruling) -> Option<Clause> {
    p.expect("when")?;
    Some(Clause::Ruling(ruling, expression(p)?))
}
