//! `set`, `tune`, `inject` and `clear`, and which signals each may change.

use super::Draft;
use crate::builder::{Builder, Lock};
use crate::codes;
use crate::expr::Place;
use crate::names::Entity;
use crate::report::{Checked, error, warning};
use ironbird_diagnostic::{Code, Span};
use ironbird_ir::model::{ExprId, Role, SignalId};
use ironbird_ir::scenario::Action;
use ironbird_syntax::ast;

impl Builder<'_> {
    pub fn set(&mut self, target: &ast::Target, value: &ast::Expr) -> Checked<Vec<Action>> {
        let place = self.step_target(target, codes::NOT_FREE)?;
        self.check_free(&place, target.span)?;
        let values = self.values_in_range(&place, value)?;
        Ok(values.into_iter().map(|(signal, value)| Action::Set { signal, value }).collect())
    }

    pub fn pulse(&mut self, target: &ast::Target, value: &ast::Expr) -> Checked<Action> {
        match self.set(target, value)?[..] {
            [Action::Set { signal, value }] => Ok(Action::Pulse { signal, value }),
            _ => self.refuse(error(codes::SHAPE_MISMATCH, target.span, "a `pulse` takes one signal, and not an array")),
        }
    }

    pub(super) fn tune(&mut self, target: &ast::Target, value: &ast::Expr, started: bool) -> Checked<Vec<Action>> {
        let place = self.step_target(target, codes::NOT_PARAMETER)?;
        let place = self.tunable(place, started, target.span)?;
        let values = self.values_in_range(&place, value)?;
        Ok(values.into_iter().map(|(signal, value)| Action::Tune { signal, value }).collect())
    }

    pub(super) fn inject(
        &mut self,
        target: &ast::Target,
        value: &ast::Expr,
        draft: &mut Draft,
    ) -> Checked<Vec<Action>> {
        let place = self.injectable(target)?;
        draft.injected.extend(place.signals());
        Ok(self.values(&place, value)?.into_iter().map(|(signal, value)| Action::Inject { signal, value }).collect())
    }

    pub(super) fn clear(&mut self, target: &ast::Target, draft: &mut Draft) -> Checked<Vec<Action>> {
        let place = self.injectable(target)?;
        if place.signals().filter(|signal| draft.injected.remove(signal)).count() == 0 {
            let message = format!("nothing is injected into `{}` here", self.namespace.sources.text(target.span));
            self.complain(warning(codes::NOTHING_INJECTED, target.span, message));
        }
        Ok(place.signals().map(|signal| Action::Clear { signal }).collect())
    }

    /// `code` is for a name that stands for no signal.
    pub fn step_target(&mut self, target: &ast::Target, code: &'static Code) -> Checked<Place> {
        match self.target(target)? {
            Entity::Signal(place) if place.shift.is_none() => Ok(place),
            Entity::Signal(_) => {
                self.refuse(error(codes::NOT_CONSTANT, target.span, "a step's target takes constant indices"))
            }
            other => {
                let message = format!("`{}` is {}, which a test cannot change", target.path, other.describe());
                self.refuse(error(code, target.span, message))
            }
        }
    }

    pub(super) fn check_free(&mut self, place: &Place, span: Span) -> Checked<()> {
        let name = self.namespace.sources.text(span);
        let writer = place.signals().find_map(|signal| self.facts[signal.index()].writer);
        let diagnostic = match (self.model.signals[place.first].role, writer) {
            (Role::Input, None) => return Ok(()),
            (Role::Input, Some(writer)) => {
                error(codes::NOT_FREE, span, format!("`{name}` is connected, so it is not free"))
                    .related(writer, "written here")
                    .hint("drive what it is connected to, or override it with `inject`")
            }
            (role, _) => error(codes::NOT_FREE, span, format!("`{name}` is not an input")).hint(how_to_change(role)),
        };
        self.refuse(diagnostic)
    }

    /// The parameter that a name stands for in `tune` and `sweep`, if it may change.
    pub(super) fn tunable(&mut self, place: Place, started: bool, span: Span) -> Checked<Place> {
        let place = self.start_parameter(&place).unwrap_or(place);
        let place = self.requested(place, span)?;
        let (name, role) = (self.namespace.sources.text(span), self.model.signals[place.first].role);
        if role != Role::Param {
            return self.refuse(
                error(codes::NOT_PARAMETER, span, format!("`{name}` is not a parameter")).hint(how_to_change(role)),
            );
        }
        for signal in place.signals() {
            let diagnostic = match self.facts[signal.index()].lock {
                Some(Lock::Always(fixed, what)) => {
                    error(codes::FIXED_PARAMETER, span, format!("`{name}` fixes {what}, so a test cannot change it"))
                        .related(fixed, "its value is needed here")
                }
                Some(Lock::OnceStarted(reader)) if started => {
                    error(codes::FIXED_PARAMETER, span, format!("`{name}` can change only before the first tick"))
                        .related(reader, "this reads it only at the start")
                        .hint("move this step to the start of the scenario")
                }
                _ => continue,
            };
            return self.refuse(diagnostic);
        }
        Ok(place)
    }

    fn injectable(&mut self, target: &ast::Target) -> Checked<Place> {
        let place = self.step_target(target, codes::NOT_INJECTABLE)?;
        self.check_overridable(&place, &target.path)?;
        let signal = &self.model.signals[place.first];
        let is_of_fault = self.model.fault_owning(place.first).is_some() && !signal.is_static();
        if is_of_fault || self.is_of_mission(place.first) {
            let owner = if is_of_fault { "fault" } else { "mission" };
            let message = format!("`{}` belongs to a {owner}, and not to the system", target.path);
            return self.refuse(error(codes::NOT_INJECTABLE, target.span, message));
        }
        if signal.is_static() {
            let message = format!("`{}` is not a signal that can be overridden", target.path);
            return self.refuse(error(codes::NOT_INJECTABLE, target.span, message).hint(how_to_change(signal.role)));
        }
        Ok(place)
    }

    fn values(&mut self, place: &Place, value: &ast::Expr) -> Checked<Vec<(SignalId, ExprId)>> {
        let term = self.term(value)?;
        let values = self.fit(term, self.model.signals[place.first].ty, &place.shape, value.span)?;
        for (signal, &element) in place.signals().zip(&values) {
            self.facts[signal.index()].driven = true;
            self.check_units(signal, element, value.span);
            let mut reads_changed = false;
            self.model.visit_reads(element, &mut |read, _| reads_changed |= (place.first..signal).contains(&read));
            if reads_changed {
                let message = "an array changes element by element, so its new value cannot read its earlier elements";
                return self.refuse(error(codes::MISPLACED, self.span(element), message));
            }
        }
        Ok(place.signals().zip(values).collect())
    }

    fn values_in_range(&mut self, place: &Place, value: &ast::Expr) -> Checked<Vec<(SignalId, ExprId)>> {
        let values = self.values(place, value)?;
        for &(signal, value) in &values {
            if let Some(word) = self.constant(value)?
                && let Some(diagnostic) = self.outside_range(signal, word, self.span(value))
            {
                let is_input = self.model.signals[signal].role == Role::Input;
                return self.refuse(if is_input {
                    diagnostic.hint("`inject` may leave the range")
                } else {
                    diagnostic
                });
            }
        }
        Ok(values)
    }
}

fn how_to_change(role: Role) -> &'static str {
    match role {
        Role::Input => "an input changes with `set`",
        Role::Param => "a parameter changes with `tune`",
        Role::Local => "a swept name keeps its value for the whole case",
        _ => "`inject` overrides what the system computes",
    }
}
