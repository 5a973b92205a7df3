//! A step's real constants, in a table. One in memory is an operand, where one in the code takes two instructions.

use ironbird_ir::step::{Node, Step};
use ironbird_ir::{Kind, Word};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Reals {
    pub words: Vec<Word>,
    pub positions: FxHashMap<Word, usize>,
}

impl Reals {
    pub fn of(step: &Step) -> Self {
        let mut reals = Reals::default();
        for term in step.terms.all().filter(|term| term.kind == Kind::Real) {
            if let Node::Const(word) = term.node {
                reals.positions.insert(word, reals.words.len());
                reals.words.push(word);
            }
        }
        reals
    }
}
