//! Points that are chosen without a look at any result.

use fastrand::Rng;
use ironbird_ir::mission::ABSENT;

pub fn uniform(size: usize, rng: &mut Rng) -> Vec<f64> {
    (0..size).map(|_| rng.f64()).collect()
}

/// Each axis is cut into `count` equal parts, and each part holds one point.
pub fn latin_hypercube(size: usize, count: usize, rng: &mut Rng) -> impl Iterator<Item = Vec<f64>> + use<> {
    let mut rng = rng.fork();
    let mut parts: Vec<Vec<u32>> = vec![(0..count as u32).collect(); size];
    parts.iter_mut().for_each(|parts| rng.shuffle(parts));
    (0..count).map(move |row| parts.iter().map(|parts| (f64::from(parts[row]) + rng.f64()) / count as f64).collect())
}

/// Evenly spaced, with both ends.
fn place(level: u32, levels: u32) -> f64 {
    f64::from(level) / f64::from((levels - 1).max(1))
}

/// Every combination of the axes' levels.
pub fn grid(levels: Vec<u32>) -> impl Iterator<Item = Vec<f64>> {
    (0u64..).map_while(move |mut rest| {
        let mut next = |levels: u32| {
            let level = (rest % u64::from(levels)) as u32;
            rest /= u64::from(levels);
            place(level, levels)
        };
        let point = levels.iter().map(|&levels| next(levels)).collect();
        (rest == 0).then_some(point)
    })
}

/// Few combinations, which hold every pair of levels of any two axes.
pub fn pairwise(levels: Vec<u32>) -> impl Iterator<Item = Vec<f64>> {
    if levels.len() < 3 {
        return grid(levels).collect::<Vec<_>>().into_iter();
    }
    // An event's absence is one more choice, which stands for the top level here.
    let sizes: Vec<u32> = levels.iter().map(|levels| levels - 1).collect();
    let point = |case: Vec<u32>| -> Vec<f64> {
        case.iter().zip(&levels).map(|(&at, &levels)| if at == ABSENT { 1.0 } else { place(at, levels) }).collect()
    };
    ironbird_compile::cover_pairs(&[], &sizes, &|_| true).into_iter().map(point).collect::<Vec<_>>().into_iter()
}
