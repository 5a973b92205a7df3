//! `let`: values that a scenario keeps for its later steps.

use super::Draft;
use crate::builder::Builder;
use crate::codes;
use crate::report::{Checked, error};
use ironbird_ir::model::{Role, SignalId, Type};
use ironbird_ir::scenario::Action;
use ironbird_syntax::ast;

impl<'a> Builder<'a> {
    /// A variable's first `let` declares it and gives its type.
    pub(super) fn keep(&mut self, name: &'a ast::Name, value: &ast::Expr, draft: &Draft) -> Checked<Action> {
        let value = self.scalar(value)?;
        let is_swept = |signal| draft.scenario.sweeps.iter().any(|sweep| sweep.target == signal);
        if let Some(&signal) = self.locals.get(name.text.as_str()).filter(|&&signal| !is_swept(signal)) {
            return Ok(Action::Let { signal, value: self.convert(value, self.model.signals[signal].ty)? });
        }
        if self.declared(name).is_some() {
            let message = format!("`{}` already stands for something else", name.text);
            return self.refuse(error(codes::DUPLICATE, name.span, message).hint("an input changes with `set`"));
        }
        // Scenarios share the signal, so that a thousand of them need no more memory than one.
        let key = (draft.local_name(name), self.ty(value));
        let shown = ast::Name { text: key.0.clone(), span: name.span };
        let known = self.variables.get(&key).copied();
        let signal = known.map_or_else(|| self.plain_signal(&shown, Role::Local, key.1), Ok)?;
        self.variables.insert(key, signal);
        self.locals.insert(&name.text, signal);
        Ok(Action::Let { signal, value })
    }

    /// A scalar that starts as false or zero.
    pub fn plain_signal(&mut self, name: &ast::Name, role: Role, ty: Type) -> Checked<SignalId> {
        let zero = self.literal(ty, 0, name.span);
        Ok(self.add_signals(self.blueprint(&name.text, role, ty, name.span), Vec::new(), &[zero])?.first)
    }
}
