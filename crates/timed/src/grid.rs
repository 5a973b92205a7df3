//! Grid automata: timed automata sampled at a granularity, and the tests that traversing one gives.

use crate::{Automaton, Product};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::hash::Hash;

pub const STATE_LIMIT: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// One granule passes.
    Delay,
    /// An edge of the automaton that was sampled.
    Edge(usize),
}

/// It starts in its first state.
pub struct Grid {
    /// In ticks.
    pub granularity: i64,
    /// Each is a location and the clocks' values, which stop just past their greatest constant.
    pub states: Vec<(usize, Vec<i64>)>,
    pub moves: Vec<Vec<(Move, usize)>>,
}

/// The greatest granularity that cuts the unit of all constants into two more parts than there are clocks,
/// as far as ticks allow.
pub fn granularity(automaton: &Automaton, clocks: usize) -> i64 {
    let unit = automaton.bounds().fold(0, |unit, bound| gcd(unit, bound.written().abs()));
    let parts = (clocks as i64 + 2..=unit.min(1 << 20)).find(|parts| unit % parts == 0);
    parts.map_or(1, |parts| unit / parts)
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

type Explored<S> = (Vec<S>, Vec<Vec<(Move, usize)>>);

fn explore<S: Clone + Eq + Hash>(start: S, mut successors: impl FnMut(&S) -> Vec<(Move, S)>) -> Option<Explored<S>> {
    let (mut known, mut states, mut moves) = (FxHashMap::from_iter([(start.clone(), 0)]), vec![start], Vec::new());
    while let Some(state) = states.get(moves.len()) {
        let found = successors(state).into_iter().map(|(step, next)| {
            let index = *known.entry(next).or_insert_with_key(|next| {
                states.push(next.clone());
                states.len() - 1
            });
            (step, index)
        });
        moves.push(found.collect());
        (states.len() <= STATE_LIMIT).then_some(())?;
    }
    Some((states, moves))
}

impl Grid {
    /// None past [`STATE_LIMIT`].
    pub fn sample(automaton: &Automaton, granularity: i64) -> Option<Grid> {
        let (ceilings, outgoing) = (automaton.ceilings(), automaton.outgoing());
        let (states, moves) = explore((0, vec![0; ceilings.len()]), |(location, clocks): &(usize, Vec<i64>)| {
            let later = clocks.iter().zip(&ceilings).map(|(value, ceiling)| (value + granularity).min(ceiling + 1));
            let mut next: Vec<(Move, (usize, Vec<i64>))> = vec![(Move::Delay, (*location, later.collect()))];
            for &index in &outgoing[*location] {
                let edge = &automaton.edges[index];
                if edge.guard.iter().all(|bound| bound.holds(clocks)) {
                    let mut clocks = clocks.clone();
                    edge.resets.iter().for_each(|&clock| clocks[clock] = 0);
                    next.push((Move::Edge(index), (edge.to, clocks)));
                }
            }
            next.retain(|(_, (to, clocks))| automaton.locations[*to].invariant.iter().all(|bound| bound.holds(clocks)));
            next
        })?;
        Some(Grid { granularity, states, moves })
    }

    /// The product of the two sides' grids, in terms of `product`. Actions happen where both grids have a point.
    pub fn join(product: &Product, specification: &Grid, purpose: &Grid) -> Option<Grid> {
        let granularity = specification
            .granularity
            .checked_mul(purpose.granularity / gcd(specification.granularity, purpose.granularity))?;
        let locations: FxHashMap<_, _> = product.locations.iter().copied().zip(0..).collect();
        let edges = product.edges.iter().zip(&product.automaton.edges).zip(0..);
        let edges: FxHashMap<_, usize> =
            edges.map(|((&(a, b), _), index)| ((Move::Edge(a), Move::Edge(b)), index)).collect();
        let (pairs, moves) = explore((0, 0), |&(a, b): &(usize, usize)| {
            let later = specification.wait(a, granularity).zip(purpose.wait(b, granularity));
            let both =
                specification.moves[a].iter().flat_map(|own| purpose.moves[b].iter().map(move |wanted| (own, wanted)));
            let actions =
                both.filter_map(|(own, wanted)| Some((Move::Edge(*edges.get(&(own.0, wanted.0))?), (own.1, wanted.1))));
            later.map(|later| (Move::Delay, later)).into_iter().chain(actions).collect()
        })?;
        let states = pairs.into_iter().map(|(a, b)| {
            let ((location, own), (stage, wanted)) = (&specification.states[a], &purpose.states[b]);
            (locations[&(*location, *stage)], [&own[..], wanted].concat())
        });
        Some(Grid { granularity, states: states.collect(), moves })
    }

    fn wait(&self, mut state: usize, ticks: i64) -> Option<usize> {
        for _ in 0..ticks / self.granularity {
            match self.moves[state].first() {
                Some(&(Move::Delay, next)) if next == state => break,
                Some(&(Move::Delay, next)) => state = next,
                _ => return None,
            }
        }
        Some(state)
    }

    /// For each state, its first move on a shortest way to fulfil the purpose: none if it does, and absent if it cannot.
    fn ways_out(&self, product: &Product) -> FxHashMap<usize, Option<(Move, usize)>> {
        let mut sources = vec![Vec::new(); self.states.len()];
        for (from, moves) in self.moves.iter().enumerate() {
            moves.iter().for_each(|&(step, to)| sources[to].push((step, from)));
        }
        let mut pending: VecDeque<usize> =
            (0..self.states.len()).filter(|&state| product.fulfilled(self.states[state].0).is_some()).collect();
        let mut ways: FxHashMap<_, _> = pending.iter().map(|&state| (state, None)).collect();
        while let Some(state) = pending.pop_front() {
            for &(step, from) in &sources[state] {
                ways.entry(from).or_insert_with(|| {
                    pending.push_back(from);
                    Some((step, state))
                });
            }
        }
        ways
    }

    /// Traces that fulfil the purpose and together take every action that can lead there. Each is edges of the
    /// product, with the ticks since the one before. The tester does not choose when an output comes, so that is 0.
    pub fn traverse(&self, product: &Product) -> Vec<Vec<(usize, i64)>> {
        let ways = self.ways_out(product);
        // The last action on a shortest way to each state, where it was taken from, and the ticks since.
        type Arrival = (Option<(usize, usize)>, i64);
        let mut arrivals: Vec<Option<Arrival>> = vec![None; self.states.len()];
        arrivals[0] = Some((None, 0));
        let (mut traces, mut seen) = (Vec::new(), FxHashSet::default());
        for (from, moves) in self.moves.iter().enumerate() {
            let (last, waited) = arrivals[from].expect("states are numbered as they are reached");
            for &(step, to) in moves {
                let Move::Edge(edge) = step else {
                    arrivals[to].get_or_insert((last, waited + self.granularity));
                    continue;
                };
                arrivals[to].get_or_insert((Some((edge, from)), 0));
                if !ways.contains_key(&to) {
                    continue;
                }
                let back = std::iter::successors(Some((edge, from)), |&(_, from)| arrivals[from]?.0);
                let mut trace: Vec<(usize, i64)> =
                    back.filter_map(|(edge, from)| Some((edge, arrivals[from]?.1))).collect();
                trace.reverse();
                let mut delay = 0;
                for (step, _) in std::iter::successors(ways[&to], |(_, next)| ways[next]) {
                    match step {
                        Move::Delay => delay += self.granularity,
                        Move::Edge(edge) => trace.push((edge, std::mem::take(&mut delay))),
                    }
                }
                for (edge, delay) in &mut trace {
                    *delay *= i64::from(product.specification.is_input(&product.automaton.edges[*edge]));
                }
                if seen.insert(trace.clone()) {
                    traces.push(trace);
                }
            }
        }
        traces
    }
}
