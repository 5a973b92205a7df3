//! How far each bool of a tick is from having either value, which gives a local search a slope to follow.

use crate::fact::double;
use crate::graph::{Graph, NodeId, Number, Op};
use crate::system::{Goal, Latch, System};
use ironbird_ir::Kind;
use ironbird_ir::op::Binary;

/// A comparison of a choice among more values than this is left whole.
const MAX_CHOICES: u32 = 256;
/// More than any distance to the goal, so that keeping the assumptions comes first.
const DEAD: f64 = 1e60;
/// The distance of what only an earlier tick could have changed, which must not hide what this one can.
const FAR: f64 = 1e6;

/// The latches' values, and how far each bool among them was from the other one when it was set.
#[derive(Clone)]
pub(super) struct Position {
    values: Vec<Number>,
    misses: Vec<f64>,
}

impl Position {
    pub fn new(values: Vec<Number>) -> Self {
        Position { misses: vec![FAR; values.len()], values }
    }
}

pub(super) struct Terrain {
    graph: Graph,
    next: Vec<NodeId>,
    /// For each latch, whether it only jumps among constants, so that their order means nothing.
    is_mode: Vec<bool>,
    alive: NodeId,
    goal: NodeId,
    values: Vec<Number>,
    /// For each bool: to false, and to true.
    distances: Vec<[f64; 2]>,
}

/// Smooth at zero, where a search has to settle, and ever flatter, so that no one large gap hides the others.
fn scaled(gap: f64) -> f64 {
    let gap = if gap.is_nan() { 1e80 } else { gap.abs().clamp(1e-40, 1e80) };
    gap * gap / ((1.0 + gap) * (1.0 + gap).sqrt())
}

impl Terrain {
    pub fn new(system: &System, goal: Goal) -> Self {
        let (mut graph, mut moved) = (Graph::new(system.graph.ideal), Vec::<NodeId>::new());
        for (_, node) in system.graph.iter() {
            let new = |operand: NodeId| moved[operand.index()];
            moved.push(match node.op {
                // A machine's state is a choice among constants, and its slope lies in the guards.
                Op::AtMost(a, bound) if graph[new(a)].choices <= MAX_CHOICES => {
                    graph.map_leaves(new(a), &mut |graph, leaf| graph.at_most(leaf, bound))
                }
                _ => graph.rebuild(node, new),
            });
        }
        let next = system.latches.iter().map(|latch| moved[latch.next.index()]).collect();
        let (alive, goal) = (moved[system.alive.index()], moved[goal.node.index()]);
        let jumps = |latch: &Latch| {
            let mut leaves = system.graph.leaves(latch.next).into_iter();
            leaves.all(|leaf| leaf == latch.node || system.graph.as_const(leaf).is_some())
        };
        Terrain {
            graph,
            next,
            is_mode: system.latches.iter().map(jumps).collect(),
            alive,
            goal,
            values: Vec::new(),
            distances: Vec::new(),
        }
    }

    pub fn size(&self) -> usize {
        self.graph.len()
    }

    /// Takes a state one tick on, and gives how far that tick was from the goal. Only reaching it gives zero.
    pub fn tick(&mut self, state: &mut Position, inputs: &[Number]) -> f64 {
        self.graph.evaluate(&state.values, inputs, &mut self.values);
        self.distances.clear();
        for (id, node) in self.graph.iter() {
            let distances = if node.kind == Kind::Bool { self.distances(id, &node.op, state) } else { [0.0; 2] };
            self.distances.push(distances);
        }
        for (latch, next) in self.next.iter().enumerate() {
            let [to_false, to_true] = self.distances[next.index()];
            (state.values[latch], state.misses[latch]) = (self.values[next.index()], 1.0 + to_false + to_true);
        }
        match [self.goal, self.alive].map(|node| self.distances[node.index()][1]) {
            [goal, alive] if goal == 0.0 || alive == 0.0 => goal,
            [_, alive] => DEAD * (1.0 + alive),
        }
    }

    pub fn is_dead(distance: f64) -> bool {
        distance >= DEAD
    }

    fn distances(&self, id: NodeId, op: &Op, state: &Position) -> [f64; 2] {
        let (of, value) = (|node: NodeId| self.distances[node.index()], |node: NodeId| self.values[node.index()]);
        let (holds, real_gap) = (value(id) != 0, |a, b| double(value(a)) - double(value(b)));
        let to_turn = match *op {
            Op::Not(a) => return [of(a)[1], of(a)[0]],
            Op::And(a, b) => return [of(a)[0].min(of(b)[0]), of(a)[1] + of(b)[1]],
            Op::Ite(test, a, b) => return [0, 1].map(|to| (of(test)[1] + of(a)[to]).min(of(test)[0] + of(b)[to])),
            Op::Const(_) => DEAD / 1e10,
            Op::Latch(latch) => state.misses[latch],
            Op::AtMost(a, _) if matches!(self.graph[a].op, Op::Latch(latch) if self.is_mode[latch]) => FAR,
            Op::AtMost(a, bound) => scaled(value(a).saturating_sub(bound + Number::from(holds)) as f64),
            Op::Same(a, b) if self.graph[a].kind == Kind::Int => scaled(value(a).saturating_sub(value(b)) as f64),
            Op::Same(a, b) | Op::Binary(Binary::Lt, a, b) => scaled(real_gap(a, b)),
            _ => 1.0,
        };
        if holds { [to_turn, 0.0] } else { [0.0, to_turn] }
    }
}
