//! Equations, and which signals a component may write.

use crate::builder::Builder;
use crate::codes;
use crate::expr::{Place, Term};
use crate::names::Entity;
use crate::report::{Checked, error};
use ironbird_diagnostic::Span;
use ironbird_ir::model::{Assignment, Role};
use ironbird_syntax::ast;

impl Builder<'_> {
    /// One assignment for each element.
    pub fn equation(&mut self, equation: &ast::Equation) -> Checked<Vec<Assignment>> {
        let (place, value) = (self.writable(&equation.target), self.term(&equation.value));
        self.assign(&place?, value?, equation.value.span, equation.span)
    }

    pub(super) fn assign(&mut self, place: &Place, value: Term, written: Span, span: Span) -> Checked<Vec<Assignment>> {
        self.make_room(0, 0, span)?;
        let values = self.fit(value, self.model.signals[place.first].ty, &place.shape, written)?;
        let assignments = place.signals().zip(values).map(|(target, value)| {
            self.check_units(target, value, span);
            Assignment { target, index: place.shift, value, span }
        });
        Ok(assignments.collect())
    }

    fn writable(&mut self, target: &ast::Target) -> Checked<Place> {
        let place = match self.target(target)? {
            Entity::Signal(place) => place,
            other => return self.refuse(other.mistaken(&target.path, "a signal that an equation can write")),
        };
        let signal = &self.model.signals[place.first];
        let (what, hint) = match (signal.role, signal.instance == self.site.instance) {
            _ if place.shift.is_some() && !place.shape.is_empty() => {
                ("a whole row, chosen at run time", "write its elements one by one")
            }
            (Role::Output | Role::Var, true) | (Role::Input, false) => return Ok(place),
            (Role::Input, true) => ("this component's own input", "declare it as a `var` or an `output`"),
            (Role::Param, true) => ("a parameter", "give its value where it is declared, or declare it as a `var`"),
            (Role::Param, false) => ("a parameter", "give it as an argument of the part"),
            _ => ("computed by the part", "an equation can write only a part's inputs"),
        };
        let message = format!("cannot write `{}`, which is {what}", self.namespace.sources.text(target.span));
        self.refuse(error(codes::NOT_WRITABLE, target.span, message).hint(hint))
    }
}
