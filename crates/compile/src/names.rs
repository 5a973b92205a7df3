//! Resolves paths to what they name.

use crate::builder::{Builder, EnumId};
use crate::codes;
use crate::expr::Place;
use crate::namespace::Global;
use crate::report::{Checked, error};
use ironbird_diagnostic::{Diagnostic, Span};
use ironbird_ir::Word;
use ironbird_ir::model::{InstanceId, MachineId, StateId, Type};
use ironbird_syntax::ast::{self, Name};

#[derive(Clone, Debug)]
pub enum Entity {
    Signal(Place),
    Const(Type, Word),
    Time,
    Part(InstanceId),
    Machine(MachineId),
    State(StateId),
    Enum(EnumId),
}

impl Entity {
    pub fn describe(&self) -> &'static str {
        match self {
            Entity::Signal(_) => "a signal",
            Entity::Const(..) => "a constant",
            Entity::Time => "the time",
            Entity::Part(_) => "a part",
            Entity::Machine(_) => "a machine",
            Entity::State(_) => "a state",
            Entity::Enum(_) => "an enum",
        }
    }

    /// The error for finding this at `path` instead of what is `wanted`.
    pub fn mistaken(&self, path: &ast::Path, wanted: &str) -> Diagnostic {
        error(codes::WRONG_KIND, path.span, format!("`{path}` is {}, not {wanted}", self.describe()))
    }
}

impl Builder<'_> {
    pub fn resolve(&mut self, path: &ast::Path) -> Checked<Entity> {
        Ok(self.resolve_indexed(path, &[])?.0)
    }

    /// Also gives how many of the indices after the path are part of an FMU variable's name.
    pub fn resolve_indexed(&mut self, path: &ast::Path, indices: &[&ast::Expr]) -> Checked<(Entity, usize)> {
        let mut entity = self.resolve_name(&path.segments[0])?;
        for (at, name) in path.segments.iter().enumerate().skip(1) {
            if let Entity::Part(part) = entity
                && self.scopes[part.index()].fmu.is_some()
            {
                let (place, used) = self.fmu_variable(part, &path.segments[at..], indices)?;
                return Ok((Entity::Signal(place), used));
            }
            if let Entity::Part(part) = entity
                && self.calibrations.has(part)
            {
                return Ok((self.a2l_member(part, &path.segments[at..])?, 0));
            }
            if let Entity::Part(part) = entity
                && self.buses.contains_key(&part)
            {
                return Ok((self.bus_member(part, &path.segments[at..])?, 0));
            }
            entity = self.member(&entity, name)?;
        }
        Ok((entity, 0))
    }

    pub fn resolve_part(&mut self, path: &ast::Path) -> Checked<InstanceId> {
        match self.resolve(path)? {
            Entity::Part(part) => Ok(part),
            other => self.refuse(other.mistaken(path, "a part")),
        }
    }

    fn resolve_name(&mut self, name: &Name) -> Checked<Entity> {
        if let Some(found) = self.declared(name) {
            return found;
        }
        match name.text.as_str() {
            "time" => Ok(Entity::Time),
            "dt" => Ok(Entity::Const(Type::Duration, self.period(name.span)? as Word)),
            "pi" => Ok(Entity::Const(Type::Real, std::f64::consts::PI.to_bits())),
            _ => self.refuse(self.unknown_name(name)),
        }
    }

    /// The nearest declaration of a name, if there is one.
    pub fn declared(&mut self, name: &Name) -> Option<Checked<Entity>> {
        let (site, text) = (self.site, name.text.as_str());
        if site.sees_members {
            if let Some(&local) = self.locals.get(text).or(self.outputs.get(text)) {
                return Some(Ok(Entity::Signal(Place::new(local, Vec::new()))));
            }
            if let Some(own) = self.own_names.get(text) {
                return Some(Ok(own.clone()));
            }
            if let Some(position) = self.scopes[site.instance.index()].position(text) {
                return Some(self.demand(site.instance, position));
            }
            if let Some(found) = self.fault_named(text).or_else(|| self.across_missions(text)) {
                return Some(found);
            }
        }
        match self.namespace.get(site.layer, text) {
            Some(Global::Const(constant, layer)) => Some(self.global_const(constant, *layer)),
            _ => self.enum_named(text).map(Entity::Enum).or_else(|| self.state_nearby(text)).map(Ok),
        }
    }

    /// Inside a machine, the states and machines around need no path from the top.
    fn state_nearby(&self, name: &str) -> Option<Entity> {
        self.model.ancestry(self.site.state?).find_map(|state| {
            let sibling = || self.state_of(self.model.states[state].machine, name).map(Entity::State);
            self.inside_state(state, name).or_else(sibling)
        })
    }

    pub fn state_of(&self, machine: MachineId, name: &str) -> Option<StateId> {
        self.states.get(&(machine, name)).copied()
    }

    pub fn inside_state(&self, state: StateId, name: &str) -> Option<Entity> {
        self.model.states[state].children.iter().find_map(|&child| match &self.model.machines[child].name {
            Some(machine) => (machine == name).then_some(Entity::Machine(child)),
            None => self.state_of(child, name).map(Entity::State),
        })
    }

    /// What `owner.name` is.
    pub fn member(&mut self, owner: &Entity, name: &Name) -> Checked<Entity> {
        let text = name.text.as_str();
        let found = match *owner {
            Entity::Part(part) => match self.scopes[part.index()].position(text) {
                Some(position) => return self.demand(part, position),
                None => None,
            },
            Entity::Machine(machine) => self.state_of(machine, text).map(Entity::State),
            Entity::State(state) => self.inside_state(state, text),
            Entity::Enum(id) => {
                let position = self.model.enums[id].variants.iter().position(|variant| variant == text);
                position.map(|position| Entity::Const(Type::Enum(id), position as Word))
            }
            Entity::Const(..) => self.fault_member(owner, text),
            Entity::Signal(_) | Entity::Time => None,
        };
        found.map_or_else(|| self.refuse(self.unknown_member(owner, text, name.span)), Ok)
    }

    pub fn unknown_member(&self, owner: &Entity, name: &str, span: Span) -> Diagnostic {
        let model = &self.model;
        let shown = match *owner {
            Entity::Part(part) => format!("`{}`", model.instances[part].component),
            Entity::Machine(machine) => format!("machine `{}`", model.signals[model.machines[machine].active].name),
            Entity::State(state) => format!("state `{}`", model.states[state].name),
            Entity::Enum(id) => format!("enum `{}`", model.enums[id].name),
            Entity::Const(_, fault) if self.fault_members(owner).is_some() => {
                format!("fault `{}`", model.faults[fault as usize].name)
            }
            _ => owner.describe().to_owned(),
        };
        let mut members = self.members(owner);
        members.sort_unstable();
        let diagnostic = error(codes::UNKNOWN_NAME, span, format!("{shown} has no `{name}`"));
        let listed = (1..=12).contains(&members.len());
        let diagnostic =
            if listed { diagnostic.hint(format!("it has `{}`", members.join("`, `"))) } else { diagnostic };
        diagnostic.suggest(name, members)
    }

    pub fn members(&self, owner: &Entity) -> Vec<&str> {
        let model = &self.model;
        let states = |machine: MachineId| model.machines[machine].states.iter().map(|&id| &*model.states[id].name);
        match *owner {
            Entity::Part(part) => self.scopes[part.index()].names(),
            Entity::Machine(machine) => states(machine).collect(),
            Entity::State(state) => (model.states[state].children.iter())
                .flat_map(|&id| {
                    model.machines[id].name.as_deref().map_or_else(|| states(id).collect(), |own| vec![own])
                })
                .collect(),
            Entity::Enum(id) => model.enums[id].variants.iter().map(String::as_str).collect(),
            Entity::Const(..) => self.fault_members(owner).into_iter().flatten().map(|(name, _)| name).collect(),
            Entity::Signal(_) | Entity::Time => Vec::new(),
        }
    }

    fn unknown_name(&self, name: &Name) -> Diagnostic {
        let text = name.text.as_str();
        let diagnostic = error(codes::UNKNOWN_NAME, name.span, format!("unknown name `{text}`"));
        let owner = self.namespace.globals().filter_map(|(owner, global)| match global {
            Global::Enum(found) if found.variants.iter().any(|variant| variant.text == text) => Some(owner),
            _ => None,
        });
        if let Some(owner) = owner.min() {
            return diagnostic.hint(format!("did you mean `{owner}.{text}`?"));
        }
        let values = self
            .namespace
            .globals()
            .filter(|(_, global)| !matches!(global, Global::Component(_) | Global::Formula(..)));
        let members = self.scopes[self.site.instance.index()].names().into_iter().filter(|_| self.site.sees_members);
        let members = members
            .chain(self.names_across_missions())
            .chain(self.model.faults.iter().map(|fault| fault.name.as_str()));
        let others = self.locals.keys().copied().chain(self.foreign_enums.keys().map(String::as_str));
        let diagnostic =
            diagnostic.suggest(text, members.chain(values.map(|(name, _)| name)).chain(others).chain(["time", "dt"]));
        self.suggest_in_parts(diagnostic, text)
    }

    /// Hints at a direct part that has a member of exactly this name.
    pub fn suggest_in_parts(&self, diagnostic: Diagnostic, name: &str) -> Diagnostic {
        let scope = &self.scopes[self.site.instance.index()];
        match scope.parts().find(|(_, part)| self.scopes[part.index()].has(name)) {
            Some((part, _)) if self.site.sees_members => diagnostic.hint(format!("did you mean `{part}.{name}`?")),
            _ => diagnostic,
        }
    }
}
