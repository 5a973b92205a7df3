//! Choices without a jump, for a large tick: a processor remembers only some thousands of jumps.

use super::function::Translator;
use cranelift_codegen::ir::{InstBuilder, Value, types};
use ironbird_ir::Kind;
use ironbird_ir::step::TermId;

/// The cost of two arms from which a jump is cheaper. A choice of reals needs a short one anyway.
const FLAT_BOOLS: u32 = 32;
const FLAT_NUMBERS: u32 = 6;

impl Translator<'_> {
    /// Whether a choice is better made by working out both its arms.
    pub fn is_flat(&self, arms: [TermId; 2]) -> bool {
        let [then, otherwise] = arms.map(|arm| self.step.terms[arm]);
        let most = if then.kind == Kind::Bool { FLAT_BOOLS } else { FLAT_NUMBERS };
        self.is_piece && !then.can_trap && !otherwise.can_trap && then.cost.saturating_add(otherwise.cost) < most
    }

    pub fn select(&mut self, condition: TermId, [then, otherwise]: [TermId; 2], kind: Kind) -> Value {
        let (test, terms) = (self.term(condition), &self.step.terms);
        match (kind, terms.as_const(then), terms.as_const(otherwise)) {
            (Kind::Bool, _, Some(0)) => {
                let then = self.term(then);
                self.builder.ins().band(test, then)
            }
            (Kind::Bool, Some(1), _) => {
                let otherwise = self.term(otherwise);
                self.builder.ins().bor(test, otherwise)
            }
            (Kind::Int, Some(weight), Some(0)) if weight.is_power_of_two() => {
                let bit = self.builder.ins().uextend(types::I64, test);
                self.builder.ins().ishl_imm_u(bit, i64::from(weight.trailing_zeros()))
            }
            _ => {
                let (then, otherwise) = (self.term(then), self.term(otherwise));
                self.builder.ins().select(test, then, otherwise)
            }
        }
    }
}
