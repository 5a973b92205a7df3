//! Systems in which one step can stand for many ticks in which only clocks and counters move.
//!
//! Each has one more input, the number of further ticks. With that at 0 it is the system itself,
//! so whatever it cannot reach, the system cannot. What it does reach has to be replayed.

use super::{Input, System};
use crate::graph::{Graph, NodeId, Number, Op};
use ironbird_ir::Kind;
use ironbird_ir::op::{Binary, Unary};

/// The most ticks in one leap, since a test has to run them all.
const LONGEST: Number = 1 << 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Leap {
    /// Only while nothing else changes, which suits a search.
    Quiet,
    /// After any tick, which makes deadlines vanish from a proof.
    Free,
}

impl System {
    /// None if it has no clock or counter. `longest` caps a leap.
    pub fn leaping(&self, leap: Leap, longest: Number) -> Option<System> {
        let mut system = self.clone();
        let graph = &mut system.graph;
        let length = graph.intern(Op::Input(self.inputs.len()), Kind::Int);
        let gains: Vec<Option<Gain>> =
            (0..self.latches.len()).map(|latch| self.gain(graph, latch, length, leap)).collect();
        if gains.iter().all(Option::is_none) {
            return None;
        }
        if leap == Leap::Quiet {
            let (quiet, single) = (self.is_quiet(graph, &gains), graph.at_most(length, 0));
            let allowed = graph.or(single, quiet);
            system.alive = graph.and(self.alive, allowed);
        }
        for (latch, gain) in system.latches.iter_mut().zip(gains) {
            latch.next = gain.map_or(latch.next, |gain| plus(graph, latch.next, gain.amount));
        }
        let bounds = Some((0, longest.min(LONGEST)));
        system.inputs.push(Input { name: "leap".into(), node: length, position: None, regions: None, bounds });
        Some(system)
    }

    fn gain(&self, graph: &mut Graph, index: usize, length: NodeId, leap: Leap) -> Option<Gain> {
        let latch = &self.latches[index];
        let kind = graph[latch.node].kind;
        let steps: Vec<(NodeId, NodeId)> = match kind {
            Kind::Bool => return None,
            _ => graph
                .leaves(latch.next)
                .into_iter()
                .filter_map(|leaf| Some((leaf, step(graph, leaf, latch.node)?)))
                .collect(),
        };
        if leap == Leap::Free && latch.view.is_clock {
            let amount = graph.sum(&[(length, self.tick / latch.view.stride)], 0);
            return Some(Gain { amount, counting: graph.bool(true) });
        }
        let length =
            if kind == Kind::Real && !steps.is_empty() { graph.real_unary(Unary::ToReal, length) } else { length };
        let (mut amount, mut counting) = (graph.constant(kind, 0), graph.bool(false));
        for &(leaf, step) in &steps {
            let taken = graph.map_leaves(latch.next, &mut |graph, other| graph.bool(other == leaf));
            let total =
                if kind == Kind::Real { graph.real(Binary::Mul, length, step) } else { graph.mul(length, step) };
            (amount, counting) = (graph.ite(taken, total, amount), graph.or(counting, taken));
        }
        (!steps.is_empty()).then_some(Gain { amount, counting })
    }

    /// Whether the first and the last tick of a leap change nothing but counters, and compare alike.
    /// A comparison of sums then cannot turn in between.
    fn is_quiet(&self, graph: &mut Graph, gains: &[Option<Gain>]) -> NodeId {
        let moving = self.readers(|_, op| matches!(*op, Op::Latch(latch) if gains[latch].is_some()));
        let timed = self.readers(|_, op| matches!(*op, Op::Latch(latch) if self.latches[latch].view.is_clock));
        let (mut last, mut demands): (Vec<NodeId>, _) = (Vec::new(), Vec::new());
        for (id, node) in self.graph.iter() {
            last.push(match node.op {
                _ if !moving[id.index()] => id,
                Op::Latch(latch) => gains[latch].map_or(id, |gain| plus(graph, id, gain.amount)),
                _ => graph.rebuild(node, |operand| last[operand.index()]),
            });
            match node.op {
                _ if !moving[id.index()] => {}
                // A part with a longer period either steps, to show that it too is at rest, or is not due in the leap.
                Op::Mod(a, _) if timed[a.index()] => {
                    let (turned, passed) = (graph.sub(last[id.index()], id), graph.sub(last[a.index()], a));
                    let (steps, sleeps) = (graph.at_most(id, 0), graph.equal(turned, passed));
                    demands.push(graph.or(steps, sleeps));
                }
                Op::Same(a, b) if graph[a].kind == Kind::Int => {
                    for bound in [-1, 0] {
                        let first = graph.difference_at_most(a, b, bound);
                        let last = graph.difference_at_most(last[a.index()], last[b.index()], bound);
                        demands.push(graph.equal(first, last));
                    }
                }
                ref op if op.is_comparison() => demands.push(graph.equal(id, last[id.index()])),
                _ => {}
            }
        }
        for (latch, gain) in self.latches.iter().zip(gains) {
            let ends = [latch.next, last[latch.next.index()]].map(|next| graph.equal(next, latch.node));
            let still = graph.all(ends);
            demands.push(gain.map_or(still, |gain| graph.or(gain.counting, still)));
        }
        graph.all(demands)
    }
}

/// What a counter gains in a leap.
#[derive(Clone, Copy)]
struct Gain {
    amount: NodeId,
    counting: NodeId,
}

/// The constant that `leaf` adds to a latch, if that is what it does.
fn step(graph: &mut Graph, leaf: NodeId, latch: NodeId) -> Option<NodeId> {
    match graph[leaf].op {
        Op::Sum(ref terms, step) if terms[..] == [(latch, 1)] => Some(graph.int(step)),
        Op::Binary(Binary::Add, a, b) if a == latch && graph.as_const(b).is_some() => Some(b),
        Op::Binary(Binary::Add, a, b) if b == latch && graph.as_const(a).is_some() => Some(a),
        Op::Binary(Binary::Sub, a, b) if a == latch && graph.as_const(b).is_some() => {
            Some(graph.real_unary(Unary::Neg, b))
        }
        _ => None,
    }
}

/// A real stays untouched by a gain of nothing, so that a single tick rounds as it should.
fn plus(graph: &mut Graph, value: NodeId, gain: NodeId) -> NodeId {
    if graph[value].kind == Kind::Int {
        return graph.add(value, gain);
    }
    let (sum, zero) = (graph.real(Binary::Add, value, gain), graph.double(0.0));
    let idle = graph.equal(gain, zero);
    graph.ite(idle, value, sum)
}
