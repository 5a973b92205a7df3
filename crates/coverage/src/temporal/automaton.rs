//! The tableau of a formula: a Büchi automaton with acceptance on its edges, and a clock for each bounded operator.

use super::nnf::{Limit, Nnf, Node, NodeId};
use std::collections::{BTreeMap, BTreeSet};

const MOST_STATES: usize = 200;
const MOST_BRANCHES: usize = 2000;

/// What is owed from the next tick on, each with whether its clock is running.
pub(crate) type State = BTreeSet<(NodeId, bool)>;
/// Tests that all have their values.
pub(crate) type Cube = BTreeMap<Test, bool>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Test {
    Proposition(usize),
    /// The clock of a node has reached its limit.
    Expired(NodeId),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Effect {
    /// The nodes whose clocks start in this tick. The target's others run on.
    pub started: BTreeSet<NodeId>,
    /// The nodes that are put off. A cycle accepts unless all its edges put off the same one.
    pub postponed: BTreeSet<NodeId>,
    /// Whether it would need a second clock for one node, and so cannot be followed.
    pub is_lost: bool,
    /// Whether a `next` is open, so that a trace cannot end here.
    pub needs_tick: bool,
}

pub(crate) struct Edge {
    pub from: usize,
    pub to: usize,
    /// One of them holds.
    pub guard: Vec<Cube>,
    pub effect: Effect,
}

/// It starts in state 0.
pub(crate) struct Automaton {
    pub states: Vec<State>,
    pub edges: Vec<Edge>,
}

/// One way to meet this tick's demands.
#[derive(Clone, Default)]
struct Branch {
    cube: Cube,
    next: State,
    started: BTreeSet<NodeId>,
    postponed: BTreeSet<NodeId>,
    needs_tick: bool,
}

type Branches = Result<Vec<Branch>, String>;

impl Automaton {
    pub fn new(nnf: &Nnf, root: NodeId) -> Result<Self, String> {
        let (mut states, mut edges) = (vec![State::from([(root, false)])], Vec::new());
        let mut from = 0;
        while let Some(state) = states.get(from) {
            let mut branches = vec![Branch::default()];
            for &(node, running) in state {
                branches = product(&branches, &expand(nnf, node, running)?)?;
            }
            let mut merged: BTreeMap<(State, Effect), BTreeSet<Cube>> = BTreeMap::new();
            for branch in branches {
                let (cube, outcome) = settle(nnf, branch);
                merged.entry(outcome).or_default().insert(cube);
            }
            for ((target, effect), cubes) in merged {
                let to = states.iter().position(|known| *known == target).unwrap_or(states.len());
                states.extend((to == states.len()).then_some(target));
                edges.push(Edge { from, to, guard: cubes.into_iter().collect(), effect });
            }
            if states.len() > MOST_STATES {
                return Err(too_large());
            }
            from += 1;
        }
        Ok(Automaton { states, edges })
    }
}

fn too_large() -> String {
    format!("the formula's automaton has more than {MOST_STATES} states or too many edges; split the formula")
}

/// Where a node is owed twice, the stricter clock stands for both.
fn settle(nnf: &Nnf, branch: Branch) -> (Cube, (State, Effect)) {
    let Branch { cube, mut next, started, mut postponed, needs_tick } = branch;
    let mut effect = Effect { needs_tick, ..Effect::default() };
    for node in started {
        let is_running = !next.insert((node, true));
        match nnf[node] {
            Node::Until(Limit::At(_), ..) | Node::Release(Limit::At(_), ..) if is_running => effect.is_lost = true,
            Node::Until(..) if is_running => {}
            _ => {
                effect.started.insert(node);
                postponed.remove(&node);
            }
        }
    }
    (cube, (next, Effect { postponed, ..effect }))
}

fn product(first: &[Branch], second: &[Branch]) -> Branches {
    let mut both = Vec::new();
    for (a, b) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
        let mut branch = a.clone();
        if b.cube.iter().all(|(&test, &value)| *branch.cube.entry(test).or_insert(value) == value) {
            branch.next.extend(&b.next);
            branch.started.extend(&b.started);
            branch.postponed.extend(&b.postponed);
            branch.needs_tick |= b.needs_tick;
            both.push(branch);
        }
        if both.len() > MOST_BRANCHES {
            return Err(too_large());
        }
    }
    Ok(both)
}

fn certain(holds: bool) -> Vec<Branch> {
    Vec::from_iter(holds.then(Branch::default))
}

fn tested(test: Test, value: bool) -> Vec<Branch> {
    vec![Branch { cube: Cube::from([(test, value)]), ..Branch::default() }]
}

/// `first` or else `rest`. They exclude each other wherever this tick can tell.
fn either(nnf: &Nnf, first: NodeId, rest: &[Branch]) -> Branches {
    let otherwise = match nnf[first] {
        Node::Const(value) => certain(!value),
        Node::Literal(proposition, value) => tested(Test::Proposition(proposition), !value),
        _ => certain(true),
    };
    Ok([expand(nnf, first, false)?, product(&otherwise, rest)?].concat())
}

fn expand(nnf: &Nnf, node: NodeId, running: bool) -> Branches {
    let fresh = |operand| expand(nnf, operand, false);
    let (is_until, limit, left, right) = match nnf[node] {
        Node::Const(value) => return Ok(certain(value)),
        Node::Literal(proposition, value) => return Ok(tested(Test::Proposition(proposition), value)),
        Node::And(a, b) => return product(&fresh(a)?, &fresh(b)?),
        Node::Or(a, b) if matches!(nnf[b], Node::Literal(..)) => return either(nnf, b, &fresh(a)?),
        Node::Or(a, b) => return either(nnf, a, &fresh(b)?),
        Node::Next(a) => {
            return Ok(vec![Branch { next: State::from([(a, false)]), needs_tick: true, ..Branch::default() }]);
        }
        Node::Until(limit, left, right) => (true, limit, left, right),
        Node::Release(limit, left, right) => (false, limit, left, right),
    };
    let expired = |value: bool| if running { tested(Test::Expired(node), value) } else { certain(!value) };
    let mut later = Branch::default();
    if limit == Limit::None || running {
        later.next.insert((node, running));
        later.postponed.extend((is_until || running).then_some(node));
    } else {
        later.started.insert(node);
    }
    let goes_on = if is_until { product(&fresh(left)?, &[later])? } else { either(nnf, left, &[later])? };
    let goes_on = product(&expired(false), &goes_on)?;
    match limit {
        Limit::At(_) => Ok([product(&expired(true), &fresh(right)?)?, goes_on].concat()),
        _ if is_until => either(nnf, right, &goes_on),
        _ => product(&fresh(right)?, &[expired(true), goes_on].concat()),
    }
}
