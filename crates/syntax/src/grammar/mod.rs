//! The grammar, one file per notation. Each rule reads its tokens and returns its abstract syntax.

mod automaton;
mod campaign;
mod comparison;
mod component;
mod expression;
mod fault;
mod goal;
mod literal;
mod machine;
mod mission;
mod name;
mod phase;
mod profile;
mod requirement;
mod route;
mod scenario;

use crate::ast::{File, Item};
use crate::parser::{Parser, Rule};

const ITEMS: &[Rule<Item>] = &[
    ("const", |p, head| component::constant(p, head).map(Item::Const)),
    ("enum", |p, head| component::enumeration(p, head).map(Item::Enum)),
    ("component", |p, head| component::component(p, head, false).map(Item::Component)),
    ("system", |p, head| component::component(p, head, true).map(Item::Component)),
    ("profile", |p, head| profile::profile(p, head).map(Item::Profile)),
    ("scenario", |p, head| scenario::scenario(p, head).map(Item::Scenario)),
    ("automaton", |p, head| automaton::automaton(p, head).map(Item::Automaton)),
    ("campaign", |p, head| campaign::campaign(p, head).map(Item::Campaign)),
    ("mission", |p, head| mission::mission(p, head).map(|mission| Item::Mission(Box::new(mission)))),
    ("segment", |p, head| phase::segment_template(p, head).map(Item::Segment)),
    ("phase", |p, head| phase::phase_template(p, head).map(|phase| Item::Phase(Box::new(phase)))),
    ("requirement", |p, head| requirement::requirement(p, head).map(Item::Requirement)),
    ("formula", |p, head| requirement::named_formula(p, head).map(Item::Formula)),
    ("fault", |p, head| fault::fault(p, head).map(|fault| Item::Fault(Box::new(fault)))),
    ("goal", |p, head| goal::goal(p, head).map(Item::Goal)),
    ("procedure", |p, head| goal::procedure(p, head).map(Item::Procedure)),
    ("justify", |p, head| goal::justify(p, head).map(Item::Justify)),
];

pub fn expressions(p: &mut Parser) -> Vec<crate::ast::Expr> {
    p.top_level(expression::expression)
}

pub fn file(p: &mut Parser) -> File {
    File { items: p.top_level(|p| p.statement("an item", ITEMS)) }
}
