//! Open parameters: a sweep of one value, with the range in which a search may choose others.

use crate::builder::Builder;
use crate::mission::codes::BAD_OPEN;
use crate::report::{Checked, error, gather};
use ironbird_ir::model::Type;
use ironbird_ir::scenario::{Sweep, SweepValues};
use ironbird_ir::{Range, Value};
use ironbird_syntax::ast;

impl<'a> Builder<'a> {
    /// Without a value, it keeps its declared one if the range holds that, and otherwise takes the low end.
    pub(super) fn open(
        &mut self,
        written: &'a ast::Target,
        range: Option<&ast::Range>,
        value: Option<&ast::Expr>,
    ) -> Checked<(Sweep, Range)> {
        let operands: Vec<_> = range.iter().flat_map(|range| [&range.low, &range.high]).chain(value).collect();
        let mut exprs = gather(operands.iter().map(|operand| self.scalar(operand)))?;
        let target =
            if range.is_some() { self.sweep_target(written, &mut exprs)? } else { self.swept_signal(written)? };
        self.facts[target.index()].driven = true;
        let signal = self.model.signals[target].clone();
        if matches!(signal.ty, Type::Bool | Type::Enum(_)) {
            let message = format!("`{}` values have no ranges", self.type_name(signal.ty));
            return self.refuse(error(BAD_OPEN, written.span, message).hint("`sweep` tries each of them"));
        }
        let mut values = gather(exprs.into_iter().map(|expr| {
            let expr = self.convert(expr, signal.ty)?;
            let word = self.require_constant(expr, "an open parameter's range or value")?;
            self.check_range(target, word, self.span(expr)).map(|()| Value::from_word(signal.ty.kind(), word))
        }))?;
        let given = value.and_then(|_| values.pop());
        let Some(open) = range.map(|_| Range { min: values[0], max: values[1] }).or(signal.range) else {
            let diagnostic = error(BAD_OPEN, written.span, format!("`{}` has no range", signal.name));
            return self.refuse(diagnostic.hint("add one, as in `in 0..10`"));
        };
        let declared = signal.initial.map_or(Ok(0), |initial| self.on_defaults(initial)).ok();
        let declared =
            declared.map(|word| Value::from_word(signal.ty.kind(), word)).filter(|&value| open.contains(value));
        let default = given.or(declared).unwrap_or(open.min);
        if !open.contains(default) {
            let span = operands.last().map_or(written.span, |operand| operand.span);
            return self.refuse(error(
                BAD_OPEN,
                span,
                if open.min > open.max { "this range is empty" } else { "this lies outside the range" },
            ));
        }
        Ok((Sweep { target, values: SweepValues::List(vec![default]) }, open))
    }
}
