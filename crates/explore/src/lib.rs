//! Samples and searches the ranges of open parameters. It knows no system: a point is a place from 0 to 1 on each
//! [`Axis`], and a [`Probe`] tells how far one is from a violation.

mod axis;
mod evolution;
mod sample;
mod search;

pub use axis::Axis;

use fastrand::Rng;

/// The most levels that the parameters of a pairwise sample have together.
pub const MOST_PAIRWISE_LEVELS: u64 = 2_000;

/// Gives a point's margins, one for each requirement and infinite where there is none. None ends the exploration.
pub type Probe<'a> = dyn FnMut(&[f64]) -> Option<Vec<f64>> + 'a;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Search,
    Grid,
    LatinHypercube,
    Pairwise,
    Uniform,
}

#[derive(Clone, Copy, Debug)]
pub struct Strategy {
    pub method: Method,
    /// The most points that are probed.
    pub budget: u64,
    /// How many values each parameter takes in a grid or a pairwise sample. At least 2.
    pub levels: Option<u32>,
    pub seed: u64,
}

impl Strategy {
    /// Probes until the probe ends that or the budget is spent. True if the budget cut a grid or the pairs short.
    pub fn explore(&self, axes: &[Axis], probe: &mut Probe) -> bool {
        let (size, mut rng) = (axes.len(), Rng::with_seed(self.seed));
        let (mut left, mut is_spent) = (self.budget, false);
        let mut probe = |point: &[f64]| {
            is_spent = left == 0;
            left = left.checked_sub(1)?;
            probe(point)
        };
        let mut points: Box<dyn Iterator<Item = Vec<f64>> + '_> = match self.method {
            Method::Search => {
                search::search(axes, &mut rng, &mut probe);
                return false;
            }
            Method::Grid => Box::new(sample::grid(self.levels_of(axes))),
            Method::Pairwise => Box::new(sample::pairwise(self.levels_of(axes))),
            Method::LatinHypercube => Box::new(sample::latin_hypercube(size, self.budget as usize, &mut rng)),
            Method::Uniform => Box::new((0..self.budget).map(|_| sample::uniform(size, &mut rng))),
        };
        points.try_for_each(|point| probe(&point).map(drop));
        is_spent
    }

    /// Unless they are given, 5 for pairs, and for a grid as many as the budget allows.
    pub fn levels_of(&self, axes: &[Axis]) -> Vec<u32> {
        let capped = |levels: u32| axes.iter().map(move |axis| axis.count().min(levels.into()) as u32);
        let fits = |&levels: &u32| {
            capped(levels).fold(1u64, |count, levels| count.saturating_mul(levels.into())) <= self.budget
        };
        let most = || (3..=self.budget as u32).take_while(fits).last().unwrap_or(2);
        capped(self.levels.unwrap_or_else(|| if self.method == Method::Grid { most() } else { 5 })).collect()
    }
}
