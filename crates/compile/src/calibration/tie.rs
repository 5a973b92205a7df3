//! Declares an `a2l` part, and finds the member of the model that each object stands for.

use super::A2l;
use crate::builder::Builder;
use crate::codes;
use crate::declare::Scope;
use crate::expr::Place;
use crate::names::Entity;
use crate::report::{Checked, error, gather, warning};
use ironbird_diagnostic::Span;
use ironbird_formats::a2l::codes::BAD_TIE;
use ironbird_formats::a2l::{Description, Object};
use ironbird_formats::names::key;
use ironbird_ir::model::{Instance, InstanceId, Role};
use ironbird_syntax::ast::{self, Arg, Expr, ExprKind};
use rustc_hash::FxHashMap;

#[derive(Clone)]
pub(super) enum Tie {
    Written(Place),
    /// The subject's member of this name, if it is of the right kind.
    Namesake(String),
}

impl Builder<'_> {
    pub fn declare_a2l(&mut self, instance: Instance, written: &ast::Instance) -> Checked<InstanceId> {
        let [
            Arg { name: None, value: Expr { kind: ExprKind::Text(path), span }, .. },
            Arg { name: None, value: Expr { kind: ExprKind::Path(subject), .. }, .. },
            args @ ..,
        ] = &written.args[..]
        else {
            let diagnostic =
                error(BAD_TIE, written.span, "`a2l` takes the file's path, and the part that it describes");
            return self.refuse(diagnostic.hint("write `a2l(\"ecu.a2l\", ecu)`"));
        };
        let description = self.resources.a2l(span.file, path);
        let (description, subject) = (self.placed(description, *span)?, self.resolve_part(subject)?);
        let mut ties = namesakes(&description, &self.scopes[subject.index()].names());
        ties.extend(gather(args.iter().map(|arg| self.written_tie(&description, arg)))?);
        for (&position, tie) in &ties {
            match tie {
                Tie::Written(place) => self.calibrations.tied.extend([(subject, place.first)]),
                Tie::Namesake(_) if description.objects[position].is_measurement => {}
                Tie::Namesake(name) => self.calibrations.namesakes.extend([(subject, name.clone())]),
            }
        }
        let part = self.add_instance(instance, Scope::default());
        self.model.calibration.files.insert(part, (path.clone(), *span));
        self.calibrations.parts.insert(part, A2l { description, subject, ties });
        Ok(part)
    }

    fn written_tie(&mut self, description: &Description, arg: &Arg) -> Checked<(usize, Tie)> {
        let name = self.argument_name(arg)?;
        let Some(position) = description.find(&name.text) else {
            let diagnostic = error(codes::UNKNOWN_NAME, name.span, format!("the A2L file has no `{}`", name.text));
            return self
                .refuse(diagnostic.suggest(&name.text, description.objects.iter().map(|one| one.name.as_str())));
        };
        let object = &description.objects[position];
        let entity = if let ExprKind::Path(path) = &arg.value.kind { Some(self.resolve(path)?) } else { None };
        let Some(place) = entity.and_then(|entity| self.fitting(object, entity)) else {
            let kind = if object.is_measurement { "a signal or a machine" } else { "a parameter" };
            return self.refuse(error(BAD_TIE, arg.value.span, format!("`{}` can be tied only to {kind}", name.text)));
        };
        Ok((position, Tie::Written(place)))
    }

    fn fitting(&self, object: &Object, entity: Entity) -> Option<Place> {
        let place = match entity {
            Entity::Signal(place) => place,
            Entity::Machine(machine) => Place::new(self.model.machines[machine].active, Vec::new()),
            _ => return None,
        };
        (object.is_measurement != (self.model.signals[place.first].role == Role::Param)).then_some(place)
    }

    pub(super) fn tie_of(&mut self, part: InstanceId, position: usize, span: Span) -> Checked<Option<Place>> {
        let A2l { description, subject, ties } = &self.calibrations.parts[&part];
        let (description, subject) = (description.clone(), *subject);
        let name = match ties.get(&position).cloned() {
            Some(Tie::Namesake(text)) => ast::Name { text, span },
            Some(Tie::Written(place)) => return Ok(Some(place)),
            None => return Ok(None),
        };
        let entity = match self.scopes[subject.index()].fmu {
            Some(_) => Entity::Signal(self.fmu_variable(subject, &[name], &[])?.0),
            None => self.member(&Entity::Part(subject), &name)?,
        };
        Ok(self.fitting(&description.objects[position], entity))
    }

    /// Whether a parameter of the present instance is left to its A2L file, since the C keeps it as a raw value.
    pub fn is_left_to_a2l(&mut self, name: &str, param: &Place, stand_in: &ast::StandIn) -> bool {
        let instance = self.site.instance;
        let is_tied = self.calibrations.tied.contains(&(instance, param.first))
            || self.calibrations.namesakes.contains(&(instance, name.into()));
        let is_left = is_tied && stand_in.instance.component.text == "c";
        if let Some(argument) = self.scopes[instance.index()].argument(name).filter(|_| is_left) {
            let message = format!("`{name}` is a characteristic, so the C starts from its own value and not from this");
            self.complain(
                warning(BAD_TIE, argument.span, message).hint("`tune` it through the `a2l` part to change both"),
            );
        }
        is_left
    }
}

/// By the object's name, else by its symbol, else by the end of that, if no other object's ends so.
fn namesakes(description: &Description, members: &[&str]) -> FxHashMap<usize, Tie> {
    let loose = |name: &str| key(&name.replace('.', ""));
    let mut by_key = FxHashMap::<_, Vec<_>>::default();
    members.iter().for_each(|&member| by_key.entry(loose(member)).or_default().push(member));
    let ending = |object: &Object| loose(object.symbol.rsplit('.').next().unwrap_or_default());
    let mut endings = FxHashMap::<_, usize>::default();
    let with_symbols = description.objects.iter().filter(|object| !object.is_own_axis());
    with_symbols.for_each(|object| *endings.entry(ending(object)).or_default() += 1);
    let namesake = |object: &Object| {
        let by_symbol = [Some(loose(&object.symbol)), Some(ending(object)).filter(|end| endings.get(end) == Some(&1))];
        let mut keys =
            [loose(&object.name)].into_iter().chain(by_symbol.into_iter().flatten().filter(|_| !object.is_own_axis()));
        match keys.find_map(|key| by_key.get(&key))?.as_slice() {
            &[only] => Some(only),
            several => several.iter().copied().find(|&member| member == object.name),
        }
    };
    let objects = description.objects.iter().enumerate();
    objects.filter_map(|(position, object)| Some((position, Tie::Namesake(namesake(object)?.into())))).collect()
}
