//! `connect a -> b`: a wire from each output of one part to the other's input of the same name.

use crate::builder::Builder;
use crate::codes;
use crate::declare::fmu_ports;
use crate::expr::{Place, Term};
use crate::names::Entity;
use crate::report::{Checked, Refused, error, gather};
use ironbird_ir::foreign::PortRole;
use ironbird_ir::model::{InstanceId, Type};
use ironbird_syntax::ast::{self, Member, Role};
use rustc_hash::FxHashMap;

impl Builder<'_> {
    pub(super) fn connect(&mut self, connect: &ast::Connect) -> Checked<()> {
        let (from, to, span) = (self.resolve_part(&connect.from), self.resolve_part(&connect.to), connect.span);
        let outputs: FxHashMap<_, _> = self.ports(from?, Role::Output)?.into_iter().collect();
        let inputs = self.ports(to?, Role::Input)?;
        let wires: Vec<_> = inputs.iter().filter_map(|(name, input)| Some((name, outputs.get(name)?, input))).collect();
        if wires.is_empty() {
            let message = format!("no output of `{}` has the name of an input of `{}`", connect.from, connect.to);
            return self.refuse(error(codes::NOTHING_CONNECTED, span, message).hint("wire them with equations"));
        }
        for (name, output, input) in wires {
            let value = self.read(output.clone(), span);
            if !self.fits(&value, input) {
                let message = format!("`{}.{name}` and `{}.{name}` differ in type or size", connect.from, connect.to);
                return self.refuse(error(codes::TYPE_MISMATCH, span, message));
            }
            let assignments = self.assign(input, value, span, span)?;
            self.add_equations(assignments);
        }
        Ok(())
    }

    fn fits(&self, value: &Term, input: &Place) -> bool {
        let (found, wanted) = (self.element_type(value), self.model.signals[input.first].ty);
        value.shape() == input.shape && (found == wanted || (found, wanted) == (Type::Int, Type::Real))
    }

    /// A part's inputs or outputs, by name.
    fn ports(&mut self, part: InstanceId, role: Role) -> Checked<Vec<(String, Place)>> {
        let scope = &self.scopes[part.index()];
        if let Some(fmu) = &scope.fmu {
            let (interface, role) =
                (fmu.interface.clone(), if role == Role::Input { PortRole::Input } else { PortRole::Output });
            let ports = fmu_ports(&interface).filter(|(_, port)| port.role == role);
            return gather(ports.map(|(position, port)| Ok((port.name.clone(), self.fmu_port(part, position)?))));
        }
        gather(scope.members().iter().enumerate().filter_map(|(position, member)| match member {
            Member::Signal(signal) if signal.role == role => Some(match scope.entity(position) {
                Some(Entity::Signal(place)) => Ok((signal.name.text.clone(), place.clone())),
                _ => Err(Refused),
            }),
            _ => None,
        }))
    }
}
