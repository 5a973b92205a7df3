//! The expressions that a debugger's user types, which see what the scenario's last step sees.

use super::Draft;
use crate::builder::Builder;
use crate::report::gather;
use ironbird_diagnostic::Span;
use ironbird_ir::debug::Questions;
use ironbird_syntax::ast;

#[derive(Clone, Debug)]
pub struct Prompt {
    /// The span of the scenario or path that is being debugged.
    pub scenario: Span,
    pub expressions: Vec<ast::Expr>,
}

impl Builder<'_> {
    pub(super) fn questions(&mut self, draft: &mut Draft) {
        let Some(prompt) = self.prompt.filter(|prompt| prompt.scenario == draft.scenario.span) else { return };
        let values = gather(prompt.expressions.iter().map(|written| {
            let term = self.term(written)?;
            self.elements(term, written.span)
        }));
        let followers = std::mem::take(&mut self.followers);
        draft.scenario.questions = Questions { values: values.unwrap_or_default(), followers };
    }
}
