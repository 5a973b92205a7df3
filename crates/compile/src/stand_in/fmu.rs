//! An FMU in the place of a part.

use super::Tie;
use super::codes::{BAD_BINDING, BAD_STAND_IN};
use crate::builder::{Builder, Lock};
use crate::checks::same_unit;
use crate::declare::fmu_ports;
use crate::report::{Checked, error, gather};
use ironbird_diagnostic::Span;
use ironbird_ir::foreign::{Flow, Implementation, Interface, Port, PortRole, PortType};
use ironbird_ir::model::{InstanceId, Type};
use ironbird_syntax::ast;
use rustc_hash::FxHashMap;

impl Builder<'_> {
    /// Gives each tie's port the name that it has in the FMU.
    pub(super) fn fmu_stand_in(
        &mut self,
        part: InstanceId,
        written: &ast::Instance,
        ties: &mut [Tie],
    ) -> Checked<Implementation> {
        let [ast::Arg { name: None, value: ast::Expr { kind: ast::ExprKind::Text(path), span }, .. }] =
            &written.args[..]
        else {
            let diagnostic = error(BAD_STAND_IN, written.span, "as a stand-in, `fmu` takes the file's path alone");
            return self.refuse(diagnostic.hint("its parameters get their values from the part's"));
        };
        let (interface, implementation) =
            self.resources.fmu(span.file, path).or_else(|diagnostic| self.refuse(diagnostic.at(*span)))?;
        self.check_fixed_step(&interface, &self.model.instances[part].clone());
        let names = fmu_ports(&interface)
            .flat_map(|(_, port)| port.aliases.iter().chain([&port.name]).map(move |name| (&**name, port)));
        let ports: FxHashMap<&str, &Port> = names.collect();
        gather(ties.iter_mut().map(|tie| self.tie_to_fmu(tie, &interface, &ports, written.span)))?;
        Ok(implementation)
    }

    fn tie_to_fmu(
        &mut self,
        tie: &mut Tie,
        interface: &Interface,
        ports: &FxHashMap<&str, &Port>,
        span: Span,
    ) -> Checked<()> {
        let (name, span) = tie.mapped.as_ref().map_or((&tie.port.name, span), |mapped| (&mapped.text, mapped.span));
        let own = &tie.port.name;
        let Some(&port) = ports.get(name.as_str()) else {
            let hint = format!("map it with `{{ {own} = \"name\" }}`, or leave it unbound with `{{ {own} = \"\" }}`");
            let diagnostic = error(BAD_BINDING, span, format!("the FMU has no variable `{name}`")).hint(hint);
            return self.refuse(diagnostic.suggest(name, ports.keys().copied()));
        };
        if let Some(why) = self.misfit(tie, port, interface) {
            return self.refuse(error(BAD_BINDING, span, format!("`{own}` cannot bind to the FMU's `{name}`: {why}")));
        }
        if tie.port.flow == Flow::Param && port.role != (PortRole::Param { tunable: true }) {
            self.lock(tie.port.signals().collect(), Lock::OnceStarted(span));
        }
        tie.port.name.clone_from(&port.name);
        Ok(())
    }

    fn misfit(&self, tie: &Tie, port: &Port, interface: &Interface) -> Option<String> {
        let signal = &self.model.signals[tie.port.signal];
        let flows = match (tie.port.flow, port.role) {
            (Flow::Input, role) => role == PortRole::Input,
            (Flow::Param, PortRole::Param { .. }) => !port.start.is_empty(),
            (Flow::Param, role) => role != PortRole::Input && port.presettable,
            (Flow::Output, role) => role != PortRole::Input,
        };
        let types_agree = match (signal.ty, port.ty) {
            (Type::Enum(own), PortType::Enum(theirs)) => {
                self.model.enums[own].variants == interface.enums[theirs].variants
            }
            pair => {
                matches!(pair, (Type::Bool, PortType::Bool) | (Type::Int, PortType::Int) | (Type::Real, PortType::Real))
            }
        };
        match (&signal.unit, &port.unit) {
            _ if !flows => Some("one is given a value where the other is computed, or at another time".into()),
            _ if !types_agree => Some(format!("that is no `{}`", self.type_name(signal.ty))),
            _ if tie.shape != port.shape => Some(format!("their sizes are {:?} and {:?}", tie.shape, port.shape)),
            (Some(own), Some(theirs)) if !same_unit(own, theirs) => {
                Some(format!("one is in {own}, and the other in {theirs}"))
            }
            _ => None,
        }
    }
}
