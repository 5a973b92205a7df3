//! Few cases that hold every pair of choices of two events, where being absent is a choice too.

use ironbird_ir::mission::ABSENT;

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
    // Backwards, so that pairs of absences come last, when most are covered.
    for first in (0..pairs.total()).rev() {
        for second in (0..first).rev() {
            if pairs.open[first * pairs.total() + second] {
                cases.extend(pairs.case_around([first, second], start, allows));
            }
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

    /// A case that holds a pair and as many other open ones as greed finds, unless the pair is excluded.
    fn case_around(&mut self, pair: [usize; 2], start: &[u32], allows: &dyn Fn(&[u32]) -> bool) -> Option<Vec<u32>> {
        let events = self.starts.len() - 1;
        let mut case = [start, &vec![ABSENT; events]].concat();
        let fixed = pair.map(|level| self.choice(level));
        fixed.iter().for_each(|&(event, choice)| case[start.len() + event] = choice);
        if !allows(&case) {
            return None;
        }
        let mut chosen = pair.to_vec();
        for event in (0..events).filter(|&event| fixed.iter().all(|&(other, _)| other != event)) {
            let mut levels: Vec<usize> = self.levels(event).collect();
            levels.sort_by_cached_key(|&level| {
                let gain = chosen.iter().filter(|&&other| self.open[level * self.total() + other]).count();
                std::cmp::Reverse((gain, self.remaining[level]))
            });
            chosen.extend(levels.into_iter().find(|&level| {
                case[start.len() + event] = self.choice(level).1;
                allows(&case)
            }));
        }
        self.close(&chosen);
        Some(case)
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
