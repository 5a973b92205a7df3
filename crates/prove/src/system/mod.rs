//! A step as a transition system: latches, inputs and formulas over them.

mod bitwise;
mod cone;
mod execute;
mod leap;
mod operators;
mod regions;
mod sketch;
mod tick;
mod view;

pub(crate) use cone::{cone, groups};
pub(crate) use leap::Leap;
pub(crate) use tick::Tick;
use view::View;
pub(crate) use view::number;

use crate::fact::double;
use crate::graph::{Graph, NodeId, Number, Op};
use ironbird_ir::{Kind, Word};

/// Inclusive bounds on an int.
pub(crate) type Bounds = (Number, Number);

#[derive(Clone, Debug)]
pub(crate) struct Latch {
    pub name: String,
    pub node: NodeId,
    pub next: NodeId,
    pub initial: Number,
    pub view: View,
    /// Whether it belongs to an observer, which the system never reads.
    pub observes: bool,
    /// What its type can hold.
    pub bounds: Option<Bounds>,
}

#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub name: String,
    pub node: NodeId,
    /// Its place among the question's inputs. The length of a leap has none, nor has any input of a sketch.
    pub position: Option<usize>,
    /// If it stands for the region that a real lies in: a real in each.
    pub regions: Option<Vec<Number>>,
    pub bounds: Option<Bounds>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    /// Its place among the question's targets.
    pub target: usize,
    /// True in a tick that reaches it.
    pub node: NodeId,
}

#[derive(Clone, Debug)]
pub(crate) struct System {
    pub graph: Graph,
    pub latches: Vec<Latch>,
    pub inputs: Vec<Input>,
    /// True in a tick that keeps the assumptions.
    pub assumed: NodeId,
    /// True in a tick that keeps the assumptions and does not trap.
    pub alive: NodeId,
    pub goals: Vec<Goal>,
    /// In nanoseconds.
    pub tick: Number,
}

impl System {
    pub fn initial(&self) -> Vec<Number> {
        self.latches.iter().map(|latch| latch.initial).collect()
    }

    /// The latches' values in a memory of the step.
    pub fn state(&self, memory: &[Word]) -> Vec<Number> {
        self.latches.iter().map(|latch| latch.view.read(self.graph[latch.node].kind, memory)).collect()
    }

    /// The state after a tick whose nodes had these values.
    pub fn next(&self, values: &[Number]) -> Vec<Number> {
        self.latches.iter().map(|latch| values[latch.next.index()]).collect()
    }

    /// Whether the step's memory could hold a state.
    pub fn is_sane(&self, state: &[Number]) -> bool {
        self.latches.iter().zip(state).all(|(latch, &value)| match self.graph[latch.node].kind {
            Kind::Real => double(value).is_finite(),
            _ => i64::try_from(value).is_ok(),
        })
    }

    /// Whether a latch is a clock, or gains one in some ticks.
    pub fn counts(&self, latch: &Latch) -> bool {
        let gains =
            |leaf: &NodeId| matches!(&self.graph[*leaf].op, Op::Sum(terms, 1) if terms[..] == [(latch.node, 1)]);
        latch.view.is_clock || self.graph.leaves(latch.next).iter().any(gains)
    }

    pub fn has_reals(&self) -> bool {
        self.graph.iter().any(|(_, node)| node.kind == Kind::Real && !matches!(node.op, Op::Const(_)))
    }

    /// Marks the nodes that the roots depend on, in this tick or an earlier one.
    pub fn support(&self, roots: impl IntoIterator<Item = NodeId>) -> Vec<bool> {
        let mut marked = vec![false; self.graph.len()];
        self.mark(roots, &mut marked);
        marked
    }

    fn mark(&self, roots: impl IntoIterator<Item = NodeId>, marked: &mut [bool]) {
        let mut pending: Vec<NodeId> = roots.into_iter().collect();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut marked[node.index()], true) {
                match self.graph[node].op {
                    Op::Latch(latch) => pending.push(self.latches[latch].next),
                    ref op => pending.extend(op.operands()),
                }
            }
        }
    }

    /// Marks the nodes that read, in the same tick, a node for which `source` holds.
    pub fn readers(&self, source: impl Fn(NodeId, &Op) -> bool) -> Vec<bool> {
        let mut marked: Vec<bool> = Vec::with_capacity(self.graph.len());
        for (id, node) in self.graph.iter() {
            marked.push(source(id, &node.op) || node.op.operands().any(|operand| marked[operand.index()]));
        }
        marked
    }
}
