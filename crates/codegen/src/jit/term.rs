//! Terms as Cranelift values. Each operator must do exactly what `ironbird_ir::op` does.

use super::function::{Translator, machine_type};
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value, types};
use ironbird_ir::Kind;
use ironbird_ir::op::{Binary, Field, INT_LIMIT, Unary, Undefined, Width};
use ironbird_ir::step::{Node, Problem, SiteId, TermId, Trap};

impl Translator<'_> {
    pub fn term(&mut self, id: TermId) -> Value {
        let terms = &self.step.terms;
        let kind = terms[id].kind;
        match terms[id].node {
            Node::Const(word) if kind == Kind::Real => self.real(word),
            Node::Const(word) => self.builder.ins().iconst(machine_type(kind), word as i64),
            Node::Load(slot) => self.load(slot, kind),
            Node::LoadAt { first, index, .. } => {
                let index = self.term(index);
                let base = self.indexed(index);
                self.load_from(base, first, kind)
            }
            Node::Unary(op, a, site) => {
                let value = self.term(a);
                self.unary(op, terms[a].kind, value, site)
            }
            Node::Binary(op, a, b, site) => {
                // Only the latest load can become an operand.
                let early = terms.as_const(a).map(|_| self.term(b));
                let (left, right) = (self.term(a), early.unwrap_or_else(|| self.term(b)));
                let divisor = terms.as_const(b).filter(|&b| matches!(op, Binary::Div | Binary::Rem) && b as i64 > 1);
                match terms[a].kind {
                    Kind::Int if let Some(divisor) = divisor => self.divide_by_constant(op, left, right, divisor),
                    Kind::Real => self.on_reals(op, left, right, site),
                    Kind::Bool | Kind::Int => self.on_ints(op, left, right, site),
                }
            }
            Node::If(condition, a, b) if self.is_flat([a, b]) => self.select(condition, [a, b], kind),
            Node::If(condition, then, otherwise) => self.choose(condition, [then, otherwise], kind),
            Node::Finite(a, site) => {
                let value = self.term(a);
                // Zero for any finite value, and NaN otherwise.
                let difference = self.builder.ins().fsub(value, value);
                let is_nan = self.builder.ins().fcmp(FloatCC::Unordered, difference, difference);
                self.undefined_if(is_nan, site, Undefined::NotFinite);
                value
            }
            Node::Bounded(a, len, site) => {
                let index = self.term(a);
                let outside = self.builder.ins().icmp_imm_u(IntCC::UnsignedGreaterThanOrEqual, index, i64::from(len));
                self.trap_if(outside, Trap { site, problem: Problem::IndexOutOfBounds });
                index
            }
        }
    }

    /// Ends the present block by going to `yes` or `no`.
    pub fn branch(&mut self, condition: TermId, yes: Block, no: Block) {
        let terms = &self.step.terms;
        match terms[condition].node {
            Node::Unary(Unary::Not, a, _) => self.branch(a, no, yes),
            Node::Binary(op @ (Binary::And | Binary::Or), a, b, _) => {
                let undecided = self.new_block();
                if op == Binary::And {
                    self.branch(a, undecided, no)
                } else {
                    self.branch(a, yes, undecided)
                }
                self.builder.switch_to_block(undecided);
                self.branch(b, yes, no);
            }
            Node::If(test, then, otherwise) => {
                let arms = [then, otherwise].map(|arm| match terms.as_const(arm) {
                    Some(word) => (if word != 0 { yes } else { no }, None),
                    None => (self.new_block(), Some(arm)),
                });
                self.branch(test, arms[0].0, arms[1].0);
                for (block, arm) in arms.into_iter().filter_map(|(block, arm)| Some((block, arm?))) {
                    self.builder.switch_to_block(block);
                    self.branch(arm, yes, no);
                }
            }
            _ => {
                let value = self.term(condition);
                self.builder.ins().brif(value, yes, &[], no, &[]);
            }
        }
    }

    /// Branches rather than selects: in a control system a condition seldom changes, and a select would wait for it.
    fn choose(&mut self, condition: TermId, arms: [TermId; 2], kind: Kind) -> Value {
        let [then, otherwise, next] = [(); 3].map(|()| self.new_block());
        self.branch(condition, then, otherwise);
        for (block, arm) in [then, otherwise].into_iter().zip(arms) {
            self.builder.switch_to_block(block);
            let value = self.term(arm);
            self.builder.ins().jump(next, &[value.into()]);
        }
        let chosen = self.builder.append_block_param(next, machine_type(kind));
        self.builder.switch_to_block(next);
        chosen
    }

    fn undefined_if(&mut self, condition: Value, site: SiteId, undefined: Undefined) {
        self.trap_if(condition, Trap { site, problem: Problem::Undefined(undefined) });
    }

    fn equals(&mut self, value: Value, constant: i64) -> Value {
        self.builder.ins().icmp_imm_s(IntCC::Equal, value, constant)
    }

    fn unary(&mut self, op: Unary, kind: Kind, a: Value, site: Option<SiteId>) -> Value {
        if let Some(site) = site {
            let overflows = if op == Unary::ToInt {
                let [low, high] = [-INT_LIMIT, INT_LIMIT].map(|limit| self.builder.ins().f64const(limit));
                let below = self.builder.ins().fcmp(FloatCC::LessThan, a, low);
                let above = self.builder.ins().fcmp(FloatCC::GreaterThanOrEqual, a, high);
                self.builder.ins().bor(below, above)
            } else {
                self.equals(a, i64::MIN)
            };
            self.undefined_if(overflows, site, Undefined::Overflow);
        }
        let ins = self.builder.ins();
        match (op, kind) {
            (Unary::Not, _) => ins.bxor_imm_u(a, 1),
            (Unary::Neg, Kind::Int) => ins.ineg(a),
            (Unary::Abs, Kind::Int) => ins.iabs(a),
            (Unary::Neg, _) => ins.fneg(a),
            (Unary::Abs, _) => ins.fabs(a),
            (Unary::ToReal, _) => ins.fcvt_from_sint(types::F64, a),
            (Unary::ToInt, _) => ins.fcvt_to_sint_sat(types::I64, a),
            (Unary::Floor, _) => ins.floor(a),
            (Unary::Ceil, _) => ins.ceil(a),
            (Unary::Sqrt, _) => ins.sqrt(a),
            (Unary::Call(function), _) => self.call(function.native() as *const (), &[a], types::F64),
            (Unary::Nearest, _) => {
                let whole = ins.nearest(a);
                self.builder.ins().fcvt_to_sint_sat(types::I64, whole)
            }
            (Unary::Field(field), _) => self.field(field, a),
            (Unary::ToBits(Width::Double), _) => ins.bitcast(types::I64, MemFlagsData::new(), a),
            (Unary::FromBits(Width::Double), _) => ins.bitcast(types::F64, MemFlagsData::new(), a),
            (Unary::ToBits(Width::Single), _) => {
                let single = ins.fdemote(types::F32, a);
                let bits = self.builder.ins().bitcast(types::I32, MemFlagsData::new(), single);
                self.builder.ins().uextend(types::I64, bits)
            }
            (Unary::FromBits(Width::Single), _) => {
                let bits = ins.ireduce(types::I32, a);
                let single = self.builder.ins().bitcast(types::F32, MemFlagsData::new(), bits);
                self.builder.ins().fpromote(types::F64, single)
            }
        }
    }

    fn field(&mut self, field: Field, a: Value) -> Value {
        let shifts = field.shifts().into_iter().enumerate().filter(|&(_, shift)| shift > 0);
        shifts.fold(a, |value, (step, shift)| match (step, field.is_signed) {
            (1, true) => self.builder.ins().sshr_imm_u(value, i64::from(shift)),
            (1, false) => self.builder.ins().ushr_imm_u(value, i64::from(shift)),
            _ => self.builder.ins().ishl_imm_u(value, i64::from(shift)),
        })
    }

    fn on_ints(&mut self, op: Binary, a: Value, b: Value, site: Option<SiteId>) -> Value {
        match (op, site) {
            (Binary::Add | Binary::Sub | Binary::Mul, Some(site)) => {
                let ins = self.builder.ins();
                let (result, overflows) = match op {
                    Binary::Add => ins.sadd_overflow(a, b),
                    Binary::Sub => ins.ssub_overflow(a, b),
                    _ => ins.smul_overflow(a, b),
                };
                self.undefined_if(overflows, site, Undefined::Overflow);
                return result;
            }
            (_, Some(site)) => {
                let by_zero = self.equals(b, 0);
                self.undefined_if(by_zero, site, Undefined::DivisionByZero);
                if op == Binary::Div {
                    let (least, negates) = (self.equals(a, i64::MIN), self.equals(b, -1));
                    let overflows = self.builder.ins().band(least, negates);
                    self.undefined_if(overflows, site, Undefined::Overflow);
                }
            }
            (_, None) => {}
        }
        let ins = self.builder.ins();
        match op {
            Binary::And => ins.band(a, b),
            Binary::Or => ins.bor(a, b),
            Binary::Xor => ins.bxor(a, b),
            Binary::Add => ins.iadd(a, b),
            Binary::Sub => ins.isub(a, b),
            Binary::Mul => ins.imul(a, b),
            Binary::Div => ins.sdiv(a, b),
            Binary::Rem => ins.srem(a, b),
            Binary::Min => ins.smin(a, b),
            Binary::Max => ins.smax(a, b),
            _ => ins.icmp(comparison(op).0, a, b),
        }
    }

    /// Counters and times are not negative, and then a multiplication does for a division by a constant.
    fn divide_by_constant(&mut self, op: Binary, a: Value, b: Value, divisor: u64) -> Value {
        let [signed, unsigned, next] = [(); 3].map(|()| self.new_block());
        self.builder.set_cold_block(signed);
        let negative = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, a, 0);
        self.builder.ins().brif(negative, signed, &[], unsigned, &[]);
        self.builder.switch_to_block(unsigned);
        let result = match op {
            Binary::Div => self.quotient(a, divisor),
            _ if divisor.is_power_of_two() => self.builder.ins().band_imm_u(a, divisor as i64 - 1),
            _ => {
                let quotient = self.quotient(a, divisor);
                let whole = self.builder.ins().imul(quotient, b);
                self.builder.ins().isub(a, whole)
            }
        };
        self.builder.ins().jump(next, &[result.into()]);
        self.builder.switch_to_block(signed);
        let result = self.on_ints(op, a, b, None);
        self.builder.ins().jump(next, &[result.into()]);
        let result = self.builder.append_block_param(next, types::I64);
        self.builder.switch_to_block(next);
        result
    }

    fn quotient(&mut self, a: Value, divisor: u64) -> Value {
        if divisor.is_power_of_two() {
            return self.builder.ins().ushr_imm_u(a, i64::from(divisor.ilog2()));
        }
        let (factor, shift) = reciprocal(divisor);
        let factor = self.builder.ins().iconst(types::I64, factor as i64);
        let high = self.builder.ins().umulhi(a, factor);
        self.builder.ins().ushr_imm_u(high, i64::from(shift))
    }

    fn on_reals(&mut self, op: Binary, a: Value, b: Value, site: Option<SiteId>) -> Value {
        if let Some(site) = site {
            let zero = self.builder.ins().f64const(0.0);
            let by_zero = self.builder.ins().fcmp(FloatCC::Equal, b, zero);
            self.undefined_if(by_zero, site, Undefined::DivisionByZero);
        }
        let ins = self.builder.ins();
        match op {
            Binary::Add => ins.fadd(a, b),
            Binary::Sub => ins.fsub(a, b),
            Binary::Mul => ins.fmul(a, b),
            Binary::Div => ins.fdiv(a, b),
            Binary::Min | Binary::Max => {
                let (less, more) = if op == Binary::Min { (a, b) } else { (b, a) };
                let first = ins.fcmp(FloatCC::LessThan, less, more);
                self.builder.ins().select(first, a, b)
            }
            Binary::Call(function) => self.call(function.native() as *const (), &[a, b], types::F64),
            _ => ins.fcmp(comparison(op).1, a, b),
        }
    }
}

/// For a divisor from 2 and any `a` below 2^63, the quotient is the high word of `a * factor`, shifted right. This is
/// Granlund and Montgomery's rounded-up reciprocal.
fn reciprocal(divisor: u64) -> (u64, u32) {
    let shift = (divisor - 1).ilog2();
    ((1u128 << (64 + shift)).div_ceil(divisor.into()) as u64, shift)
}

fn comparison(op: Binary) -> (IntCC, FloatCC) {
    match op {
        Binary::Eq => (IntCC::Equal, FloatCC::Equal),
        Binary::Ne => (IntCC::NotEqual, FloatCC::NotEqual),
        Binary::Lt => (IntCC::SignedLessThan, FloatCC::LessThan),
        Binary::Le => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
        Binary::Gt => (IntCC::SignedGreaterThan, FloatCC::GreaterThan),
        Binary::Ge => (IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual),
        _ => unreachable!("{op:?} does not apply to operands of this kind"),
    }
}

#[cfg(test)]
mod tests {
    use super::reciprocal;

    #[test]
    fn a_reciprocal_gives_the_quotient_on_both_sides_of_a_multiple() {
        let (mut rng, most) = (fastrand::Rng::with_seed(1), i64::MAX as u64);
        let edges = (1..63).flat_map(|bit| [1 << bit, (1 << bit) + 1, (2 << bit) - 1]);
        let drawn: Vec<u64> = (0..2000).map(|at| (rng.u64(..=most) >> (at % 63)).max(2)).collect();
        for divisor in edges.chain(drawn) {
            let ((factor, shift), last) = (reciprocal(divisor), most - most % divisor);
            for a in [0, divisor - 1, divisor, last - 1, last, most, rng.u64(..=most)] {
                assert_eq!(
                    (u128::from(a) * u128::from(factor)) >> (64 + shift),
                    (a / divisor).into(),
                    "{a} / {divisor}"
                );
            }
        }
    }
}
