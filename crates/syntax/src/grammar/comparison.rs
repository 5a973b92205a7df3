//! Tolerances and measures.

use super::component::target;
use super::expression::expression;
use super::name::name;
use crate::ast::{StepKind, Tolerance};
use crate::parser::{Head, Parser};

const LIMITS: [&str; 4] = ["absolute", "relative", "leading", "lagging"];

pub fn tolerance(p: &mut Parser, head: Head) -> Option<Tolerance> {
    let (target, mut limits) = (target(p)?, Vec::new());
    while LIMITS.iter().any(|limit| p.at(limit)) {
        limits.push((name(p)?, expression(p)?));
    }
    if limits.is_empty() {
        return p.expected("`absolute`, `relative`, `leading` or `lagging`");
    }
    Some(Tolerance { target, limits, span: p.span_from(head.mark) })
}

pub fn measure(p: &mut Parser) -> Option<StepKind> {
    let name = name(p)?;
    p.expect("=")?;
    Some(StepKind::Measure { name, value: expression(p)? })
}
