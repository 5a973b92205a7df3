//! Witnesses count only once the interpreter has run them.

use super::group::{Backend, Job};
use crate::graph::Number;
use crate::system::{Goal, System};
use crate::{Finding, Start, Stretch, Target, Witness, horizon};
use ironbird_ir::step::{Engine, Trap};
use ironbird_ir::{Value, Word};
use std::sync::atomic::Ordering::Relaxed;

/// How many ticks a replay runs after a change before it tries to leap.
const FIRST_LEAP: u64 = 4;

/// Values for a system's inputs in one frame. One that does not matter has none.
pub(super) type Frame = Vec<Option<Number>>;

impl Job<'_> {
    /// Reports the goals that these inputs reach, and tells whether the first is among them.
    pub fn replay(&self, system: &System, start: Start, frames: &[Frame], goals: &[Goal]) -> bool {
        if self.group.refute() {
            return false;
        }
        let stretches = self.stretches(system, start, frames);
        // Doubles say nothing of ideal reals.
        if !(system.graph.ideal && self.group.has_reals) {
            self.run(start, &stretches, goals);
        }
        // A real counter rounds at every tick, and so may get there one sooner or later than it does in one leap.
        if self.group.has_reals && frames.iter().any(|frame| leap(system, frame) > 0) {
            for nudge in [1, -1] {
                let nudged = |stretch: &Stretch| {
                    let ticks =
                        if stretch.ticks > 2 { stretch.ticks.wrapping_add_signed(nudge) } else { stretch.ticks };
                    Stretch { ticks, ..stretch.clone() }
                };
                self.run(start, &stretches.iter().map(nudged).collect::<Vec<_>>(), goals);
            }
        }
        !self.board.is_open(goals[0].target)
    }

    /// Takes Z3's word for a run from the initial state, which is exact for ideal numbers.
    pub fn vouch(&self, system: &System, start: Start, frames: &[Frame], goal: Goal) -> bool {
        let exact = system.graph.ideal && matches!(self.backend, Backend::Z3(_)) && std::ptr::eq(system, self.system());
        if exact && start == 0 {
            let stretches = self.stretches(system, start, frames);
            self.board.close(goal.target, Finding::Reached(Witness { start, stretches, ideal: true }));
        }
        !self.board.is_open(goal.target)
    }

    pub fn memory(&self, start: Start) -> Vec<Word> {
        self.board.session.start(start).map_or_else(|| self.board.question.initial.to_vec(), |memory| memory.to_vec())
    }

    fn stretches(&self, system: &System, start: Start, frames: &[Frame]) -> Vec<Stretch> {
        let (question, memory) = (self.board.question, self.memory(start));
        let mut inputs: Vec<Word> =
            question.inputs.iter().map(|&input| memory[question.step.layout.signal(input)]).collect();
        let mut stretches: Vec<Stretch> = Vec::new();
        for frame in frames {
            for (position, value) in system.inputs.iter().zip(frame).filter_map(|(input, value)| {
                input
                    .position
                    .zip(value.map(|value| input.regions.as_ref().map_or(value, |reals| reals[value as usize])))
            }) {
                inputs[position] = value as Word;
            }
            for (word, &input) in inputs.iter_mut().zip(question.inputs) {
                let signal = &question.model.signals[input];
                if let Some(range) =
                    signal.range.filter(|range| !range.contains(Value::from_word(signal.ty.kind(), *word)))
                {
                    *word = range.min.word();
                }
            }
            let ticks = 1 + leap(system, frame);
            match stretches.last_mut().filter(|last| last.inputs == inputs) {
                Some(last) => last.ticks += ticks,
                None => stretches.push(Stretch { inputs: inputs.clone(), ticks }),
            }
        }
        stretches
    }

    fn run(&self, start: Start, stretches: &[Stretch], goals: &[Goal]) {
        let (board, question) = (self.board, self.board.question);
        let mut goals: Vec<usize> =
            goals.iter().map(|goal| goal.target).filter(|&target| board.is_open(target)).collect();
        let seeks_trap = goals.iter().any(|&target| !matches!(question.targets[target], Target::Slot(_)));
        let (mut memory, mut before) = (self.memory(start), Vec::new());
        for (index, stretch) in stretches.iter().enumerate() {
            for (&input, &word) in question.inputs.iter().zip(&stretch.inputs) {
                memory[question.step.layout.signal(input)] = word;
            }
            let (mut ticks, mut attempt) = (0, FIRST_LEAP);
            while ticks < stretch.ticks {
                ticks += 1;
                if goals.is_empty() || board.over.load(Relaxed) {
                    return;
                }
                if seeks_trap || ticks == attempt {
                    before.clone_from(&memory);
                }
                let trap = question.step.advance(&mut memory, &mut [], 1).err();
                let assumed = match trap {
                    None => question.assumption.is_none_or(|slot| memory[slot] != 0),
                    Some(_) => seeks_trap && board.tick.is_assumed(&before, &stretch.inputs),
                };
                for target in goals.extract_if(.., |target| assumed && question.targets[*target].is_met(&memory, trap))
                {
                    let stretches = [&stretches[..index], &[Stretch { ticks, ..stretch.clone() }]].concat();
                    board.close(target, Finding::Reached(Witness { start, stretches, ideal: false }));
                }
                if trap.is_some() || !assumed {
                    return goals.iter().take(1).for_each(|&target| board.targets[target].blocked.store(true, Relaxed));
                }
                if ticks == attempt {
                    let leapt = horizon::horizon(question.step, &before, &memory).min(stretch.ticks - ticks);
                    horizon::leap(&before, &mut memory, leapt);
                    ticks += leapt;
                    attempt = ticks + if leapt > 0 { FIRST_LEAP } else { (ticks / 8).clamp(FIRST_LEAP, 256) };
                }
            }
        }
    }
}

fn leap(system: &System, frame: &Frame) -> u64 {
    let length = system.inputs.iter().zip(frame).find(|(input, _)| input.position.is_none());
    length.and_then(|(_, &length)| length).map_or(0, |length| length as u64)
}

impl Target {
    fn is_met(self, memory: &[Word], trap: Option<Trap>) -> bool {
        match self {
            Target::Slot(slot) => trap.is_none() && memory[slot] != 0,
            Target::Trap(sought) => trap == Some(sought),
            Target::Site(site) => trap.is_some_and(|trap| trap.site == site),
        }
    }
}
