//! How a latch stands for a slot. Moments become ages and nanoseconds become ticks, which keeps numbers small and
//! takes the time of day out of most questions.

use super::{Bounds, System};
use crate::graph::{Graph, NodeId, Number, Op, gcd};
use ironbird_ir::step::Slot;
use ironbird_ir::{Kind, Word};

/// The slot holds `offset + stride * latch`, or the time less that.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    pub slot: Slot,
    /// The slot of the time, if the latch is an age.
    pub since: Option<Slot>,
    pub offset: Number,
    pub stride: Number,
    /// Whether it grows as time passes.
    pub is_clock: bool,
}

pub(crate) fn number(kind: Kind, word: Word) -> Number {
    if kind == Kind::Int { (word as i64).into() } else { word.into() }
}

impl View {
    pub(super) fn plain(slot: Slot) -> View {
        View { slot, since: None, offset: 0, stride: 1, is_clock: false }
    }

    pub fn is_time(&self) -> bool {
        self.is_clock && self.since.is_none()
    }

    pub fn read(&self, kind: Kind, memory: &[Word]) -> Number {
        let value = number(kind, memory[self.slot]);
        (self.since.map_or(value, |time| number(kind, memory[time]) - value) - self.offset).div_euclid(self.stride)
    }

    /// What the latch can hold while the slot lies within bounds.
    pub(super) fn bounds(&self, (min, max): Bounds) -> Bounds {
        let (min, max) = if self.since.is_some() { (-max, max - min) } else { (min, max) };
        (-(self.offset - min).div_euclid(self.stride), (max - self.offset).div_euclid(self.stride))
    }

    pub(super) fn slot_value(&self, graph: &mut Graph, latch: NodeId, time: NodeId) -> NodeId {
        if graph[latch].kind != Kind::Int {
            return latch;
        }
        let value = graph.sum(&[(latch, self.stride)], self.offset);
        if self.since.is_some() { graph.sub(time, value) } else { value }
    }

    pub(super) fn latch_value(&self, graph: &mut Graph, slot: NodeId, time: NodeId) -> NodeId {
        if graph[slot].kind != Kind::Int || (self.since, self.offset, self.stride) == (None, 0, 1) {
            return slot;
        }
        let stride = graph.int(self.stride);
        graph.map_leaves(slot, &mut |graph, leaf| {
            let parts: &[_] = if self.since.is_some() { &[(time, 1), (leaf, -1)] } else { &[(leaf, 1)] };
            let shifted = graph.sum(parts, -self.offset);
            graph.div(shifted, stride)
        })
    }
}

/// The ints that leave `residue` when divided by `modulus`; with a modulus of 0, that one alone.
#[derive(Clone, Copy, PartialEq)]
struct Congruence {
    modulus: Number,
    residue: Number,
}

impl Congruence {
    const ANY: Congruence = Congruence { modulus: 1, residue: 0 };

    fn new(modulus: Number, residue: Number) -> Self {
        match modulus {
            _ if modulus.unsigned_abs().max(residue.unsigned_abs()) > 1 << 65 => Congruence::ANY,
            0 => Congruence { modulus, residue },
            _ => Congruence { modulus, residue: residue.rem_euclid(modulus) },
        }
    }

    fn join(self, other: Self) -> Self {
        Congruence::new(gcd(gcd(self.modulus, other.modulus), self.residue - other.residue), self.residue)
    }

    fn plus(self, other: Self, times: Number) -> Self {
        let sum = || {
            let modulus = gcd(self.modulus, other.modulus.checked_mul(times)?);
            Some(Congruence::new(modulus, other.residue.checked_mul(times)?.checked_add(self.residue)?))
        };
        sum().unwrap_or(Congruence::ANY)
    }
}

/// What every value of each int latch has in common.
fn congruences(system: &System) -> Vec<Congruence> {
    let mut latches: Vec<_> = system.latches.iter().map(|latch| Congruence::new(0, latch.initial)).collect();
    // A chain of delays takes a round for each link, so a long one is given up on.
    for round in 0.. {
        let mut nodes: Vec<Congruence> = Vec::with_capacity(system.graph.len());
        for (_, node) in system.graph.iter() {
            nodes.push(match node.op {
                _ if node.kind != Kind::Int => Congruence::ANY,
                Op::Const(value) => Congruence::new(0, value),
                Op::Latch(latch) => latches[latch],
                Op::Ite(_, a, b) => nodes[a.index()].join(nodes[b.index()]),
                Op::Sum(ref terms, offset) => {
                    terms.iter().fold(Congruence::new(0, offset), |sum, term| sum.plus(nodes[term.0.index()], term.1))
                }
                _ => Congruence::ANY,
            });
        }
        let joined: Vec<_> =
            latches.iter().zip(&system.latches).map(|(old, latch)| old.join(nodes[latch.next.index()])).collect();
        if joined == latches {
            break;
        }
        let keep = |(own, latch): (Congruence, &super::Latch)| {
            if round < 30 || latch.view.is_clock { own } else { Congruence::ANY }
        };
        latches = joined.into_iter().zip(&system.latches).map(keep).collect();
    }
    latches
}

/// Which latches hold a moment: they are set to the time or to another moment, give or take a constant.
fn moments(system: &System, clock: usize) -> Vec<bool> {
    let graph = &system.graph;
    let source = |leaf: NodeId| match graph[leaf].op {
        Op::Sum(ref terms, _) if matches!(terms[..], [(_, 1)]) => &graph[terms[0].0].op,
        ref op => op,
    };
    let sources = system.latches.iter().map(|latch| match graph[latch.node].kind {
        Kind::Int => graph.leaves(latch.next).into_iter().map(source).collect(),
        _ => Vec::new(),
    });
    let sources: Vec<Vec<&Op>> = sources.collect();
    let mut moments = vec![false; sources.len()];
    moments[clock] = true;
    loop {
        let is_moment = |op: &&Op| matches!(**op, Op::Latch(latch) if moments[latch]);
        let found = (0..sources.len()).find(|&latch| {
            let fits = |op: &&Op| is_moment(op) || matches!(op, Op::Const(_)) || **op == Op::Latch(latch);
            !moments[latch] && sources[latch].iter().any(is_moment) && sources[latch].iter().all(fits)
        });
        match found {
            Some(latch) => moments[latch] = true,
            None => return moments,
        }
    }
}

/// A view for each latch of a system whose own views are plain, or none if the latch never changes.
pub(super) fn choose(system: &System, clock: usize) -> Vec<Option<View>> {
    let (congruences, moments) = (congruences(system), moments(system, clock));
    let view = |(index, latch): (usize, &super::Latch)| {
        let plain = latch.view;
        if system.graph[latch.node].kind != Kind::Int {
            let fixed = latch.next == latch.node || system.graph.as_const(latch.next) == Some(latch.initial);
            return (!fixed).then_some(plain);
        }
        let is_age = moments[index] && index != clock;
        let Congruence { modulus, residue } =
            if is_age { congruences[clock].plus(congruences[index], -1) } else { congruences[index] };
        let since = is_age.then_some(system.latches[clock].view.slot);
        let view = View { since, offset: residue, stride: modulus, is_clock: moments[index], ..plain };
        (congruences[index].modulus != 0).then_some(view)
    };
    system.latches.iter().enumerate().map(view).collect()
}
