//! Signals, parameters and constants.

use crate::builder::{Builder, Lock, Timing};
use crate::codes;
use crate::expr::{Place, Term, size};
use crate::names::Entity;
use crate::report::{Checked, error, gather};
use ironbird_diagnostic::Span;
use ironbird_ir::model::{ExprId, InstanceId, Role, Signal, Type};
use ironbird_ir::{Range, Value};
use ironbird_syntax::ast;
use std::fmt::Write;

/// What the elements of an array, or a single signal, are made from.
#[derive(Clone, Copy)]
pub struct Blueprint<'b> {
    /// As seen from its instance.
    pub name: &'b str,
    pub instance: InstanceId,
    pub role: Role,
    pub ty: Type,
    pub unit: Option<&'b str>,
    pub range: Option<Range>,
    pub span: Span,
}

impl Builder<'_> {
    /// A blueprint in the present instance, with no unit and no range.
    pub fn blueprint<'b>(&self, name: &'b str, role: Role, ty: Type, span: Span) -> Blueprint<'b> {
        Blueprint { name, instance: self.site.instance, role, ty, unit: None, range: None, span }
    }

    /// Adds a run of signals. `initial` has one expression per element, or none.
    pub fn add_signals(&mut self, blueprint: Blueprint, shape: Vec<u32>, initial: &[ExprId]) -> Checked<Place> {
        let Blueprint { name, instance, role, ty, unit, range, span } = blueprint;
        self.make_room(size(&shape), 0, span)?;
        let first = self.model.signals.next_id();
        for element in 0..size(&shape) {
            let name = subscripted(self.qualified(instance, name), &shape, element);
            let (unit, initial) = (unit.map(str::to_owned), initial.get(element).copied());
            let id = self.add_signal(Signal { name, instance, role, ty, unit, range, initial, span });
            if role == Role::Param {
                self.facts[id.index()].default = initial.map_or(Some(0), |initial| self.on_defaults(initial).ok());
            }
            if let Some(initial) = initial {
                self.check_units(id, initial, self.model.exprs[initial].span);
            }
        }
        Ok(Place::new(first, shape))
    }

    pub fn declare_signal(&mut self, signal: &ast::Signal) -> Checked<Place> {
        let value = self.given_value(signal)?;
        let (ty, shape) = self.written_type(&signal.ty, value.as_ref().map(|(term, _)| term.shape()))?;
        let range = signal.range.as_ref().map(|range| self.declared_range(range, ty)).transpose()?;
        let initial = match value {
            Some((term, span)) => self.static_elements(term, ty, &shape, span)?,
            None => Vec::new(),
        };
        let role = match signal.role {
            ast::Role::Input => Role::Input,
            ast::Role::Output => Role::Output,
            ast::Role::Var => Role::Var,
            ast::Role::Param => Role::Param,
        };
        let unit = signal.unit.as_ref().map(|unit| unit.value.as_str());
        let blueprint = Blueprint { unit, range, ..self.blueprint(&signal.name.text, role, ty, signal.name.span) };
        self.add_signals(blueprint, shape, &initial)
    }

    /// The part's argument if there is one, and otherwise the declaration's own value.
    fn given_value(&mut self, signal: &ast::Signal) -> Checked<Option<(Term, Span)>> {
        let instance = self.site.instance;
        let arg = self.scopes[instance.index()].argument(&signal.name.text);
        let (site, value) = match (arg.zip(self.model.instances[instance].parent), &signal.initial) {
            (Some((arg, parent)), _) => (self.site_in(parent, Timing::BeforeStart), &arg.value),
            (None, Some(initial)) => (self.site, initial),
            (None, None) => return Ok(None),
        };
        Ok(Some((self.at(site, |this| this.term(value))?, value.span)))
    }

    pub(super) fn static_elements(&mut self, term: Term, ty: Type, shape: &[u32], span: Span) -> Checked<Vec<ExprId>> {
        let elements = self.fit(term, ty, shape, span)?;
        gather(elements.iter().map(|&element| self.require_static(element, "this value")))?;
        Ok(elements)
    }

    pub fn declared_range(&mut self, range: &ast::Range, ty: Type) -> Checked<Range> {
        if matches!(ty, Type::Bool | Type::Enum(_)) {
            let message = format!("a `{}` cannot have a range", self.type_name(ty));
            return self.refuse(error(codes::TYPE_MISMATCH, range.span, message));
        }
        let (min, max) = (self.fixed(&range.low, ty, "a range"), self.fixed(&range.high, ty, "a range"));
        let (min, max) = (Value::from_word(ty.kind(), min?), Value::from_word(ty.kind(), max?));
        if min > max {
            return self
                .refuse(error(codes::OUT_OF_RANGE, range.span, "this range is empty").hint("put the low end first"));
        }
        Ok(Range { min, max })
    }

    pub(super) fn declare_const(&mut self, constant: &ast::Const) -> Checked<Entity> {
        let (term, span) = (self.term(&constant.value)?, constant.value.span);
        let (ty, shape) = match &constant.ty {
            Some(ty) => self.written_type(ty, Some(term.shape()))?,
            None => (self.element_type(&term), term.shape().to_vec()),
        };
        let elements = self.fit(term, ty, &shape, span)?;
        let words = gather(elements.into_iter().map(|element| self.fix(element, "a constant")))?;
        if shape.is_empty() {
            return Ok(Entity::Const(ty, words[0]));
        }
        let values: Vec<_> = words.into_iter().map(|word| self.literal(ty, word, span)).collect();
        let place =
            self.add_signals(self.blueprint(&constant.name.text, Role::Param, ty, constant.name.span), shape, &values)?;
        for signal in place.signals() {
            let facts = &mut self.facts[signal.index()];
            (facts.constant, facts.lock) = (true, Some(Lock::Always(constant.name.span, "a constant")));
        }
        Ok(Entity::Signal(place))
    }
}

/// The name of an array's element, counted in row-major order.
fn subscripted(mut name: String, shape: &[u32], element: usize) -> String {
    for (depth, &len) in shape.iter().enumerate() {
        let _ = write!(name, "[{}]", element / size(&shape[depth + 1..]) % len as usize);
    }
    name
}
