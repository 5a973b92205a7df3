//! Puts C code or an FMU in the place of a part. The part keeps its declarations, and loses its behaviour.

mod c;
pub mod codes;
mod fmu;
mod reach;

pub use reach::{check_replaced, check_searched};

use crate::Profile;
use crate::builder::{Builder, Timing};
use crate::expr::Place;
use crate::names::Entity;
use crate::namespace::repeated_names;
use crate::report::{Checked, duplicate, error, gather};
use ironbird_ir::Id;
use ironbird_ir::c::Written;
use ironbird_ir::foreign::{Flow, Implementation};
use ironbird_ir::model::{ForeignId, ForeignPart, ForeignPort, InstanceId, Role, Task, Work};
use ironbird_syntax::ast::{self, Member};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct StandIns<'a> {
    pub profile: Profile,
    /// The profiles that stand outside the system.
    pub outer: Vec<&'a ast::Profile>,
    chosen: BTreeMap<InstanceId, Choice<'a>>,
}

#[derive(Clone, Copy)]
struct Choice<'a> {
    written: &'a ast::StandIn,
    /// The instance in whose text it stands.
    author: InstanceId,
    /// Absent for a part inside another that is replaced.
    foreign: Option<ForeignId>,
}

/// A port of the part, and the name that it has in the stand-in if the user gave one.
struct Tie {
    port: ForeignPort,
    shape: Vec<u32>,
    mapped: Option<Written>,
}

impl<'a> Builder<'a> {
    /// A profile overrides a part's own `from`, and an outer profile an inner one.
    pub fn choose_stand_ins(&mut self) {
        for author in (0..self.scopes.len()).rev().map(Id::new) {
            let members = self.scopes[author.index()].members();
            let own = members
                .iter()
                .filter_map(|member| if let Member::Part(part) = member { part.code.as_deref() } else { None });
            self.choose_among(own.collect(), author);
            if self.stand_ins.profile == Profile::Sil {
                let inner = members
                    .iter()
                    .filter_map(|member| if let Member::Profile(profile) = member { Some(profile) } else { None });
                let outer = self.stand_ins.outer.iter().copied().filter(|_| author == self.root());
                self.choose_among(inner.chain(outer).flat_map(|profile| &profile.stand_ins).collect(), author);
            }
        }
    }

    fn choose_among(&mut self, stand_ins: Vec<&'a ast::StandIn>, author: InstanceId) {
        let mut named = BTreeMap::new();
        for written in stand_ins {
            let site = self.site_in(author, Timing::BeforeStart);
            let Ok(part) = self.at(site, |this| this.resolve_part(&written.part)) else { continue };
            if let Some(first) = named.insert(part, written.part.span) {
                self.complain(duplicate("this part's stand-in", written.part.span, first));
            }
            self.stand_ins.chosen.insert(part, Choice { written, author, foreign: None });
        }
    }

    /// If an instance has a stand-in, adds its task and says so.
    pub fn replace(&mut self, instance: InstanceId) -> bool {
        let Some(&choice) = self.stand_ins.chosen.get(&instance) else { return false };
        let foreign = match &self.scopes[instance.index()].fmu {
            Some(fmu) => fmu.id,
            None => {
                let ports = self.at(self.site_in(instance, Timing::InTick), |this| this.own_ports(choice.written));
                self.model.foreign.push(ForeignPart {
                    instance,
                    implementation: Implementation::C(Box::default()),
                    ports,
                })
            }
        };
        self.model.tasks.push(Task { instance, work: Work::Foreign(foreign) });
        self.stand_ins.chosen.insert(instance, Choice { foreign: Some(foreign), ..choice });
        true
    }

    /// The present instance's inputs, outputs and parameters, and those of its variables and machines that are mapped.
    fn own_ports(&mut self, written: &ast::StandIn) -> Vec<ForeignPort> {
        let instance = self.site.instance;
        let (members, mut ports) = (self.scopes[instance.index()].members(), Vec::new());
        for (position, member) in members.iter().enumerate() {
            let (name, place) = match (member, self.scopes[instance.index()].entity(position)) {
                (Member::Signal(signal), Some(Entity::Signal(place))) => (&signal.name, place.clone()),
                (Member::Machine(machine), Some(&Entity::Machine(id))) => {
                    (&machine.name, Place::new(self.model.machines[id].active, Vec::new()))
                }
                _ => continue,
            };
            let is_mapped = written.bindings.iter().any(|binding| binding.port.text == name.text);
            let signal = &self.model.signals[place.first];
            // Code in the place of a library block has a start of its own, unless the user gives the block one.
            let is_default_start = name.text == "initial"
                && signal.initial.is_some_and(|initial| self.namespace.is_library(self.span(initial)));
            let flow = match signal.role {
                Role::Param if is_default_start && !is_mapped => continue,
                Role::Input => Flow::Input,
                Role::Param => Flow::Param,
                Role::Output => Flow::Output,
                _ if is_mapped => Flow::Output,
                _ => continue,
            };
            if flow == Flow::Param && !is_mapped && self.is_left_to_a2l(&name.text, &place, written) {
                continue;
            }
            ports.push(ForeignPort { name: name.text.clone(), flow, signal: place.first, len: place.len() });
        }
        ports
    }

    /// Ties each replaced part to its stand-in. The ports of a part that is itself an FMU
    /// are all known only once the tests have named them, so those parts come in a second call.
    pub fn bind_stand_ins(&mut self, of_fmus: bool) {
        for (part, Choice { written, author, foreign }) in self.stand_ins.chosen.clone() {
            let Some(foreign) = foreign.filter(|_| self.scopes[part.index()].fmu.is_some() == of_fmus) else {
                continue;
            };
            let _ = self.at(self.site_in(author, Timing::BeforeStart), |this| -> Checked<()> {
                let (mut ties, code) = (this.ties(part, foreign, written)?, &written.instance);
                let implementation = match code.component.text.as_str() {
                    "c" => this.c_stand_in(part, code, &ties)?,
                    "fmu" => this.fmu_stand_in(part, code, &mut ties)?,
                    other => {
                        let message = format!("`{other}` cannot stand in for a part");
                        let hint = "write `c(sources = [\"a.c\"], step = \"a_step\")` or `fmu(\"a.fmu\")`";
                        return this.refuse(error(codes::BAD_STAND_IN, code.component.span, message).hint(hint));
                    }
                };
                this.check_values_are_given(part, &ties);
                let ports = ties.into_iter().map(|tie| tie.port).collect();
                this.model.foreign[foreign] = ForeignPart { instance: part, implementation, ports };
                Ok(())
            });
        }
    }

    /// Whether a native part declares its ports and computes nothing.
    fn is_hollow(&self, part: InstanceId) -> bool {
        let scope = &self.scopes[part.index()];
        let computes = |member: &Member| {
            matches!(member, Member::Part(_) | Member::Equation(_) | Member::Connect(_) | Member::Machine(_))
        };
        scope.fmu.is_none() && !scope.members().iter().any(computes)
    }

    /// With no model behind it, a parameter's zero means nothing, and would replace the stand-in's own calibration.
    fn check_values_are_given(&mut self, part: InstanceId, ties: &[Tie]) {
        for Tie { port, .. } in ties.iter().filter(|tie| tie.port.flow == Flow::Param) {
            let signal = &self.model.signals[port.signal];
            if signal.initial.is_none() && self.is_hollow(part) {
                let message = format!("`{}` has no value, so zero would replace that of the stand-in", signal.name);
                let hint = "give it a value, or remove it to keep the stand-in's";
                self.complain(error(codes::BAD_BINDING, signal.span, message).hint(hint));
            }
        }
    }

    /// In MIL its outputs would keep their initial values, and a check could pass on those.
    pub fn check_has_model(&mut self, part: InstanceId, written: &ast::StandIn) {
        let members = self.scopes[part.index()].members();
        let is_output = |member: &Member| {
            matches!(member, Member::Signal(ast::Signal { role: ast::Role::Output, initial: None, .. }))
        };
        if !self.stand_ins.chosen.contains_key(&part) && self.is_hollow(part) && members.iter().any(is_output) {
            let message = format!("`{}` has ports but no model, so it runs only in SIL", written.part);
            let hint = "give `--profile sil`, or write `from c(...)` after the part to use its code in every profile";
            self.complain(error(codes::NO_MODEL, written.part.span, message).hint(hint));
        }
    }

    /// Leaves out the ports that are mapped to nothing.
    fn ties(&mut self, part: InstanceId, foreign: ForeignId, written: &ast::StandIn) -> Checked<Vec<Tie>> {
        repeated_names(written.bindings.iter().map(|binding| &binding.port)).for_each(|repeat| self.complain(repeat));
        let ports = self.model.foreign[foreign].ports.clone();
        gather(written.bindings.iter().map(|ast::Binding { port, .. }| {
            let scope = &self.scopes[part.index()];
            if ports.iter().any(|own| own.name == port.text) || (scope.fmu.is_some() && scope.has(&port.text)) {
                return Ok(());
            }
            let message =
                format!("`{}` has no signal or machine `{}`", self.model.instances[part].component, port.text);
            self.refuse(
                error(codes::BAD_BINDING, port.span, message).suggest(&port.text, ports.iter().map(|own| &*own.name)),
            )
        }))?;
        let mapped: BTreeMap<_, _> =
            written.bindings.iter().map(|binding| (&binding.port.text, &binding.foreign)).collect();
        let tie = |port: ForeignPort| {
            let mapped = mapped.get(&port.name).map(|text| Written { text: text.value.trim().into(), span: text.span });
            Tie { shape: self.shape_of(part, &port), port, mapped }
        };
        Ok(ports
            .into_iter()
            .map(tie)
            .filter(|tie| tie.mapped.as_ref().is_none_or(|name| !name.text.is_empty()))
            .collect())
    }

    fn shape_of(&self, part: InstanceId, port: &ForeignPort) -> Vec<u32> {
        let scope = &self.scopes[part.index()];
        match (&scope.fmu, scope.position(&port.name).and_then(|position| scope.entity(position))) {
            (Some(fmu), _) => fmu.interface.ports[fmu.positions[&port.name]].shape.clone(),
            (_, Some(Entity::Signal(place))) => place.shape.clone(),
            _ => Vec::new(),
        }
    }
}
