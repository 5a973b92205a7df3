//! Statements as Cranelift blocks.

use super::function::Translator;
use super::machine::stores_directly;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, types};
use cranelift_frontend::Switch;
use ironbird_ir::op::Binary;
use ironbird_ir::step::{Node, Problem, Purpose, Slot, Statement, TermId, Trap};

/// Up to this many cases are found by comparing, which is predicted better than a jump through a table.
const COMPARED_CASES: usize = 4;

/// Where a block of statements goes when it ends.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub next: Block,
    /// Where it goes instead if it ends by changing this slot.
    pub changed: Option<(Slot, Block)>,
}

impl Translator<'_> {
    /// Leaves the builder in a block that follows them.
    pub fn statements(&mut self, statements: &[&Statement]) {
        let mut rest = statements;
        while let [statement, later @ ..] = rest {
            rest = later;
            if !matches!(statement, Statement::If(..) | Statement::Switch { .. }) {
                self.straight(statement);
            } else if let Some((condition, trap)) = as_check(statement) {
                let (trapped, next) = (self.trap_block(trap), self.new_block());
                self.branch(condition, trapped, next);
                self.builder.switch_to_block(next);
            } else {
                let next = self.new_block();
                match self.machine(statement, later, next) {
                    Some(count) => rest = &later[count..],
                    None => self.choice(statement, Exit { next, changed: None }),
                }
                self.fresh.clear();
                self.builder.switch_to_block(next);
            }
        }
    }

    fn straight(&mut self, statement: &Statement) {
        match *statement {
            Statement::Store(slot, value)
                if let Node::Binary(Binary::Or, old, event, _) = self.step.terms[value].node
                    && self.step.terms[old].node == Node::Load(slot)
                    && self.is_piece =>
            {
                let event = self.term(event);
                self.raise(slot, event);
            }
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
            Statement::If(..) | Statement::Switch { .. } => unreachable!("these branch"),
        }
    }

    /// Ends the present block with an `If` or a `Switch`.
    fn choice(&mut self, statement: &Statement, exit: Exit) {
        match *statement {
            Statement::If(condition, ref then, ref otherwise) => {
                // A bus's gate is shut in most ticks, or there would be none.
                let is_gate = otherwise.is_empty() && matches!(self.step.terms[condition].node, Node::Load(_));
                let outer = self.cold;
                self.cold |= self.changes_state(then) || is_gate;
                let yes = self.arm_block(then, exit);
                self.cold = outer;
                let no = self.arm_block(otherwise, exit);
                self.branch(condition, yes, no);
                self.cold |= is_gate;
                self.arms([(yes, &then[..], exit), (no, otherwise, exit)]);
                self.cold = outer;
            }
            Statement::Switch { value, first, ref cases } => {
                self.switch(value, first, cases, |_| exit, exit.next);
            }
            _ => unreachable!("only these branch"),
        }
    }

    pub fn switch(
        &mut self,
        value: TermId,
        first: i64,
        cases: &[Vec<Statement>],
        exit: impl Fn(usize) -> Exit,
        otherwise: Block,
    ) {
        if let Node::Load(slot) = self.step.terms[value].node {
            self.switched.insert(slot);
        }
        let targets: Vec<Block> = cases.iter().enumerate().map(|(at, case)| self.arm_block(case, exit(at))).collect();
        self.dispatch(value, first, &targets, otherwise);
        self.arms(targets.into_iter().zip(cases).enumerate().map(|(at, (block, case))| (block, &case[..], exit(at))));
    }

    /// Whether a block takes a transition, logs atoms or stops the loop. Few ticks do, so it is laid out of their way.
    fn changes_state(&self, block: &[Statement]) -> bool {
        block.iter().any(|statement| match *statement {
            Statement::Store(slot, _) => {
                let logs = self.step.watch.as_ref().is_some_and(|watch| slot == watch.changed);
                logs || slot == self.step.layout.stop || self.switched.contains(&slot)
            }
            _ => false,
        })
    }

    pub fn arm_block(&mut self, arm: &[Statement], exit: Exit) -> Block {
        if arm.is_empty() { exit.next } else { self.new_block() }
    }

    pub fn arms<'s>(&mut self, arms: impl IntoIterator<Item = (Block, &'s [Statement], Exit)>) {
        let (fresh, cold) = (std::mem::take(&mut self.fresh), self.cold);
        for (block, arm, mut exit) in arms {
            let Some((last, earlier)) = arm.split_last() else { continue };
            self.builder.switch_to_block(block);
            self.fresh.clone_from(&fresh);
            self.cold = cold || self.changes_state(arm);
            if let Some((_, changed)) = exit.changed.filter(|&(slot, _)| stores_directly(arm, slot)) {
                exit = Exit { next: changed, changed: None };
            }
            let pairs = exit.changed.is_none() && matches!(earlier.last(), Some(Statement::Switch { .. }));
            if matches!(last, Statement::If(..) | Statement::Switch { .. }) && as_check(last).is_none() && !pairs {
                self.statements(&earlier.iter().collect::<Vec<_>>());
                self.choice(last, exit);
            } else {
                self.statements(&arm.iter().collect::<Vec<_>>());
                self.builder.ins().jump(exit.next, &[]);
            }
        }
        self.cold = cold;
    }

    fn dispatch(&mut self, value: TermId, first: i64, targets: &[Block], mut otherwise: Block) {
        if let Node::Load(slot) = self.step.terms[value].node
            && let (Purpose::Signal(_), Some(&last)) = (self.step.layout.purpose(slot), targets.last())
        {
            otherwise = last;
        }
        let value = self.term(value);
        let targets = (first..).zip(targets.iter().copied()).filter(|&(_, block)| block != otherwise);
        if targets.clone().count() > COMPARED_CASES {
            let mut switch = Switch::new();
            targets.for_each(|(case, block)| switch.set_entry(case as u128, block));
            return switch.emit(&mut self.builder, value, otherwise);
        }
        for (case, block) in targets {
            let (matches, rest) = (self.builder.ins().icmp_imm_s(IntCC::Equal, value, case), self.new_block());
            self.builder.ins().brif(matches, block, &[], rest, &[]);
            self.builder.switch_to_block(rest);
        }
        self.builder.ins().jump(otherwise, &[]);
    }
}

/// The condition and trap of a statement that only faults or goes on.
fn as_check(statement: &Statement) -> Option<(TermId, Trap)> {
    match statement {
        Statement::If(condition, then, otherwise) if otherwise.is_empty() => match then[..] {
            [Statement::Fault(trap)] => Some((*condition, trap)),
            _ => None,
        },
        _ => None,
    }
}
