//! Values that are known before the run lie in their signal's range.

use crate::builder::{Builder, Timing};
use crate::codes;
use crate::report::{Checked, error};
use ironbird_diagnostic::{Diagnostic, Span};
use ironbird_ir::model::{Role, SignalId};
use ironbird_ir::{Id, Value, Word};

impl Builder<'_> {
    /// The error for a value outside a signal's range, if it is.
    pub fn outside_range(&self, signal: SignalId, word: Word, span: Span) -> Option<Diagnostic> {
        let signal = &self.model.signals[signal];
        let range = signal.range.filter(|range| !range.contains(Value::from_word(signal.ty.kind(), word)))?;
        let [value, min, max] = [word, range.min.word(), range.max.word()].map(|word| self.model.show(signal.ty, word));
        Some(error(
            codes::OUT_OF_RANGE,
            span,
            format!("{value} is outside the range of `{}`, {min}..{max}", signal.name),
        ))
    }

    pub fn check_range(&mut self, signal: SignalId, word: Word, span: Span) -> Checked<()> {
        self.outside_range(signal, word, span).map_or(Ok(()), |diagnostic| self.refuse(diagnostic))
    }

    pub fn check_initial_values(&mut self) {
        for signal in (0..self.model.signals.len()).map(Id::new) {
            let instance = self.model.signals[signal].instance;
            if !self.scopes[instance.index()].misconfigured {
                let _ = self.at(self.site_in(instance, Timing::BeforeStart), |this| this.check_initial_value(signal));
            }
        }
    }

    fn check_initial_value(&mut self, id: SignalId) -> Checked<()> {
        let signal = &self.model.signals[id];
        // An FMU answers for its own start values, which are placed at the part's span.
        let is_foreign = self.scopes[signal.instance.index()].fmu.is_some();
        match signal.initial {
            Some(initial) if is_foreign && self.span(initial) == signal.span => Ok(()),
            Some(initial) => {
                let word = self.default_value(initial)?;
                self.check_range(id, word, self.span(initial))
            }
            None if is_foreign => Ok(()),
            None => {
                let hint = if signal.role == Role::Param {
                    "a parameter with no value is zero; give it one, as an argument or with `=`"
                } else {
                    "a signal starts at zero unless it says otherwise; add `=` and its initial value"
                };
                self.outside_range(id, 0, signal.span).map_or(Ok(()), |diagnostic| self.refuse(diagnostic.hint(hint)))
            }
        }
    }
}
