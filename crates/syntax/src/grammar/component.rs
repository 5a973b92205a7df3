//! Constants, enums, components and systems.

use super::comparison::tolerance;
use super::expression::{expression, range};
use super::literal::text;
use super::machine::machine;
use super::name::{at_name, joined, name, path};
use super::profile::{code, mapping, profile};
use crate::ast::{
    Arg, Component, Connect, Const, Enum, Equation, ExprKind, Instance, Member, Name, Part, Path, Require, Role,
    Signal, Target, Text, Type, TypeKind,
};
use crate::codes;
use crate::lexer::Class;
use crate::parser::{Head, Parser, Rule};
use crate::tree::SyntaxKind;
use ironbird_diagnostic::Diagnostic;

const MEMBERS: &[Rule<Member>] = &[
    ("input", |p, head| signal(p, head, Role::Input).map(Member::Signal)),
    ("output", |p, head| signal(p, head, Role::Output).map(Member::Signal)),
    ("var", |p, head| signal(p, head, Role::Var).map(Member::Signal)),
    ("param", |p, head| signal(p, head, Role::Param).map(Member::Signal)),
    ("const", |p, head| constant(p, head).map(Member::Const)),
    ("tick", |p, _| expression(p).map(Member::Tick)),
    ("part", part),
    ("channel", channel),
    ("connect", connect),
    ("machine", |p, head| machine(p, head).map(Member::Machine)),
    ("assume", |p, _| expression(p).map(Member::Assume)),
    ("require", require),
    ("tolerance", |p, head| tolerance(p, head).map(Member::Tolerance)),
    ("profile", |p, head| profile(p, head).map(Member::Profile)),
];

pub fn constant(p: &mut Parser, head: Head) -> Option<Const> {
    let (name, ty) = (name(p)?, p.clause(":", ty)?);
    p.expect("=")?;
    Some(Const { doc: head.doc, name, ty, value: expression(p)?, span: p.span_from(head.mark) })
}

pub fn enumeration(p: &mut Parser, head: Head) -> Option<Enum> {
    let title = name(p)?;
    let mut empty = true;
    let variants = p.list_block(|p| {
        empty = false;
        name(p)
    })?;
    if empty {
        return p.fail(Diagnostic::error(codes::UNEXPECTED, "an enum needs at least one variant").at(title.span));
    }
    (!variants.is_empty()).then(|| Enum { doc: head.doc, name: title, variants, span: p.span_from(head.mark) })
}

pub fn component(p: &mut Parser, head: Head, is_system: bool) -> Option<Component> {
    let name = name(p)?;
    let members = p.block(member)?;
    Some(Component { doc: head.doc, is_system, name, members, span: p.span_from(head.mark) })
}

pub fn member(p: &mut Parser) -> Option<Member> {
    equation_or(p, Member::Equation, "a declaration or an equation", MEMBERS)
}

/// A statement of a block that also holds equations, whose targets may be spelt like its keywords.
pub fn equation_or<T>(p: &mut Parser, wrap: fn(Equation) -> T, what: &str, rules: &[Rule<T>]) -> Option<T> {
    let next = p.following();
    let is_equation = match next.text {
        "=" => true,
        "." | "[" | "==" => at_name(p),
        _ => at_name(p) && next.class == Class::Unknown && rules.iter().all(|(keyword, _)| *keyword != p.text()),
    };
    if is_equation { equation(p).map(wrap) } else { p.statement(what, rules) }
}

pub fn equation(p: &mut Parser) -> Option<Equation> {
    let mark = p.mark();
    let target = target(p)?;
    p.expect("=")?;
    Some(Equation { target, value: expression(p)?, span: p.span_from(mark) })
}

pub fn target(p: &mut Parser) -> Option<Target> {
    let mark = p.mark();
    let path = path(p)?;
    let mut indices = Vec::new();
    while p.text() == "[" {
        indices.push(p.brackets(SyntaxKind::Suffix, "[", expression)?);
    }
    Some(Target { path, indices, span: p.span_from(mark) })
}

pub fn signal(p: &mut Parser, head: Head, role: Role) -> Option<Signal> {
    name(p).and_then(|name| signal_named(p, head, role, name))
}

pub fn signal_named(p: &mut Parser, head: Head, role: Role, name: Name) -> Option<Signal> {
    if !p.eat(":") {
        return p.expected("`:` and a type");
    }
    let ty = ty(p)?;
    let unit = if p.text() == "[" { Some(p.brackets(SyntaxKind::Group, "[", unit)?) } else { None };
    let range = p.clause("in", range)?.map(Box::new);
    let initial = p.clause("=", expression)?;
    Some(Signal { doc: head.doc, role, name, ty, unit, range, initial, span: p.span_from(head.mark) })
}

fn ty(p: &mut Parser) -> Option<Type> {
    let mark = p.mark();
    let kind = if p.text() == "[" {
        p.brackets(SyntaxKind::Group, "[", |p| {
            let element = Box::new(p.nested(ty)?);
            Some(TypeKind::Array { element, size: p.clause(";", expression)?.map(Box::new) })
        })?
    } else if at_name(p) {
        TypeKind::Named(name(p)?)
    } else {
        return p.expected("a type");
    };
    Some(Type { kind, span: p.span_from(mark) })
}

fn unit(p: &mut Parser) -> Option<Text> {
    let (value, span) = p.free_text("]");
    if value.is_empty() { p.expected("a unit") } else { Some(Text { value: value.into(), span }) }
}

/// A user channel has a type instead of a signal, and is a free input.
fn channel(p: &mut Parser, head: Head) -> Option<Member> {
    let name = name(p)?;
    if p.at(":") {
        signal_named(p, head, Role::Input, name).map(Member::Signal)
    } else {
        mapping(p, head, name).map(Member::Channel)
    }
}

fn part(p: &mut Parser, head: Head) -> Option<Member> {
    let name = name(p)?;
    p.expect(":")?;
    let (instance, every) = (instance(p)?, p.clause("every", expression)?);
    let code = p.clause("from", |p| code(p, Path { segments: vec![name.clone()], span: name.span }))?.map(Box::new);
    Some(Member::Part(Part { doc: head.doc, name, instance, every, code, span: p.span_from(head.mark) }))
}

pub fn instance(p: &mut Parser) -> Option<Instance> {
    let mark = p.mark();
    let component = name(p)?;
    let args = if p.text() == "(" { p.arguments(argument)? } else { Vec::new() };
    Some(Instance { component, args, span: p.span_from(mark) })
}

pub fn argument(p: &mut Parser) -> Option<Arg> {
    let mark = p.mark();
    let first = expression(p)?;
    let (name, value) = match &first.kind {
        ExprKind::Path(path) if p.eat("=") => (Some(joined(path)), expression(p)?),
        _ => (None, first),
    };
    Some(Arg { name, value, span: p.span_from(mark) })
}

fn connect(p: &mut Parser, head: Head) -> Option<Member> {
    let from = path(p)?;
    p.expect("->")?;
    Some(Member::Connect(Connect { from, to: path(p)?, span: p.span_from(head.mark) }))
}

fn require(p: &mut Parser, head: Head) -> Option<Member> {
    let condition = expression(p)?;
    if !p.eat(",") {
        return p.expected("`,` and a message");
    }
    Some(Member::Require(Require { condition, message: text(p)?, span: p.span_from(head.mark) }))
}
