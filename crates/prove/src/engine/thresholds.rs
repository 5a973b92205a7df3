//! The constants that matter to each variable: those it is compared with or set to.

use crate::fact::double;
use crate::graph::{NodeId, Number, Op};
use crate::system::System;
use ironbird_ir::Kind;
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_REALS: usize = 32;

pub(super) struct Thresholds {
    /// For int latches and inputs, in rising order.
    ints: FxHashMap<NodeId, Vec<Number>>,
    /// For all reals alike, in rising order.
    pub reals: Vec<Number>,
}

struct Walk<'a> {
    system: &'a System,
    /// The latch that a node is the next value of.
    feeds: FxHashMap<NodeId, NodeId>,
    seen: FxHashSet<(NodeId, Number)>,
    found: FxHashMap<NodeId, Vec<Number>>,
}

impl Walk<'_> {
    /// `hops` is how many more latches to look behind.
    fn note(&mut self, node: NodeId, value: Number, hops: u8) {
        // The ends of the machine's ints are no guide to what a variable holds.
        if value.abs() >= 1 << 60 || self.seen.len() > 1 << 20 || !self.seen.insert((node, value)) {
            return;
        }
        if let Some(&latch) = self.feeds.get(&node) {
            self.found.entry(latch).or_default().push(value);
        }
        match self.system.graph[node].op {
            Op::Latch(latch) => {
                self.found.entry(node).or_default().push(value);
                let leaves =
                    if hops > 0 { self.system.graph.leaves(self.system.latches[latch].next) } else { Vec::new() };
                for leaf in leaves
                    .into_iter()
                    .filter(|&leaf| self.system.graph[leaf].op.operands().all(|operand| operand != node))
                {
                    self.note(leaf, value, hops - 1);
                }
            }
            Op::Input(_) => self.found.entry(node).or_default().push(value),
            Op::Ite(_, a, b) => [a, b].into_iter().for_each(|branch| self.note(branch, value, hops)),
            Op::Sum(ref terms, offset) => {
                terms.iter().for_each(|&(term, times)| self.note(term, (value - offset) / times, hops))
            }
            _ => {}
        }
    }
}

impl Thresholds {
    pub fn new(system: &System) -> Self {
        let graph = &system.graph;
        let ints = || system.latches.iter().filter(|latch| graph[latch.node].kind == Kind::Int);
        let feeds = ints().map(|latch| (latch.next, latch.node)).collect();
        let mut walk = Walk { system, feeds, seen: FxHashSet::default(), found: FxHashMap::default() };
        let mut reals = vec![0.0];
        for (_, node) in graph.iter() {
            match node.op {
                Op::AtMost(a, bound) => [bound, bound + 1].into_iter().for_each(|value| walk.note(a, value, 2)),
                Op::Const(value) if node.kind == Kind::Real && reals.len() < MAX_REALS => {
                    reals.extend([double(value), -double(value)])
                }
                _ => {}
            }
        }
        for latch in ints() {
            let constants = graph.leaves(latch.next).into_iter().filter_map(|leaf| graph.as_const(leaf));
            walk.found.entry(latch.node).or_default().extend(constants.chain([latch.initial]));
        }
        for values in walk.found.values_mut() {
            values.sort_unstable();
            values.dedup();
        }
        reals.sort_by(f64::total_cmp);
        reals.dedup();
        Thresholds { ints: walk.found, reals: reals.into_iter().map(|real| real.to_bits().into()).collect() }
    }

    pub fn of(&self, variable: NodeId) -> &[Number] {
        self.ints.get(&variable).map_or(&[], Vec::as_slice)
    }

    /// The least and the greatest.
    pub fn hull(&self, variable: NodeId) -> (Number, Number) {
        let values = self.of(variable);
        (values.first().copied().unwrap_or(0), values.last().copied().unwrap_or(0))
    }
}
