//! `require`: a component's conditions on its parameters.

use crate::builder::{Builder, Site, Timing};
use crate::codes;
use crate::report::{Checked, error};
use ironbird_ir::model::{Constraint, Type};
use ironbird_syntax::ast;

impl Builder<'_> {
    /// False if one is broken. The equations may rely on it, so they are then not worth checking.
    pub fn meets_requires(&mut self, members: &[ast::Member]) -> bool {
        for member in members {
            if let ast::Member::Require(require) = member {
                let _ = self.at(Site { timing: Timing::BeforeStart, ..self.site }, |this| this.require(require));
            }
        }
        self.guessing || !self.scopes[self.site.instance.index()].misconfigured
    }

    fn require(&mut self, require: &ast::Require) -> Checked<()> {
        let condition = self.typed(&require.condition, Type::Bool)?;
        self.require_static(condition, "a `require`")?;
        let (instance, message) = (self.site.instance, self.about_instance(&require.message.value));
        if self.default_value(condition)? != 0 {
            self.model.constraints.push(Constraint { condition, message });
            return Ok(());
        }
        self.scopes[instance.index()].misconfigured = true;
        let (stated, part) = (require.condition.span, self.model.instances[instance].span);
        self.refuse(if instance == self.root() || self.namespace.is_library(stated) {
            error(codes::UNMET_REQUIRE, stated, message)
        } else {
            error(codes::UNMET_REQUIRE, part, message).related(stated, "required here")
        })
    }

    /// Says which part a message is about.
    pub(super) fn about_instance(&self, message: &str) -> String {
        match self.model.instances[self.site.instance].path.as_str() {
            "" => message.to_owned(),
            path => format!("in `{path}`: {message}"),
        }
    }
}
