//! A conjunct's margin: its program evaluated on reals, with `min` for `and` and `max` for `or`.

use crate::clause::NEW_PER_KEPT;
use crate::meaning::{Meaning, UNAWAITED};
use crate::program::{Op, Plane, Program};
use crate::timeline::{self, Reach, Spacing, Timeline};
use std::collections::VecDeque;

/// Fewer instants than the monitor gathers, so that planes of reals stay in the cache.
const STRIDE: usize = 1 << 12;

#[derive(Clone)]
pub struct Margin {
    program: Program,
    output: Plane,
    is_always: bool,
    timeline: Timeline,
    /// From the instant `first` on. An input's plane is where its values are kept.
    planes: Vec<Vec<f64>>,
    scratch: Vec<f64>,
    first: usize,
    cut: usize,
    due: usize,
    /// The value of each unbounded `since` at the instant before it is needed.
    carries: Vec<Option<(usize, f64)>>,
    least: f64,
}

pub fn certain(value: bool) -> f64 {
    if value { f64::INFINITY } else { f64::NEG_INFINITY }
}

// No margin is NaN, so these need not look for one as `f64::max` does.
pub fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

pub fn min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

impl Margin {
    pub fn new(meaning: &Meaning, tick: i64, stride: usize) -> Self {
        let mut output = meaning.status.levels[UNAWAITED];
        let program = meaning.program.pruned(&mut [&mut output]);
        let (count, timeline, is_always) = (program.ops.len(), Timeline::new(tick), meaning.is_always);
        // The end of the trace can change an unbounded `until` anywhere, so nothing can be dropped before.
        let due = if program.revisable[output] { usize::MAX } else { stride.min(STRIDE) };
        let (planes, carries, least) = (vec![Vec::new(); count], vec![None; count], f64::INFINITY);
        Margin {
            program,
            output,
            is_always,
            timeline,
            planes,
            scratch: Vec::new(),
            first: 0,
            cut: 0,
            due,
            carries,
            least,
        }
    }

    /// Adds instants. `input` gives an input's margins at them.
    pub fn feed<'a>(&mut self, times: &[i64], step: Option<i64>, input: impl Fn(usize) -> &'a [f64]) {
        self.timeline.extend(times, step);
        for (op, plane) in self.program.ops.iter().zip(&mut self.planes) {
            if let Op::Input(index) = *op {
                plane.extend_from_slice(input(index));
            }
        }
        if self.timeline.len >= self.due {
            let cut = self.program.final_counts(&self.timeline)[self.output];
            if cut > self.cut {
                self.count_up_to(cut);
                self.forget();
            }
            self.due = self.timeline.len + (self.timeline.len - self.first) * NEW_PER_KEPT / 2;
        }
    }

    pub fn finish(&mut self) -> f64 {
        if self.timeline.len > 0 {
            self.count_up_to(self.timeline.len);
        }
        self.least
    }

    fn count_up_to(&mut self, cut: usize) {
        self.evaluate();
        let end = if self.is_always { cut } else { self.cut.max(1) };
        let (lanes, rest) = self.planes[self.output][self.cut - self.first..end - self.first].as_chunks::<8>();
        let least = lanes.iter().fold([self.least; 8], |least, lane| std::array::from_fn(|k| min(least[k], lane[k])));
        (self.least, self.cut) = (least.iter().chain(rest).fold(self.least, |a, &b| min(a, b)), cut);
    }

    fn forget(&mut self) {
        let firsts = self.program.first_needed(self.cut, &self.timeline);
        for since in self.program.unbounded(false) {
            let before = firsts[since].checked_sub(1);
            self.carries[since] = before.map(|before| (before, self.planes[since][before - self.first]));
        }
        let first = firsts.into_iter().min().unwrap_or_default().saturating_sub(1);
        let inputs = self.program.ops.iter().zip(&mut self.planes).filter(|(op, _)| matches!(op, Op::Input(_)));
        inputs.for_each(|(_, plane)| drop(plane.drain(..first - self.first)));
        self.timeline.drop_before(first);
        self.first = first;
    }

    fn evaluate(&mut self) {
        let (len, spacing) = (self.timeline.len - self.first, self.timeline.spacing(self.first..self.timeline.len));
        for (plane, &op) in self.program.ops.iter().enumerate().filter(|(_, op)| !matches!(op, Op::Input(_))) {
            let (planes, rest) = self.planes.split_at_mut(plane);
            let (out, pairs) = (&mut rest[0], |f: Plane, g: Plane| planes[f].iter().zip(&planes[g]));
            out.clear();
            match op {
                Op::Input(_) => {}
                Op::Const(value) => out.resize(len, certain(value)),
                Op::Not(x) => out.extend(planes[x].iter().map(|x| -x)),
                Op::And(f, g) => out.extend(pairs(f, g).map(|(&f, &g)| min(f, g))),
                Op::Or(f, g) => out.extend(pairs(f, g).map(|(&f, &g)| max(f, g))),
                Op::Step { ahead, x, fill } => any_even(ahead, &planes[x], (1, 0), fill, &mut self.scratch, out),
                Op::Any { ahead, x, reach, fill } => match spacing {
                    Spacing::Even(step) => {
                        any_even(ahead, &planes[x], reach.counts(step), fill, &mut self.scratch, out)
                    }
                    Spacing::Uneven(times) => any_uneven(times, ahead, &planes[x], reach, fill, out),
                },
                Op::Until { ahead, f, g, fill, .. } => {
                    let carry = self.carries[plane].map(|(instant, value)| (instant - self.first, value));
                    out.extend_from_slice(&planes[g]);
                    chain(ahead, &planes[f], carry, fill, out);
                }
            }
        }
    }
}

fn chain(ahead: bool, f: &[f64], carry: Option<(usize, f64)>, fill: bool, g: &mut [f64]) {
    let (start, outside) = carry.map_or((0, certain(fill)), |(instant, value)| (instant + 1, value));
    if start > 0 {
        g[start - 1] = outside;
    }
    let link = |neighbour: f64, (g, &f): (&mut f64, &f64)| {
        *g = max(*g, min(f, neighbour));
        *g
    };
    let pairs = g[start..].iter_mut().zip(&f[start..]);
    if ahead {
        pairs.rfold(outside, link)
    } else {
        pairs.fold(outside, link)
    };
}

/// A window of `width + 1` values is the end of one block of that size and the start of the next (van Herk).
fn any_even(ahead: bool, x: &[f64], counts: (usize, usize), fill: bool, padded: &mut Vec<f64>, out: &mut Vec<f64>) {
    let (len, fill) = (x.len(), certain(fill));
    let (distance, width) = (counts.0.min(len), counts.1.min(len));
    padded.clear();
    padded.resize(if ahead { 0 } else { distance + width }, fill);
    padded.extend_from_slice(if ahead { &x[distance..] } else { &x[..len - distance] });
    padded.resize(len + width, fill);
    if width == 0 {
        return std::mem::swap(padded, out);
    }
    out.resize(len + width, fill);
    for (ends, starts) in out.chunks_mut(width + 1).zip(padded.chunks_mut(width + 1)) {
        ends.iter_mut().zip(&*starts).rfold(f64::NEG_INFINITY, |most, (end, &value)| {
            *end = max(most, value);
            *end
        });
        starts.iter_mut().fold(f64::NEG_INFINITY, |most, start| {
            *start = max(most, *start);
            *start
        });
    }
    out.truncate(len);
    out.iter_mut().zip(&padded[width..]).for_each(|(end, &start)| *end = max(*end, start));
}

fn any_uneven(times: &[i64], ahead: bool, x: &[f64], reach: Reach, fill: bool, out: &mut Vec<f64>) {
    let (mut candidates, mut scanned) = (VecDeque::<usize>::new(), 0);
    for (window, outside) in timeline::windows(times, ahead, reach) {
        while scanned < window.end {
            while candidates.pop_back_if(|&mut earlier| x[earlier] <= x[scanned]).is_some() {}
            candidates.push_back(scanned);
            scanned += 1;
        }
        while candidates.pop_front_if(|&mut instant| instant < window.start).is_some() {}
        let most = candidates.front().map_or(f64::NEG_INFINITY, |&instant| x[instant]);
        out.push(max(most, certain(outside && fill)));
    }
}
