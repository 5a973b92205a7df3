//! Judges a simulation's requirements as it runs.

use crate::System;
use crate::sampler::Sampler;
use ironbird_ir::Word;
use ironbird_ir::judgement::{Judgement, Moment};
use ironbird_ir::outcome::Fault;
use ironbird_ir::step::{Parts, Trap, Watch};
use ironbird_monitor::Monitor;

/// The atoms' changes decide verdicts, but tell nothing of the values behind them. For those, either every tick is
/// sampled, or the case runs again and is looked at only where it failed.
pub(crate) struct Judge<'a> {
    system: &'a System<'a>,
    watch: &'a Watch,
    monitor: Monitor,
    sampler: Option<Sampler<'a>>,
    /// While a case runs again: its judgements, and the ticks whose values they still lack, the earliest last.
    explained: Vec<Judgement>,
    wanted: Vec<u64>,
}

impl<'a> Judge<'a> {
    /// None if there is nothing to judge.
    pub fn new(system: &'a System<'a>) -> Option<Self> {
        let watch = system.step.watch.as_ref()?;
        let monitor = Monitor::new(system.model, watch);
        Some(Judge { system, watch, monitor, sampler: None, explained: Vec::new(), wanted: Vec::new() })
    }

    pub fn sample_every_tick(&mut self, robustness: bool) {
        self.sampler = Some(Sampler::new(self.system, robustness));
    }

    /// Has the next case, which is to be the same, give the values that its violations lack. False if none does.
    pub fn explain_next(&mut self, judgements: &mut Vec<Judgement>) -> bool {
        let (tick, lacking) = (self.system.model.tick, self.sampler.is_none());
        self.wanted.extend(moments(judgements).filter(|_| lacking).map(|(_, moment)| (moment.time / tick) as u64));
        self.wanted.sort_unstable_by(|a, b| b.cmp(a));
        self.wanted.dedup();
        if !self.wanted.is_empty() {
            self.explained = std::mem::take(judgements);
        }
        !self.wanted.is_empty()
    }

    fn ticks(&self, memory: &[Word]) -> u64 {
        memory[self.system.step.layout.time] / self.system.model.tick as u64
    }

    /// [`Engine::advance`](ironbird_ir::step::Engine::advance), without the stops for a full log.
    pub fn advance(&mut self, memory: &mut [Word], parts: &mut Parts, ticks: u64) -> Result<(), Trap> {
        let (engine, stop) = (self.system.engine(), self.system.step.layout.stop);
        if let Some(sampler) = &mut self.sampler {
            for _ in 0..ticks {
                // Nothing reads the log, so it must never fill.
                memory[self.watch.logged] = 0;
                engine.advance(memory, parts, 1)?;
                sampler.sample(memory);
                if memory[stop] != 0 {
                    break;
                }
            }
            return Ok(());
        }
        let mut now = self.ticks(memory);
        let end = now + ticks;
        while now < end && memory[stop] == 0 {
            let pause = self.wanted.last().map_or(end, |&at| at.min(end));
            engine.advance(memory, parts, pause - now)?;
            if std::mem::take(&mut memory[self.watch.paused]) != 0 {
                memory[stop] = 0;
            }
            self.read_log(memory);
            now = self.ticks(memory);
            if self.wanted.pop_if(|wanted| *wanted == now).is_some() {
                self.note_values(memory);
            }
        }
        Ok(())
    }

    fn read_log(&mut self, memory: &mut [Word]) {
        let logged = std::mem::take(&mut memory[self.watch.logged]) as usize;
        if self.explained.is_empty() {
            for entry in memory[self.watch.log..][..logged].chunks(self.watch.entry_size()) {
                self.monitor.change(entry[0] / self.system.model.tick as u64, &entry[1..]);
            }
        }
    }

    fn note_values(&mut self, memory: &[Word]) {
        let (model, layout) = (self.system.model, &self.system.step.layout);
        for (index, moment) in moments(&mut self.explained).filter(|(_, at)| at.time as Word == memory[layout.time]) {
            let observed = &model.requirements[index].observed;
            moment.values = observed.iter().map(|&signal| Some(memory[layout.signal(signal)])).collect();
        }
    }

    /// Judges the ticks that were completed, and gets ready for another case.
    pub fn finish(&mut self, memory: &mut [Word]) -> Result<Vec<Judgement>, Fault> {
        if let Some(sampler) = &mut self.sampler {
            return sampler.finish();
        }
        self.read_log(memory);
        if !self.explained.is_empty() {
            self.wanted.clear();
            return Ok(std::mem::take(&mut self.explained));
        }
        self.monitor.hold_to(self.ticks(memory));
        let judgements = self.monitor.finish();
        self.monitor.reset();
        Ok(judgements)
    }
}

/// Each with the index of its requirement.
fn moments(judgements: &mut [Judgement]) -> impl Iterator<Item = (usize, &mut Moment)> {
    let violations = judgements.iter_mut().filter_map(|one| Some((one.requirement, one.violation.as_deref_mut()?)));
    violations.flat_map(|(index, violation)| [(index, &mut violation.arose), (index, &mut violation.broke)])
}
