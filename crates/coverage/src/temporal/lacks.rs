//! Tells search what a goal still lacks. Each part of `a and b and c` may take a long run, and one has to keep the
//! others while it goes for the next.

use crate::probes::Probes;
use ironbird_ir::formula::{FormulaId, FormulaKind};
use ironbird_ir::model::{ExprId, ExprKind, Model, Type};
use ironbird_ir::op::Binary;

/// With more conditions than this, only their number counts.
const MOST_APART: usize = 5;

pub(super) fn add(probes: &mut Probes, goal: FormulaId) {
    let mut atoms = Vec::new();
    probes.model.visit_formula(goal, &mut |_, kind| {
        if let FormulaKind::Atom(atom) = kind {
            atoms.push(atom);
        }
    });
    for atom in atoms {
        let mut conditions = conjuncts(probes.model, atom);
        // The ones before it may be its guard.
        conditions.retain(|&condition| !probes.can_fault(condition));
        if conditions.len() < 2 {
            continue;
        }
        let (zero, base) = (probes.int(0), if conditions.len() > MOST_APART { 1_i64 } else { 2 });
        let sum = conditions.into_iter().zip(0..).fold(zero, |sum, (condition, position)| {
            let weight = probes.int(base.pow(position));
            let term = probes.choose(condition, zero, weight);
            probes.node(ExprKind::Binary(Binary::Add, sum, term), Type::Int)
        });
        let signal = probes.signal(Type::Int);
        probes.at_end(|probes, out| probes.assign(signal, sum, out));
        probes.coverage.lacks.push(signal);
    }
}

fn conjuncts(model: &Model, expr: ExprId) -> Vec<ExprId> {
    match model.exprs[expr].kind {
        ExprKind::Binary(Binary::And, a, b) => [conjuncts(model, a), conjuncts(model, b)].concat(),
        _ => vec![expr],
    }
}
