//! Finds the ports of foreign parts that no tick has to exchange.

use crate::foreign::Flow;
use crate::model::{ExprKind, Model};
use crate::step::{Node, Slot, Statement, Step};

pub(super) fn mark_idle_ports(model: &Model, step: &mut Step) {
    if step.links.is_empty() {
        return;
    }
    let (read, written) = (read_slots(model, step), written_slots(step));
    for binding in step.links.iter_mut().flat_map(|link| &mut link.bindings) {
        let used = if binding.flow == Flow::Output { &read } else { &written };
        binding.idle = !used[binding.slots()].contains(&true);
    }
}

fn mark(slots: &mut [bool], first: Slot, len: u32) {
    slots[first..first + len as usize].fill(true);
}

/// The model has the expressions of every scenario, so this does not depend on which of them are selected.
fn read_slots(model: &Model, step: &Step) -> Vec<bool> {
    let mut read = vec![false; step.image.len()];
    for expr in model.exprs.values() {
        match expr.kind {
            ExprKind::Signal(signal) | ExprKind::Prev(signal) => read[step.layout.signal(signal)] = true,
            ExprKind::Element { first, index, .. } => mark(&mut read, step.layout.signal(first), index.len),
            _ => {}
        }
    }
    for term in step.terms.all() {
        match term.node {
            Node::Load(slot) => read[slot] = true,
            Node::LoadAt { first, len, .. } => mark(&mut read, first, len),
            _ => {}
        }
    }
    read
}

fn written_slots(step: &Step) -> Vec<bool> {
    let mut written = vec![false; step.image.len()];
    for statement in step.tick() {
        statement.visit(&mut |statement| match *statement {
            Statement::Store(slot, _) => written[slot] = true,
            Statement::StoreAt { first, len, .. } => mark(&mut written, first, len),
            Statement::Call(part, _) => {
                let outputs = step.links[part].bindings.iter().filter(|binding| binding.flow == Flow::Output);
                outputs.for_each(|output| mark(&mut written, output.slot, output.len));
            }
            Statement::If(..) | Statement::Switch { .. } | Statement::Fault(_) | Statement::Start(..) => {}
        });
    }
    written
}
