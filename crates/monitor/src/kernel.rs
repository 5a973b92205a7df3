//! The operators on planes, a word at a time. No cost depends on a bound.

use crate::bits::{self, all, low};
use crate::program::Op;
use crate::timeline::{self, Reach, Spacing};

/// An instant at which an unbounded operator's value is given, and that value.
pub type Seam = Option<(usize, bool)>;

/// A stretch of `len` instants, at least one.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub len: usize,
    pub spacing: Spacing<'a>,
}

impl Frame<'_> {
    pub fn words(self) -> usize {
        self.len.div_ceil(64)
    }

    /// `planes` are those of the operators before it, end to end. An input is not worked out here.
    pub fn apply(self, op: Op, planes: &[u64], seam: Seam, out: &mut [u64]) {
        let plane = |index: usize| &planes[index * self.words()..][..self.words()];
        let pairs = |f, g| plane(f).iter().zip(plane(g));
        match op {
            Op::Input(_) => {}
            Op::Const(value) => out.fill(all(value)),
            Op::Not(x) => out.iter_mut().zip(plane(x)).for_each(|(out, x)| *out = !x),
            Op::And(f, g) => out.iter_mut().zip(pairs(f, g)).for_each(|(out, (f, g))| *out = f & g),
            Op::Or(f, g) => out.iter_mut().zip(pairs(f, g)).for_each(|(out, (f, g))| *out = f | g),
            Op::Step { ahead, x, fill } => {
                self.load(plane(x), fill, out);
                shift(ahead, 1, fill, out);
            }
            Op::Any { ahead, x, reach, fill } => self.any(ahead, plane(x), reach, fill, out),
            Op::Until { ahead: true, f, g, fill, .. } => {
                self.load(plane(g), fill, out);
                let end = seam.or((!self.len.is_multiple_of(64)).then_some((self.len, fill)));
                chain::<true>(plane(f), end, fill, out);
            }
            Op::Until { f, g, fill, .. } => {
                out.copy_from_slice(plane(g));
                chain::<false>(plane(f), seam, fill, out);
            }
        }
    }

    /// Copies a plane, with `fill` past the last instant.
    fn load(self, x: &[u64], fill: bool, out: &mut [u64]) {
        out.copy_from_slice(x);
        if let Some(last) = out.get_mut(self.len / 64) {
            let inside = low(self.len % 64);
            *last = *last & inside | all(fill) & !inside;
        }
    }

    fn any(self, ahead: bool, x: &[u64], reach: Reach, fill: bool, out: &mut [u64]) {
        let step = match self.spacing {
            Spacing::Even(step) => step,
            Spacing::Uneven(times) => return any_uneven(times, ahead, x, reach, fill, out),
        };
        let (distance, width) = reach.counts(step);
        self.load(x, fill, out);
        match width {
            0 => {}
            _ if ahead => smear::<true>(width, fill, out.iter_mut().rev()),
            _ => smear::<false>(width, fill, out.iter_mut()),
        }
        if distance > 0 {
            shift(ahead, distance, fill, out);
        }
    }
}

/// Moves each bit to the instant that sees it `by` instants off.
fn toward<const AHEAD: bool>(word: u64, by: usize) -> u64 {
    if AHEAD { word >> by } else { word << by }
}

fn shift(ahead: bool, by: usize, fill: bool, words: &mut [u64]) {
    let (len, whole, bits) = (words.len(), (by / 64).min(words.len()), by % 64);
    let mut far = all(fill);
    if ahead {
        words.copy_within(whole.., 0);
        words[len - whole..].fill(far);
        words.iter_mut().rev().for_each(|word| (*word, far) = (*word >> bits | far << 1 << (63 - bits), *word));
    } else {
        words.copy_within(..len - whole, whole);
        words[..whole].fill(far);
        words.iter_mut().for_each(|word| (*word, far) = (*word << bits | far >> 1 >> (63 - bits), *word));
    }
}

/// Sets each bit that sees a set bit within `width` instants. The words come from the far end.
fn smear<'a, const AHEAD: bool>(width: usize, fill: bool, words: impl Iterator<Item = &'a mut u64>) {
    let mut covered = 0;
    let strides = [1, 2, 4, 8, 16, 32].map(|stride: usize| {
        let stride = stride.min(width - covered);
        covered += stride;
        stride
    });
    // How many instants of the coming words still see the nearest set bit.
    let mut left = if fill { width } else { 0 };
    for word in words {
        let carried = if AHEAD { !low(64 - left.min(64)) } else { low(left) };
        let gap = if AHEAD { word.trailing_zeros() } else { word.leading_zeros() } as usize;
        left = if *word == 0 { left } else { width }.saturating_sub(gap);
        *word = carried | strides.iter().fold(*word, |seen, &stride| seen | toward::<AHEAD>(seen, stride));
    }
}

/// Turns `g` into `f until g` or `f since g`, by the carry of a parallel adder.
fn chain<const AHEAD: bool>(f: &[u64], seam: Seam, fill: bool, g: &mut [u64]) {
    let mut carry = fill;
    for count in 0..g.len() {
        let index = if AHEAD { g.len() - 1 - count } else { count };
        let (mut passes, mut holds) = (f[index], g[index]);
        if let Some((instant, value)) = seam.filter(|&(instant, _)| instant / 64 == index) {
            let bit = 1 << (instant % 64);
            (passes, holds) = (passes & !bit, holds & !bit | all(value) & bit);
        }
        for stride in [1, 2, 4, 8, 16, 32] {
            holds |= passes & toward::<AHEAD>(holds, stride);
            passes &= !toward::<AHEAD>(!passes, stride);
        }
        g[index] = holds | passes & all(carry);
        carry = if AHEAD { g[index] & 1 } else { g[index] >> 63 } != 0;
    }
}

fn any_uneven(times: &[i64], ahead: bool, x: &[u64], reach: Reach, fill: bool, out: &mut [u64]) {
    out.fill(0);
    let (mut scanned, mut after_last_set) = (0, 0);
    for (instant, (window, outside)) in timeline::windows(times, ahead, reach).enumerate() {
        while scanned < window.end {
            scanned += 1;
            after_last_set = if bits::get(x, scanned - 1) { scanned } else { after_last_set };
        }
        out[instant / 64] |= u64::from(after_last_set > window.start || (outside && fill)) << (instant % 64);
    }
}
