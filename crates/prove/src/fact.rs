//! Statements about latches and inputs, of which lemmas are made.

use crate::graph::{Graph, NodeId, Number, Op};
use crate::system::System;
use ironbird_ir::{Kind, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Atom {
    Holds(NodeId),
    /// An int or a real is no greater than a constant.
    AtMost(NodeId, Number),
    /// A real is less than a constant.
    Below(NodeId, Number),
    /// One int exceeds another by no more than a constant.
    Gap(NodeId, NodeId, Number),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Fact {
    pub atom: Atom,
    pub truth: bool,
}

/// At least one of its facts holds in every state that a run reaches.
pub(crate) type Lemma = Vec<Fact>;

pub(crate) fn double(value: Number) -> f64 {
    f64::from_bits(value as Word)
}

fn value_in(system: &System, state: &[Number], node: NodeId) -> Number {
    if let Op::Latch(latch) = system.graph[node].op { state[latch] } else { 0 }
}

impl std::ops::Not for Fact {
    type Output = Fact;

    fn not(self) -> Fact {
        Fact { truth: !self.truth, ..self }
    }
}

impl From<Atom> for Fact {
    fn from(atom: Atom) -> Fact {
        Fact { atom, truth: true }
    }
}

impl Fact {
    pub fn at_most(node: NodeId, bound: Number) -> Fact {
        Atom::AtMost(node, bound).into()
    }

    pub fn at_least(graph: &Graph, node: NodeId, bound: Number) -> Fact {
        !Fact::from(if graph[node].kind == Kind::Real {
            Atom::Below(node, bound)
        } else {
            Atom::AtMost(node, bound - 1)
        })
    }

    /// Together they say that a node has a value.
    pub fn pinning(graph: &Graph, node: NodeId, value: Number) -> Vec<Fact> {
        match graph[node].kind {
            Kind::Bool => vec![Fact { atom: Atom::Holds(node), truth: value != 0 }],
            _ => vec![Fact::at_least(graph, node, value), Fact::at_most(node, value)],
        }
    }

    pub fn holds(self, graph: &Graph, value: impl Fn(NodeId) -> Number) -> bool {
        self.truth
            == match self.atom {
                Atom::Holds(node) => value(node) != 0,
                Atom::AtMost(node, bound) if graph[node].kind == Kind::Real => double(value(node)) <= double(bound),
                Atom::AtMost(node, bound) => value(node) <= bound,
                Atom::Below(node, bound) => double(value(node)) < double(bound),
                Atom::Gap(a, b, bound) => value(a).saturating_sub(value(b)) <= bound,
            }
    }

    /// For a fact about latches alone.
    pub fn holds_in(self, system: &System, state: &[Number]) -> bool {
        self.holds(&system.graph, |node| value_in(system, state, node))
    }

    /// By how much a state breaks a bound on int latches.
    pub fn excess(self, system: &System, state: &[Number]) -> Number {
        let value = |node| value_in(system, state, node).clamp(i64::MIN.into(), i64::MAX.into());
        let over = match self.atom {
            Atom::AtMost(node, bound) => value(node) - bound,
            Atom::Gap(a, b, bound) => value(a) - value(b) - bound,
            _ => return 0,
        };
        if self.truth { over } else { 1 - over }
    }

    /// A bound on ints that leaves `by` more room.
    pub fn loosened(self, graph: &Graph, by: Number) -> Option<Fact> {
        let by = if self.truth { by } else { -by };
        let atom = match self.atom {
            Atom::AtMost(node, bound) if graph[node].kind == Kind::Int => Atom::AtMost(node, bound + by),
            Atom::Gap(a, b, bound) => Atom::Gap(a, b, bound + by),
            _ => return None,
        };
        Some(Fact { atom, ..self })
    }

    /// Whether `other` is this fact, or a looser bound on the same ints.
    pub fn implies(self, other: Fact, graph: &Graph) -> bool {
        let (own, theirs) = match (self.atom, other.atom) {
            (Atom::AtMost(a, own), Atom::AtMost(b, theirs)) if a == b && graph[a].kind == Kind::Int => (own, theirs),
            (Atom::Gap(a, b, own), Atom::Gap(c, d, theirs)) if (a, b) == (c, d) => (own, theirs),
            _ => return self == other,
        };
        self.truth == other.truth && if self.truth { own <= theirs } else { own >= theirs }
    }
}

impl System {
    pub fn initial_facts(&self) -> Vec<Fact> {
        self.latches.iter().flat_map(|latch| Fact::pinning(&self.graph, latch.node, latch.initial)).collect()
    }
}
