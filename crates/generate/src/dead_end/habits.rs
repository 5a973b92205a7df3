//! The changes of inputs that the assumptions have forced so far. They tend to be forced again, as an alive counter's.

use crate::player::Player;
use crate::search::Search;
use ironbird_ir::Word;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Habits {
    /// By the positions of the inputs.
    inputs: BTreeMap<usize, Habit>,
}

#[derive(Default)]
struct Habit {
    /// What each value was last changed to.
    successors: FxHashMap<Word, Word>,
    /// The value before the latest change.
    earlier: Word,
}

impl Habits {
    pub fn learn(&mut self, input: usize, from: Word, to: Word) {
        let habit = self.inputs.entry(input).or_default();
        habit.successors.insert(from, to);
        habit.earlier = from;
    }

    /// Each input that has had to change, with the value that followed its present one, or else that continues its ramp.
    pub fn guess(&self, player: &Player, search: &Search) -> Vec<(usize, Word)> {
        let guess = |(&input, habit): (&usize, &Habit)| {
            let id = player.stage.inputs[input];
            let (signal, present) = (&player.stage.model.signals[id], player.value(id));
            let onward = || search.onward(signal, habit.earlier, present).unwrap_or(habit.earlier);
            (input, habit.successors.get(&present).copied().unwrap_or_else(onward))
        };
        self.inputs.iter().map(guess).collect()
    }
}
