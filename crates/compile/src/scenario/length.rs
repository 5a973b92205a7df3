//! Lengths of time in steps. Those that are known before the run are checked here, and the rest as they run.

use super::Draft;
use crate::builder::Builder;
use crate::codes;
use crate::report::{Checked, error};
use ironbird_diagnostic::Span;
use ironbird_ir::Word;
use ironbird_ir::model::{ExprId, Role, Type};
use ironbird_ir::scenario::{Instruction, Scenario};
use ironbird_syntax::ast;

/// How many combinations of swept values a length is tried on.
const TRIALS: u64 = 10_000;

impl Builder<'_> {
    /// A duration of at least `least` ticks.
    pub(super) fn length_of_time(&mut self, written: &ast::Expr, least: i64, draft: &Draft) -> Checked<ExprId> {
        let length = self.typed(written, Type::Duration)?;
        let trials = self.sweeps_behind(length, draft);
        for trial in 0..trials.case_count().min(TRIALS) {
            let swept: Vec<_> = trials.swept(trial).collect();
            let known = |signal| swept.iter().find(|&&(target, _)| target == signal).map(|&(_, word)| word);
            if let Some(word) = self.constant_given(length, &known)? {
                self.check_length(word, least, written.span)?;
            }
        }
        Ok(length)
    }

    /// A scenario with only the sweeps whose values reach an expression unchanged.
    fn sweeps_behind(&self, expr: ExprId, draft: &Draft) -> Scenario {
        let mut read = Vec::new();
        self.model.visit_reads(expr, &mut |signal, _| read.push(signal));
        let is_intact = |target| {
            let changes = |instruction: &Instruction| super::changed(&instruction.action) == Some(target);
            self.model.signals[target].role == Role::Local || !draft.scenario.instructions.iter().any(changes)
        };
        let sweeps =
            draft.scenario.sweeps.iter().filter(|sweep| read.contains(&sweep.target) && is_intact(sweep.target));
        Scenario { sweeps: sweeps.cloned().collect(), repeats: 1, ..Scenario::default() }
    }

    fn check_length(&mut self, length: Word, least: i64, span: Span) -> Checked<()> {
        self.check_on_grid(length as i64, self.model.tick, span)?;
        if length as i64 / self.model.tick < least {
            let diagnostic = error(codes::EMPTY_WINDOW, span, "a check for no time judges nothing");
            return self.refuse(diagnostic.hint("leave out `for` to judge the latest tick"));
        }
        Ok(())
    }
}
