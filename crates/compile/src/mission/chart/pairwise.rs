//! Few cases that hold every pair of choices of two events, where being absent is a choice too.

use ironbird_ir::mission::ABSENT;

/// Divided by the number of pairs, how many candidates are tried for each case.
const EFFORT: usize = 200_000;

struct Candidate {
    case: Vec<u32>,
    levels: Vec<usize>,
    /// How many open pairs it holds, apart from the one that it is built around.
    gain: usize,
}

/// The pairs that no case holds yet. A level is one choice of one event, and all are numbered in a row.
struct Pairs {
    /// Where each event's levels begin, and last their total. An event's first level is its absence.
    starts: Vec<usize>,
    open: Vec<bool>,
    /// How many open pairs each level is in.
    remaining: Vec<usize>,
}

/// Every case begins with `start`, and then has a choice for each of `sizes`. `allows` must hold of a case if it
/// holds of one with more events, which is what lets a case be completed greedily.
pub fn cover(start: &[u32], sizes: &[u32], allows: &dyn Fn(&[u32]) -> bool) -> Vec<Vec<u32>> {
    let mut pairs = Pairs::new(sizes);
    let mut cases = Vec::new();
    let tries = (EFFORT / pairs.open.len()).clamp(1, 2 * sizes.len());
    while let Some(pair) = pairs.neediest() {
        let candidates = (0..tries).map_while(|attempt| pairs.case_around(pair, attempt, start, allows));
        match candidates.max_by_key(|candidate| candidate.gain) {
            Some(best) => {
                pairs.close(&best.levels);
                cases.push(best.case);
            }
            None => pairs.close(&pair),
        }
    }
    cases.sort_unstable();
    cases
}

impl Pairs {
    fn new(sizes: &[u32]) -> Self {
        let mut starts = vec![0];
        sizes.iter().for_each(|&size| starts.push(starts[starts.len() - 1] + size as usize + 1));
        let total = starts[sizes.len()];
        let mut pairs = Pairs { starts, open: vec![true; total * total], remaining: vec![total; total] };
        for event in 0..sizes.len() {
            pairs.close(&pairs.levels(event).collect::<Vec<_>>());
        }
        pairs
    }

    fn total(&self) -> usize {
        self.remaining.len()
    }

    fn levels(&self, event: usize) -> std::ops::Range<usize> {
        self.starts[event]..self.starts[event + 1]
    }

    /// A level's event and choice.
    fn choice(&self, level: usize) -> (usize, u32) {
        let event = self.starts.partition_point(|&start| start <= level) - 1;
        (event, (level - self.starts[event]).checked_sub(1).map_or(ABSENT, |choice| choice as u32))
    }

    fn close(&mut self, levels: &[usize]) {
        let total = self.total();
        for &a in levels {
            for &b in levels {
                self.remaining[a] -= usize::from(std::mem::take(&mut self.open[a * total + b]));
            }
        }
    }

    /// An open pair of levels that are in many others.
    fn neediest(&self) -> Option<[usize; 2]> {
        let need = |&level: &usize| self.remaining[level];
        let first = (0..self.total()).max_by_key(need)?;
        Some([first, (0..self.total()).filter(|&second| self.is_open(first, second)).max_by_key(need)?])
    }

    fn is_open(&self, a: usize, b: usize) -> bool {
        self.open[a * self.total() + b]
    }

    /// A case that holds a pair and as many other open ones as greed finds, unless the pair is excluded.
    /// Each attempt takes the events in another order.
    fn case_around(
        &self,
        pair: [usize; 2],
        attempt: usize,
        start: &[u32],
        allows: &dyn Fn(&[u32]) -> bool,
    ) -> Option<Candidate> {
        let events = self.starts.len() - 1;
        let mut case = [start, &vec![ABSENT; events]].concat();
        let fixed = pair.map(|level| self.choice(level));
        fixed.iter().for_each(|&(event, choice)| case[start.len() + event] = choice);
        if !allows(&case) {
            return None;
        }
        let (mut chosen, mut gain) = (pair.to_vec(), 0);
        let order =
            (0..events).map(|at| (attempt / 2 + if attempt.is_multiple_of(2) { at } else { events - at }) % events);
        for event in order.filter(|&event| fixed.iter().all(|&(other, _)| other != event)) {
            let worth = |level| {
                (chosen.iter().filter(|&&other| self.is_open(level, other)).count(), self.remaining[level], level)
            };
            let mut ranked: Vec<_> = self.levels(event).map(worth).collect();
            ranked.sort_unstable();
            let (won, _, level) = ranked.into_iter().rfind(|&(.., level)| {
                case[start.len() + event] = self.choice(level).1;
                allows(&case)
            })?;
            chosen.push(level);
            gain += won;
        }
        Some(Candidate { case, levels: chosen, gain })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn covers_every_allowed_pair_with_few_cases() {
        let sizes = [3, 1, 4, 2, 3, 3];
        let allows = |case: &[u32]| case[0] == ABSENT || case[2] != 1;
        let cases = cover(&[], &sizes, &allows);
        assert!(cases.iter().all(|case| allows(case)));
        let levels = || (0..sizes.len()).flat_map(|event| (0..sizes[event]).chain([ABSENT]).map(move |at| (event, at)));
        for ((a, first), (b, second)) in levels().flat_map(|a| levels().map(move |b| (a, b))).filter(|(a, b)| a.0 < b.0)
        {
            let is_excluded = (a, b, second) == (0, 2, 1) && first != ABSENT;
            assert_eq!(cases.iter().any(|case| case[a] == first && case[b] == second), !is_excluded);
        }
        assert!(cases.len() <= 32, "{} cases, of 1920 combinations", cases.len());
    }
}
