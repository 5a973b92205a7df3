//! Int arithmetic in a normal form, so that equal sums are one node and common factors cancel.

use super::{Graph, NodeId, Number, Op};
use ironbird_ir::Kind;

/// A sum with more terms, or a greater coefficient, stays nested. That keeps this module's own arithmetic in range.
const MAX_TERMS: usize = 12;
const MAX_COEFFICIENT: Number = 1 << 100;

pub(crate) fn gcd(a: Number, b: Number) -> Number {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

fn product(a: Number, b: Number) -> Option<Number> {
    a.checked_mul(b).filter(|product| product.unsigned_abs() <= MAX_COEFFICIENT as u128)
}

impl Graph {
    pub(super) fn stride_of(&self, op: &Op) -> Number {
        match *op {
            Op::Const(value) => value.abs(),
            Op::Ite(_, a, b) => gcd(self[a].stride, self[b].stride),
            Op::Sum(ref terms, offset) => terms.iter().fold(offset, |all, term| gcd(all, term.1)),
            _ => 1,
        }
    }

    pub(super) fn span_of(&self, op: &Op) -> Option<(Number, Number)> {
        match *op {
            Op::Const(value) => Some((value, value)),
            Op::Ite(_, a, b) => self[a].span.zip(self[b].span).map(|(a, b)| (a.0.min(b.0), a.1.max(b.1))),
            Op::Mod(_, b) => self.as_const(b).filter(|&divisor| divisor != 0).map(|divisor| (0, divisor.abs() - 1)),
            Op::Sum(ref terms, offset) => terms.iter().try_fold((offset, offset), |(min, max), &(term, times)| {
                let (a, b) = self[term].span?;
                let (a, b) = (product(a, times)?, product(b, times)?);
                Some((min + a.min(b), max + a.max(b)))
            }),
            _ => None,
        }
    }

    /// Whether an int is no greater than a bound, if its span tells.
    fn decided(&self, a: NodeId, bound: Number) -> Option<bool> {
        self[a].span.filter(|&(min, max)| !(min..max).contains(&bound)).map(|(_, max)| max <= bound)
    }

    pub fn int(&mut self, value: Number) -> NodeId {
        self.constant(Kind::Int, value)
    }

    /// A node as terms and a constant, all times a factor.
    fn scaled(&self, node: NodeId, factor: Number) -> Option<(Vec<(NodeId, Number)>, Number)> {
        match self[node].op {
            Op::Const(value) => Some((Vec::new(), product(value, factor)?)),
            Op::Sum(ref terms, offset) if terms.len() <= MAX_TERMS => {
                let terms = terms.iter().map(|&(term, times)| Some((term, product(times, factor)?)));
                Some((terms.collect::<Option<_>>()?, product(offset, factor)?))
            }
            _ => None,
        }
    }

    /// The terms, in order, and the constant of a sum of parts.
    fn collect(&self, parts: &[(NodeId, Number)], mut offset: Number) -> (Vec<(NodeId, Number)>, Number) {
        let mut terms: Vec<(NodeId, Number)> = Vec::new();
        for &(part, factor) in parts {
            let (inner, constant) = self.scaled(part, factor).unwrap_or_else(|| (vec![(part, factor)], 0));
            offset += constant;
            for (node, times) in inner {
                match terms.iter_mut().find(|term| term.0 == node) {
                    Some(term) => term.1 += times,
                    None => terms.push((node, times)),
                }
            }
        }
        terms.retain(|term| term.1 != 0);
        terms.sort_unstable();
        (terms, offset)
    }

    /// `a - b` as terms and a constant.
    pub fn difference(&self, a: NodeId, b: NodeId) -> (Vec<(NodeId, Number)>, Number) {
        self.collect(&[(a, 1), (b, -1)], 0)
    }

    pub fn sum(&mut self, parts: &[(NodeId, Number)], offset: Number) -> NodeId {
        let (terms, offset) = self.collect(parts, offset);
        match terms[..] {
            [] => self.int(offset),
            [(node, 1)] if offset == 0 => node,
            _ => {
                let simpler = self.cancel_clock(&terms, offset).or_else(|| self.cancel_choices(&terms, offset));
                simpler.unwrap_or_else(|| self.intern(Op::Sum(terms.into(), offset), Kind::Int))
            }
        }
    }

    /// The sum of two choices by one test, if it is the same either way, as when a correction is undone.
    fn cancel_choices(&mut self, terms: &[(NodeId, Number)], offset: Number) -> Option<NodeId> {
        let [(a, m), (b, n)] = *terms else { return None };
        let (&Op::Ite(test, a1, a2), &Op::Ite(other, b1, b2)) = (&self[a].op, &self[b].op) else { return None };
        let (then, otherwise) = ([(a1, m), (b1, n)], [(a2, m), (b2, n)]);
        (test == other && self.collect(&then, offset) == self.collect(&otherwise, offset))
            .then(|| self.sum(&then, offset))
    }

    /// Moves the clock into a choice among moments, where it cancels: `time - (if c then time else t)`.
    fn cancel_clock(&mut self, terms: &[(NodeId, Number)], offset: Number) -> Option<NodeId> {
        let clock = self.clock.filter(|&clock| terms.iter().any(|term| term.0 == clock))?;
        let mentions_clock = |&leaf: &NodeId| leaf == clock || self[leaf].op.operands().any(|operand| operand == clock);
        let choice = terms
            .iter()
            .position(|term| matches!(self[term.0].op, Op::Ite(..)) && self.leaves(term.0).iter().any(mentions_clock));
        let choice = choice.filter(|_| terms.len() <= 3)?;
        let mut parts = terms.to_vec();
        Some(self.map_leaves(terms[choice].0, &mut |graph, leaf| {
            parts[choice].0 = leaf;
            graph.sum(&parts, offset)
        }))
    }

    pub fn add(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.sum(&[(a, 1), (b, 1)], 0)
    }

    pub fn sub(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.sum(&[(a, 1), (b, -1)], 0)
    }

    pub fn mul(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let factor = |node| self.as_const(node).filter(|value| value.abs() <= 1 << 64);
        match (factor(a), factor(b)) {
            (Some(factor), _) => self.sum(&[(b, factor)], 0),
            (_, Some(factor)) => self.sum(&[(a, factor)], 0),
            _ => self.intern(Op::Mul(a.min(b), a.max(b)), Kind::Int),
        }
    }

    /// A node over a positive divisor of its stride.
    fn quotient(&mut self, node: NodeId, divisor: Number) -> NodeId {
        if divisor == 1 {
            return node;
        }
        if let Some(&quotient) = self.quotients.get(&(node, divisor)) {
            return quotient;
        }
        let quotient = match self[node].op.clone() {
            Op::Const(value) => self.int(value / divisor),
            Op::Ite(test, a, b) => {
                let (a, b) = (self.quotient(a, divisor), self.quotient(b, divisor));
                self.ite(test, a, b)
            }
            Op::Sum(terms, offset) => {
                let terms: Vec<_> = terms.iter().map(|&(term, times)| (term, times / divisor)).collect();
                self.sum(&terms, offset / divisor)
            }
            _ => unreachable!("only these have a stride"),
        };
        self.quotients.insert((node, divisor), quotient);
        quotient
    }

    /// The operands of a division without their common factor, and that factor.
    fn reduced(&mut self, a: NodeId, b: NodeId) -> (NodeId, NodeId, Number) {
        let common = if self[b].stride == 0 { 1 } else { gcd(self[a].stride, self[b].stride) };
        (self.quotient(a, common), self.quotient(b, common), common)
    }

    pub fn div(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let (a, b, _) = self.reduced(a, b);
        match (self.as_const(a), self.as_const(b)) {
            (_, Some(sign @ (1 | -1))) => self.sum(&[(a, sign)], 0),
            (Some(a), Some(b)) if b != 0 => self.int(a.div_euclid(b)),
            _ => self.intern(Op::Div(a, b), Kind::Int),
        }
    }

    pub fn modulo(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let (a, b, common) = self.reduced(a, b);
        let rest = match (self.as_const(a), self.as_const(b)) {
            (_, Some(1 | -1)) => self.int(0),
            (Some(a), Some(b)) if b != 0 => self.int(a.rem_euclid(b)),
            _ => self.intern(Op::Mod(a, b), Kind::Int),
        };
        self.sum(&[(rest, common)], 0)
    }

    pub fn at_most(&mut self, a: NodeId, bound: Number) -> NodeId {
        if let Some(truth) = self.decided(a, bound) {
            return self.bool(truth);
        }
        match self[a].op {
            Op::Ite(test, then, otherwise)
                if self.decided(then, bound).is_some() && self.decided(otherwise, bound).is_some() =>
            {
                if self.decided(then, bound) == Some(true) { test } else { self.not(test) }
            }
            Op::Sum(ref terms, offset) => self.sum_at_most(terms.to_vec(), bound - offset),
            _ if self[a].stride > 1 => {
                let stride = self[a].stride;
                let reduced = self.quotient(a, stride);
                self.at_most(reduced, bound.div_euclid(stride))
            }
            _ => self.intern(Op::AtMost(a, bound), Kind::Bool),
        }
    }

    /// The normal form has no common factor, and a positive first coefficient.
    fn sum_at_most(&mut self, terms: Vec<(NodeId, Number)>, bound: Number) -> NodeId {
        let sign = terms[0].1.signum();
        let terms = self.coprime(terms);
        let (common, terms) = (terms.0, terms.1.into_iter().map(|(term, times)| (term, times * sign)));
        let bound = bound.div_euclid(common);
        let bound = if sign < 0 { -bound - 1 } else { bound };
        let atom = match terms.collect::<Vec<_>>()[..] {
            [(term, 1)] => self.at_most(term, bound),
            ref terms => {
                let sum = self.intern(Op::Sum(terms.into(), 0), Kind::Int);
                self.intern(Op::AtMost(sum, bound), Kind::Bool)
            }
        };
        if sign < 0 { self.not(atom) } else { atom }
    }

    /// Takes the common factor out of terms, be it in their coefficients or in their own strides.
    fn coprime(&mut self, mut terms: Vec<(NodeId, Number)>) -> (Number, Vec<(NodeId, Number)>) {
        let whole = |term: &(NodeId, Number)| product(term.1, self[term.0].stride.max(1)).unwrap_or(term.1);
        let common = terms.iter().fold(0, |all, term| gcd(all, whole(term)));
        for term in &mut terms {
            let own = gcd(common, term.1);
            *term = (self.quotient(term.0, common / own), term.1 / own);
        }
        (common, terms)
    }

    /// `a - b <= bound`.
    pub fn difference_at_most(&mut self, a: NodeId, b: NodeId, bound: Number) -> NodeId {
        let difference = self.sub(a, b);
        self.at_most(difference, bound)
    }

    pub fn within(&mut self, a: NodeId, min: Number, max: Number) -> NodeId {
        let (below, fits) = (self.at_most(a, min - 1), self.at_most(a, max));
        let above = self.not(below);
        self.and(above, fits)
    }

    pub(super) fn equal_ints(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let difference = self.sub(a, b);
        match self[difference].op {
            Op::Sum(ref terms, 0) if matches!(terms[..], [(_, 1), (_, -1)] | [(_, -1), (_, 1)]) => {
                self.intern(Op::Same(terms[0].0, terms[1].0), Kind::Bool)
            }
            _ => self.within(difference, 0, 0),
        }
    }
}
