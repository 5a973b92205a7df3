//! Formulas over one tick, shared and simplified as they are built. Ints are mathematical; overflow is a condition.

mod evaluate;
mod integer;
mod interval;
mod ranges;
mod real;
#[cfg(test)]
mod tests;

pub(crate) use integer::gcd;
pub(crate) use interval::Interval;
pub(crate) use ranges::Ranges;

use ironbird_ir::op::{Binary, Unary};
use ironbird_ir::{Arena, Id, Kind};
use rustc_hash::FxHashMap;

pub(crate) type NodeId = Id<Node>;

/// A bool as 0 or 1, an int, or the bits of a double.
pub(crate) type Number = i128;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Const(Number),
    /// A value that one tick hands to the next.
    Latch(usize),
    Input(usize),
    Not(NodeId),
    And(NodeId, NodeId),
    Ite(NodeId, NodeId, NodeId),
    /// Two ints or two reals are equal.
    Same(NodeId, NodeId),
    /// An int is no greater than a constant.
    AtMost(NodeId, Number),
    /// Ints times their coefficients, plus a constant.
    Sum(Box<[(NodeId, Number)]>, Number),
    Mul(NodeId, NodeId),
    /// Euclidean, as is `Mod`. Neither has a set value for a zero divisor.
    Div(NodeId, NodeId),
    Mod(NodeId, NodeId),
    /// An operator of the step with a real operand or result.
    Unary(Unary, NodeId),
    Binary(Binary, NodeId, NodeId),
    /// An operator on finite reals gives a finite one.
    Fits(NodeId),
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub op: Op,
    pub kind: Kind,
    /// Every value of an int is a multiple of this.
    stride: Number,
    /// Roughly how many values a nest of choices picks among.
    pub choices: u32,
    /// Bounds on an int that hold whatever the variables are.
    span: Option<(Number, Number)>,
}

/// Operands come before their users.
#[derive(Clone, Debug)]
pub(crate) struct Graph {
    nodes: Arena<Node>,
    interned: FxHashMap<(Op, Kind), NodeId>,
    quotients: FxHashMap<(NodeId, Number), NodeId>,
    /// Whether reals are exact, and so must not be folded in doubles.
    pub ideal: bool,
    /// The count of ticks, which a sum tries to cancel.
    pub clock: Option<NodeId>,
}

impl std::ops::Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl Op {
    pub fn operands(&self) -> impl Iterator<Item = NodeId> {
        let (fixed, terms): (_, &[(NodeId, Number)]) = match *self {
            Op::Const(_) | Op::Latch(_) | Op::Input(_) => ([None; 3], &[]),
            Op::Not(a) | Op::AtMost(a, _) | Op::Unary(_, a) | Op::Fits(a) => ([Some(a), None, None], &[]),
            Op::And(a, b) | Op::Same(a, b) | Op::Mul(a, b) | Op::Div(a, b) | Op::Mod(a, b) | Op::Binary(_, a, b) => {
                ([Some(a), Some(b), None], &[])
            }
            Op::Ite(a, b, c) => ([Some(a), Some(b), Some(c)], &[]),
            Op::Sum(ref terms, _) => ([None; 3], terms),
        };
        fixed.into_iter().flatten().chain(terms.iter().map(|term| term.0))
    }

    /// Whether it makes a bool of numbers.
    pub fn is_comparison(&self) -> bool {
        matches!(self, Op::Same(..) | Op::AtMost(..) | Op::Binary(Binary::Lt, ..))
    }
}

impl Graph {
    pub fn new(ideal: bool) -> Self {
        let (interned, quotients) = Default::default();
        Graph { nodes: Arena::default(), interned, quotients, ideal, clock: None }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (NodeId, &Node)> {
        self.nodes.iter()
    }

    pub fn intern(&mut self, op: Op, kind: Kind) -> NodeId {
        let key = (op, kind);
        if let Some(&id) = self.interned.get(&key) {
            return id;
        }
        let stride = if kind == Kind::Int { self.stride_of(&key.0) } else { 1 };
        let choices = if let Op::Ite(_, a, b) = key.0 { (self[a].choices + self[b].choices).min(1 << 15) } else { 1 };
        let span = if kind == Kind::Int { self.span_of(&key.0) } else { None };
        let id = self.nodes.push(Node { op: key.0.clone(), kind, stride, choices, span });
        self.interned.insert(key, id);
        id
    }

    pub fn constant(&mut self, kind: Kind, value: Number) -> NodeId {
        self.intern(Op::Const(value), kind)
    }

    pub fn bool(&mut self, value: bool) -> NodeId {
        self.constant(Kind::Bool, value.into())
    }

    pub fn as_const(&self, node: NodeId) -> Option<Number> {
        if let Op::Const(value) = self[node].op { Some(value) } else { None }
    }

    pub fn not(&mut self, a: NodeId) -> NodeId {
        match self[a].op {
            Op::Const(value) => self.bool(value == 0),
            Op::Not(inner) => inner,
            _ => self.intern(Op::Not(a), Kind::Bool),
        }
    }

    pub fn and(&mut self, a: NodeId, b: NodeId) -> NodeId {
        match (&self[a].op, &self[b].op) {
            (Op::Const(0), _) | (_, Op::Const(1)) => a,
            (Op::Const(_), _) | (_, Op::Const(_)) => b,
            _ if a == b => a,
            (x, y) if *x == Op::Not(b) || *y == Op::Not(a) => self.bool(false),
            _ => self.intern(Op::And(a.min(b), a.max(b)), Kind::Bool),
        }
    }

    pub fn or(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let (a, b) = (self.not(a), self.not(b));
        let neither = self.and(a, b);
        self.not(neither)
    }

    pub fn implies(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let a = self.not(a);
        self.or(a, b)
    }

    pub fn all(&mut self, nodes: impl IntoIterator<Item = NodeId>) -> NodeId {
        let truth = self.bool(true);
        nodes.into_iter().fold(truth, |all, node| self.and(all, node))
    }

    pub fn ite(&mut self, test: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        match (&self[test].op, &self[then].op, &self[otherwise].op) {
            (Op::Const(0), ..) => otherwise,
            (Op::Const(_), ..) => then,
            _ if then == otherwise => then,
            (&Op::Not(inner), ..) => self.ite(inner, otherwise, then),
            (_, &Op::Ite(inner, taken, _), _) if inner == test => self.ite(test, taken, otherwise),
            (_, _, &Op::Ite(inner, _, taken)) if inner == test => self.ite(test, then, taken),
            _ if self[then].kind != Kind::Bool => self.intern(Op::Ite(test, then, otherwise), self[then].kind),
            (_, Op::Const(1), _) => self.or(test, otherwise),
            (_, _, Op::Const(0)) => self.and(test, then),
            (_, _, Op::Const(_)) => self.implies(test, then),
            (_, Op::Const(_), _) => {
                let test = self.not(test);
                self.and(test, otherwise)
            }
            _ => self.intern(Op::Ite(test, then, otherwise), Kind::Bool),
        }
    }

    pub fn equal(&mut self, a: NodeId, b: NodeId) -> NodeId {
        match self[a].kind {
            _ if a == b => self.bool(true),
            Kind::Bool => {
                let other = self.not(b);
                self.ite(a, b, other)
            }
            Kind::Int => self.equal_ints(a, b),
            Kind::Real => self.real(Binary::Eq, a, b),
        }
    }

    /// The operands of a conjunction, at any depth.
    pub fn conjuncts(&self, root: NodeId) -> Vec<NodeId> {
        self.spread(root, |op| if let Op::And(a, b) = *op { Some([a, b]) } else { None })
    }

    /// The values among which a nest of choices picks.
    pub fn leaves(&self, root: NodeId) -> Vec<NodeId> {
        self.spread(root, |op| if let Op::Ite(_, a, b) = *op { Some([a, b]) } else { None })
    }

    fn spread(&self, root: NodeId, parts: impl Fn(&Op) -> Option<[NodeId; 2]>) -> Vec<NodeId> {
        let (mut pending, mut seen, mut ends) = (vec![root], rustc_hash::FxHashSet::default(), Vec::new());
        while let Some(node) = pending.pop() {
            if seen.insert(node) {
                match parts(&self[node].op) {
                    Some(parts) => pending.extend(parts),
                    None => ends.push(node),
                }
            }
        }
        ends
    }

    /// The same choices among changed leaves.
    pub fn map_leaves(&mut self, root: NodeId, change: &mut dyn FnMut(&mut Graph, NodeId) -> NodeId) -> NodeId {
        self.map_below(root, change, &mut FxHashMap::default())
    }

    fn map_below(
        &mut self,
        node: NodeId,
        change: &mut dyn FnMut(&mut Graph, NodeId) -> NodeId,
        done: &mut FxHashMap<NodeId, NodeId>,
    ) -> NodeId {
        if let Some(&mapped) = done.get(&node) {
            return mapped;
        }
        let mapped = match self[node].op {
            Op::Ite(test, a, b) => {
                let (a, b) = (self.map_below(a, change, done), self.map_below(b, change, done));
                self.ite(test, a, b)
            }
            _ => change(self, node),
        };
        done.insert(node, mapped);
        mapped
    }

    /// A node like `node` with other operands.
    pub fn rebuild(&mut self, node: &Node, new: impl Fn(NodeId) -> NodeId) -> NodeId {
        match node.op {
            Op::Const(_) | Op::Latch(_) | Op::Input(_) => self.intern(node.op.clone(), node.kind),
            Op::Not(a) => self.not(new(a)),
            Op::And(a, b) => self.and(new(a), new(b)),
            Op::Ite(test, a, b) => self.ite(new(test), new(a), new(b)),
            Op::Same(a, b) => self.equal(new(a), new(b)),
            Op::AtMost(a, bound) => self.at_most(new(a), bound),
            Op::Sum(ref terms, offset) => {
                self.sum(&terms.iter().map(|&(term, times)| (new(term), times)).collect::<Vec<_>>(), offset)
            }
            Op::Mul(a, b) => self.mul(new(a), new(b)),
            Op::Div(a, b) => self.div(new(a), new(b)),
            Op::Mod(a, b) => self.modulo(new(a), new(b)),
            Op::Unary(op, a) => self.real_unary(op, new(a)),
            Op::Binary(op, a, b) => self.real(op, new(a), new(b)),
            Op::Fits(a) => self.fits(new(a)),
        }
    }
}
