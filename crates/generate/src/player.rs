//! One run of a stage, which remembers the inputs that it was given.

use crate::Failure;
use crate::stage::Stage;
use ironbird_coverage::MarkId;
use ironbird_ir::Word;
use ironbird_ir::foreign::Part;
use ironbird_ir::interpret::execute;
use ironbird_ir::model::SignalId;
use ironbird_ir::step::{Engine, Subject, Trap};
use ironbird_prove::Witness;
use ironbird_prove::horizon::{horizon, leap};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Working out a leap costs about as much as this many compiled ticks.
pub(crate) const LEAP_COST: u64 = 48;
/// Roughly how many words are worked through between two looks at the clock.
const SLICE_WORK: u64 = 1 << 23;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Change {
    /// The first tick with the new value.
    pub tick: u64,
    /// A position among the stage's inputs.
    pub input: usize,
    pub value: Word,
}

/// A run from the start.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Script {
    /// In the order of their ticks.
    pub changes: Vec<Change>,
    pub ticks: u64,
}

impl Script {
    /// Whether another run begins as this one does, and goes further.
    pub fn leads_to(&self, other: &Script) -> bool {
        let is_apart = other.changes.get(self.changes.len()).is_none_or(|next| next.tick > self.ticks);
        self.ticks < other.ticks && is_apart && other.changes.starts_with(&self.changes)
    }

    /// With the ticks of a witness that starts where it ends. The witness's further inputs are the solver's own.
    pub fn followed_by(&self, witness: &Witness, inputs: usize) -> Script {
        let mut script = self.clone();
        for stretch in &witness.stretches {
            let values = stretch.inputs.iter().take(inputs).enumerate();
            script.changes.extend(values.map(|(input, &value)| Change { tick: script.ticks + 1, input, value }));
            script.ticks = script.ticks.saturating_add(stretch.ticks).min(u64::MAX - 1);
        }
        script
    }
}

#[derive(Clone, Default)]
pub(crate) struct Snapshot {
    pub memory: Vec<Word>,
    pub script: Script,
}

/// Why a run stopped short. Only after an alert can it go on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Halt {
    /// The latest tick set a wanted mark.
    Alert,
    /// It broke an assumption.
    Forbidden,
    Trap(Trap),
    /// The time is up, or the run is as long as a test may be.
    Spent,
}

#[derive(Clone, Copy)]
pub(crate) struct Clock<'a> {
    pub deadline: Instant,
    pub cancel: &'a AtomicBool,
}

impl<'a> Clock<'a> {
    /// For work that has to be done even once the time is up, but not for ever.
    pub fn unhurried(cancel: &'a AtomicBool) -> Self {
        Clock { deadline: Instant::now() + Duration::from_secs(60), cancel }
    }

    pub fn is_spent(&self) -> bool {
        self.cancel.load(Ordering::Relaxed) || Instant::now() >= self.deadline
    }
}

pub(crate) struct Player<'a> {
    pub stage: &'a Stage<'a>,
    pub now: Snapshot,
    /// Ends a long stretch of ticks.
    pub clock: Clock<'a>,
    /// In compiled ticks. Effort is limited by this and not by time, so that a seed gives one result.
    pub work: u64,
    /// The part of the work that was done in long stretches.
    bulk: u64,
    /// Every tick that was run or leapt.
    pub ticks: u64,
    /// The memory ahead of the latest [`Self::step`].
    before: Vec<Word>,
    initial: Vec<Word>,
    parts: Vec<Box<dyn Part>>,
}

impl<'a> Player<'a> {
    pub fn new(stage: &'a Stage<'a>, clock: Clock<'a>) -> Result<Self, Failure> {
        let load = |link| ironbird_foreign::load(link).map_err(|why| format!("`{}`: {why}", link.name));
        let parts = stage.step.links.iter().map(load).collect::<Result<_, _>>()?;
        let (before, initial) = (stage.step.image.clone(), Vec::new());
        let now = Snapshot { memory: before.clone(), script: Script::default() };
        let mut player = Player { stage, now, clock, work: 0, bulk: 0, ticks: 0, before, initial, parts };
        player.start().map_err(|trap| {
            let site = stage.step.sites[trap.site];
            let message = match site.subject {
                Subject::Part(part) => player.parts[part].take_failure(),
                _ => "it faults before its first tick".into(),
            };
            Failure { message, span: Some(site.span) }
        })?;
        player.initial.clone_from(&player.now.memory);
        Ok(player)
    }

    fn start(&mut self) -> Result<(), Trap> {
        let (step, mut memory) = (&self.stage.step, self.stage.step.image.clone());
        for block in [&step.derive, &step.initialise, &step.prepare] {
            execute(&step.terms, block, &mut memory, &mut self.parts)?;
        }
        memory[step.layout.condition] = self.stage.alert;
        self.load(&memory);
        Ok(())
    }

    /// The memory before the first tick.
    pub fn initial(&self) -> &[Word] {
        &self.initial
    }

    /// What is wanted stays.
    fn load(&mut self, memory: &[Word]) {
        let wanted = &self.stage.wanted;
        self.now.memory[..wanted.start].copy_from_slice(&memory[..wanted.start]);
        self.now.memory[wanted.end..].copy_from_slice(&memory[wanted.end..]);
    }

    pub fn restart(&mut self) -> Result<(), Halt> {
        self.now.script.changes.clear();
        self.now.script.ticks = 0;
        if !self.stage.is_native() {
            self.parts.iter_mut().for_each(|part| drop(part.take_log()));
            self.work += 4 * LEAP_COST;
            return self.start().map_err(Halt::Trap);
        }
        let initial = std::mem::take(&mut self.initial);
        self.load(&initial);
        self.initial = initial;
        Ok(())
    }

    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Halt> {
        if !self.stage.is_native() {
            return self.play(&snapshot.script);
        }
        self.load(&snapshot.memory);
        self.now.script.clone_from(&snapshot.script);
        Ok(())
    }

    pub fn want(&mut self, mark: MarkId, wanted: bool) {
        self.now.memory[self.stage.wanted.start + mark] = wanted.into();
    }

    pub fn want_only(&mut self, marks: impl IntoIterator<Item = MarkId>) {
        self.now.memory[self.stage.wanted.clone()].fill(0);
        marks.into_iter().for_each(|mark| self.want(mark, true));
    }

    /// The wanted marks that the latest tick set. They are wanted no longer.
    pub fn take_marks(&mut self) -> Vec<MarkId> {
        let marks = self.stage.coverage.marks.iter().zip(self.stage.wanted.clone()).enumerate();
        let set = marks.filter(|(_, (mark, wanted))| self.now.memory[*wanted] != 0 && self.value(mark.signal) != 0);
        let set: Vec<MarkId> = set.map(|(mark, _)| mark).collect();
        set.iter().for_each(|&mark| self.want(mark, false));
        set
    }

    pub fn value(&self, signal: SignalId) -> Word {
        self.now.memory[self.stage.slot(signal)]
    }

    /// How many ticks have begun.
    pub fn tick(&self) -> u64 {
        self.now.script.ticks
    }

    /// Whether the latest tick is known to have kept to the assumptions.
    pub fn is_allowed(&self) -> bool {
        self.stage.coverage.assumption.is_none_or(|allowed| self.value(allowed) != 0)
    }

    pub fn set(&mut self, input: usize, value: Word) {
        let (slot, tick) = (self.stage.slot(self.stage.inputs[input]), self.tick() + 1);
        if std::mem::replace(&mut self.now.memory[slot], value) != value {
            let changes = &mut self.now.script.changes;
            match changes.iter_mut().rev().take_while(|change| change.tick == tick).find(|one| one.input == input) {
                Some(earlier) => earlier.value = value,
                None => changes.push(Change { tick, input, value }),
            }
        }
    }

    /// Runs ticks in compiled code.
    pub fn run(&mut self, ticks: u64) -> Result<(), Halt> {
        let (stage, began) = (self.stage, self.tick());
        if began.saturating_add(ticks) > stage.longest {
            return Err(Halt::Spent);
        }
        let (layout, memory) = (&stage.step.layout, &mut self.now.memory);
        memory[layout.stop] = 0;
        let result = stage.jit.advance(memory, &mut self.parts, ticks);
        let stopped = std::mem::take(&mut memory[layout.stop]) != 0;
        self.now.script.ticks = memory[layout.time] / stage.model.tick as Word;
        self.work += self.tick() - began + 1;
        self.bulk += (self.tick() - began).saturating_sub(16);
        self.ticks += self.tick() - began;
        result.map_err(Halt::Trap)?;
        match stopped {
            true if self.is_allowed() => Err(Halt::Alert),
            true => Err(Halt::Forbidden),
            false => Ok(()),
        }
    }

    /// The work so far, with less for the ticks of long stretches, between which nothing is looked at.
    pub fn effort(&self) -> u64 {
        self.work - self.bulk + self.bulk / 4
    }

    /// How long a compiled tick takes, at best.
    pub fn tick_time(mut self) -> Duration {
        let mut sample = || {
            let (began, before) = (Instant::now(), self.ticks);
            self.restart().and_then(|()| self.run(100)).ok();
            began.elapsed() / (self.ticks - before).max(1) as u32
        };
        sample().min(sample()).min(sample())
    }

    /// Runs one tick, after which [`Self::horizon`] can be asked.
    pub fn step(&mut self) -> Result<(), Halt> {
        self.before.copy_from_slice(&self.now.memory);
        self.work += 2;
        self.run(1)
    }

    /// Takes back the latest step, and the changes that were made for it. These inputs had these values before.
    pub fn retract(&mut self, inputs: &[(usize, Word)]) {
        self.now.memory.copy_from_slice(&self.before);
        inputs.iter().for_each(|&(input, value)| self.now.memory[self.stage.slot(self.stage.inputs[input])] = value);
        let script = &mut self.now.script;
        script.ticks -= 1;
        script.changes.truncate(script.changes.partition_point(|change| change.tick <= script.ticks));
    }

    /// Whether the latest step changed a signal.
    pub fn has_changed(&self, signal: SignalId) -> bool {
        self.before[self.stage.slot(signal)] != self.value(signal)
    }

    /// For how many ticks after the latest step only clocks and counters will move.
    pub fn horizon(&mut self) -> u64 {
        let (before, now) = (&self.before, &self.now.memory);
        let mut slots = before.iter().zip(now).zip(&self.stage.is_counter);
        if !self.stage.is_native() || slots.any(|((before, now), &counts)| !counts && before != now) {
            return 0;
        }
        self.work += LEAP_COST;
        horizon(&self.stage.step, before, now)
    }

    /// Skips ticks within the horizon.
    pub fn leap(&mut self, ticks: u64) {
        leap(&self.before, &mut self.now.memory, ticks);
        self.now.script.ticks += ticks;
        self.ticks += ticks;
    }

    /// Keeps the inputs as they are up to a tick.
    pub fn hold_until(&mut self, end: u64) -> Result<(), Halt> {
        const FIRST_STRIDE: u64 = 3;
        if end > self.stage.longest {
            return Err(Halt::Spent);
        }
        let (slice, mut stride) = ((SLICE_WORK / self.before.len() as u64).max(4 * LEAP_COST), FIRST_STRIDE);
        while end > self.tick() + stride + 4 * LEAP_COST {
            self.run(stride)?;
            self.step()?;
            let ticks = self.horizon().min(end - self.tick());
            self.leap(ticks);
            stride = if ticks > LEAP_COST { FIRST_STRIDE } else { (stride * 4).min(slice) };
            if self.clock.is_spent() {
                return Err(Halt::Spent);
            }
        }
        if end > self.tick() { self.run(end - self.tick()) } else { Ok(()) }
    }

    pub fn play(&mut self, script: &Script) -> Result<(), Halt> {
        self.restart()?;
        self.resume(script)
    }

    /// Goes on with a script that the run has followed so far.
    pub fn resume(&mut self, script: &Script) -> Result<(), Halt> {
        let rest = &script.changes[script.changes.partition_point(|change| change.tick <= self.tick())..];
        for change in rest.iter().take_while(|change| change.tick <= script.ticks) {
            self.hold_until(change.tick - 1)?;
            self.set(change.input, change.value);
        }
        self.hold_until(script.ticks)
    }
}
