//! Expands a system's declarations into instances and signals.
//!
//! A declaration is elaborated when it is first needed, so the order of the text never matters.

mod fmu;
mod mission;
mod part;
mod signal;
mod states;
mod types;

pub use fmu::ports as fmu_ports;
pub use signal::Blueprint;

use crate::builder::{Builder, NESTING_LIMIT, Site, Timing};
use crate::codes;
use crate::names::Entity;
use crate::namespace::{Layer, Template, member_name};
use crate::report::{Checked, Refused, error};
use ironbird_ir::Id;
use ironbird_ir::model::{Instance, InstanceId};
use ironbird_syntax::ast::{self, Member};

/// Stands in for a tick that is missing or wrong, so that the rest can still be checked.
const GUESSED_TICK: i64 = 1_000_000;

/// The names of one instance.
#[derive(Default)]
pub struct Scope<'a> {
    /// None for an FMU.
    pub template: Option<&'a Template<'a>>,
    pub fmu: Option<Box<fmu::Variables>>,
    args: &'a [ast::Arg],
    /// One for each member of the template.
    slots: Vec<Slot>,
    /// A `require` failed, which explains any other fault in its parameters.
    pub misconfigured: bool,
}

#[derive(Clone, Debug, Default)]
pub enum Slot {
    #[default]
    Pending,
    Waiting,
    Done(Checked<Entity>),
}

impl<'a> Scope<'a> {
    fn native(template: &'a Template<'a>, args: &'a [ast::Arg]) -> Self {
        Self {
            template: Some(template),
            args,
            slots: vec![Slot::Pending; template.ast.members.len()],
            ..Self::default()
        }
    }

    pub fn members(&self) -> &'a [Member] {
        self.template.map_or(&[], |template| &template.ast.members)
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.template?.members.get(name).copied()
    }

    pub fn argument(&self, name: &str) -> Option<&'a ast::Arg> {
        self.args.iter().find(|arg| arg.name.as_ref().is_some_and(|own| own.text == name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some() || self.fmu.as_ref().is_some_and(|fmu| fmu.positions.contains_key(name))
    }

    pub fn names(&self) -> Vec<&str> {
        let native = self.template.iter().flat_map(|template| template.members.keys().copied());
        native.chain(self.fmu.iter().flat_map(|fmu| fmu.positions.keys().map(String::as_str))).collect()
    }

    /// What a member has been elaborated to.
    pub fn entity(&self, position: usize) -> Option<&Entity> {
        if let Slot::Done(Ok(entity)) = &self.slots[position] { Some(entity) } else { None }
    }

    pub fn parts(&self) -> impl Iterator<Item = (&'a str, InstanceId)> {
        self.members().iter().enumerate().filter_map(|(at, member)| match (member, self.entity(at)?) {
            (Member::Part(part), &Entity::Part(id)) => Some((part.name.text.as_str(), id)),
            _ => None,
        })
    }
}

impl<'a> Builder<'a> {
    pub fn declare_system(&mut self, system: &'a Template<'a>) {
        let name = &system.ast.name;
        self.model.name.clone_from(&name.text);
        let root =
            Instance { path: String::new(), component: name.text.clone(), parent: None, period: 0, span: name.span };
        let root = self.add_instance(root, Scope::native(system, &[]));
        let tick = self.own_tick(root).and_then(Result::ok);
        // A tick can also fail over a parameter whose own fault is yet to be reported.
        self.guessing = !system.ast.is_system || tick.is_none() && self.report.has_errors();
        self.model.tick = tick.unwrap_or(GUESSED_TICK);
        self.model.instances[root].period = self.model.tick;
        let mut next = 0;
        while next < self.scopes.len() {
            self.declare_members(Id::new(next));
            next += 1;
        }
    }

    pub fn add_instance(&mut self, instance: Instance, scope: Scope<'a>) -> InstanceId {
        self.scopes.push(scope);
        self.model.instances.push(instance)
    }

    fn declare_members(&mut self, instance: InstanceId) {
        let members = self.scopes[instance.index()].members();
        // FMUs go first, since they bring enums that the other declarations may name.
        let is_fmu = |member: &Member| matches!(member, Member::Part(part) if part.instance.component.text == "fmu");
        for fmus in [true, false] {
            for (position, member) in members.iter().enumerate() {
                if is_fmu(member) == fmus && member_name(member).is_some() {
                    let _ = self.demand(instance, position);
                }
            }
        }
    }

    /// What a named member of an instance stands for.
    pub fn demand(&mut self, instance: InstanceId, position: usize) -> Checked<Entity> {
        let scope = &self.scopes[instance.index()];
        if let Slot::Done(entity) = &scope.slots[position] {
            return entity.clone();
        }
        let member = &scope.members()[position];
        self.settle(
            member_name(member).ok_or(Refused)?,
            self.site_in(instance, Timing::BeforeStart),
            |this| &mut this.scopes[instance.index()].slots[position],
            |this| match member {
                Member::Const(constant) => this.declare_const(constant),
                Member::Signal(signal) => this.declare_signal(signal).map(Entity::Signal),
                Member::Channel(channel) => this.declare_channel(channel),
                Member::Part(part) => this.declare_part(part).map(Entity::Part),
                Member::Machine(machine) => this.declare_machine(machine).map(Entity::Machine),
                _ => Err(Refused),
            },
        )
    }

    pub fn global_const(&mut self, constant: &ast::Const, layer: Layer) -> Checked<Entity> {
        let site = Site { layer, sees_members: false, ..self.site_in(self.root(), Timing::BeforeStart) };
        let key = constant.name.span;
        self.settle(
            &constant.name,
            site,
            |this| this.consts.entry(key).or_default(),
            |this| this.declare_const(constant),
        )
    }

    /// Elaborates a declaration once, and notices if it needs itself.
    fn settle(
        &mut self,
        name: &ast::Name,
        site: Site,
        slot: impl Fn(&mut Self) -> &mut Slot,
        declare: impl FnOnce(&mut Self) -> Checked<Entity>,
    ) -> Checked<Entity> {
        match slot(self) {
            Slot::Done(entity) => return entity.clone(),
            Slot::Waiting => {
                return self.refuse(error(codes::CIRCULAR, name.span, format!("`{}` depends on itself", name.text)));
            }
            pending @ Slot::Pending => *pending = Slot::Waiting,
        }
        self.waiting += 1;
        let entity = if self.waiting > NESTING_LIMIT {
            let message = format!("more than {NESTING_LIMIT} declarations wait for `{}`, each for the next", name.text);
            self.refuse(error(codes::TOO_LARGE, name.span, message).hint("declare it before those that use it"))
        } else {
            self.at(site, declare)
        };
        self.waiting -= 1;
        *slot(self) = Slot::Done(entity.clone());
        entity
    }
}
