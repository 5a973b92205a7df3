//! `measure`: one figure for a whole case, kept up to date by the scenario's rig.

use super::Draft;
use crate::builder::Builder;
use crate::codes;
use crate::report::{Checked, error};
use crate::stand_in::codes::BAD_MEASURE;
use ironbird_diagnostic::Span;
use ironbird_ir::model::{Assignment, ExprId, ExprKind, Role, SignalId, Task, Type, Work};
use ironbird_ir::op::{Binary, Unary};
use ironbird_syntax::ast;

const KINDS: [&str; 5] = ["peak", "minimum", "mean", "integral", "time_in"];

impl<'a> Builder<'a> {
    pub(super) fn measure(&mut self, name: &'a ast::Name, value: &ast::Expr, draft: &mut Draft) -> Checked<()> {
        if self.declared(name).is_some() {
            return self.refuse(error(codes::DUPLICATE, name.span, format!("the name `{}` is taken", name.text)));
        }
        let (kind, operand) = self.measured(value)?;
        let (name, span) = (name.text.as_str(), value.span);
        let unit = self.plain_source(operand).and_then(|source| self.model.signals[source].unit.clone());
        let signal = match kind {
            "peak" => self.extreme(name, Binary::Max, operand, span)?,
            "minimum" => self.extreme(name, Binary::Min, operand, span)?,
            "time_in" => {
                let [tick, none] = [self.model.tick as u64, 0].map(|time| self.literal(Type::Duration, time, span));
                let spent = self.choose(operand, tick, none, span);
                self.total(name, spent, span)?
            }
            _ => self.weighted(name, kind == "mean", operand, span)?,
        };
        self.model.signals[signal].unit = unit.map(|unit| if kind == "integral" { unit + "*s" } else { unit });
        self.adopt_followers(draft);
        draft.measured.extend(draft.followed.iter().chain([&signal]));
        self.locals.insert(name, signal);
        draft.scenario.measures.push(signal);
        Ok(())
    }

    fn measured(&mut self, value: &ast::Expr) -> Checked<(&'static str, ExprId)> {
        if let ast::ExprKind::Call { function, bounds: None, args } = &value.kind
            && let (Some(&kind), [operand]) = (KINDS.iter().find(|&&kind| kind == function.text), &args[..])
        {
            let operand = match kind {
                "time_in" => self.typed(operand, Type::Bool)?,
                "mean" | "integral" => self.typed(operand, Type::Real)?,
                _ => self.scalar(operand).and_then(|found| match self.ty(found) {
                    Type::Int | Type::Duration => Ok(found),
                    _ => self.convert(found, Type::Real),
                })?,
            };
            return Ok((kind, operand));
        }
        let hint = format!("write one of `{}(x)`", KINDS.join("(x)`, `"));
        self.refuse(error(BAD_MEASURE, value.span, "this is not a measure").hint(hint))
    }

    /// A signal that is 0 until the first tick, and then whatever `next` makes of its previous value.
    fn accumulator(
        &mut self,
        name: &str,
        ty: Type,
        span: Span,
        next: impl FnOnce(&mut Self, ExprId) -> ExprId,
    ) -> Checked<SignalId> {
        let target = self.add_signals(self.blueprint(name, Role::Follower, ty, span), Vec::new(), &[])?.first;
        let previous = self.node(ExprKind::Prev(target), ty, span);
        let (unstarted, zero, next) = (self.is_tick(0, span), self.literal(ty, 0, span), next(self, previous));
        let value = self.choose(unstarted, zero, next, span);
        let work = Work::Equation(Assignment { target, index: None, value, span });
        self.followers.push(Task { instance: self.root(), work });
        Ok(target)
    }

    fn is_tick(&mut self, tick: i64, span: Span) -> ExprId {
        let now = self.node(ExprKind::Time, Type::Duration, span);
        let then = self.literal(Type::Duration, (tick * self.model.tick) as u64, span);
        self.binary(Binary::Eq, now, then, span)
    }

    fn extreme(&mut self, name: &str, op: Binary, operand: ExprId, span: Span) -> Checked<SignalId> {
        let again = self.copy(operand)?;
        self.accumulator(name, self.ty(operand), span, |this, previous| {
            let (is_first, so_far) = (this.is_tick(1, span), this.binary(op, previous, again, span));
            this.choose(is_first, operand, so_far, span)
        })
    }

    fn total(&mut self, name: &str, operand: ExprId, span: Span) -> Checked<SignalId> {
        self.accumulator(name, self.ty(operand), span, |this, previous| {
            this.binary(Binary::Add, previous, operand, span)
        })
    }

    /// The sum over the ticks, divided by their number for a mean, and otherwise by the ticks in a second.
    fn weighted(&mut self, name: &str, is_mean: bool, operand: ExprId, span: Span) -> Checked<SignalId> {
        let sum = self.total(&format!("sum({name})"), operand, span)?;
        self.accumulator(name, Type::Real, span, |this, _| {
            let time = if is_mean { this.node(ExprKind::Time, Type::Int, span) } else { this.int(1_000_000_000, span) };
            let [time, tick] = [time, this.int(this.model.tick, span)]
                .map(|count| this.node(ExprKind::Unary(Unary::ToReal, count), Type::Real, span));
            let (sum, ticks) = (this.signal(sum, false, span), this.binary(Binary::Div, time, tick, span));
            this.binary(Binary::Div, sum, ticks, span)
        })
    }
}
