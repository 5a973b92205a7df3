//! Judges requirements on the values of every tick, as if the case were a recording.

use crate::System;
use ironbird_ir::Word;
use ironbird_ir::judgement::Judgement;
use ironbird_ir::outcome::Fault;
use ironbird_ir::step::Slot;
use ironbird_monitor::{Options, Recording, Samples, read_signals};

/// How many ticks are gathered for the recordings at once.
const ROWS: usize = 2048;
/// From one column to the next. At a power of two, a row's words would compete for one set of the cache.
const PITCH: usize = ROWS + 8;
/// So many requirements are judged together, few enough for their columns to stay in the cache.
const GROUP_SIZE: usize = 4;
/// Past this the groups grow, since making one takes a pass over the model's observers.
const MOST_GROUPS: usize = 256;

pub(crate) struct Sampler<'a> {
    groups: Vec<Group<'a>>,
    time: Slot,
    slots: Vec<Slot>,
    times: Vec<i64>,
    /// A column for each slot.
    words: Vec<Word>,
    fault: Option<Fault>,
}

struct Group<'a> {
    fresh: Recording<'a>,
    /// None until the case feeds it, so that a short case has one at a time.
    recording: Option<Recording<'a>>,
    columns: Vec<usize>,
}

impl<'a> Sampler<'a> {
    pub fn new(system: &System<'a>, robustness: bool) -> Self {
        let (model, layout, options) =
            (system.model, &system.step.layout, Options { robustness, ..Options::default() });
        let all: Vec<usize> = (0..model.requirements.len()).collect();
        let signals = read_signals(model, &all);
        let groups = all.chunks(GROUP_SIZE.max(all.len().div_ceil(MOST_GROUPS))).map(|requirements| {
            let own = read_signals(model, requirements);
            let columns = own.iter().map(|own| signals.partition_point(|signal| signal < own)).collect();
            Group { fresh: Recording::new(model, requirements, &own, options), recording: None, columns }
        });
        Sampler {
            groups: groups.collect(),
            time: layout.time,
            slots: signals.iter().map(|&signal| layout.signal(signal)).collect(),
            times: Vec::new(),
            words: vec![0; signals.len() * PITCH],
            fault: None,
        }
    }

    #[inline]
    pub fn sample(&mut self, memory: &[Word]) {
        let row = self.times.len();
        self.times.push(memory[self.time] as i64);
        for (column, &slot) in self.slots.iter().enumerate() {
            self.words[column * PITCH + row] = memory[slot];
        }
        if row + 1 == ROWS {
            self.feed(|group, recording| group.recording = Some(recording));
        }
    }

    /// Hands each group's recording on, once it has had the rows.
    fn feed(&mut self, mut then: impl FnMut(&mut Group<'a>, Recording<'a>)) {
        for group in &mut self.groups {
            let mut recording = group.recording.take().unwrap_or_else(|| group.fresh.clone());
            let samples =
                |column: &usize| Samples { words: &self.words[column * PITCH..][..self.times.len()], missing: &[] };
            if self.fault.is_none() {
                self.fault = recording.feed(&self.times, &Vec::from_iter(group.columns.iter().map(samples))).err();
            }
            if self.fault.is_none() {
                then(group, recording);
            }
        }
        self.times.clear();
    }

    /// Also gets ready for another case.
    pub fn finish(&mut self) -> Result<Vec<Judgement>, Fault> {
        let mut judgements = Vec::new();
        self.feed(|_, recording| judgements.extend(recording.finish()));
        self.fault.take().map_or(Ok(judgements), Err)
    }
}
