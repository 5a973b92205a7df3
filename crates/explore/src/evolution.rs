//! The (1+1)-CMA-ES of Igel, Suttorp and Hansen, which updates a factor of the covariance and so decomposes nothing.

use fastrand::Rng;
use std::f64::consts::TAU;

const FIRST_STEP: f64 = 0.2;
const LEAST_STEP: f64 = 1e-9;
const TARGET_RATE: f64 = 2.0 / 11.0;
/// Above this rate of success, steps are too short to say anything of the shape.
const THRESHOLD_RATE: f64 = 0.44;
/// A descent ends once the margin no longer shrinks by this share.
const PROGRESS: f64 = 0.02;

/// Minimises a margin within the unit cube, until that stalls. None if `margin_at` ended it.
pub fn descend(
    mut point: Vec<f64>,
    mut margin: f64,
    rng: &mut Rng,
    margin_at: &mut dyn FnMut(&[f64]) -> Option<f64>,
) -> Option<()> {
    let size = point.len();
    let (damping, learning) = (1.0 + size as f64 / 2.0, 2.0 / ((size * size) as f64 + 6.0));
    let mut factor: Vec<Vec<f64>> = (0..size).map(|row| (0..size).map(|at| f64::from(at == row)).collect()).collect();
    let (mut step, mut rate, mut milestone, mut stalled) = (FIRST_STEP, TARGET_RATE, margin, 0);
    while stalled < 12 + 8 * size && step > LEAST_STEP {
        let draw: Vec<f64> = (0..size).map(|_| normal(rng)).collect();
        let shift: Vec<f64> = factor.iter().map(|row| dot(row, &draw)).collect();
        let child: Vec<f64> = point.iter().zip(&shift).map(|(at, by)| (at + step * by).clamp(0.0, 1.0)).collect();
        let found = margin_at(&child)?;
        let is_success = found <= margin && child != point;
        rate += (f64::from(is_success) - rate) / 12.0;
        step = (step * libm::exp((rate - TARGET_RATE) / (damping * (1.0 - TARGET_RATE)))).min(0.5);
        if is_success {
            (point, margin) = (child, found);
            if rate < THRESHOLD_RATE {
                stretch(&mut factor, &draw, &shift, learning);
            }
        }
        stalled += 1;
        if margin < milestone - PROGRESS * milestone.abs() {
            (milestone, stalled) = (margin, 0);
        }
    }
    Some(())
}

/// Makes the covariance `(1 - learning) C + learning shift shift'`, where `shift` is `factor draw`.
fn stretch(factor: &mut [Vec<f64>], draw: &[f64], shift: &[f64], learning: f64) {
    let (kept, square) = ((1.0 - learning).sqrt(), dot(draw, draw).max(f64::MIN_POSITIVE));
    let gain = kept / square * ((1.0 + learning * square / (1.0 - learning)).sqrt() - 1.0);
    for (row, shift) in factor.iter_mut().zip(shift) {
        row.iter_mut().zip(draw).for_each(|(entry, draw)| *entry = kept * *entry + gain * shift * draw);
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * libm::log(1.0 - rng.f64())).sqrt() * libm::cos(TAU * rng.f64())
}
