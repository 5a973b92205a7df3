//! Dispatches on a machine's state once a tick, where the step says it twice.

use super::function::Translator;
use super::statement::Exit;
use cranelift_codegen::ir::{Block, InstBuilder};
use ironbird_ir::step::{Node, Purpose, Slot, Statement};

/// The most statements of one machine that are translated more than once.
const MOST_COPIED: usize = 256;

impl Translator<'_> {
    /// A machine switches on its state for its transitions, stores its defaults, and switches again for its equations.
    /// A state that takes no transition runs straight on into its own copy of these, which saves two jumps in three.
    /// If `later` is the rest of such a machine, this tells how many of its statements that is.
    pub fn machine(&mut self, transitions: &Statement, later: &[&Statement], next: Block) -> Option<usize> {
        let Statement::Switch { value, first, cases } = transitions else { return None };
        let Node::Load(slot) = self.step.terms[*value].node else { return None };
        let is_default = |statement: &&&Statement| matches!(statement, Statement::Store(to, _) if *to != slot);
        let (defaults, rest) = later.split_at(later.iter().take(MOST_COPIED).take_while(is_default).count());
        let second @ Statement::Switch { value: again, first: same, cases: equations } = rest.first()? else {
            return None;
        };
        let mut copied = defaults.len() * cases.len();
        second.visit(&mut |_| copied += 1);
        if (value, first, cases.len()) != (again, same, equations.len())
            || !matches!(self.step.layout.purpose(slot), Purpose::Signal(_))
            || copied > MOST_COPIED
            || !cases.iter().all(|case| stores_last(case, slot))
        {
            return None;
        }
        let (exit, changed) = (Exit { next, changed: None }, self.new_block());
        let staying: Vec<Block> = cases.iter().map(|_| self.new_block()).collect();
        self.switch(*value, *first, cases, |case| Exit { next: staying[case], changed: Some((slot, changed)) }, next);
        for (block, equations) in staying.into_iter().zip(equations) {
            self.resume_with(block, defaults);
            let arm = self.arm_block(equations, exit);
            self.builder.ins().jump(arm, &[]);
            self.arms([(arm, &equations[..], exit)]);
        }
        let outer = std::mem::replace(&mut self.cold, true);
        self.builder.set_cold_block(changed);
        self.resume_with(changed, defaults);
        self.switch(*value, *first, equations, |_| exit, next);
        self.cold = outer;
        Some(defaults.len() + 1)
    }

    fn resume_with(&mut self, block: Block, statements: &[&Statement]) {
        self.fresh.clear();
        self.builder.switch_to_block(block);
        self.statements(statements);
    }
}

pub(super) fn stores_directly(block: &[Statement], slot: Slot) -> bool {
    block.iter().any(|statement| matches!(*statement, Statement::Store(stored, _) if stored == slot))
}

/// Whether every store to a slot stands in a block after which `block` ends, so that [`Exit::changed`] sees it.
fn stores_last(block: &[Statement], slot: Slot) -> bool {
    let Some((last, earlier)) = block.split_last().filter(|_| !stores_directly(block, slot)) else { return true };
    let can_store = |statement: &Statement| {
        let mut found = false;
        statement.visit(&mut |inner| match *inner {
            Statement::Store(stored, _) => found |= stored == slot,
            Statement::StoreAt { first, len, .. } => found |= (first..first + len as usize).contains(&slot),
            Statement::Call(..) => found = true,
            _ => {}
        });
        found
    };
    !earlier.iter().any(can_store)
        && match last {
            Statement::If(_, then, otherwise) => stores_last(then, slot) && stores_last(otherwise, slot),
            Statement::Switch { cases, .. } => cases.iter().all(|case| stores_last(case, slot)),
            _ => !can_store(last),
        }
}
