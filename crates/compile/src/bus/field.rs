//! Where a signal's bits lie in a frame's words, and which frames carry it.

use super::circuit::{Circuit, Gate};
use ironbird_formats::can::{Layout, Selector};
use ironbird_ir::Value;
use ironbird_ir::model::{ExprId, SignalId, Type};
use ironbird_ir::op::{Binary, Field, Unary};
use rustc_hash::FxHashMap;

/// Bits that stand together both in a word and in their signal.
pub struct Run {
    pub word: usize,
    in_word: u32,
    in_signal: u32,
    len: u32,
}

pub fn runs(layout: Layout) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for piece in layout.pieces() {
        let (word, in_word) = (piece.byte / 8, piece.byte as u32 % 8 * 8 + piece.in_byte);
        match runs.last_mut() {
            Some(run)
                if (run.word, run.in_word + run.len, run.in_signal + run.len) == (word, in_word, piece.in_signal) =>
            {
                run.len += piece.bits;
            }
            _ => runs.push(Run { word, in_word, in_signal: piece.in_signal, len: piece.bits }),
        }
    }
    runs
}

/// The bits of a message's multiplexers, and the gates that have been worked out from them.
#[derive(Default)]
pub struct Pages {
    pub multiplexers: FxHashMap<usize, SignalId>,
    known: Vec<(Selector, SignalId)>,
}

impl Circuit<'_, '_> {
    pub fn field(&mut self, value: ExprId, from: u32, len: u32, to: u32) -> ExprId {
        let field = Field { from: from as u8, len: len as u8, to: to as u8, is_signed: false };
        self.unary(Unary::Field(field), value, Type::Int)
    }

    pub fn byte(&mut self, words: &[SignalId], byte: usize) -> ExprId {
        let word = self.now(words[byte / 8]);
        self.field(word, byte as u32 % 8 * 8, 8, 0)
    }

    /// A signal's bits, or with `is_signed` the number that they stand for in two's complement.
    pub fn extract(&mut self, words: &[SignalId], layout: Layout, is_signed: bool) -> ExprId {
        let runs = runs(layout).into_iter().map(|run| {
            let is_signed = is_signed && run.in_signal + run.len == layout.bits;
            let field = Field { from: run.in_word as u8, len: run.len as u8, to: run.in_signal as u8, is_signed };
            let word = self.now(words[run.word]);
            self.unary(Unary::Field(field), word, Type::Int)
        });
        let runs: Vec<_> = runs.collect();
        self.joined(Binary::Xor, &runs)
    }

    /// The bits of a raw value, in their place in a word.
    pub fn deposit(&mut self, raw: SignalId, run: &Run) -> ExprId {
        let raw = self.now(raw);
        self.field(raw, run.in_signal, run.len, run.in_word)
    }

    /// Flips those bits of a signal that are set in `flips`, which fills in a signal that is still 0.
    pub fn flip(&mut self, words: &mut [SignalId], gate: Gate, position: usize, flips: SignalId) {
        let signal = &self.message.signals[position];
        for run in runs(signal.layout) {
            let (word, bits) = (self.now(words[run.word]), self.deposit(flips, &run));
            let flipped = self.op(word, Binary::Xor, bits);
            words[run.word] = self.latch(&format!("with {}", signal.name), gate, 0, flipped);
        }
    }

    /// Words from bytes. A value that is no byte is a fault, even if it was injected.
    pub fn pack(&mut self, bytes: &[SignalId], gate: Gate) -> Vec<SignalId> {
        let mut fields = Vec::new();
        for (position, &byte) in (0..).zip(bytes) {
            let value = self.now(byte);
            let checked = self.latch(&format!("byte {position}"), gate, 0, value);
            self.limit(checked, Value::Int(0), Value::Int(255));
            let checked = self.now(checked);
            fields.push(self.field(checked, 0, 8, position % 8 * 8));
        }
        let words = fields.chunks(8).map(|fields| {
            let word = self.joined(Binary::Xor, fields);
            self.latch("packed", gate, 0, word)
        });
        words.collect()
    }

    /// When the frame carries the signals that a selector stands for.
    pub fn page(&mut self, pages: &mut Pages, selector: Option<&Selector>) -> Gate {
        let selector = selector?;
        if let Some(&(_, gate)) = pages.known.iter().find(|(known, _)| known == selector) {
            return Some(gate);
        }
        let bits = pages.multiplexers[&selector.multiplexer];
        let tests = selector.values.iter().map(|values| {
            let (low, high) = (self.now(bits), self.now(bits));
            let low = self.with(low, Binary::Ge, *values.start().min(&(i64::MAX as u64)));
            let high = self.with(high, Binary::Le, *values.end().min(&(i64::MAX as u64)));
            self.op(low, Binary::And, high)
        });
        let tests: Vec<_> = tests.collect();
        let (is_selected, message) = (self.joined(Binary::Or, &tests), self.message);
        let own = self.define("page", is_selected);
        let outer = self.page(pages, message.signals[selector.multiplexer].selector.as_ref());
        let gate = self.both("page", outer, Some(own))?;
        pages.known.push((selector.clone(), gate));
        Some(gate)
    }
}
