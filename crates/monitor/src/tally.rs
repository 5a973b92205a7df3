//! The count of a conjunct's instances by their status.

use crate::bits::masks;
use crate::meaning::{Meaning, TRUE, UNAWAITED, UNBROKEN};
use crate::program::Plane;
use crate::timeline::Timeline;
use ironbird_ir::judgement::OPEN_LIMIT;
use std::ops::Range;

/// Evaluated planes, end to end.
#[derive(Clone, Default)]
pub struct Planes {
    pub words: Vec<u64>,
    /// The first instant, a multiple of 64, and how many words each plane has.
    pub first: usize,
    pub width: usize,
}

impl Planes {
    pub fn get(&self, plane: Plane, instant: usize) -> bool {
        crate::bits::get(&self.words[plane * self.width..], instant - self.first)
    }

    /// A plane's words within some instants, or their complements, each with the instant of its lowest bit.
    fn within(&self, plane: Plane, value: bool, instants: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
        let (words, flip) = (&self.words[plane * self.width..], crate::bits::all(!value));
        let kept = instants.start.saturating_sub(self.first)..instants.end.saturating_sub(self.first);
        masks(kept).map(move |(index, mask)| (self.first + index * 64, (words[index] ^ flip) & mask))
    }

    pub fn first_unset(&self, plane: Plane, instants: Range<usize>) -> Option<usize> {
        let [head, middle, tail] = split(instants);
        let is_full = self.whole_words(plane, &middle).iter().fold(!0, |all, word| all & word) == !0;
        let stretches = [head, if is_full { 0..0 } else { middle }, tail].into_iter();
        let found = stretches.flat_map(|instants| self.within(plane, false, instants)).find(|&(_, word)| word != 0);
        found.map(|(start, word)| start + word.trailing_zeros() as usize)
    }

    fn count(&self, plane: Plane, instants: Range<usize>) -> u64 {
        let [head, middle, tail] = split(instants);
        let ends = self.within(plane, true, head).chain(self.within(plane, true, tail));
        let ones = |word: u64| u64::from(word.count_ones());
        ends.map(|(_, word)| ones(word)).sum::<u64>()
            + self.whole_words(plane, &middle).iter().map(|&word| ones(word)).sum::<u64>()
    }

    fn whole_words(&self, plane: Plane, instants: &Range<usize>) -> &[u64] {
        let index = |instant: usize| plane * self.width + instant.saturating_sub(self.first) / 64;
        &self.words[index(instants.start)..index(instants.end)]
    }
}

/// The middle one is whole words, which need no masks and so can be taken several at a time.
fn split(instants: Range<usize>) -> [Range<usize>; 3] {
    let (start, end) = (instants.start.next_multiple_of(64), instants.end / 64 * 64);
    if start < end { [instants.start..start, start..end, end..instants.end] } else { [instants, 0..0, 0..0] }
}

#[derive(Clone, Default)]
pub struct Tally {
    /// The time of the first instance that is violated, and of the first that awaits an event.
    pub violated: Option<i64>,
    pub awaiting: Option<i64>,
    pub fulfilled: u64,
    pub open: u64,
    pub left_open: Vec<(i64, i64)>,
    /// The instant after the last stretch in `left_open`.
    stretch_end: usize,
    pub triggers: Vec<u64>,
}

impl Meaning {
    /// The instants among these that have an instance.
    pub fn instances(&self, instants: Range<usize>) -> Range<usize> {
        instants.start..if self.is_always { instants.end } else { instants.end.min(1) }
    }
}

impl Tally {
    pub fn clear(&mut self) {
        let mut triggers = std::mem::take(&mut self.triggers);
        triggers.clear();
        *self = Tally { triggers, ..Tally::default() };
    }

    /// Counts the instants that follow those counted so far.
    pub fn add(&mut self, meaning: &Meaning, planes: &Planes, instants: Range<usize>, timeline: &Timeline) {
        self.triggers.resize(meaning.triggers.len(), 0);
        for (count, &(_, plane)) in self.triggers.iter_mut().zip(&meaning.triggers) {
            *count += planes.count(plane, instants.clone());
        }
        let (instances, levels) = (meaning.instances(instants), meaning.status.levels);
        self.fulfilled += planes.count(meaning.status.fulfilled, instances.clone());
        let Some(first) = planes.first_unset(levels[TRUE], instances.clone()) else { return };
        let level = |level: usize, value| planes.within(levels[level], value, first..instances.end);
        for ((start, unbroken), ((_, awaited), (_, untrue))) in
            level(UNBROKEN, true).zip(level(UNAWAITED, false).zip(level(TRUE, false)))
        {
            let earliest = |word: u64| (word != 0).then(|| timeline.time(start + word.trailing_zeros() as usize));
            self.violated = self.violated.or_else(|| earliest(untrue & !unbroken));
            self.awaiting = self.awaiting.or_else(|| earliest(awaited & unbroken));
            self.list_open(start, untrue & unbroken, timeline);
        }
    }

    fn list_open(&mut self, start: usize, mut word: u64, timeline: &Timeline) {
        self.open += u64::from(word.count_ones());
        while word != 0 {
            let offset = word.trailing_zeros() as usize;
            let end = offset + (word >> offset).trailing_ones() as usize;
            let is_full = self.left_open.len() == OPEN_LIMIT;
            match self.left_open.last_mut() {
                Some(stretch) if self.stretch_end == start + offset => stretch.1 = timeline.time(start + end - 1),
                _ if is_full => return,
                _ => self.left_open.push((timeline.time(start + offset), timeline.time(start + end - 1))),
            }
            self.stretch_end = start + end;
            word &= !crate::bits::low(end);
        }
    }
}
