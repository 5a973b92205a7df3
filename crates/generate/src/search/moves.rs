//! One move of the search: change some inputs, and hold them for a tick or until something happens.

use super::values::is_number;
use super::{Round, rounded};
use crate::player::Halt;
use ironbird_ir::Word;
use ironbird_ir::model::Type;
use std::ops::Range;

/// In a system with many more inputs, most rollouts change only about this many.
pub(super) const FOCUS: usize = 8;
/// How far an input creeps at most, in ticks, and how often its step is halved.
const LONGEST_RAMP: u64 = 1024;
const MOST_HALVINGS: u32 = 16;

/// How the moves of one rollout lean. A mix of leanings reaches more than their average does.
#[derive(Clone, Copy)]
pub(super) struct Style {
    /// The chance that a further input changes.
    pub busy: f32,
    /// The chance that a move waits.
    pub patient: f32,
    /// How many ticks one wait may take where it cannot leap.
    pub stamina: u64,
}

impl Round<'_, '_> {
    /// Mostly keeps to the inputs that led to a state. The rest of the system then stays quiet, and waits can leap far.
    pub(super) fn focus(&mut self, earlier: Range<usize>) -> Range<usize> {
        let (stage, rng) = (self.player.stage, &mut self.search.rng);
        let count = stage.inputs.len();
        match rng.u8(..16) {
            roll if count <= 2 * FOCUS || roll == 0 => return 0..count,
            2.. if !earlier.is_empty() => return earlier,
            _ => {}
        }
        let (middle, part) = (rng.usize(..count), |at: usize| stage.model.signals[stage.inputs[at]].instance);
        let first = (0..middle).rfind(|&at| part(at) != part(middle)).map_or(0, |other| other + 1);
        let end = (middle..count).find(|&at| part(at) != part(middle)).unwrap_or(count);
        let near = middle.saturating_sub(FOCUS / 2)..(middle + FOCUS / 2).min(count);
        if (2..=2 * FOCUS).contains(&(end - first)) { first..end } else { near }
    }

    pub(super) fn style(&mut self) -> Style {
        let rng = &mut self.search.rng;
        Style {
            busy: [0.0, 0.0, 0.05, 0.2, 0.5][rng.usize(..5)],
            patient: [0.02, 0.1, 0.3, 0.6][rng.usize(..4)],
            stamina: self.search.stamina,
        }
    }

    pub(super) fn make_move(&mut self, style: Style) -> Result<(), Halt> {
        let (inputs, rng) = (&self.player.stage.inputs, &mut self.search.rng);
        let focus = self.search.focus.clone();
        let surely = focus.start + rng.usize(..=focus.len() * 9 / 8);
        let mut changes: Vec<(usize, Word)> = Vec::new();
        for (position, &input) in inputs.iter().enumerate().take(focus.end).skip(focus.start) {
            if position == surely || (style.busy > 0.0 && rng.f32() < style.busy) {
                changes.push((position, self.search.values.pick(self.player, input, rng)));
            }
        }
        let (roll, is_patient) = (rng.u8(..16), rng.f32() < style.patient);
        if let ([(input, value)], 0) = (&changes[..], roll) {
            return self.repeat(*input, *value);
        }
        self.alter(&changes)?;
        let rng = &mut self.search.rng;
        let (ticks, events) = match roll {
            _ if !is_patient => (if roll < 13 { 1 } else { rng.u64(2..5) }, u32::MAX),
            0..8 => (u64::MAX, 1 + u32::from(roll % 2) + rng.u32(..2)),
            8..11 => (u64::MAX, 1 << rng.u32(2..9)),
            _ => (self.search.values.duration(rng).unwrap_or(16).saturating_add(rng.u64(..3)).max(2) - 1, 256),
        };
        self.wait(ticks, events, style.stamina)
    }

    pub(super) fn tick(&mut self) -> Result<(), Halt> {
        let result = self.player.step();
        self.notice(result)
    }

    /// Changes inputs and runs a tick. If an assumption forbids that, the numbers among them creep towards their values.
    pub(super) fn alter(&mut self, changes: &[(usize, Word)]) -> Result<(), Halt> {
        let stage = self.player.stage;
        let earlier: Vec<_> =
            changes.iter().map(|&(input, _)| (input, self.player.value(stage.inputs[input]))).collect();
        self.change(changes)?;
        let numbers = || changes.iter().filter(|&&(input, _)| is_number(stage.model.signals[stage.inputs[input]].ty));
        match self.tick() {
            Err(Halt::Forbidden) if stage.is_native() && numbers().next().is_some() => {
                self.player.retract(&earlier);
                numbers().try_for_each(|&(input, value)| self.creep(input, value))
            }
            result => result,
        }
    }

    /// Moves an input towards a value by a step in each tick, which is halved whenever it is forbidden.
    fn creep(&mut self, input: usize, target: Word) -> Result<(), Halt> {
        let (id, began) = (self.player.stage.inputs[input], self.player.tick());
        let signal = &self.player.stage.model.signals[id];
        let (mut step, mut halvings) = (self.search.values.distance(signal.ty, self.player.value(id), target), 0);
        while halvings < MOST_HALVINGS && self.player.tick() - began < LONGEST_RAMP {
            let present = self.player.value(id);
            let next = self.search.values.towards(signal, present, target, step);
            if next == present {
                break;
            }
            self.player.set(input, next);
            match self.tick() {
                Err(Halt::Forbidden) => {
                    self.player.retract(&[(input, present)]);
                    (step, halvings) = (rounded(step / 2.0, 1), halvings + 1);
                }
                result => result?,
            }
        }
        if self.player.tick() > began { Ok(()) } else { Err(Halt::Forbidden) }
    }

    /// Ramps a number, or toggles anything else, for a number of ticks.
    fn repeat(&mut self, input: usize, mut value: Word) -> Result<(), Halt> {
        let id = self.player.stage.inputs[input];
        let signal = &self.player.stage.model.signals[id];
        // An int may select one of many things, and then each of its values counts.
        if signal.ty == Type::Int && self.search.rng.bool() {
            value = self.search.values.towards(signal, self.player.value(id), value, 1.0);
        }
        for _ in 0..1 << self.search.rng.u32(2..7) {
            let before = self.player.value(id);
            self.change(&[(input, value)])?;
            self.tick()?;
            value = self.search.values.onward(signal, before, value).unwrap_or(before);
        }
        Ok(())
    }

    /// Waits for as long as the inputs' paces ask, and then sets them.
    fn change(&mut self, changes: &[(usize, Word)]) -> Result<(), Halt> {
        let earliest = changes.iter().map(|&(input, value)| self.earliest(input, value)).max().unwrap_or(0);
        if self.player.tick() > 0 {
            self.hold_until(earliest.saturating_sub(1))?;
        }
        changes.iter().for_each(|&(input, value)| self.player.set(input, value));
        Ok(())
    }

    /// The first tick in which an input may have a new value.
    fn earliest(&self, input: usize, value: Word) -> u64 {
        let (stage, id) = (self.player.stage, self.player.stage.inputs[input]);
        let Some(paced) = stage.coverage.paced.iter().find(|paced| paced.pace.input == id) else { return 0 };
        let number = |word| match stage.model.signals[id].ty {
            Type::Real => f64::from_bits(word),
            _ => word as i64 as f64,
        };
        let ramp = paced.pace.rate.map_or(0.0, |rate| (number(value) - number(self.player.value(id))).abs() / rate);
        let wait = ((ramp * 1e9).ceil() as u64).max(paced.pace.dwell as u64);
        self.player.value(paced.changed_at).saturating_add(wait).div_ceil(stage.model.tick as Word)
    }

    /// How much of a quiet stretch to wait. A timer may have to start there, so as to end just after the stretch does,
    /// or between two later events.
    fn part_of(&mut self, stretch: u64) -> u64 {
        let (values, rng) = (&self.search.values, &mut self.search.rng);
        let timed = values.duration(rng).filter(|&timer| timer < stretch && rng.bool());
        timed.map_or(rng.u64(1..=stretch), |timer| (stretch - timer + rng.u64(..4)).min(stretch))
    }

    /// Holds the inputs for so many ticks, with the latest, or so many events. An event ends a stretch in
    /// which only time passes. The wait may stop just short of the last, or anywhere in its stretch.
    fn wait(&mut self, ticks: u64, mut events: u32, stamina: u64) -> Result<(), Halt> {
        const SETTLING: u32 = 5;
        let end = self.player.tick().saturating_add(ticks - 1).min(self.player.stage.longest);
        let most = if ticks == u64::MAX { (stamina >> self.search.rng.u32(..8)).max(16) } else { stamina };
        let (mut restless, mut toiled) = (0, 0);
        while self.player.tick() < end && toiled < most {
            self.tick()?;
            let left = end - self.player.tick();
            let horizon = if left > 4 { self.player.horizon() } else { 0 };
            if horizon > left && ticks == u64::MAX {
                break;
            }
            (restless, toiled) = (if horizon > 0 { 0 } else { restless + 1 }, toiled + 1);
            if horizon > 0 && events == 1 && self.search.rng.u8(..3) == 0 {
                let part = self.part_of(horizon.min(left));
                self.player.leap(part);
                return Ok(());
            } else if horizon > 0 {
                self.player.leap(horizon.min(left));
                events -= 1;
                if events == 0 {
                    return if self.search.rng.u8(..4) == 0 { Ok(()) } else { self.tick() };
                }
            } else if restless > SETTLING && left > 0 {
                let stride = (1 << (restless - SETTLING).min(16)).min(left);
                let result = self.player.run(stride);
                self.notice(result)?;
                toiled += stride;
            }
            if self.player.clock.is_spent() {
                return Err(Halt::Spent);
            }
        }
        Ok(())
    }
}
