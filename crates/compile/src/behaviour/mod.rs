//! Turns the equations, wires and machines of every instance into tasks, in the order of the text.

mod connect;
mod equation;
mod machine;

use crate::builder::{Builder, Timing};
use crate::names::Entity;
use crate::report::Checked;
use ironbird_ir::model::{Assignment, InstanceId, Task, Type, Work};
use ironbird_syntax::ast::Member;

impl Builder<'_> {
    pub fn behaviour(&mut self, instance: InstanceId) {
        let is_replaced = self.replace(instance);
        let scope = &self.scopes[instance.index()];
        if let Some(fmu) = &scope.fmu {
            return self.model.tasks.extend((!is_replaced).then_some(Task { instance, work: Work::Foreign(fmu.id) }));
        }
        let members = scope.members();
        self.at(self.site_in(instance, Timing::InTick), |this| {
            if !this.meets_requires(members) {
                return;
            }
            // What a part assumes of its surroundings holds for its stand-in too.
            let is_kept = |(_, member): &(_, &Member)| !is_replaced || matches!(member, Member::Assume(_));
            for (position, member) in members.iter().enumerate().filter(is_kept) {
                let _ = this.member_behaviour(member, position);
                // After their reader, so that it finds the previous value still in place.
                this.model.tasks.append(&mut this.followers);
            }
        });
    }

    fn member_behaviour(&mut self, member: &Member, position: usize) -> Checked<()> {
        let instance = self.site.instance;
        match (member, self.scopes[instance.index()].entity(position)) {
            (Member::Equation(equation), _) => self.equation(equation).map(|all| self.add_equations(all))?,
            (Member::Connect(connect), _) => self.connect(connect)?,
            (Member::Part(_), Some(&Entity::Part(part))) => self.behaviour(part),
            (Member::Machine(written), Some(&Entity::Machine(machine))) => {
                self.machine(written, machine);
                self.model.tasks.push(Task { instance, work: Work::Machine(machine) });
            }
            (Member::Assume(condition), _) => {
                let condition = self.typed(condition, Type::Bool)?;
                self.model.assumptions.push(condition);
            }
            (Member::Profile(profile), _) => self.check_profile(profile),
            _ => {}
        }
        Ok(())
    }

    fn add_equations(&mut self, assignments: Vec<Assignment>) {
        let instance = self.site.instance;
        self.model.tasks.extend(assignments.into_iter().map(|one| Task { instance, work: Work::Equation(one) }));
    }
}
