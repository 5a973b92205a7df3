//! The states of machines, declared before any behaviour so that all text can name them.

use crate::builder::Builder;
use crate::codes;
use crate::namespace::repeated_names;
use crate::report::{Checked, error};
use ironbird_diagnostic::Span;
use ironbird_ir::model::{Machine, MachineId, Role, State, StateId, Type};
use ironbird_syntax::ast;

/// A `machine` block, or a state as the holder of its own substates.
struct Region<'a> {
    name: &'a ast::Name,
    is_named: bool,
    states: &'a [ast::State],
    span: Span,
}

impl<'a> Region<'a> {
    fn of(machine: &'a ast::Machine) -> Self {
        Self { name: &machine.name, is_named: true, states: &machine.states, span: machine.span }
    }
}

impl<'a> Builder<'a> {
    pub fn declare_machine(&mut self, machine: &'a ast::Machine) -> Checked<MachineId> {
        self.declare_region(Region::of(machine), &machine.name.text, None)
    }

    fn declare_region(&mut self, region: Region<'a>, path: &str, parent: Option<StateId>) -> Checked<MachineId> {
        let Region { name, is_named, states, span } = region;
        if states.is_empty() {
            return self.refuse(error(
                codes::EMPTY_MACHINE,
                name.span,
                format!("machine `{}` has no state", name.text),
            ));
        }
        if !self.enums.contains_key(&name.span) {
            repeated_names(states.iter().map(|state| &state.name)).for_each(|repeat| self.complain(repeat));
        }
        let variants = states.iter().map(|state| state.name.text.as_str()).chain(parent.map(|_| "inactive"));
        let ty = Type::Enum(self.enum_at(name, variants));
        let active = self.add_signals(self.blueprint(path, Role::ActiveState, ty, name.span), Vec::new(), &[])?.first;
        let machine = self.model.machines.next_id();
        let ids: Vec<_> = states.iter().map(|state| self.add_state(state, machine)).collect();
        let (name, defaults) = (is_named.then(|| name.text.clone()), Vec::new());
        self.model.machines.push(Machine {
            name,
            parent,
            states: ids.clone(),
            active,
            defaults,
            feeds_sibling: false,
            span,
        });
        for (state, id) in states.iter().zip(ids) {
            if !(state.states.is_empty() && state.machines.is_empty()) {
                self.declare_children(state, id, &[path, ".", &state.name.text].concat())?;
            }
        }
        Ok(machine)
    }

    /// A machine's states get consecutive ids.
    fn add_state(&mut self, state: &'a ast::State, machine: MachineId) -> StateId {
        let id = self.model.states.push(State {
            name: state.name.text.clone(),
            machine,
            children: Vec::new(),
            entry: Vec::new(),
            exit: Vec::new(),
            equations: Vec::new(),
            transitions: Vec::new(),
            span: state.span,
        });
        self.states.entry((machine, &state.name.text)).or_insert(id);
        id
    }

    /// A state's own substates come first among its children.
    fn declare_children(&mut self, state: &'a ast::State, id: StateId, path: &str) -> Checked<()> {
        if !state.states.is_empty() {
            let region = Region { name: &state.name, is_named: false, states: &state.states, span: state.span };
            let child = self.declare_region(region, path, Some(id))?;
            self.model.states[id].children.push(child);
        }
        if !state.machines.is_empty() {
            let names =
                state.states.iter().map(|inner| &inner.name).chain(state.machines.iter().map(|inner| &inner.name));
            repeated_names(names).for_each(|repeat| self.complain(repeat));
        }
        for machine in &state.machines {
            let child =
                self.declare_region(Region::of(machine), &[path, ".", &machine.name.text].concat(), Some(id))?;
            self.model.states[id].children.push(child);
        }
        Ok(())
    }
}
