//! A scenario's parameters. A constant argument stands for itself, and any other is kept in a local.

use super::Draft;
use super::codes::{BAD_CALL, NEVER_RUNS};
use super::heading::swept;
use crate::builder::Builder;
use crate::codes::DUPLICATE;
use crate::declare::Blueprint;
use crate::expr::Place;
use crate::names::Entity;
use crate::report::{Checked, error, gather, warning};
use ironbird_diagnostic::Span;
use ironbird_ir::model::{ExprId, ExprKind, Role, Signal, SignalId};
use ironbird_ir::op::Unary;
use ironbird_ir::scenario::Action;
use ironbird_syntax::ast::{self, Step, StepKind};

/// What a parameter starts with.
#[derive(Clone, Copy)]
pub(super) enum Argument {
    Given(ExprId, Span),
    Default,
    /// It comes from a sweep, or the scenario is only being checked.
    Later,
}

pub(super) fn sweeps_parameter(step: &Step, parameter: &ast::Signal) -> bool {
    swept(step).is_some_and(|target| matches!(&target.path.segments[..], [name] if name.text == parameter.name.text))
}

/// Why a scenario cannot run on its own, and the place that says so. `given` are the steps that a campaign adds.
pub(super) fn obstacle(written: &ast::Scenario, given: &[&Step]) -> Option<(String, Span)> {
    let steps = || written.steps.iter().chain(given.iter().copied());
    let helper = steps().find(|step| step.kind == StepKind::Helper).map(|step| ("it is a helper".into(), step.span));
    let lacks_value = |parameter: &&ast::Signal| {
        parameter.initial.is_none() && !steps().any(|step| sweeps_parameter(step, parameter))
    };
    let lacking = written.parameters.iter().find(lacks_value);
    helper
        .or(lacking.map(|parameter| (format!("`{}` has no default and no sweep", parameter.name.text), parameter.span)))
}

pub fn runs_alone(written: &ast::Scenario) -> bool {
    obstacle(written, &[]).is_none()
}

impl<'a> Builder<'a> {
    /// Finds the faults of a scenario that cannot run on its own, unless a call or a campaign has done so.
    pub fn check_uncalled(&mut self, written: &'a ast::Scenario) {
        if let Some((why, span)) = obstacle(written, &[]).filter(|_| !self.calls.used.contains(&written.span)) {
            let message = "this scenario never runs, since nothing calls it";
            self.complain(warning(NEVER_RUNS, written.name.span, message).related(span, why));
            self.draft(written, &[], 0);
        }
    }

    /// For a scenario that runs on its own.
    pub(super) fn own_parameters(
        &mut self,
        parameters: &'a [ast::Signal],
        steps: &[&Step],
        draft: &mut Draft<'a>,
    ) -> Checked<()> {
        let bound = parameters.iter().map(|parameter| {
            let is_later = parameter.initial.is_none() || steps.iter().any(|step| sweeps_parameter(step, parameter));
            self.bind_parameter(parameter, if is_later { Argument::Later } else { Argument::Default }, draft)
        });
        gather(bound).map(drop)
    }

    pub(super) fn bind_parameter(
        &mut self,
        parameter: &'a ast::Signal,
        argument: Argument,
        draft: &mut Draft<'a>,
    ) -> Checked<()> {
        let name = &parameter.name;
        if self.declared(name).is_some() {
            let message = format!("`{}` already stands for something else", name.text);
            return self.refuse(error(DUPLICATE, name.span, message).hint("give the parameter another name"));
        }
        let signal = self.parameter_signal(parameter, draft)?;
        let entity = match (argument, &parameter.initial) {
            (Argument::Given(value, span), _) => self.give_parameter(signal, value, span, draft)?,
            (Argument::Default, Some(default)) => {
                let value = self.scalar(default)?;
                self.give_parameter(signal, value, parameter.span, draft)?
            }
            _ => {
                draft.steady.insert(signal);
                Entity::Signal(Place::new(signal, Vec::new()))
            }
        };
        self.own_names.insert(&name.text, entity);
        Ok(())
    }

    /// What the parameter's name stands for. A step keeps any value that is no constant, and checks its range.
    fn give_parameter(&mut self, signal: SignalId, value: ExprId, span: Span, draft: &mut Draft) -> Checked<Entity> {
        let ty = self.model.signals[signal].ty;
        let value = self.convert(value, ty)?;
        self.check_units(signal, value, span);
        let steady = if let Some(word) = self.constant(value)? {
            self.check_range(signal, word, self.span(value))?;
            // A constant has no unit to hold against that of a signal.
            if self.model.signals[signal].unit.is_none() {
                return Ok(Entity::Const(ty, word));
            }
            self.literal(ty, word, span)
        } else {
            self.emit(vec![Action::Let { signal, value }], span, draft);
            if !self.is_steady(value, draft) {
                draft.computed.insert(signal);
                return Ok(Entity::Signal(Place::new(signal, Vec::new())));
            }
            self.copy(value)?
        };
        // This one has its value from time 0, so `rising` and `prev` see no change at the call.
        self.make_room(1, 0, span)?;
        let own = self.add_signal(Signal { range: None, initial: Some(steady), ..self.model.signals[signal].clone() });
        draft.steady.insert(own);
        Ok(Entity::Signal(Place::new(own, Vec::new())))
    }

    /// Whether an argument just hands on a name that keeps its value for the whole case.
    fn is_steady(&self, value: ExprId, draft: &Draft) -> bool {
        match self.model.exprs[value].kind {
            ExprKind::Unary(Unary::ToReal, widened) => self.is_steady(widened, draft),
            ExprKind::Signal(source) if self.model.signals[source].role == Role::Local => {
                draft.steady.contains(&source) || draft.scenario.sweeps.iter().any(|sweep| sweep.target == source)
            }
            _ => false,
        }
    }

    /// An edge would show where the call gave the parameter its value, though no signal had changed.
    pub(super) fn check_followed_parameters(&mut self, span: Span, draft: &Draft) {
        if let Some(&signal) = draft.followed.iter().find(|signal| draft.computed.contains(signal)) {
            let name = &self.model.signals[signal].name;
            let message = format!("`{name}` is worked out at the call, so it has no past for `prev` or an edge");
            let hint = "pass a constant or a swept name, or compare with the parameter outside `prev`";
            self.complain(error(BAD_CALL, span, message).hint(hint));
        }
    }

    /// All calls share it, since no scenario is under way twice.
    fn parameter_signal(&mut self, parameter: &ast::Signal, draft: &Draft) -> Checked<SignalId> {
        let (key, span) = ((parameter.span, draft.callees.is_empty()), parameter.name.span);
        if let Some(&known) = self.calls.parameters.get(&key) {
            return Ok(known);
        }
        let (ty, shape) = self.written_type(&parameter.ty, Some(&[1; 8]))?;
        if !shape.is_empty() {
            return self.refuse(error(BAD_CALL, parameter.ty.span, "a scenario's parameter is a single value"));
        }
        let range = parameter.range.as_ref().map(|range| self.declared_range(range, ty)).transpose()?;
        let initial = self.literal(ty, range.map_or(0, |range| range.min.word()), span);
        let (name, unit) = (draft.local_name(&parameter.name), parameter.unit.as_ref().map(|unit| &*unit.value));
        let blueprint = Blueprint { unit, range, ..self.blueprint(&name, Role::Local, ty, span) };
        let signal = self.add_signals(blueprint, Vec::new(), &[initial])?.first;
        self.calls.parameters.insert(key, signal);
        Ok(signal)
    }
}
