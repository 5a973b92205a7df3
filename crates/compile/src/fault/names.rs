//! How tests name faults. A fault's name is a value of the enum `Fault`, and leads to its parameters and signals.

use super::codes::NO_FAULT;
use crate::builder::Builder;
use crate::expr::Place;
use crate::names::Entity;
use crate::report::{Checked, Refused, error, gather};
use ironbird_ir::Word;
use ironbird_ir::fault::Switching;
use ironbird_ir::model::{ExprId, SignalId, Type};
use ironbird_syntax::ast;

impl Builder<'_> {
    /// The system itself knows nothing of its faults.
    pub fn fault_named(&self, name: &str) -> Option<Checked<Entity>> {
        let is_test = self.site.instance == self.root() || self.missions.contains(&self.site.instance);
        let (kind, &index) = (self.faults.kind.filter(|_| is_test)?, self.faults.indices.get(name)?);
        Some(index.map(|index| Entity::Const(Type::Enum(kind), index as Word)).ok_or(Refused))
    }

    /// None unless `owner` is a fault.
    pub fn fault_members(&self, owner: &Entity) -> Option<Vec<(&'static str, SignalId)>> {
        let &Entity::Const(Type::Enum(kind), index) = owner else { return None };
        let fault = self.model.faults.get(index as usize).filter(|_| self.faults.kind == Some(kind))?;
        let members = [
            ("a", fault.a),
            ("b", fault.b),
            ("start", Some(fault.start)),
            ("duration", Some(fault.duration)),
            ("seed", Some(fault.seed)),
            ("active", Some(fault.active)),
            ("original", fault.site.map(|site| site.original)),
            ("value", fault.site.map(|site| site.value)),
        ];
        Some(members.into_iter().filter_map(|(name, signal)| Some((name, signal?))).collect())
    }

    pub fn fault_member(&self, owner: &Entity, name: &str) -> Option<Entity> {
        let (_, signal) = self.fault_members(owner)?.into_iter().find(|&(member, _)| member == name)?;
        Some(Entity::Signal(Place::new(signal, Vec::new())))
    }

    pub fn switchings<'w>(&mut self, written: impl IntoIterator<Item = &'w ast::Switching>) -> Checked<Vec<Switching>> {
        let named = written.into_iter().flat_map(|step| step.faults.iter().map(|fault| (fault, step.on)));
        gather(named.map(|(fault, on)| Ok(Switching { fault: self.which_fault(fault)?, on })))
    }

    fn which_fault(&mut self, written: &ast::Expr) -> Checked<ExprId> {
        let text = self.namespace.sources.text(written.span);
        let is_unknown = match &written.kind {
            ast::ExprKind::Path(path) => self.declared(&path.segments[0]).is_none(),
            _ => false,
        };
        let fault = (!is_unknown).then(|| self.scalar(written)).transpose()?;
        if let Some(fault) = fault.filter(|&fault| Some(self.ty(fault)) == self.faults.kind.map(Type::Enum)) {
            return Ok(fault);
        }
        let unknown = error(NO_FAULT, written.span, format!("`{text}` is no fault of `{}`", self.model.name));
        let unknown = unknown.hint("declare one, such as `fault Stuck { sent sensor.y: stuck(0) }`");
        self.refuse(unknown.suggest(text, self.model.faults.iter().map(|fault| fault.name.as_str())))
    }
}
