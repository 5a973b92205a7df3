//! Dispatches on a machine's state once a tick, where the step says it twice.

use super::function::Translator;
use super::statement::Exit;
use cranelift_codegen::ir::Block;
use ironbird_ir::step::{Node, Slot, Statement};

impl Translator<'_> {
    /// A machine switches on its state twice, for its transitions and for its equations. Unless it took a
    /// transition, the first can go straight to the second's case. Tells whether these two are such a pair.
    pub fn machine(&mut self, transitions: &Statement, equations: &Statement, next: Block) -> bool {
        let (Statement::Switch { value, first, cases }, Statement::Switch { value: again, first: same, cases: later }) =
            (transitions, equations)
        else {
            return false;
        };
        let Node::Load(slot) = self.step.terms[*value].node else { return false };
        if (value, first, cases.len()) != (again, same, later.len())
            || !cases.iter().all(|case| stores_last(case, slot))
        {
            return false;
        }
        let exit = Exit { next, changed: None };
        let (redispatch, targets) =
            (self.new_block(), later.iter().map(|case| self.arm_block(case, exit)).collect::<Vec<_>>());
        self.builder.set_cold_block(redispatch);
        self.switch(
            *value,
            *first,
            cases,
            |case| Exit { next: targets[case], changed: Some((slot, redispatch)) },
            next,
        );
        self.fresh.clear();
        self.builder.switch_to_block(redispatch);
        let outer = std::mem::replace(&mut self.cold, true);
        self.dispatch(*value, *first, &targets, next);
        self.cold = outer;
        self.arms(targets.into_iter().zip(later).map(|(block, case)| (block, &case[..], exit)));
        true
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
