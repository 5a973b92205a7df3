//! Reals. Their operators stay as the step has them, since rounding allows no algebra.

use super::{Graph, NodeId, Number, Op};
use ironbird_ir::op::{self, Binary, Unary};
use ironbird_ir::{Kind, Word};

impl Graph {
    pub fn double(&mut self, value: f64) -> NodeId {
        self.constant(Kind::Real, value.to_bits().into())
    }

    fn folded(&mut self, result: Number) -> Option<NodeId> {
        let finite = !self.ideal && op::finite(Kind::Real, result as Word).is_ok();
        finite.then(|| self.constant(Kind::Real, result))
    }

    pub fn real_unary(&mut self, op: Unary, a: NodeId) -> NodeId {
        let kind = op.result(self[a].kind);
        let result = self.as_const(a).filter(|_| kind == Kind::Real).map(|a| super::evaluate::unary(op, a));
        result.and_then(|result| self.folded(result)).unwrap_or_else(|| self.intern(Op::Unary(op, a), kind))
    }

    pub fn real(&mut self, op: Binary, a: NodeId, b: NodeId) -> NodeId {
        let result =
            self.as_const(a).zip(self.as_const(b)).and_then(|(a, b)| op.apply(Kind::Real, a as Word, b as Word).ok());
        match (op, result) {
            (_, Some(result)) if op.is_comparison() => self.bool(result != 0),
            (Binary::Eq, _) => self.intern(Op::Same(a.min(b), a.max(b)), Kind::Bool),
            (Binary::Lt, _) => self.intern(Op::Binary(op, a, b), Kind::Bool),
            (Binary::Gt, _) => self.real(Binary::Lt, b, a),
            // No operand of a comparison is NaN.
            (Binary::Ne | Binary::Le | Binary::Ge, _) => {
                let opposite = match op {
                    Binary::Ne => self.real(Binary::Eq, a, b),
                    Binary::Le => self.real(Binary::Lt, b, a),
                    _ => self.real(Binary::Lt, a, b),
                };
                self.not(opposite)
            }
            (Binary::Min | Binary::Max, _) => {
                let first = self.real(if op == Binary::Min { Binary::Lt } else { Binary::Gt }, a, b);
                self.ite(first, a, b)
            }
            _ => result
                .and_then(|result| self.folded(result.into()))
                .unwrap_or_else(|| self.intern(Op::Binary(op, a, b), Kind::Real)),
        }
    }

    pub fn fits(&mut self, a: NodeId) -> NodeId {
        if self.as_const(a).is_some() { self.bool(true) } else { self.intern(Op::Fits(a), Kind::Bool) }
    }
}
