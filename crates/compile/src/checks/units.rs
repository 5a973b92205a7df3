//! Two signals that are plainly connected have the same unit, if both declare one.

use crate::builder::Builder;
use crate::codes;
use crate::report::error;
use ironbird_diagnostic::Span;
use ironbird_ir::model::{ExprId, ExprKind, SignalId};
use ironbird_ir::op::Unary;

impl Builder<'_> {
    /// The signal that an expression passes on unchanged. Of an array, it is any element.
    pub fn plain_source(&self, value: ExprId) -> Option<SignalId> {
        match self.model.exprs[value].kind {
            ExprKind::Signal(source) | ExprKind::Prev(source) | ExprKind::Element { first: source, .. } => Some(source),
            ExprKind::Unary(Unary::ToReal, widened) => self.plain_source(widened),
            _ => None,
        }
    }

    pub fn check_units(&mut self, target: SignalId, value: ExprId, span: Span) {
        let Some(source) = self.plain_source(value) else { return };
        let (target, source) = (&self.model.signals[target], &self.model.signals[source]);
        if let (Some(wanted), Some(found)) = (&target.unit, &source.unit)
            && !same_unit(wanted, found)
        {
            let message = format!("`{}` is in {found}, but `{}` is in {wanted}", source.name, target.name);
            self.complain(
                error(codes::UNIT_MISMATCH, span, message).hint("convert the value, with a factor in an equation"),
            );
        }
    }
}

pub fn same_unit(a: &str, b: &str) -> bool {
    without_spaces(a).eq(without_spaces(b))
}

fn without_spaces(unit: &str) -> impl Iterator<Item = char> {
    unit.chars().filter(|character| !character.is_whitespace())
}
