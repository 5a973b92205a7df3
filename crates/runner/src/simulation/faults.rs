//! Enables and disables named faults, and keeps what each enabling came to.

use super::{Simulation, Stimulus};
use ironbird_ir::fault::{Enabling, NamedFault, Switching};
use ironbird_ir::model::SignalId;
use ironbird_ir::outcome::Fault;
use ironbird_ir::scenario::named_seed;
use ironbird_ir::{Word, random};

#[derive(Default)]
pub(super) struct Enablings {
    case_seed: u64,
    /// Which repeat the case is, from 0.
    repeat: u64,
    log: Vec<Enabling>,
    /// For each fault that has been enabled: how often, and its entry in the log if it still is.
    states: Vec<(u64, Option<usize>)>,
}

impl Simulation<'_> {
    /// Begins a case's log.
    pub(crate) fn seed_faults(&mut self, case_seed: u64, repeat: u64) {
        self.enablings = Enablings { case_seed, repeat, ..Enablings::default() };
    }

    /// Enabling a fault that is enabled starts it afresh.
    pub(crate) fn switch_fault(&mut self, switching: Switching) -> Result<(), Fault> {
        let index = self.evaluate(switching.fault)? as usize;
        let faults = &self.system.model.faults;
        self.enablings.states.resize(faults.len(), (0, None));
        if let Some(entry) = self.enablings.states[index].1.take() {
            self.enablings.log[entry] = self.settled(&self.enablings.log[entry]);
        }
        self.stimulate(Stimulus::Set(faults[index].registers.switch, switching.on.into()));
        if switching.on { self.enable(index, &faults[index]) } else { Ok(()) }
    }

    fn enable(&mut self, index: usize, fault: &NamedFault) -> Result<(), Fault> {
        self.derive_leniently()?;
        let from = self.time().saturating_add((self.word(fault.start) as i64).max(0));
        let until = from.saturating_add((self.word(fault.duration) as i64).max(0));
        let (registers, seed) = (fault.registers, self.seed_of(index, fault));
        let streams = [0, 1].map(|at| (registers.random[at], random::state(at, named_seed(seed, "", at as u64))));
        let window = [(registers.from, from as Word), (registers.until, until as Word), (registers.hits, 0)];
        window.into_iter().chain(streams).for_each(|(register, word)| self.stimulate(Stimulus::Set(register, word)));
        let [a, b] = [fault.a, fault.b].map(|value| value.map(|value| self.word(value)));
        // Until it is settled, `active` is the whole of its window.
        let active = Some((self.tick_of(from as Word) + 1, self.tick_of(until as Word)));
        let enabling = Enabling { fault: index, tick: self.ticks(), active, hits: 0, hit: None, a, b, seed };
        let Enablings { log, states, .. } = &mut self.enablings;
        states[index] = (states[index].0 + 1, Some(log.len()));
        log.push(enabling);
        Ok(())
    }

    /// A fault's own seed is used as it is the first time, so that a recorded one can be written into the fault.
    fn seed_of(&self, index: usize, fault: &NamedFault) -> u64 {
        let Enablings { case_seed, repeat, ref states, .. } = self.enablings;
        match (u64::try_from(self.word(fault.seed) as i64), states[index].0) {
            (Ok(own), 0) if repeat == 0 => own,
            (Ok(own), earlier) => named_seed(named_seed(own, "", repeat), "", earlier),
            (Err(_), earlier) => named_seed(case_seed, &fault.name, earlier),
        }
    }

    fn word(&self, signal: SignalId) -> Word {
        self.memory[self.system.step.layout.signal(signal)]
    }

    fn tick_of(&self, time: Word) -> u64 {
        time / self.system.model.tick as u64
    }

    /// What an enabling that is still in force has come to.
    fn settled(&self, enabling: &Enabling) -> Enabling {
        let fault = &self.system.model.faults[enabling.fault];
        // A tick that the fault has brought to a halt was never completed, and so not tallied.
        let halted = self.halted.filter(|_| self.word(fault.active) != 0);
        let cut_short = halted.filter(|_| self.word(fault.hit) != 0);
        let (end, tallied) = (halted.unwrap_or(self.ticks()), self.word(fault.registers.hits));
        let [first, last] = [fault.registers.first_hit, fault.registers.last_hit].map(|at| self.tick_of(self.word(at)));
        let hit = match (tallied, cut_short) {
            (0, tick) => tick.map(|tick| (tick, tick)),
            (_, tick) => Some((first, tick.unwrap_or(last))),
        };
        let active = enabling.active.map(|(first, last)| (first, last.min(end))).filter(|(first, last)| first <= last);
        let hits = tallied + u64::from(cut_short.is_some_and(|tick| tallied == 0 || tick > last));
        Enabling { active, hits, hit, ..enabling.clone() }
    }

    /// The case's enablings so far, in order.
    pub(crate) fn enablings(&self) -> Vec<Enabling> {
        let mut log = self.enablings.log.clone();
        for entry in self.enablings.states.iter().filter_map(|&(_, entry)| entry) {
            log[entry] = self.settled(&log[entry]);
        }
        log
    }
}
