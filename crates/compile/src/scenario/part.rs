//! `stop`, `start` and `reset`.

use super::Draft;
use super::codes::{BAD_PART_STEP, NOT_STOPPED};
use crate::builder::Builder;
use crate::declare::Blueprint;
use crate::report::{Checked, error, warning};
use ironbird_ir::model::{InstanceId, Role, SignalId, Type};
use ironbird_ir::scenario::Action;
use ironbird_syntax::ast::{self, PartCommand};

impl Builder<'_> {
    pub(super) fn part_step(&mut self, command: PartCommand, path: &ast::Path, draft: &mut Draft) -> Checked<Action> {
        let part = self.resolve_part(path)?;
        if self.enclosing(part).any(|outer| self.missions.contains(&outer)) {
            return self.refuse(error(
                BAD_PART_STEP,
                path.span,
                format!("`{path}` belongs to a mission, and not to the system"),
            ));
        }
        if self.buses.contains_key(&part) {
            let refusal = error(BAD_PART_STEP, path.span, format!("`{path}` is a bus, which always runs"));
            return self.refuse(refusal.hint("the faults `drop` and `silent` take its frames away"));
        }
        let switch = self.stop_switch(part)?;
        match command {
            PartCommand::Reset => return Ok(Action::Reset { part }),
            PartCommand::Stop => _ = draft.stopped.insert(part),
            // A called scenario cannot know what its caller has stopped.
            PartCommand::Start if draft.stopped.remove(&part) || !draft.callees.is_empty() => {}
            PartCommand::Start => {
                let diagnostic = warning(NOT_STOPPED, path.span, format!("`{path}` is not stopped here"));
                self.complain(diagnostic.hint("every part runs from the start of a case"));
            }
        }
        Ok(Action::Stop { switch, is_stopped: command == PartCommand::Stop })
    }

    /// It belongs to the instance around the part, so it counts as replaced only if the part is out of reach.
    fn stop_switch(&mut self, part: InstanceId) -> Checked<SignalId> {
        if let Some(&known) = self.model.stop_switches.get(&part) {
            return Ok(known);
        }
        let found = &self.model.instances[part];
        let name = format!("{}:stopped", found.path.rsplit('.').next().unwrap_or_default());
        let instance = found.parent.unwrap_or(part);
        let blueprint = Blueprint { instance, ..self.blueprint(&name, Role::Local, Type::Bool, found.span) };
        let switch = self.add_signals(blueprint, Vec::new(), &[])?.first;
        self.model.stop_switches.insert(part, switch);
        Ok(switch)
    }
}
