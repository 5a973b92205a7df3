//! Operators on the bits of ints, as exact arithmetic.

use super::execute::Execution;
use crate::graph::{NodeId, Number};
use ironbird_ir::Word;
use ironbird_ir::op::{Binary, Field, Unary};
use ironbird_ir::step::{Node, TermId, Terms};

/// The bits that can be set in a term, whatever the memory holds.
pub(super) fn possible_bits(terms: &Terms, term: TermId) -> Word {
    match terms[term].node {
        Node::Const(word) => word,
        Node::Unary(Unary::Field(field), ..) => field.apply(Word::MAX),
        Node::Binary(Binary::Xor, a, b, _) | Node::If(_, a, b) => possible_bits(terms, a) | possible_bits(terms, b),
        _ => Word::MAX,
    }
}

impl Execution<'_> {
    /// So many bits of an int, as a number that is not negative.
    fn bits(&mut self, a: NodeId, from: u8, len: u8) -> NodeId {
        let (unit, size) = (self.graph.int(1 << from), self.graph.int(1 << len));
        let shifted = self.graph.div(a, unit);
        self.graph.modulo(shifted, size)
    }

    pub(super) fn field(&mut self, Field { from, len, to, is_signed }: Field, a: NodeId) -> NodeId {
        let mut value = self.bits(a, from, len);
        if is_signed || to + len == 64 {
            let is_positive = self.graph.at_most(value, (1 << (len - 1)) - 1);
            let negative = self.graph.sum(&[(value, 1)], -(1 << len));
            value = self.graph.ite(is_positive, value, negative);
        }
        self.graph.sum(&[(value, 1 << to)], 0)
    }

    /// The sum, less twice each bit that both have. Only the bits in `shared` can be such.
    pub(super) fn xor(&mut self, a: NodeId, b: NodeId, shared: Word) -> NodeId {
        let (mut parts, zero) = (vec![(a, 1), (b, 1)], self.graph.int(0));
        for bit in (0..64).filter(|bit| shared >> bit & 1 == 1) {
            let (x, y) = (self.bits(a, bit, 1), self.bits(b, bit, 1));
            let lacks = self.graph.at_most(x, 0);
            let weight: Number = if bit == 63 { -(1 << 63) } else { 1 << bit };
            parts.push((self.graph.ite(lacks, zero, y), -2 * weight));
        }
        self.graph.sum(&parts, 0)
    }
}
