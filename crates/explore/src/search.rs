//! Coarse and extreme values first, and then descents on one requirement's margin after another.

use crate::evolution::descend;
use crate::{Axis, Probe, sample};
use fastrand::Rng;

/// Up to this many parameters, every corner is tried. With more, as many corners are drawn.
const CORNER_AXES: usize = 3;

/// A point with its margins.
type Seen = (Vec<f64>, Vec<f64>);

/// Goes on until the probe ends it.
pub fn search(axes: &[Axis], rng: &mut Rng, probe: &mut Probe) -> Option<()> {
    let size = axes.len();
    let mut points = vec![vec![0.5; size]];
    if size <= CORNER_AXES {
        points.extend(sample::grid(vec![2; size]));
    } else {
        points.extend([vec![0.0; size], vec![1.0; size]]);
        let mut corner = || sample::uniform(size, rng).into_iter().map(f64::round).collect::<Vec<_>>();
        points.extend((2..1 << CORNER_AXES).map(|_| corner()));
    }
    loop {
        points.extend(sample::latin_hypercube(size, 4 + 2 * size, rng));
        let seen = points.drain(..).map(|point| probe(&point).map(|margins| (point, margins)));
        let seen: Vec<Seen> = seen.collect::<Option<_>>()?;
        for (requirement, start) in leads(&seen) {
            let (point, margins) = &seen[start];
            let mut margin = |point: &[f64]| Some(probe(point)?.get(requirement).copied().unwrap_or(f64::INFINITY));
            descend(point.clone(), margins[requirement], rng, &mut margin)?;
        }
    }
}

/// Each requirement whose margin varies, with its best point. Margins have different units, so the one that comes
/// first is the one whose least is smallest beside its spread.
fn leads(seen: &[Seen]) -> Vec<(usize, usize)> {
    let count = seen.iter().map(|(_, margins)| margins.len()).max().unwrap_or(0);
    let leads = (0..count).filter_map(|requirement| {
        let margins = seen.iter().enumerate().filter_map(|(at, (_, margins))| Some((at, *margins.get(requirement)?)));
        let margins = margins.filter(|(_, margin)| margin.is_finite());
        let (best, least) = margins.clone().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let spread = margins.map(|(_, margin)| margin).fold(least, f64::max) - least;
        (spread > 0.0).then(|| (least.abs() / spread, requirement, best))
    });
    let mut leads: Vec<_> = leads.collect();
    leads.sort_by(|a, b| a.0.total_cmp(&b.0));
    leads.into_iter().map(|(_, requirement, best)| (requirement, best)).collect()
}
