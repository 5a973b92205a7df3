//! Scenarios and their steps.

use super::component::{argument, equation, signal, target};
use super::expression::{expression, range};
use super::literal::text;
use super::name::{name, path};
use crate::ast::{
    Equation, Expr, PartCommand, Range, Record, Replay, Role, Scenario, Signal, Step, StepKind, SweepValues, Target,
    Vectors,
};
use crate::lexer::Class;
use crate::parser::{Head, Parser, Rule};
use crate::tree::SyntaxKind;

const STEPS: &[Rule<StepKind>] = &[
    ("set", |p, _| equation(p).map(|Equation { target, value, .. }| StepKind::Set { target, value })),
    ("run", |p, _| expression(p).map(StepKind::Run)),
    ("check", |p, _| Some(StepKind::Check { condition: expression(p)?, duration: p.clause("for", expression)? })),
    ("wait", |p, _| wait(p)),
    ("tune", |p, _| equation(p).map(|Equation { target, value, .. }| StepKind::Tune { target, value })),
    ("inject", |p, _| equation(p).map(|Equation { target, value, .. }| StepKind::Inject { target, value })),
    ("clear", |p, _| target(p).map(StepKind::Clear)),
    ("enable", |p, _| super::fault::switching(p, true).map(StepKind::Switch)),
    ("disable", |p, _| super::fault::switching(p, false).map(StepKind::Switch)),
    ("pulse", |p, _| equation(p).map(|Equation { target, value, .. }| StepKind::Pulse { target, value })),
    ("let", |p, _| Some(StepKind::Let { name: name(p)?, value: p.expect("=").and_then(|()| expression(p))? })),
    ("assume", |p, _| {
        Some(StepKind::Assume { condition: expression(p)?, reason: p.expect("else").and_then(|()| text(p))? })
    }),
    ("note", |p, _| text(p).map(StepKind::Note)),
    ("stop", |p, _| path(p).map(|part| StepKind::Part(PartCommand::Stop, part))),
    ("start", |p, _| path(p).map(|part| StepKind::Part(PartCommand::Start, part))),
    ("reset", |p, _| path(p).map(|part| StepKind::Part(PartCommand::Reset, part))),
    ("record", |p, _| record(p).map(StepKind::Record)),
    ("replay", |p, _| replay(p).map(StepKind::Replay)),
    ("helper", |_, _| Some(StepKind::Helper)),
    ("setup", |p, _| p.block(step).map(StepKind::Setup)),
    ("teardown", |p, _| p.block(step).map(StepKind::Teardown)),
    ("call", |p, _| call(p)),
    ("measure", |p, _| super::comparison::measure(p)),
    ("sweep", |p, _| sweep(p)),
    ("vectors", |p, _| vectors(p).map(StepKind::Vectors)),
    ("open", |p, _| open(p)),
    ("fly", |p, _| text(p).map(StepKind::Fly)),
    ("repeat", |p, _| expression(p).map(StepKind::Repeat)),
    ("verifies", |p, _| p.list(text).map(StepKind::Verifies)),
    ("waives", |p, _| waives(p)),
];

pub fn scenario(p: &mut Parser, head: Head) -> Option<Scenario> {
    let title = text(p)?;
    let parameters = if p.at("(") { p.brackets(SyntaxKind::Group, "(", parameters)? } else { Vec::new() };
    let (on, steps) = (p.clause("on", name)?, p.block(step)?);
    Some(Scenario { doc: head.doc, name: title, parameters, on, steps, span: p.span_from(head.mark) })
}

fn parameters(p: &mut Parser) -> Option<Vec<Signal>> {
    if p.text() == ")" {
        return Some(Vec::new());
    }
    p.list(|p| {
        let head = Head { doc: None, mark: p.mark() };
        signal(p, head, Role::Param)
    })
}

fn call(p: &mut Parser) -> Option<StepKind> {
    let scenario = text(p)?;
    Some(StepKind::Call { scenario, args: if p.at("(") { p.arguments(argument)? } else { Vec::new() } })
}

pub fn step(p: &mut Parser) -> Option<Step> {
    let mark = p.mark();
    Some(Step { kind: p.statement("a step", STEPS)?, span: p.span_from(mark) })
}

fn record(p: &mut Parser) -> Option<Record> {
    let signals = p.list(expression)?;
    p.expect("as")?;
    Some(Record { signals, name: text(p)?, length: p.clause("for", expression)? })
}

fn replay(p: &mut Parser) -> Option<Replay> {
    let (file, from, to) = (text(p)?, p.clause("from", expression)?, p.clause("to", expression)?);
    let targets = if p.at("{") { p.list_block(|p| Some((target(p)?, p.clause("=", text)?)))? } else { Vec::new() };
    Some(Replay { file, from, to, targets })
}

fn wait(p: &mut Parser) -> Option<StepKind> {
    p.expect("until")?;
    let condition = expression(p)?;
    if !p.eat("within") {
        return p.expected("`within` and a time limit");
    }
    let first = expression(p)?;
    Some(match p.clause("..", expression)? {
        Some(latest) => StepKind::Wait { condition, earliest: Some(first), latest },
        None => StepKind::Wait { condition, earliest: None, latest: first },
    })
}

fn sweep(p: &mut Parser) -> Option<StepKind> {
    if p.class() == Class::Text {
        return text(p).map(StepKind::SweepRows);
    }
    let target = target(p)?;
    p.expect("=")?;
    let mark = p.mark();
    let mut list = p.list(expression)?;
    let values = if list.len() == 1 && p.eat("..") {
        let range = Box::new(Range { low: list.remove(0), high: expression(p)?, span: p.span_from(mark) });
        SweepValues::Range { range, step: p.clause("step", expression)? }
    } else {
        SweepValues::List(list)
    };
    Some(StepKind::Sweep { target, values })
}

fn vectors(p: &mut Parser) -> Option<Vectors> {
    let (file, tolerance) = (text(p)?, p.clause("+-", expression)?);
    let tolerances = if p.at("{") { p.list_block(tolerance_of_signal)? } else { Vec::new() };
    Some(Vectors { file, tolerance, tolerances })
}

fn tolerance_of_signal(p: &mut Parser) -> Option<(Target, Expr)> {
    let target = target(p)?;
    p.expect("+-")?;
    Some((target, expression(p)?))
}

pub fn open(p: &mut Parser) -> Option<StepKind> {
    let (target, range) = (target(p)?, p.clause("in", range)?.map(Box::new));
    Some(StepKind::Open { target, range, value: p.clause("=", expression)? })
}

fn waives(p: &mut Parser) -> Option<StepKind> {
    let requirements = p.list(text)?;
    p.expect("because")?;
    Some(StepKind::Waives { requirements, reason: text(p)? })
}
