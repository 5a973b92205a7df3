//! Follows one conjunct of a requirement along a trace, keeping only what later instants can still need.
//!
//! The instances before the *cut* are counted and forgotten. Those that hang on an unbounded `until` are counted once
//! for each value that it could have at its *seam*, and a later evaluation tells which count is the true one.

use crate::bits::Bits;
use crate::kernel::{Frame, Seam};
use crate::meaning::{Meaning, UNBROKEN};
use crate::program::{Op, Plane};
use crate::tally::{Planes, Tally};
use crate::timeline::Timeline;
use std::sync::Arc;

/// With more unbounded operators than this there are too many counts, and the trace is kept instead.
const SEAM_LIMIT: usize = 8;
/// How many new instants an evaluation waits for, for each one that it has to go through again.
pub const NEW_PER_KEPT: usize = 8;

/// The latest stretch of the inputs' values.
#[derive(Clone)]
pub struct Trace {
    pub timeline: Timeline,
    /// The instant of each input's first bit: a multiple of 64.
    pub base: usize,
    pub inputs: Vec<Bits>,
}

/// When a violated instance arose, and when its violation became certain.
#[derive(Clone, Copy)]
pub struct Breach {
    pub arose: i64,
    pub broke: i64,
}

#[derive(Clone)]
pub struct Clause {
    pub meaning: Arc<Meaning>,
    untils: Vec<Plane>,
    sinces: Vec<Plane>,
    can_forget: bool,
    /// The first instant that an evaluation needs: a multiple of 64.
    pub first: usize,
    cut: usize,
    /// How many instants have been looked at for a violation.
    checked: usize,
    /// For each plane; empty before the first cut.
    seams: Vec<usize>,
    carries: Vec<Seam>,
    /// Indexed by the values of the `untils` at their seams.
    tallies: Vec<Tally>,
    pub breach: Option<Breach>,
}

impl Clause {
    pub fn new(meaning: Meaning) -> Self {
        let program = &meaning.program;
        let (untils, sinces) = (program.unbounded(true), program.unbounded(false));
        let can_forget = untils.len() <= SEAM_LIMIT && sinces.iter().all(|&since| !program.revisable[since]);
        let (meaning, tallies) = (Arc::new(meaning), vec![Tally::default()]);
        let (first, cut, checked, seams, carries, breach) = Default::default();
        Clause { meaning, untils, sinces, can_forget, first, cut, checked, seams, carries, tallies, breach }
    }

    pub fn reset(&mut self) {
        (self.first, self.cut, self.checked, self.breach) = (0, 0, 0, None);
        self.seams.clear();
        self.carries.clear();
        self.tallies.truncate(1);
        self.tallies[0].clear();
    }

    /// The length of trace at which it is worth advancing.
    pub fn due(&self, stride: usize) -> usize {
        if self.can_forget { self.checked + stride.max((self.checked - self.first) * NEW_PER_KEPT) } else { usize::MAX }
    }

    /// Evaluates the trace as if it ended after `len` instants. With `assumed`, only what that changes is redone.
    fn evaluate(&self, trace: &Trace, len: usize, assumed: Option<&[Seam]>, planes: &mut Planes) {
        let program = &self.meaning.program;
        let frame = Frame { len: len - self.first, spacing: trace.timeline.spacing(self.first..len) };
        let (width, skipped) = (frame.words(), (self.first - trace.base) / 64);
        (planes.first, planes.width) = (self.first, width);
        if planes.words.len() < width * program.ops.len() {
            planes.words.resize(width * program.ops.len(), 0);
        }
        for (plane, &op) in program.ops.iter().enumerate() {
            if assumed.is_some() && !program.revisable[plane] {
                continue;
            }
            let (earlier, rest) = planes.words.split_at_mut(plane * width);
            if let Op::Input(input) = op {
                rest[..width].copy_from_slice(&trace.inputs[input].words[skipped..][..width]);
                continue;
            }
            let seam = assumed.unwrap_or(&self.carries).get(plane).copied().flatten();
            frame.apply(op, earlier, seam.map(|(instant, value)| (instant - self.first, value)), &mut rest[..width]);
        }
    }

    /// Which of the tallies agrees with an evaluation.
    fn true_tally(&self, planes: &Planes) -> usize {
        let value = |until: Plane| self.seams.get(until).is_some_and(|&seam| planes.get(until, seam));
        self.untils.iter().rfold(0, |index, &until| index << 1 | usize::from(value(until)))
    }

    /// The time of the first violated instance in an evaluation.
    fn violated(&self, trace: &Trace, len: usize, planes: &Planes) -> Option<i64> {
        self.tallies[self.true_tally(planes)].violated.or_else(|| {
            let instances = self.meaning.instances(self.cut..len);
            planes.first_unset(self.meaning.status.levels[UNBROKEN], instances).map(|at| trace.timeline.time(at))
        })
    }

    /// Evaluates the whole trace. A violation stays one as a trace grows, so its instant is found by bisection.
    fn check(&mut self, trace: &Trace, planes: &mut Planes) {
        let len = trace.timeline.len;
        self.evaluate(trace, len, None, planes);
        if self.breach.is_none()
            && let Some(mut arose) = self.violated(trace, len, planes)
        {
            let (mut sound, mut broken) = (self.checked, len);
            while broken - sound > 1 {
                let middle = sound.midpoint(broken);
                self.evaluate(trace, middle, None, planes);
                match self.violated(trace, middle, planes) {
                    Some(time) => (arose, broken) = (time, middle),
                    None => sound = middle,
                }
            }
            self.breach = Some(Breach { arose, broke: trace.timeline.time(broken - 1) });
            self.evaluate(trace, len, None, planes);
        }
        self.checked = len;
    }

    /// Looks for a violation, and moves the cut on.
    pub fn advance(&mut self, trace: &Trace, planes: &mut Planes) {
        self.check(trace, planes);
        let (program, timeline) = (&self.meaning.program, &trace.timeline);
        let seams = program.final_counts(timeline);
        let cut = seams.iter().copied().min().unwrap_or_default();
        if cut <= self.cut {
            return;
        }
        let mut assumed = vec![None; seams.len()];
        let tallies = (0..1usize << self.untils.len()).map(|values| {
            for (bit, &until) in self.untils.iter().enumerate() {
                assumed[until] = Some((seams[until], values >> bit & 1 != 0));
            }
            self.evaluate(trace, timeline.len, Some(&assumed), planes);
            let mut tally = self.tallies[self.true_tally(planes)].clone();
            tally.add(&self.meaning, planes, self.cut..cut, timeline);
            tally
        });
        self.tallies = tallies.collect();
        let firsts = program.first_needed(cut, timeline);
        self.carries.resize(seams.len(), None);
        for &since in &self.sinces {
            self.carries[since] = firsts[since].checked_sub(1).map(|before| (before, planes.get(since, before)));
        }
        self.first = firsts.into_iter().min().unwrap_or_default().saturating_sub(1) / 64 * 64;
        (self.cut, self.seams) = (cut, seams);
    }

    /// The count of all instances, once the trace has ended.
    pub fn finish(&mut self, trace: &Trace, planes: &mut Planes) -> &Tally {
        if trace.timeline.len == 0 {
            return &self.tallies[0];
        }
        self.check(trace, planes);
        let index = self.true_tally(planes);
        self.tallies[index].add(&self.meaning, planes, self.cut..trace.timeline.len, &trace.timeline);
        &self.tallies[index]
    }
}
