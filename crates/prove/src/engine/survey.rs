//! Proofs by intervals. They take no solver and one sweep a round, and rule out most faults of a model with ranges.

use super::board::Board;
use super::certificate::proof;
use super::group::{Group, Knowledge};
use crate::Finding;
use crate::fact::{Fact, Lemma};
use crate::graph::{Interval, NodeId, Number, Ranges};
use crate::system::System;
use ironbird_ir::Kind;

/// A value passes one latch in a round, so a longer chain of latches gets no proof here.
const MOST_ROUNDS: usize = 300;
/// A bound follows its values exactly for this many rounds, and then grows by powers of four.
const EXACT_ROUNDS: usize = 3;
/// A bound that outgrows these, for an int and for a real, is given up.
const GREATEST: (f64, f64) = (1e12, 1e30);

/// Closes the targets that bounds on the group's latches rule out.
pub(super) fn survey(board: &Board, group: &Group) {
    let system = &*group.system;
    let Some(bounds) = bounds(system, || board.session.is_over()) else { return };
    let mut ranges = within(system, &limits(system, system.assumed), &bounds);
    let unreachable: Vec<_> = system.goals.iter().copied().filter(|goal| !ranges.can_hold(goal.node)).collect();
    let lemmas = system.latches.iter().zip(bounds).flat_map(|(latch, bound)| lemmas(system, latch.node, bound));
    let knowledge = Knowledge { lemmas: lemmas.collect(), unreachable: unreachable.clone(), depth: 0 };
    let proof = proof(group.system.clone(), knowledge);
    unreachable.into_iter().for_each(|goal| board.close(goal.target, Finding::Unreachable(proof.clone())));
}

/// An interval for each latch that holds at the start, and that every tick keeps.
fn bounds(system: &System, is_over: impl Fn() -> bool) -> Option<Vec<Interval>> {
    let (limits, kind) = (limits(system, system.alive), |node: NodeId| system.graph[node].kind);
    let mut bounds = Vec::from_iter(system.latches.iter().map(|latch| Interval::of(kind(latch.node), latch.initial)));
    for round in (0..MOST_ROUNDS).take_while(|_| !is_over()) {
        let (ranges, mut is_kept) = (within(system, &limits, &bounds), true);
        for (latch, bound) in system.latches.iter().zip(&mut bounds) {
            let next = bound.hull(ranges[latch.next]);
            let greatest = if kind(latch.node) == Kind::Real { GREATEST.1 } else { GREATEST.0 };
            let is_exact = |new: f64, old: f64| new == old || (round < EXACT_ROUNDS && new < greatest);
            let widened = |new, old| if is_exact(new, old) { new } else { rung(new, greatest) };
            is_kept &= next == *bound;
            *bound = Interval::new(-widened(-next.min, -bound.min), widened(next.max, bound.max));
        }
        if is_kept {
            return Some(bounds);
        }
    }
    None
}

/// The least of zero and the powers of four that is no less than a value.
fn rung(value: f64, greatest: f64) -> f64 {
    let powers = std::iter::successors(Some(1.0), |power| Some(4.0 * power)).take_while(|&power| power < greatest);
    [0.0].into_iter().chain(powers).find(|&rung| rung >= value).unwrap_or(f64::INFINITY)
}

/// What the variables' types and a condition say of each node.
fn limits(system: &System, condition: NodeId) -> Vec<Interval> {
    let mut limits = vec![Interval::ALL; system.graph.len()];
    let latches = system.latches.iter().map(|latch| (latch.node, latch.bounds));
    for (node, bounds) in latches.chain(system.inputs.iter().map(|input| (input.node, input.bounds))) {
        limits[node.index()] = bounds.map_or(Interval::ALL, Interval::ints);
    }
    Ranges::new(&system.graph, limits).limits(condition)
}

fn within<'a>(system: &'a System, limits: &[Interval], bounds: &[Interval]) -> Ranges<'a> {
    let mut limits = limits.to_vec();
    for (latch, &bound) in system.latches.iter().zip(bounds) {
        limits[latch.node.index()] = limits[latch.node.index()].meet(bound);
    }
    Ranges::new(&system.graph, limits)
}

fn lemmas(system: &System, latch: NodeId, Interval { min, max }: Interval) -> Vec<Lemma> {
    let (graph, kind) = (&system.graph, system.graph[latch].kind);
    let number = |bound: f64| if kind == Kind::Real { bound.to_bits().into() } else { bound as Number };
    let facts = match kind {
        Kind::Bool if min == max => Fact::pinning(graph, latch, number(min)),
        Kind::Bool => Vec::new(),
        _ => {
            let least = min.is_finite().then(|| Fact::at_least(graph, latch, number(min)));
            least.into_iter().chain(max.is_finite().then(|| Fact::at_most(latch, number(max)))).collect()
        }
    };
    facts.into_iter().map(|fact| vec![fact]).collect()
}
