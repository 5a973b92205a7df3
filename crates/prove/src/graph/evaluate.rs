//! The values of nodes, with reals in doubles.

use super::{Graph, NodeId, Number, Op};
use ironbird_ir::op::{Binary, Unary};
use ironbird_ir::{Kind, Word};

pub(super) fn unary(op: Unary, a: Number) -> Number {
    match op {
        Unary::ToReal => (a as f64).to_bits().into(),
        Unary::ToInt => f64::from_bits(a as Word) as Number,
        Unary::Nearest | Unary::ToBits(_) => (op.apply(Kind::Real, a as Word).unwrap_or(0) as i64).into(),
        _ => op.apply(Kind::Real, a as Word).unwrap_or(0).into(),
    }
}

impl Graph {
    /// Works out every node. Past a fault of the step, values are arbitrary.
    pub fn evaluate(&self, latches: &[Number], inputs: &[Number], values: &mut Vec<Number>) {
        values.clear();
        for node in self.nodes.values() {
            let of = |node: NodeId| values[node.index()];
            let reals = |op: Binary, a, b| op.apply(Kind::Real, of(a) as Word, of(b) as Word).unwrap_or(0).into();
            let value = match node.op {
                Op::Const(value) => value,
                Op::Latch(latch) => latches[latch],
                Op::Input(input) => inputs[input],
                Op::Not(a) => of(a) ^ 1,
                Op::And(a, b) => of(a) & of(b),
                Op::Ite(test, a, b) => of(if of(test) != 0 { a } else { b }),
                Op::Same(a, b) if self[a].kind == Kind::Real => reals(Binary::Eq, a, b),
                Op::Same(a, b) => (of(a) == of(b)).into(),
                Op::AtMost(a, bound) => (of(a) <= bound).into(),
                Op::Sum(ref terms, offset) => {
                    terms.iter().fold(offset, |sum, &(term, times)| sum.wrapping_add(of(term).wrapping_mul(times)))
                }
                Op::Mul(a, b) => of(a).wrapping_mul(of(b)),
                Op::Div(a, b) => of(a).checked_div_euclid(of(b)).unwrap_or(0),
                Op::Mod(a, b) => of(a).checked_rem_euclid(of(b)).unwrap_or(0),
                Op::Unary(op, a) => unary(op, of(a)),
                Op::Binary(op, a, b) => reals(op, a, b),
                Op::Fits(a) => f64::from_bits(of(a) as Word).is_finite().into(),
            };
            values.push(value);
        }
    }
}
