//! The equations and transitions of machines whose states are declared.

use crate::builder::{Builder, Site};
use crate::codes;
use crate::names::Entity;
use crate::report::{Checked, error};
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::model::{Assignment, ExprId, MachineId, StateId, Transition, Type};
use ironbird_syntax::ast;

impl Builder<'_> {
    pub fn machine(&mut self, written: &ast::Machine, machine: MachineId) {
        self.model.machines[machine].defaults = self.block(&written.defaults);
        self.region(&written.states, machine);
    }

    fn region(&mut self, states: &[ast::State], machine: MachineId) {
        for (position, written) in states.iter().enumerate() {
            let state = self.model.machines[machine].states[position];
            self.at(Site { state: Some(state), ..self.site }, |this| this.state(written, state));
        }
    }

    fn state(&mut self, written: &ast::State, id: StateId) {
        let transitions =
            written.transitions.iter().filter_map(|transition| self.transition(transition, id).ok()).collect();
        let (entry, exit, equations) =
            (self.block(&written.entry), self.block(&written.exit), self.block(&written.equations));
        let state = &mut self.model.states[id];
        (state.transitions, state.entry, state.exit, state.equations) = (transitions, entry, exit, equations);
        let mut children = state.children.clone().into_iter();
        if !written.states.is_empty()
            && let Some(own) = children.next()
        {
            self.region(&written.states, own);
        }
        written.machines.iter().zip(children).for_each(|(machine, child)| self.machine(machine, child));
    }

    fn block(&mut self, equations: &[ast::Equation]) -> Vec<Assignment> {
        equations.iter().flat_map(|equation| self.equation(equation).unwrap_or_default()).collect()
    }

    fn transition(&mut self, written: &ast::Transition, source: StateId) -> Checked<Transition> {
        let after = written.after.as_ref().map(|after| self.delay(after)).transpose();
        let guard = written.when.as_ref().map(|guard| self.typed(guard, Type::Bool)).transpose();
        let (target, action) = (self.transition_target(&written.target, source), self.block(&written.actions));
        Ok(Transition { after: after?, guard: guard?, target: target?, action, span: written.span })
    }

    fn delay(&mut self, after: &ast::Expr) -> Checked<ExprId> {
        let after = self.typed(after, Type::Duration)?;
        if self.varying(after).is_none() {
            self.constrain_to_grid(after)?;
        }
        Ok(after)
    }

    /// The first name is looked for among the source's siblings, and then outwards.
    fn transition_target(&mut self, path: &ast::Path, source: StateId) -> Checked<StateId> {
        let first = path.segments[0].text.as_str();
        let machines = || self.model.ancestry(source).map(|state| self.model.states[state].machine);
        let state = machines().find_map(|machine| self.state_of(machine, first)).map(Entity::State);
        let machine = || machines().find(|&id| self.model.machines[id].name.as_deref() == Some(first));
        let Some(start) = state.or_else(|| machine().map(Entity::Machine)) else {
            return self.refuse(self.unknown_target(path, source));
        };
        match path.segments[1..].iter().try_fold(start, |owner, name| self.member(&owner, name))? {
            Entity::State(target) => Ok(target),
            other => self.refuse(other.mistaken(path, "a state")),
        }
    }

    fn unknown_target(&self, path: &ast::Path, source: StateId) -> Diagnostic {
        let (first, model) = (&path.segments[0], &self.model);
        let message = format!("there is no state `{}` beside this one or around it", first.text);
        let diagnostic = error(codes::UNKNOWN_NAME, first.span, message);
        let reachable = || model.ancestry(source).flat_map(|state| &model.machines[model.states[state].machine].states);
        match reachable().find(|&&state| self.inside_state(state, &first.text).is_some()) {
            Some(&outer) => diagnostic.hint(format!("did you mean `{}.{path}`?", model.states[outer].name)),
            None => diagnostic.suggest(&first.text, reachable().map(|&state| model.states[state].name.as_str())),
        }
    }
}
