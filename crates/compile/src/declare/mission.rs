//! A mission's own instance, which is added once its system is built.

use super::Scope;
use crate::builder::Builder;
use crate::namespace::Template;
use ironbird_ir::Id;
use ironbird_ir::model::{Instance, InstanceId};

impl<'a> Builder<'a> {
    pub fn declare_beside_system(&mut self, mission: &'a Template<'a>) -> InstanceId {
        let (name, parent, period) = (&mission.ast.name, Some(self.root()), self.model.tick);
        let instance =
            Instance { path: name.text.clone(), component: name.text.clone(), parent, period, span: name.span };
        let id = self.add_instance(instance, Scope::native(mission, &[]));
        self.missions.push(id);
        let mut next = id.index();
        while next < self.scopes.len() {
            self.declare_members(Id::new(next));
            next += 1;
        }
        id
    }
}
