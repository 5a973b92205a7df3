//! A duration that counts time is a whole number of ticks.

use crate::builder::Builder;
use crate::codes;
use crate::report::{Checked, error};
use ironbird_diagnostic::Span;
use ironbird_ir::model::{Constraint, ExprId, Type};
use ironbird_ir::op::Binary;
use ironbird_ir::{Word, format_duration};

impl Builder<'_> {
    pub fn check_on_grid(&mut self, length: i64, tick: i64, span: Span) -> Checked<()> {
        let shown = format_duration;
        if length < 0 {
            return self.refuse(error(codes::OFF_GRID, span, format!("a length of time cannot be {}", shown(length))));
        }
        if length % tick == 0 {
            return Ok(());
        }
        let below = length - length % tick;
        let message = format!("{} is not a multiple of the tick, {}", shown(length), shown(tick));
        let hint = format!("the nearest multiples are {} and {}", shown(below), shown(below.saturating_add(tick)));
        self.refuse(error(codes::OFF_GRID, span, message).hint(hint))
    }

    /// Checks a static duration against the instance's period: now, and again whenever its parameters change.
    pub fn constrain_to_grid(&mut self, length: ExprId) -> Checked<()> {
        let span = self.span(length);
        let period = self.period(span)?;
        if let Some(constant) = self.constant(length)? {
            return self.check_on_grid(constant as i64, period, span);
        }
        let default = self.default_value(length)?;
        self.check_on_grid(default as i64, period, span)?;
        let (zero, tick) = (self.literal(Type::Duration, 0, span), self.literal(Type::Duration, period as Word, span));
        let (first, second) = (self.copy(length)?, self.copy(length)?);
        let rest = self.binary(Binary::Rem, first, tick, span);
        let tests = [self.binary(Binary::Eq, rest, zero, span), self.binary(Binary::Ge, second, zero, span)];
        let condition = self.reduce(Binary::And, &tests, span);
        let (text, period) = (self.namespace.sources.text(span), format_duration(period));
        let message =
            self.about_instance(&format!("`{text}` must be a multiple of the tick, {period}, and not negative"));
        self.model.constraints.push(Constraint { condition, message, span: self.in_own_text(span), counts_time: true });
        Ok(())
    }
}
