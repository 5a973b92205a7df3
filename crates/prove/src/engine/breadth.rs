//! Visits the states of a cone one by one, the nearest first. With few inputs that goes deeper than any solver.

use super::group::Job;
use super::replay::Frame;
use crate::graph::{NodeId, Number, Op};
use crate::oracle::Answer;
use crate::system::{Goal, Input, System};
use ironbird_ir::Kind;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::hash::BuildHasher;

/// The most ways to set the inputs in a tick.
const MAX_CHOICES: usize = 256;
/// The most numbers that the states which wait for their turn hold together.
const MAX_WAITING: usize = 16 << 20;
/// How many nodes are evaluated for one unit of effort at first. It doubles in each round, so this gains on the solvers.
const NODES: usize = 240;

/// An input, by its place, that an assumption makes equal to a node.
type Bound = (usize, NodeId);

impl Job<'_> {
    pub fn breadth_first(&self, goal: Goal) -> Answer<()> {
        let (system, bound) = (self.system(), bound_inputs(self.system()));
        let Some(choices) = self.choices(&bound) else { return Ok(()) };
        // For each state but the first: the one before it, and the inputs between them.
        let (mut steps, mut waiting) = (vec![(0, 0)], VecDeque::from([(0, system.initial())]));
        let (mut seen, mut hopes, mut values) = (FxHashSet::default(), FxHashMap::default(), Vec::new());
        while let Some((at, state)) = waiting.pop_front().filter(|_| waiting.len() * system.latches.len() < MAX_WAITING)
        {
            self.limit.spend((choices.len() * system.graph.len() / (NODES << self.round.min(8)) + 1) as u64);
            self.limit.check()?;
            for (choice, inputs) in choices.iter().enumerate() {
                tick(system, &bound, &state, inputs, choice > 0, &mut values);
                if values[goal.node.index()] != 0 {
                    let path = std::iter::successors(Some((at, choice)), |&(at, _)| (at > 0).then(|| steps[at]));
                    let path = Vec::from_iter(path.map(|(_, choice)| &choices[choice][..]));
                    self.replay(system, 0, &frames(system, &bound, path.into_iter().rev()), &[goal]);
                    return Ok(());
                }
                if values[system.alive.index()] == 0 {
                    continue;
                }
                let next = system.next(&values);
                let is_new = system.is_sane(&next) && seen.insert(self.fingerprint(&next));
                if is_new
                    && *hopes.entry(bools(system, &next)).or_insert_with_key(|bools| has_hope(system, goal, bools))
                {
                    waiting.push_back((steps.len(), next));
                    steps.push((at, choice));
                }
            }
        }
        Ok(())
    }

    /// Every value of an input that has few, and otherwise those that it is compared with.
    /// One that gives only a first value, as for a `pre` in Lustre, gets one.
    fn choices(&self, bound: &[Bound]) -> Option<Vec<Vec<Number>>> {
        let values = |input: &Input| match (self.system().graph[input.node].kind, input.bounds) {
            _ if bound.iter().any(|&(at, _)| self.system().inputs[at].node == input.node) => Some(vec![0]),
            (Kind::Real, _) => None,
            (Kind::Bool, _) => Some(vec![0, 1]),
            (_, Some((min, max))) if max - min < 16 => Some(Vec::from_iter(min..=max)),
            (_, bounds) => {
                let allowed = |value: &Number| bounds.is_none_or(|(min, max)| (min..=max).contains(value));
                let values = Vec::from_iter(self.group.thresholds.of(input.node).iter().copied().filter(allowed));
                Some(if values.is_empty() { vec![bounds.map_or(0, |(min, max)| 0.clamp(min, max))] } else { values })
            }
        };
        let lasting = lasting(self.system());
        self.system().inputs.iter().try_fold(vec![Vec::new()], |choices: Vec<Vec<Number>>, input| {
            let mut values = values(input)?;
            if !lasting[input.node.index()] {
                values = Vec::from_iter(values.into_iter().min_by_key(|value| value.abs()));
            }
            if values.len() * choices.len() > MAX_CHOICES {
                return None;
            }
            Some(
                choices
                    .iter()
                    .flat_map(|choice| values.iter().map(move |&value| [&choice[..], &[value]].concat()))
                    .collect(),
            )
        })
    }

    /// Clocks beyond all that they are compared with count as equal. Taking two states for one only costs a witness.
    fn fingerprint(&self, state: &[Number]) -> u64 {
        let latches = self.system().latches.iter().zip(state);
        latches.fold(0, |hash, (latch, &value)| {
            let most = if latch.view.is_clock { self.group.thresholds.hull(latch.node).1 + 1 } else { value };
            FxBuildHasher.hash_one((hash, value.min(most)))
        })
    }
}

fn bound_inputs(system: &System) -> Vec<Bound> {
    let sides = system.graph.conjuncts(system.alive).into_iter().flat_map(|node| match system.graph[node].op {
        Op::Same(a, b) => vec![(a, b), (b, a)],
        _ => Vec::new(),
    });
    let mut sides = Vec::from_iter(sides);
    // Of two inputs that are equal, the one that nothing else binds follows the other.
    sides.sort_by_key(|&(_, b)| matches!(system.graph[b].op, Op::Input(_)));
    let mut bound: Vec<Bound> = Vec::new();
    for (a, b) in sides {
        if let Op::Input(at) = system.graph[a].op
            && bound.iter().all(|&(other, value)| other != at && (system.inputs[other].node, value) != (b, a))
        {
            bound.push((at, b));
        }
    }
    bound
}

/// Marks the nodes that are used in some other way than as a value that the time alone picks, such as a first one.
fn lasting(system: &System) -> Vec<bool> {
    let varies = system.readers(|_, op| match *op {
        Op::Latch(at) => !system.latches[at].view.is_time() && system.graph.as_const(system.latches[at].next).is_none(),
        _ => matches!(op, Op::Input(_)),
    });
    let mut used = vec![false; system.graph.len()];
    system.latches.iter().for_each(|latch| used[latch.next.index()] = true);
    for (_, node) in system.graph.iter() {
        if !matches!(node.op, Op::Ite(test, ..) if !varies[test.index()]) {
            node.op.operands().for_each(|operand| used[operand.index()] = true);
        }
    }
    used
}

/// Works out a tick, again and again while the bound inputs follow their values. Gives the inputs that it ended with.
/// If it `is_warm`, `values` are of the same state, and so a good first guess.
fn tick(
    system: &System,
    bound: &[Bound],
    state: &[Number],
    choice: &[Number],
    is_warm: bool,
    values: &mut Vec<Number>,
) -> Vec<Number> {
    let mut inputs = choice.to_vec();
    bound.iter().filter(|_| is_warm).for_each(|&(at, value)| inputs[at] = values[value.index()]);
    system.graph.evaluate(state, &inputs, values);
    for _ in bound {
        if bound.iter().all(|&(at, value)| inputs[at] == values[value.index()]) {
            break;
        }
        bound.iter().for_each(|&(at, value)| inputs[at] = values[value.index()]);
        system.graph.evaluate(state, &inputs, values);
    }
    inputs
}

fn frames<'a>(system: &System, bound: &[Bound], choices: impl Iterator<Item = &'a [Number]>) -> Vec<Frame> {
    let (mut state, mut values) = (system.initial(), Vec::new());
    let frame = |choice| {
        let inputs = tick(system, bound, &state, choice, false, &mut values);
        state = system.next(&values);
        inputs.into_iter().map(Some).collect()
    };
    choices.map(frame).collect()
}

fn bools(system: &System, state: &[Number]) -> Vec<Option<bool>> {
    let latches = system.latches.iter().zip(state);
    latches.map(|(latch, &value)| (system.graph[latch.node].kind == Kind::Bool).then_some(value != 0)).collect()
}

/// False if the bools of a state rule the goal out for ever, as one that remembers a broken rule does.
fn has_hope(system: &System, goal: Goal, bools: &[Option<bool>]) -> bool {
    let mut latches = bools.to_vec();
    loop {
        let mut known: Vec<Option<bool>> = Vec::with_capacity(system.graph.len());
        for (_, node) in system.graph.iter() {
            known.push(match node.op {
                _ if node.kind != Kind::Bool => None,
                Op::Const(value) => Some(value != 0),
                Op::Latch(latch) => latches[latch],
                Op::Not(a) => known[a.index()].map(|truth| !truth),
                Op::And(a, b) => match (known[a.index()], known[b.index()]) {
                    (Some(false), _) | (_, Some(false)) => Some(false),
                    (a, b) => a.and(b),
                },
                Op::Ite(test, a, b) => known[test.index()].and_then(|truth| known[if truth { a } else { b }.index()]),
                _ => None,
            });
        }
        let kept =
            system.latches.iter().zip(&latches).map(|(latch, &old)| old.filter(|_| known[latch.next.index()] == old));
        let kept: Vec<Option<bool>> = kept.collect();
        if kept == latches {
            return known[goal.node.index()] != Some(false);
        }
        latches = kept;
    }
}
