//! Writing a signal, and checking its range.

use super::Lowering;
use crate::model::{Assignment, ExprKind, Role, SignalId};
use crate::op::{Binary, Unary};
use crate::step::{Block, Problem, Purpose, Slot, Statement, Subject, TermId, Trap};
use crate::{Kind, Value};
use ironbird_diagnostic::Span;

impl Lowering<'_> {
    /// The caller publishes the targets.
    pub(super) fn assign(&mut self, assignment: &Assignment, out: &mut Block) {
        let Assignment { target, index, value, span } = *assignment;
        let Some(index) = index else {
            let value = self.value(value);
            return self.store(target, value, span, out);
        };
        let (mut position, mut value) = (self.position(index), self.value(value));
        if self.model.signals[target].range.is_some() {
            position = self.set_aside(position, out).1;
            let slot;
            (slot, value) = self.set_aside(value, out);
            self.check_range(target, slot, value, span, out);
        }
        out.push(Statement::StoreAt { first: self.written_slot(target), len: index.len, index: position, value });
    }

    /// The gate and the write of `x = if gate then value else prev x`, if there is nothing to do while the gate is shut.
    /// That holds for a bus's own signals: only their equations change them, so what they keep has been checked.
    pub(super) fn as_latch(&mut self, equation: &Assignment) -> Option<(TermId, Assignment)> {
        let (exprs, target) = (&self.model.exprs, equation.target);
        let ExprKind::If(gate, value, held) = exprs[equation.value].kind else { return None };
        let signal = &self.model.signals[target];
        let initial = match signal.initial.map(|initial| exprs[initial].kind) {
            None => Value::from_word(signal.ty.kind(), 0),
            Some(ExprKind::Const(initial)) => initial,
            Some(_) => return None,
        };
        let is_latch = matches!(exprs[gate].kind, ExprKind::Signal(gate) if gate != target)
            && matches!(exprs[held].kind, ExprKind::Prev(held) if held == target)
            && equation.index.is_none()
            && signal.role == Role::Probe
            && self.model.is_bus(signal.instance)
            && !self.shadows.contains(target)
            && signal.range.is_none_or(|range| range.contains(initial));
        is_latch.then(|| (self.value(gate), Assignment { value, ..*equation }))
    }

    pub(super) fn store(&mut self, signal: SignalId, value: TermId, span: Span, out: &mut Block) {
        let slot = self.written_slot(signal);
        out.push(Statement::Store(slot, value));
        if self.model.signals[signal].range.is_some() {
            let stored = if self.step.terms.as_const(value).is_some() { value } else { self.reload(signal, slot) };
            self.check_range(signal, slot, stored, span, out);
        }
    }

    /// A term is interned with one answer to whether it is static, so every load of a slot must give the same.
    pub(super) fn reload(&mut self, signal: SignalId, slot: Slot) -> TermId {
        let is_static = self.model.signals[signal].is_static() && slot == self.step.layout.signal(signal);
        let kind = self.kind(signal);
        self.step.terms.load(slot, kind, is_static)
    }

    pub(super) fn set_aside(&mut self, value: TermId, out: &mut Block) -> (Slot, TermId) {
        let kind: Kind = self.step.terms[value].kind;
        let slot = self.step.layout.add(Purpose::Scratch(kind));
        out.push(Statement::Store(slot, value));
        (slot, self.load(slot, kind))
    }

    fn check_range(&mut self, signal: SignalId, slot: Slot, value: TermId, span: Span, out: &mut Block) {
        let Some(range) = self.model.signals[signal].range else { return };
        let (min, max) = (self.step.terms.constant(range.min), self.step.terms.constant(range.max));
        let (below, above) = (self.total(Binary::Lt, value, min), self.total(Binary::Gt, value, max));
        let outside = self.total(Binary::Or, below, above);
        let excused = self.excused(signal, value);
        let mut refusal = Vec::new();
        self.require(excused, span, Subject::Signal(signal, slot), &mut refusal);
        self.branch(outside, refusal, Vec::new(), out);
    }

    pub(super) fn require(&mut self, condition: TermId, span: Span, subject: Subject, out: &mut Block) {
        let fault = Statement::Fault(Trap { site: self.site(span, subject), problem: Problem::Refused });
        let broken = self.step.terms.unary(Unary::Not, condition, None);
        self.branch(broken, vec![fault], Vec::new(), out);
    }
}
