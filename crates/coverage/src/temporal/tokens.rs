//! Runs an automaton in the model: a bool for each state that some run is in, and that run's clocks.

use super::automaton::{Automaton, Edge, Test};
use super::nnf::{Limit, Node, NodeId};
use super::translate::Translator;
use crate::probes::Block;
use ironbird_ir::model::{ExprId, SignalId, Type};
use ironbird_ir::op::Binary;
use std::collections::BTreeMap;

pub(super) struct Tokens {
    /// For each edge, whether a run takes it in this tick.
    pub taken: Vec<ExprId>,
    /// For each state, whether a run is in it after this tick.
    pub reached: Vec<ExprId>,
    /// Whether a run has been dropped, since its state had one with other clocks that may do worse.
    pub dropped: ExprId,
}

/// The time at which each running node started.
type Clocks<T> = BTreeMap<NodeId, T>;

impl Translator<'_, '_> {
    /// A run begins in each tick in which `start` holds.
    pub(super) fn follow(&mut self, automaton: &Automaton, start: ExprId) -> Tokens {
        let mut out = Block::new();
        let mut memory: Vec<(SignalId, Clocks<SignalId>)> = Vec::new();
        for state in &automaton.states {
            let running = state.iter().filter(|&&(_, running)| running);
            let clocks = running.map(|&(node, _)| (node, self.probes.signal(Type::Duration))).collect();
            memory.push((self.probes.signal(Type::Bool), clocks));
        }
        let (mut arrivals, mut taken, mut losses) = (vec![Vec::new(); memory.len()], Vec::new(), Vec::new());
        for edge in &automaton.edges {
            let (source, clocks) = &memory[edge.from];
            let mut present = self.probes.prev(*source);
            if edge.from == 0 {
                present = self.probes.or(present, start);
            }
            let guard = self.guard(edge, clocks);
            let fires = self.probes.and(present, guard);
            let fires = self.probes.bind(fires, &mut out);
            if edge.effect.is_lost {
                losses.push(fires);
                taken.push(self.probes.bool(false));
                continue;
            }
            let mut carried = Clocks::new();
            for &node in memory[edge.to].1.keys() {
                let is_new = edge.effect.started.contains(&node);
                let moment = if is_new { self.probes.time() } else { self.probes.prev(clocks[&node]) };
                carried.insert(node, self.probes.bind(moment, &mut out));
            }
            // Of two runs that cannot be ranked, the older stays.
            let place = if edge.effect.started.is_empty() { 0 } else { arrivals[edge.to].len() };
            arrivals[edge.to].insert(place, (fires, carried));
            taken.push(fires);
        }
        let mut reached = Vec::new();
        for ((state, clocks), arrivals) in memory.iter().zip(arrivals) {
            self.settle(*state, clocks, arrivals, &mut losses, &mut out);
            self.probes.coverage.progress.push(*state);
            reached.push(self.probes.read(*state));
        }
        let dropped = self.probes.any(losses);
        let dropped = self.probes.latch(dropped, &mut out);
        self.probes.tail.extend(out);
        Tokens { taken, reached, dropped }
    }

    fn limit(&self, node: NodeId) -> Limit {
        if let Node::Until(limit, ..) | Node::Release(limit, ..) = self.nnf[node] { limit } else { Limit::None }
    }

    fn guard(&mut self, edge: &Edge, clocks: &Clocks<SignalId>) -> ExprId {
        let mut cubes = Vec::new();
        for cube in &edge.guard {
            let mut tests = Vec::new();
            for (&test, &value) in cube {
                let holds = match test {
                    Test::Proposition(proposition) => self.propositions[proposition].value,
                    Test::Expired(node) => {
                        let (Limit::Within(limit) | Limit::At(limit)) = self.limit(node) else { continue };
                        let started = self.probes.prev(clocks[&node]);
                        let (age, limit) = (self.probes.age(started), self.probes.duration(limit));
                        self.probes.compare(Binary::Ge, age, limit)
                    }
                };
                tests.push(self.probes.is(holds, value));
            }
            cubes.push(self.probes.all(tests));
        }
        self.probes.any(cubes)
    }

    /// Keeps the best of the runs that arrive in a state.
    fn settle(
        &mut self,
        state: SignalId,
        clocks: &Clocks<SignalId>,
        arrivals: Vec<(ExprId, Clocks<ExprId>)>,
        losses: &mut Vec<ExprId>,
        out: &mut Block,
    ) {
        let are_ranked = clocks.len() <= 1 && clocks.keys().all(|&node| matches!(self.limit(node), Limit::Within(_)));
        let mut occupied = self.probes.bool(false);
        // An empty state keeps its clocks. Setting them in every tick would be a change, over which no solver leaps.
        let mut best: Clocks<ExprId> = clocks.iter().map(|(&node, &clock)| (node, self.probes.prev(clock))).collect();
        for (fires, new) in arrivals {
            if !clocks.is_empty() {
                let (wins, vacant) = (self.does_as_well(&new, &best), self.probes.not(occupied));
                if !are_ranked {
                    let loses = self.does_as_well(&best, &new);
                    let unranked = self.probes.or(wins, loses);
                    let unranked = self.probes.not(unranked);
                    losses.push(self.probes.all([fires, occupied, unranked]));
                }
                let replaces = self.probes.or(vacant, wins);
                let replaces = self.probes.and(fires, replaces);
                let replaces = self.probes.share(replaces, out);
                for (node, moment) in &mut best {
                    let chosen = self.probes.choose(replaces, new[node], *moment);
                    *moment = self.probes.bind(chosen, out);
                }
            }
            occupied = self.probes.or(occupied, fires);
            occupied = self.probes.share(occupied, out);
        }
        self.probes.assign(state, occupied, out);
        clocks.iter().for_each(|(node, &clock)| self.probes.assign(clock, best[node], out));
    }

    /// A later start leaves more time for an `until`, and an earlier one less of a `release` to keep.
    fn does_as_well(&mut self, these: &Clocks<ExprId>, those: &Clocks<ExprId>) -> ExprId {
        let mut tests = Vec::new();
        for (node, &moment) in these {
            let op = match self.nnf[*node] {
                Node::Until(Limit::Within(_), ..) => Binary::Ge,
                Node::Release(Limit::Within(_), ..) => Binary::Le,
                _ => Binary::Eq,
            };
            tests.push(self.probes.compare(op, moment, those[node]));
        }
        self.probes.all(tests)
    }
}
