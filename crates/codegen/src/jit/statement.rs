//! Statements as Cranelift blocks.

use super::function::Translator;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value, types};
use cranelift_frontend::Switch;
use ironbird_ir::step::{Problem, Statement, Trap};

/// Up to this many cases are found by comparing, which is predicted better than a jump through a table.
const COMPARED_CASES: usize = 4;

impl Translator<'_> {
    pub fn statement(&mut self, statement: &Statement) {
        match *statement {
            Statement::Store(slot, value) => {
                let value = self.term(value);
                self.store(slot, value);
            }
            Statement::StoreAt { first, index, value, .. } => {
                let (index, value) = (self.term(index), self.term(value));
                let base = self.indexed(index);
                self.store_to(base, first, value);
                self.fresh.clear();
            }
            Statement::If(condition, ref then, ref otherwise) => {
                let next = self.builder.create_block();
                if let (&[Statement::Fault(trap)], []) = (&then[..], &otherwise[..]) {
                    let trapped = self.trap_block(trap);
                    self.branch(condition, trapped, next);
                    return self.builder.switch_to_block(next);
                }
                let arms = [then, otherwise].map(|arm| (self.arm_block(arm, next), &arm[..]));
                self.branch(condition, arms[0].0, arms[1].0);
                self.arms(&arms, next);
            }
            Statement::Switch { value, first, ref cases } => {
                let (value, next) = (self.term(value), self.builder.create_block());
                let arms: Vec<_> = cases.iter().map(|case| (self.arm_block(case, next), &case[..])).collect();
                let targets = (first..).zip(arms.iter().map(|&(block, _)| block)).filter(|&(_, block)| block != next);
                self.dispatch(value, &targets.collect::<Vec<_>>(), next);
                self.arms(&arms, next);
            }
            Statement::Fault(trap) => {
                let always = self.builder.ins().iconst(types::I8, 1);
                self.trap_if(always, trap);
            }
            Statement::Call(part, site) => {
                let part = self.builder.ins().iconst(types::I64, part as i64);
                let failed = self.call(super::step_part as *const (), &[self.memory, self.host, part], types::I8);
                self.trap_if(failed, Trap { site, problem: Problem::Refused });
                self.fresh.clear();
            }
            Statement::Start(..) => unreachable!("parts start before the first tick"),
        }
    }

    fn arm_block(&mut self, arm: &[Statement], next: Block) -> Block {
        if arm.is_empty() { next } else { self.builder.create_block() }
    }

    fn arms(&mut self, arms: &[(Block, &[Statement])], next: Block) {
        let fresh = std::mem::take(&mut self.fresh);
        for &(block, arm) in arms.iter().filter(|&&(block, _)| block != next) {
            self.builder.switch_to_block(block);
            self.fresh.clone_from(&fresh);
            arm.iter().for_each(|statement| self.statement(statement));
            self.builder.ins().jump(next, &[]);
        }
        self.fresh.clear();
        self.builder.switch_to_block(next);
    }

    fn dispatch(&mut self, value: Value, targets: &[(i64, Block)], otherwise: Block) {
        if targets.len() > COMPARED_CASES {
            let mut switch = Switch::new();
            targets.iter().for_each(|&(case, block)| switch.set_entry(case as u128, block));
            return switch.emit(&mut self.builder, value, otherwise);
        }
        for &(case, block) in targets {
            let (matches, rest) =
                (self.builder.ins().icmp_imm_s(IntCC::Equal, value, case), self.builder.create_block());
            self.builder.ins().brif(matches, block, &[], rest, &[]);
            self.builder.switch_to_block(rest);
        }
        self.builder.ins().jump(otherwise, &[]);
    }
}
