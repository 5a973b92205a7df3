//! What a fault acts on, and for whom.

use super::codes::{BAD_OPERATOR, BAD_TARGET};
use super::operator::Operator;
use crate::builder::Builder;
use crate::declare::Blueprint;
use crate::names::Entity;
use crate::report::{Checked, error};
use ironbird_ir::fault::{Extremes, Site, Survey};
use ironbird_ir::model::{InstanceId, Role, Signal, SignalId, Type};
use ironbird_syntax::ast;

impl Builder<'_> {
    /// Gives the target's name too. `own` is the fault's instance. The copy is made once the system is complete.
    pub(super) fn fault_site(
        &mut self,
        effect: &ast::Effect,
        operator: &Operator,
        own: InstanceId,
    ) -> Checked<(String, Option<Site>)> {
        if let Some(frames) = self.frame_target(effect, operator, own)? {
            return Ok((frames, None));
        }
        let signal = self.faulty_signal(effect)?;
        let Signal { name, ty, unit, .. } = self.model.signals[signal].clone();
        if !operator.targets.hold(ty) {
            let message = format!("`{}` does not suit `{name}`, which is `{}`", operator.name, self.type_name(ty));
            return self.refuse(error(BAD_OPERATOR, effect.operator.span, message));
        }
        let (reader, span) = (self.reader(effect, signal)?, effect.span);
        let [original, value] = ["original", "value"].map(|name| {
            let blueprint =
                Blueprint { instance: own, unit: unit.as_deref(), ..self.blueprint(name, Role::Var, ty, span) };
            self.computed_by_fault(blueprint)
        });
        let mut extremes = None;
        if !matches!(ty, Type::Bool | Type::Enum(_)) {
            let [known, lowest, highest] = [Type::Bool, ty, ty].map(|ty| self.hidden("extreme", ty, span));
            extremes = Some(Extremes { known: known?, lowest: lowest?, highest: highest? });
        }
        let (original, value) = (original?, value?);
        Ok((name, Some(Site { signal, reader, first: signal, len: 1, copy: signal, original, value, extremes })))
    }

    fn faulty_signal(&mut self, effect: &ast::Effect) -> Checked<SignalId> {
        let target = &effect.target;
        let place = match self.watched(target)? {
            Entity::Signal(place) if effect.is_received && self.is_on_bus(place.first) && place.shift.is_none() => {
                place
            }
            _ => {
                let place = self.step_target(target, BAD_TARGET)?;
                self.check_overridable(&place, &target.path).map(|()| place)?
            }
        };
        let (problem, hint) = if self.model.signals[place.first].is_static() {
            ("a parameter", "a parameter changes with `tune`".into())
        } else if !place.shape.is_empty() {
            ("an array", format!("name one element, such as `{}[0]`", target.path))
        } else {
            return Ok(place.first);
        };
        let message = format!("a fault acts on one signal, and `{}` is {problem}", target.path);
        self.refuse(error(BAD_TARGET, target.span, message).hint(hint))
    }

    /// An input has no writer of its own that could keep the sound value, so there the readers get a copy.
    fn reader(&mut self, effect: &ast::Effect, signal: SignalId) -> Checked<Option<InstanceId>> {
        let Signal { role, instance, .. } = self.model.signals[signal];
        match (&effect.reader, effect.is_received, role == Role::Input) {
            (Some(reader), ..) => self.resolve_part(reader).map(Some),
            (None, true, true) => Ok(Some(instance)),
            (None, false, is_input) => Ok(is_input.then(|| self.root())),
            (None, true, false) if self.is_on_bus(signal) => Ok(None),
            (None, true, false) => {
                let name = &self.model.signals[signal].name;
                let message = format!("`{name}` is no input, so it is not clear who receives it");
                let hint = format!("write `received {name} by PART`, or `sent {name}` for all its readers");
                self.refuse(error(BAD_TARGET, effect.target.span, message).hint(hint))
            }
        }
    }

    /// A copy keeps its signal's name and range, for the message of a value outside that.
    pub(super) fn copy_site(&mut self, site: Site, survey: &Survey) -> Checked<Site> {
        let (first, len) = survey.array_around(site.signal);
        self.make_room(len as usize, 0, self.model.signals[first].span)?;
        let copy = self.model.signals.next_id();
        for element in 0..len {
            let signal = self.model.signals[first.offset(element)].clone();
            self.add_signal(Signal { role: Role::Follower, initial: None, ..signal });
        }
        Ok(Site { first, len, copy, ..site })
    }
}
