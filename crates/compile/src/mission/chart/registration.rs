//! What a path says about itself, apart from its route.

use super::Drawing;
use crate::mission::codes::BAD_REGISTRATION;
use crate::report::{Checked, error};
use ironbird_ir::mission::{Category, Class, Path};
use ironbird_syntax::ast::{self, ExprKind, Name, RouteStepKind};

impl Drawing<'_, '_> {
    /// The path with no route yet.
    pub(super) fn register(&mut self, written: &ast::MissionPath) -> Checked<Path> {
        let changes_phases = written.route.iter().any(|step| {
            matches!(step.kind, RouteStepKind::Start(_) | RouteStepKind::Next(_) | RouteStepKind::Join { .. })
        });
        let category = match &written.category {
            Some(category) => self.one_of(category, "category", &Category::ALL, Category::name),
            None => Ok(if changes_phases { Category::Mission } else { Category::Operation }),
        };
        let frequency = written.frequency.as_ref().map(|frequency| self.frequency(frequency)).transpose();
        Ok(Path {
            name: written.name.value.clone(),
            doc: written.doc.clone().unwrap_or_default(),
            class: self.one_of(&written.class, "class", &Class::ALL, Class::name)?,
            category: category?,
            frequency: frequency?,
            legs: vec![Vec::new()],
            loops_to: None,
            triggers: Vec::new(),
            span: written.name.span,
        })
    }

    fn one_of<T: Copy>(&mut self, written: &Name, what: &str, all: &[T], name: fn(T) -> &'static str) -> Checked<T> {
        if let Some(&found) = all.iter().find(|&&one| name(one) == written.text) {
            return Ok(found);
        }
        let names: Vec<_> = all.iter().copied().map(name).collect();
        let unknown = error(BAD_REGISTRATION, written.span, format!("there is no {what} `{}`", written.text));
        self.refuse(unknown.hint(format!("it is one of `{}`", names.join("`, `"))))
    }

    fn frequency(&mut self, written: &ast::Expr) -> Checked<f64> {
        match *self.literal(written) {
            ExprKind::Int(count @ 1..) => Ok(count as f64),
            ExprKind::Real(rate) if rate > 0.0 => Ok(rate),
            _ => self.refuse(error(BAD_REGISTRATION, written.span, "a frequency is a positive number, such as `1e-5`")),
        }
    }
}
