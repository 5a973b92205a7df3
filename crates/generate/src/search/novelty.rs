//! Tells whether a state has anything about it that search has not seen: a signal's value, or a pair of them.

use crate::stage::Stage;
use ironbird_ir::Word;
use ironbird_ir::model::{Role, SignalId, Type};
use ironbird_ir::step::Slot;

/// Features share a table of 2^24 bits. A collision only costs a snapshot.
const TABLE_BITS: u32 = 24;
/// A signal is paired with this many on either side. The signals of a part stand together.
const NEIGHBOURS: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Novelty {
    None,
    Pair,
    Value,
}

pub(super) struct Features {
    /// Each with its class of values when it was last looked at.
    watched: Vec<(Slot, Type, Word)>,
    /// From here on they are the progress of formulas, which bears on every part.
    formulas: usize,
    seen: Vec<u64>,
}

/// Small ints each have their own class, and larger numbers share one with those of about their size.
fn class(ty: Type, word: Word) -> Word {
    match ty {
        Type::Int if (word as i64).unsigned_abs() > 256 => (word as i64 as f64).to_bits() >> 48 << 16,
        Type::Real if f64::from_bits(word).abs() < 1e-6 => 0,
        Type::Real => word >> 50,
        _ => word,
    }
}

impl Features {
    pub fn new(stage: &Stage) -> Self {
        let own = stage.model.signals.iter().filter(|(_, signal)| {
            matches!(signal.role, Role::Output | Role::Var | Role::ActiveState) && signal.ty != Type::Duration
        });
        let watch = |signal: SignalId| (stage.slot(signal), stage.model.signals[signal].ty, Word::MAX);
        let mut watched: Vec<_> = own.map(|(id, _)| watch(id)).collect();
        let formulas = watched.len();
        watched.extend(stage.coverage.progress.iter().chain(&stage.coverage.lacks).copied().map(watch));
        Features { watched, formulas, seen: vec![0; 1 << (TABLE_BITS - 6)] }
    }

    pub fn look(&mut self, memory: &[Word]) -> Novelty {
        let mut changed = Vec::new();
        for (position, (slot, ty, last)) in self.watched.iter_mut().enumerate() {
            let class = class(*ty, memory[*slot]);
            changed.extend((std::mem::replace(last, class) != class).then_some(position));
        }
        let mut novelty = Novelty::None;
        for position in changed {
            let feature = self.feature(position);
            if self.is_new(feature) {
                novelty = Novelty::Value;
            }
            if self.watched[position].1 == Type::Real {
                continue;
            }
            let near = position.saturating_sub(NEIGHBOURS)..(position + NEIGHBOURS).min(self.watched.len());
            let first_formulas = self.formulas..(self.formulas + NEIGHBOURS).min(self.watched.len());
            for other in near.chain(first_formulas) {
                if self.watched[other].1 != Type::Real && self.is_new(feature.wrapping_mul(self.feature(other))) {
                    novelty = novelty.max(Novelty::Pair);
                }
            }
        }
        novelty
    }

    fn feature(&self, position: usize) -> u64 {
        let mixed =
            (self.watched[position].2 ^ (position as u64) << 40).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) | 1
    }

    fn is_new(&mut self, feature: u64) -> bool {
        let place = (feature >> (64 - TABLE_BITS)) as usize;
        let (word, bit) = (&mut self.seen[place / 64], 1 << (place % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }
}
