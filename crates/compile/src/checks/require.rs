//! `require`: a component's conditions on its parameters.

use crate::builder::{Builder, Site, Timing};
use crate::codes;
use crate::report::{Checked, error};
use ironbird_diagnostic::Span;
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
            let span = self.in_own_text(require.condition.span);
            self.model.constraints.push(Constraint { condition, message, span, counts_time: false });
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

    /// A place in the library gives way to the user's part that brought it in.
    pub(super) fn in_own_text(&self, span: Span) -> Span {
        let instances = &self.model.instances;
        let parts = std::iter::successors(Some(self.site.instance), |&part| instances[part].parent);
        let mut places = std::iter::once(span).chain(parts.map(|part| instances[part].span));
        places.find(|&place| !self.namespace.is_library(place)).unwrap_or(span)
    }

    /// Says which part a message is about.
    pub(super) fn about_instance(&self, message: &str) -> String {
        match self.model.instances[self.site.instance].path.as_str() {
            "" => message.to_owned(),
            path => format!("in `{path}`: {message}"),
        }
    }
}
