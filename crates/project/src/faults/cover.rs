//! Chooses few scenarios that achieve what many do.

use super::examine::Examined;
use ironbird_coverage::MarkId;
use ironbird_evidence::faults::Achievement;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

/// A suite's results, with and without faults.
pub(super) struct Results<'a> {
    pub examined: &'a Examined,
    /// For each fault, all the scenarios that kill it.
    pub killers: &'a [Vec<usize>],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Merit<'a> {
    Sets(usize, MarkId),
    Passes(&'a str),
    Kills(usize),
}

impl Results<'_> {
    /// `scenarios` are in order, here and below.
    pub fn kills(&self, scenarios: &[usize], fault: usize) -> bool {
        self.killers[fault].iter().any(|killer| scenarios.binary_search(killer).is_ok())
    }

    pub fn killed(&self, scenarios: &[usize]) -> usize {
        (0..self.killers.len()).filter(|&fault| self.kills(scenarios, fault)).count()
    }

    pub fn achievement(&self, scenarios: &[usize]) -> Achievement {
        let ticks = scenarios.iter().map(|&scenario| self.examined.scenarios[scenario].ticks).sum();
        let (covered, killed) = (self.examined.covered(scenarios), self.killed(scenarios));
        Achievement { scenarios: scenarios.len(), ticks, covered, killed }
    }

    /// Those that keep the coverage and a pass of each requirement, and perhaps each kill.
    pub fn reduce(&self, scenarios: &[usize], keeps_kills: bool) -> Vec<usize> {
        let ways = self.examined.ways(scenarios).into_iter();
        let needed: BTreeSet<_> =
            ways.flat_map(|(system, _, way)| way.into_iter().flatten().map(move |&mark| (system, mark))).collect();
        let mut merits = BTreeMap::new();
        for &scenario in scenarios {
            let ran = &self.examined.scenarios[scenario];
            let sets = ran.marks.intersection(&needed).map(|&(system, mark)| Merit::Sets(system, mark));
            merits.insert(scenario, Vec::from_iter(sets.chain(ran.passes.iter().map(|id| Merit::Passes(id)))));
        }
        for (fault, killers) in self.killers.iter().enumerate().filter(|_| keeps_kills) {
            killers.iter().for_each(|&killer| _ = merits.entry(killer).and_modify(|all| all.push(Merit::Kills(fault))));
        }
        self.select(&merits)
    }

    /// Takes what adds most for its ticks until nothing does, and then drops what later choices made needless.
    fn select(&self, merits: &BTreeMap<usize, Vec<Merit>>) -> Vec<usize> {
        let (mut held, mut kept) = (BTreeMap::<Merit, usize>::new(), Vec::new());
        // The bits of a positive real are in its order.
        let worth = |scenario: usize, held: &BTreeMap<Merit, usize>| {
            let gain = merits[&scenario].iter().filter(|merit| !held.contains_key(merit)).count();
            let per_tick = gain as f64 / (self.examined.scenarios[scenario].ticks + 1) as f64;
            (gain > 0).then_some((per_tick.to_bits(), Reverse(scenario)))
        };
        let mut candidates: BinaryHeap<_> = merits.keys().filter_map(|&scenario| worth(scenario, &held)).collect();
        // A gain only shrinks, so the foremost is the best if its own still stands.
        while let Some(earlier @ (_, Reverse(scenario))) = candidates.pop() {
            let now = worth(scenario, &held);
            if now == Some(earlier) {
                merits[&scenario].iter().for_each(|&merit| *held.entry(merit).or_default() += 1);
                kept.push(scenario);
            } else {
                candidates.extend(now);
            }
        }
        kept.retain(|scenario| {
            let is_needed = merits[scenario].iter().any(|merit| held[merit] == 1);
            merits[scenario].iter().filter(|_| !is_needed).for_each(|&merit| *held.entry(merit).or_default() -= 1);
            is_needed
        });
        kept.sort_unstable();
        kept
    }
}
