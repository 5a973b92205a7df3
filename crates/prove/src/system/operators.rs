//! The step's operators as formulas, with the conditions under which they trap.

use super::execute::Execution;
use crate::graph::NodeId;
use ironbird_ir::Kind;
use ironbird_ir::op::{Binary, INT_LIMIT, Unary, Undefined};
use ironbird_ir::step::{Problem, SiteId};

const OVERFLOW: Problem = Problem::Undefined(Undefined::Overflow);

impl Execution<'_> {
    pub fn unary(&mut self, op: Unary, a: NodeId, site: Option<SiteId>) -> NodeId {
        match (op, self.graph[a].kind) {
            (Unary::Not, _) => self.graph.not(a),
            (Unary::Neg | Unary::Abs, Kind::Int) => {
                let negated = self.graph.sum(&[(a, -1)], 0);
                let result = if op == Unary::Neg { negated } else { self.magnitude(a) };
                self.in_range(result, site)
            }
            (Unary::Field(field), _) => self.field(field, a),
            (Unary::ToInt, _) => {
                if let Some(site) = site.filter(|_| !self.graph.ideal) {
                    let (min, max) = (self.graph.double(-INT_LIMIT), self.graph.double(INT_LIMIT));
                    let bounds = [self.graph.real(Binary::Ge, a, min), self.graph.real(Binary::Lt, a, max)];
                    let fits = self.graph.all(bounds);
                    self.require(fits, site, OVERFLOW);
                }
                self.graph.real_unary(op, a)
            }
            _ => self.graph.real_unary(op, a),
        }
    }

    pub fn binary(&mut self, op: Binary, a: NodeId, b: NodeId, site: Option<SiteId>) -> NodeId {
        let kind = self.graph[a].kind;
        if let (Binary::Div | Binary::Rem, Some(site)) = (op, site) {
            let zero = self.graph.constant(kind, 0);
            let is_zero = self.graph.equal(b, zero);
            let usable = self.graph.not(is_zero);
            self.require(usable, site, Problem::Undefined(Undefined::DivisionByZero));
        }
        match (op, kind) {
            (Binary::Eq, _) => self.graph.equal(a, b),
            (Binary::Ne, _) => {
                let equal = self.graph.equal(a, b);
                self.graph.not(equal)
            }
            (_, Kind::Real) => self.graph.real(op, a, b),
            (Binary::And, _) => self.graph.and(a, b),
            (Binary::Or, _) => self.graph.or(a, b),
            (_, Kind::Bool) => {
                let (one, zero) = (self.graph.int(1), self.graph.int(0));
                let (a, b) = (self.graph.ite(a, one, zero), self.graph.ite(b, one, zero));
                self.on_ints(op, a, b, site)
            }
            (_, Kind::Int) => self.on_ints(op, a, b, site),
        }
    }

    fn on_ints(&mut self, op: Binary, a: NodeId, b: NodeId, site: Option<SiteId>) -> NodeId {
        let graph = &mut *self.graph;
        let result = match op {
            Binary::Lt => return graph.difference_at_most(a, b, -1),
            Binary::Le => return graph.difference_at_most(a, b, 0),
            Binary::Gt => return graph.difference_at_most(b, a, -1),
            Binary::Ge => return graph.difference_at_most(b, a, 0),
            Binary::Min | Binary::Max => {
                let less = graph.difference_at_most(a, b, -1);
                return if op == Binary::Min { graph.ite(less, a, b) } else { graph.ite(less, b, a) };
            }
            Binary::Rem => return self.truncated(a, b).1,
            Binary::Div => self.truncated(a, b).0,
            Binary::Add => graph.add(a, b),
            Binary::Sub => graph.sub(a, b),
            Binary::Mul => graph.mul(a, b),
            _ => unreachable!("{op:?} does not apply to ints"),
        };
        self.in_range(result, site)
    }

    fn in_range(&mut self, result: NodeId, site: Option<SiteId>) -> NodeId {
        if let Some(site) = site.filter(|_| !self.graph.ideal) {
            let fits = self.graph.within(result, i64::MIN.into(), i64::MAX.into());
            self.require(fits, site, OVERFLOW);
        }
        result
    }

    fn magnitude(&mut self, a: NodeId) -> NodeId {
        let (negative, negated) = (self.graph.at_most(a, -1), self.graph.sum(&[(a, -1)], 0));
        self.graph.ite(negative, negated, a)
    }

    /// Quotient and remainder as in C, from the Euclidean ones.
    fn truncated(&mut self, a: NodeId, b: NodeId) -> (NodeId, NodeId) {
        let magnitude = self.magnitude(b);
        let graph = &mut *self.graph;
        let (quotient, rest) = (graph.div(a, b), graph.modulo(a, b));
        let (negative, whole) = (graph.at_most(a, -1), graph.at_most(rest, 0));
        let agree = graph.implies(negative, whole);
        let (less, more) = (graph.sum(&[(quotient, 1)], -1), graph.sum(&[(quotient, 1)], 1));
        let divisor_negative = graph.at_most(b, -1);
        let (nearer_zero, below_zero) = (graph.ite(divisor_negative, less, more), graph.sub(rest, magnitude));
        (graph.ite(agree, quotient, nearer_zero), graph.ite(agree, rest, below_zero))
    }
}
