//! `prev` and the edges, and the followers that remember an expression for them.

use super::{Place, Term};
use crate::builder::{Builder, Timing};
use crate::codes;
use crate::declare::Blueprint;
use crate::report::{Checked, error};
use ironbird_diagnostic::Span;
use ironbird_ir::model::{Assignment, ExprId, ExprKind, Role, SignalId, Task, Type, Work};
use ironbird_ir::op::{Binary, Unary};
use ironbird_syntax::ast;

/// How much of an expression's text goes into its follower's name.
const NAME_LENGTH: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Rising,
    Falling,
    Changed,
}

impl Builder<'_> {
    pub(super) fn prev(&mut self, operand: &ast::Expr, span: Span) -> Checked<Term> {
        let term = self.term(operand)?;
        self.previous(term, operand.span, span)
    }

    /// The value that `term`, written at `written`, had in the instance's step before this one.
    pub(super) fn previous(&mut self, term: Term, written: Span, span: Span) -> Checked<Term> {
        let place = match self.site.timing {
            Timing::BeforeStart => return self.no_history(span),
            Timing::BetweenTicks => self.observe(term, written, span)?.1,
            Timing::InTick => {
                if let Some(earlier) = self.earlier_state(&term, span) {
                    return Ok(Term::Scalar(earlier));
                }
                Place { prev: true, ..self.remembered(term, written)? }
            }
        };
        Ok(self.read(place, span))
    }

    pub(super) fn edge(&mut self, edge: Edge, operand: &ast::Expr, span: Span) -> Checked<ExprId> {
        let value = if edge == Edge::Changed { self.scalar(operand)? } else { self.typed(operand, Type::Bool)? };
        let (now, before) = if self.site.timing == Timing::BetweenTicks {
            let (now, before) = self.observe(Term::Scalar(value), operand.span, span)?;
            (self.signal(now.first, false, span), self.signal(before.first, false, span))
        } else {
            // The present value is computed in place, so that a machine can follow what its sibling writes.
            let again = Term::Scalar(self.copy(value)?);
            let before = self.previous(again, operand.span, span)?;
            (value, self.elements(before, span)?[0])
        };
        let (holds, fails) = match edge {
            Edge::Changed => return Ok(self.binary(Binary::Ne, now, before, span)),
            Edge::Rising => (now, before),
            Edge::Falling => (before, now),
        };
        let fails = self.unary(Unary::Not, fails, span);
        Ok(self.binary(Binary::And, holds, fails, span))
    }

    fn no_history<T>(&mut self, span: Span) -> Checked<T> {
        self.refuse(error(codes::NOT_CONSTANT, span, "this value is needed before the first tick, which has no past"))
    }

    /// A state's path is a comparison with its machine's signal, which needs no follower.
    fn earlier_state(&mut self, term: &Term, span: Span) -> Option<ExprId> {
        let &Term::Scalar(test) = term else { return None };
        let ExprKind::Binary(Binary::Eq, active, position) = self.model.exprs[test].kind else { return None };
        let ExprKind::Signal(active) = self.model.exprs[active].kind else { return None };
        (self.model.signals[active].role == Role::ActiveState).then(|| {
            let active = self.signal(active, true, span);
            self.binary(Binary::Eq, active, position, span)
        })
    }

    /// Signals that hold the value of `term` from one step of the instance to the next.
    fn remembered(&mut self, term: Term, span: Span) -> Checked<Place> {
        let plain = match &term {
            Term::Signals(place) if place.shift.is_none() && !place.prev => place.clone(),
            Term::Scalar(scalar) if let ExprKind::Signal(signal) = self.model.exprs[*scalar].kind => {
                Place::new(signal, Vec::new())
            }
            _ => return self.follow(term, span),
        };
        if self.holds_between_steps(plain.first) {
            return Ok(plain);
        }
        let key = (self.site.instance, plain.first, plain.len());
        if let Some(&first) = self.followed.get(&key) {
            return Ok(Place { first, ..plain });
        }
        let follower = self.follow(term, span)?;
        self.followed.insert(key, follower.first);
        Ok(follower)
    }

    /// Whether one tick of the system ago, a signal still had its value of the instance's last step.
    fn holds_between_steps(&self, signal: SignalId) -> bool {
        let signal = &self.model.signals[signal];
        let is_slow = self.model.instances[self.site.instance].period > self.model.tick;
        !(signal.is_static() || is_slow && signal.role == Role::Input)
    }

    /// Followers of the value of `term` in the latest tick, and in the one before.
    fn observe(&mut self, term: Term, written: Span, span: Span) -> Checked<(Place, Place)> {
        let now = self.follow(term, written)?;
        let earlier = self.read(Place { prev: true, ..now.clone() }, span);
        Ok((now, self.follow(earlier, span)?))
    }

    /// New signals that take the value of `term` in every step of the instance.
    pub(super) fn follow(&mut self, term: Term, span: Span) -> Checked<Place> {
        let (ty, shape) = (self.element_type(&term), term.shape().to_vec());
        let values = self.elements(term, span)?;
        let name = format!("({:.NAME_LENGTH$})", self.namespace.sources.text(span).lines().next().unwrap_or_default());
        let unit = self.plain_source(values[0]).and_then(|source| self.model.signals[source].unit.clone());
        let blueprint = Blueprint { unit: unit.as_deref(), ..self.blueprint(&name, Role::Follower, ty, span) };
        let place = self.add_signals(blueprint, shape, &[])?;
        for (target, value) in place.signals().zip(values) {
            let work = Work::Equation(Assignment { target, index: None, value, span });
            self.followers.push(Task { instance: self.site.instance, work });
        }
        Ok(place)
    }
}
