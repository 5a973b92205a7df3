//! Strings, which only FMUs take and give.

use crate::builder::Builder;
use crate::codes;
use crate::report::error;
use ironbird_diagnostic::Span;
use ironbird_ir::model::{ExprId, ExprKind, Role, Type};

impl Builder<'_> {
    pub fn text_literal(&mut self, text: &str, span: Span) -> ExprId {
        let (ty, word) = (self.model.text_type(), self.model.intern(text));
        self.literal(ty, word, span)
    }

    /// All strings that the project does not write share one word, so two of them must never be compared.
    pub fn check_text_comparison(&mut self, left: ExprId, right: ExprId, span: Span) {
        let is_text = matches!(self.ty(left), Type::Enum(id) if self.model.enums[id].is_text());
        if is_text && !self.is_written_text(left) && !self.is_written_text(right) {
            let diagnostic = error(codes::TYPE_MISMATCH, span, "two strings that FMUs give cannot be compared");
            self.complain(diagnostic.hint("compare each with a string in quotes"));
        }
    }

    fn is_written_text(&self, expr: ExprId) -> bool {
        match self.model.exprs[expr].kind {
            ExprKind::Const(_) => true,
            // An FMU refuses an input that is any other string.
            ExprKind::Signal(signal) | ExprKind::Prev(signal) => {
                matches!(self.model.signals[signal].role, Role::Input | Role::Param | Role::Local)
            }
            ExprKind::If(_, then, otherwise) => self.is_written_text(then) && self.is_written_text(otherwise),
            _ => false,
        }
    }
}
