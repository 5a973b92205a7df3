//! State machines.

use super::component::{equation, equation_or};
use super::expression::expression;
use super::name::{name, path};
use crate::ast::{Equation, Expr, Machine, State, Transition};
use crate::parser::{Head, Parser, Rule};

enum InMachine {
    Default(Box<Equation>),
    State(Box<State>),
}

enum InState {
    Equation(Equation),
    Transition(Box<Transition>),
    Entry(Vec<Equation>),
    Exit(Vec<Equation>),
    State(Box<State>),
    Machine(Machine),
}

const IN_MACHINE: &[Rule<InMachine>] = &[("state", |p, head| state(p, head).map(InMachine::State))];

const IN_STATE: &[Rule<InState>] = &[
    ("when", |p, head| expression(p).and_then(|when| transition(p, head, None, Some(when)))),
    ("after", timed_transition),
    ("entry", |p, _| p.block(equation).map(InState::Entry)),
    ("exit", |p, _| p.block(equation).map(InState::Exit)),
    ("state", |p, head| state(p, head).map(InState::State)),
    ("machine", |p, head| machine(p, head).map(InState::Machine)),
];

pub fn machine(p: &mut Parser, head: Head) -> Option<Machine> {
    let name = name(p)?;
    let (mut defaults, mut states) = (Vec::new(), Vec::new());
    let default = |equation| InMachine::Default(Box::new(equation));
    for member in p.block(|p| equation_or(p, default, "a state or an equation", IN_MACHINE))? {
        match member {
            InMachine::Default(equation) => defaults.push(*equation),
            InMachine::State(state) => states.push(*state),
        }
    }
    Some(Machine { doc: head.doc, name, defaults, states, span: p.span_from(head.mark) })
}

fn state(p: &mut Parser, head: Head) -> Option<Box<State>> {
    let name = name(p)?;
    let member = |p: &mut Parser| equation_or(p, InState::Equation, "a transition, a state or an equation", IN_STATE);
    let members = if p.at("{") { p.block(member)? } else { Vec::new() };
    let mut state = Box::new(State {
        doc: head.doc,
        name,
        transitions: Vec::new(),
        entry: Vec::new(),
        exit: Vec::new(),
        equations: Vec::new(),
        states: Vec::new(),
        machines: Vec::new(),
        span: p.span_from(head.mark),
    });
    members.into_iter().for_each(|member| add(&mut state, member));
    Some(state)
}

fn add(state: &mut State, member: InState) {
    match member {
        InState::Equation(equation) => state.equations.push(equation),
        InState::Transition(transition) => state.transitions.push(*transition),
        InState::Entry(equations) => state.entry.extend(equations),
        InState::Exit(equations) => state.exit.extend(equations),
        InState::State(inner) => state.states.push(*inner),
        InState::Machine(machine) => state.machines.push(machine),
    }
}

fn timed_transition(p: &mut Parser, head: Head) -> Option<InState> {
    let (after, when) = (expression(p)?, p.clause("when", expression)?);
    transition(p, head, Some(after), when)
}

fn transition(p: &mut Parser, head: Head, after: Option<Expr>, when: Option<Expr>) -> Option<InState> {
    p.expect("->")?;
    let target = path(p)?;
    let actions = if p.at("{") { p.block(equation)? } else { Vec::new() };
    let span = p.span_from(head.mark);
    Some(InState::Transition(Box::new(Transition { doc: head.doc, after, when, target, actions, span })))
}
