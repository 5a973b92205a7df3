//! Sets of states, and reading them from a solution.

use super::Pdr;
use crate::engine::group::{Backend, Job};
use crate::engine::replay::Frame;
use crate::fact::{Atom, Fact};
use crate::graph::{Graph, NodeId, Number, Op};
use crate::oracle::{Answer, Lit, Reading};
use crate::system::{Goal, System};
use ironbird_ir::Kind;

/// With more clocks than this, their gaps are too many to follow.
const MAX_CLOCKS: usize = 8;

/// The states in which all of these facts hold.
pub(super) type Cube = Vec<Fact>;

pub(super) fn contains(wider: &Cube, cube: &Cube, graph: &Graph) -> bool {
    wider.iter().all(|&loose| cube.iter().any(|fact| fact.implies(loose, graph)))
}

/// What the cubes for one goal can speak of.
pub(super) struct Vocabulary {
    needed: Vec<bool>,
    latches: Vec<NodeId>,
    /// Places in `latches`.
    clocks: Vec<usize>,
    /// What bounds on ints cannot say.
    pub predicates: Vec<Fact>,
    /// Every node in the initial state.
    initial: Vec<Number>,
}

impl Vocabulary {
    pub fn new(job: &Job, system: &System, goal: Goal) -> Self {
        let (graph, needed) = (&system.graph, system.support([goal.node, system.alive]));
        let latches = system.latches.iter().filter(|latch| needed[latch.node.index()]);
        let (reals, latches): (Vec<_>, Vec<_>) = latches.partition(|latch| graph[latch.node].kind == Kind::Real);
        let timed = !std::ptr::eq(system, job.system());
        let is_timer = |node| job.system().latches.iter().any(|latch| latch.node == node && job.is_timer(latch));
        let clocks = (0..latches.len())
            .filter(|&place| timed && (latches[place].view.is_clock || is_timer(latches[place].node)))
            .take(MAX_CLOCKS)
            .collect();
        let mut predicates = Vec::new();
        if matches!(job.backend, Backend::Z3(_)) {
            let moving = system.readers(|_, op| matches!(op, Op::Input(_)));
            let comparisons =
                graph.iter().filter(|(id, node)| needed[id.index()] && !moving[id.index()] && node.op.is_comparison());
            predicates.extend(comparisons.map(|(id, _)| Fact::from(Atom::Holds(id))));
            for (latch, &value) in
                reals.iter().flat_map(|latch| job.group.thresholds.reals.iter().map(move |value| (latch, value)))
            {
                predicates.extend(Fact::pinning(graph, latch.node, value));
            }
        }
        let mut initial = Vec::new();
        graph.evaluate(&system.initial(), &vec![0; system.inputs.len()], &mut initial);
        Vocabulary { needed, latches: latches.iter().map(|latch| latch.node).collect(), clocks, predicates, initial }
    }

    pub fn covers(&self, facts: &[Fact]) -> bool {
        facts.iter().all(|fact| match fact.atom {
            Atom::Holds(node) | Atom::AtMost(node, _) | Atom::Below(node, _) => self.needed[node.index()],
            Atom::Gap(a, b, _) => self.needed[a.index()] && self.needed[b.index()],
        })
    }

    pub fn is_initial(&self, system: &System, cube: &[Fact]) -> bool {
        cube.iter().all(|fact| fact.holds(&system.graph, |node| self.initial[node.index()]))
    }

    /// The gaps come first, since a solver's core favours early assumptions and gaps outlast the passing of time.
    fn gaps(&self, readings: &[Option<Reading>]) -> Cube {
        let clocks = || self.clocks.iter().filter_map(|&place| Some((self.latches[place], readings[place]?)));
        let pairs = clocks().flat_map(|a| clocks().map(move |b| (a, b)));
        let known = pairs.filter(|(a, b)| a.0 != b.0 && !a.1.or_more && !b.1.or_less);
        known.map(|(a, b)| Atom::Gap(a.0, b.0, a.1.value - b.1.value).into()).collect()
    }
}

/// What a reading tells of a variable.
fn facts(graph: &Graph, node: NodeId, reading: Reading) -> impl Iterator<Item = Fact> + use<> {
    let told = Fact::pinning(graph, node, reading.value).into_iter().zip([!reading.or_less, !reading.or_more]);
    told.filter_map(|(fact, told)| told.then_some(fact))
}

impl Pdr<'_> {
    /// The states that, like the solution's, lead into a cube.
    pub(super) fn predecessor_of(&mut self, cube: &Cube) -> Answer<(Cube, Frame)> {
        // All of these have been encoded, so the solution still stands.
        let mut after = self.solver.oracle.facts(cube, 1);
        after.push(self.solver.oracle.node(self.system.alive, 0));
        self.predecessor(&after)
    }

    /// The solution's inputs, and as little of its state as makes sure of `effects`.
    pub(super) fn predecessor(&mut self, effects: &[Lit]) -> Answer<(Cube, Frame)> {
        let (graph, vocabulary, oracle) = (&self.system.graph, &self.vocabulary, &mut self.solver.oracle);
        let inputs = || self.system.inputs.iter().map(|input| input.node);
        let readings = oracle
            .readings(&vocabulary.latches.iter().copied().chain(inputs()).map(|node| (node, 0)).collect::<Vec<_>>())?;
        let (state, chosen) = readings.split_at(vocabulary.latches.len());
        let told = |(node, reading): (NodeId, &Option<Reading>)| reading.map(|reading| facts(graph, node, reading));
        let mut cube = vocabulary.gaps(state);
        let truths = oracle.truths(&self.solver.predicates)?;
        cube.extend(vocabulary.predicates.iter().zip(truths).map(|(&fact, truth)| if truth { fact } else { !fact }));
        cube.extend(vocabulary.latches.iter().copied().zip(state).filter_map(told).flatten());

        let pinned: Vec<Fact> = inputs().zip(chosen).filter_map(told).flatten().collect();
        let (pinned, lits) = (oracle.facts(&pinned, 0), oracle.facts(&cube, 0));
        let escapes = oracle.any(&effects.iter().map(|&effect| !effect).collect::<Vec<_>>());
        if !oracle.solve(&[&[escapes], &pinned[..], &lits].concat())? {
            let mut core = oracle.core(&lits)?.into_iter();
            cube.retain(|_| core.next() == Some(true));
        }
        oracle.clause(&[!escapes]);
        self.solver.queries += 1;
        Ok((cube, chosen.iter().map(|reading| reading.map(|reading| reading.value)).collect()))
    }
}
