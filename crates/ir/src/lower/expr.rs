//! Expressions, with their checks made explicit.

use super::Lowering;
use crate::Kind;
use crate::model::{ExprId, ExprKind, Index, Role, SignalId};
use crate::op::{Binary, Unary};
use crate::step::{Node, Purpose, Statement, Subject, TermId};

/// When an expression is evaluated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    /// In every step of its instance.
    Always,
    /// In some of them.
    Sometimes,
    /// Between ticks, or for an initial value. `prev x` is x.
    Between,
    /// In an entry block at time 0, when the followers have no value yet.
    Entry,
    /// In a follower's expression, on behalf of such a block.
    Follower,
}

impl Lowering<'_> {
    /// A term that is never NaN or infinite.
    pub(super) fn value(&mut self, expr: ExprId) -> TermId {
        let term = self.term(expr);
        let term = self.checked(term, expr);
        self.hoisted(term)
    }

    pub(super) fn position(&mut self, index: Index) -> TermId {
        let position = self.value(index.position);
        let site = self.site(self.model.exprs[index.position].span, Subject::Expression);
        self.step.terms.bounded(position, index.len, site)
    }

    pub(super) fn during<T>(&mut self, phase: Phase, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.phase, phase);
        let lowered = lower(self);
        self.phase = outer;
        lowered
    }

    /// Lowers what a branch may skip.
    pub(super) fn guarded<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.during(if self.phase == Phase::Always { Phase::Sometimes } else { self.phase }, lower)
    }

    fn checked(&mut self, term: TermId, expr: ExprId) -> TermId {
        if !self.step.terms[term].unchecked {
            return term;
        }
        let site = self.site(self.model.exprs[expr].span, Subject::Expression);
        self.step.terms.finite(term, site)
    }

    /// Moves work on parameters alone out of the tick, unless that could trap where the tick would not.
    fn hoisted(&mut self, id: TermId) -> TermId {
        let term = self.step.terms[id];
        let safe = self.phase == Phase::Always || (self.phase == Phase::Sometimes && !term.can_trap);
        if !safe || !term.is_static || term.unchecked || matches!(term.node, Node::Const(_) | Node::Load(_)) {
            return id;
        }
        let step = &mut self.step;
        *self.prepared.entry(id).or_insert_with(|| {
            let slot = step.layout.add(Purpose::Prepared(term.kind));
            step.prepare.push(Statement::Store(slot, id));
            step.terms.load(slot, term.kind, false)
        })
    }

    /// Settles an operand once it is known whether its parent is static: if not, the operand is hoisted whole.
    fn operand(&mut self, term: TermId, expr: ExprId, parent_is_static: bool) -> TermId {
        if parent_is_static || !self.step.terms[term].is_static {
            return term;
        }
        let term = self.checked(term, expr);
        self.hoisted(term)
    }

    fn all_static(&self, terms: &[TermId]) -> bool {
        terms.iter().all(|&term| self.step.terms[term].is_static)
    }

    fn term(&mut self, id: ExprId) -> TermId {
        let expr = self.model.exprs[id];
        match expr.kind {
            ExprKind::Const(value) => self.step.terms.constant(value),
            ExprKind::Time => self.load(self.step.layout.time, Kind::Int),
            ExprKind::Signal(signal) => self.read(signal, false),
            ExprKind::Prev(signal) => self.read(signal, true),
            ExprKind::Element { first, index, prev } => self.element(first, index, prev),
            ExprKind::Bounded(index) => self.position(index),
            ExprKind::Unary(op, a) => {
                let mut term = self.term(a);
                if matches!(op, Unary::ToInt | Unary::Nearest | Unary::ToBits(_) | Unary::Call(_)) {
                    term = self.checked(term, a);
                }
                let partial = op.is_partial(self.step.terms[term].kind);
                let site = partial.then(|| self.site(expr.span, Subject::Expression));
                self.step.terms.unary(op, term, site)
            }
            ExprKind::Binary(op, a, b) => self.binary(id, op, a, b),
            ExprKind::If(condition, then, otherwise) => {
                let test = self.term(condition);
                let (a, b) = self.guarded(|this| (this.term(then), this.term(otherwise)));
                let is_static = self.all_static(&[test, a, b]);
                let test = self.operand(test, condition, is_static);
                let (a, b) =
                    self.guarded(|this| (this.operand(a, then, is_static), this.operand(b, otherwise, is_static)));
                self.step.terms.choose(test, a, b)
            }
        }
    }

    fn binary(&mut self, id: ExprId, op: Binary, left: ExprId, right: ExprId) -> TermId {
        let lazy = matches!(op, Binary::And | Binary::Or);
        let right_phase = if lazy && self.phase == Phase::Always { Phase::Sometimes } else { self.phase };
        let mut a = self.term(left);
        let mut b = self.during(right_phase, |this| this.term(right));
        if !matches!(op, Binary::Add | Binary::Sub | Binary::Mul) {
            b = self.checked(b, right);
            if op != Binary::Div {
                a = self.checked(a, left);
            }
        }
        let is_static = self.all_static(&[a, b]);
        let a = self.operand(a, left, is_static);
        let b = self.during(right_phase, |this| this.operand(b, right, is_static));
        let site = self.is_partial(op, b).then(|| self.site(self.model.exprs[id].span, Subject::Expression));
        self.step.terms.binary(op, a, b, site)
    }

    fn is_partial(&self, op: Binary, right: TermId) -> bool {
        let constant = self.step.terms.as_const(right);
        match (op, self.step.terms[right].kind) {
            (Binary::Add | Binary::Sub | Binary::Mul, kind) => kind == Kind::Int,
            (Binary::Div, Kind::Real) => constant.is_none_or(|divisor| f64::from_bits(divisor) == 0.0),
            (Binary::Div | Binary::Rem, _) => constant.is_none_or(|divisor| matches!(divisor as i64, 0 | -1)),
            _ => false,
        }
    }

    fn reads_history(&self, prev: bool) -> bool {
        prev && !matches!(self.phase, Phase::Between | Phase::Follower)
    }

    fn read(&mut self, signal: SignalId, prev: bool) -> TermId {
        if self.model.signals[signal].role == Role::Follower
            && matches!(self.phase, Phase::Entry | Phase::Follower)
            && let Some(&followed) = self.followers.get(&signal)
        {
            return self.during(Phase::Follower, |this| this.value(followed));
        }
        if self.reads_history(prev) {
            return self.load(self.prev_slot(signal), self.kind(signal));
        }
        match self.params.get(&signal) {
            Some(&param) => param,
            None => self.load(self.step.layout.signal(signal), self.kind(signal)),
        }
    }

    fn element(&mut self, first: SignalId, index: Index, prev: bool) -> TermId {
        let position = self.position(index);
        if let Some(element) = self.step.terms.as_const(position) {
            return self.read(first.offset(element as u32), prev);
        }
        let prev = self.reads_history(prev);
        let slot = if prev { self.prev_slot(first) } else { self.step.layout.signal(first) };
        let (kind, is_static) = (self.kind(first), !prev && self.model.signals[first].is_static());
        self.step.terms.load_at(slot, index.len, position, kind, is_static)
    }
}
