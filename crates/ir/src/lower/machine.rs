//! State machines as branches: first every transition, then the equations of the states now active.

use super::Lowering;
use super::expr::Phase;
use crate::Kind;
use crate::model::{Assignment, GuardProbe, MachineId, StateId, Transition};
use crate::op::{Binary, Unary};
use crate::step::{Block, Purpose, Slot, Statement, Subject, TermId};
use rustc_hash::FxHashSet;

impl Lowering<'_> {
    /// Runs `body` for whichever state of a machine is active.
    fn in_active_state(
        &mut self,
        id: MachineId,
        out: &mut Block,
        mut body: impl FnMut(&mut Self, StateId, &mut Block),
    ) {
        let machine = &self.model.machines[id];
        let cases = machine.states.iter().map(|&state| {
            let mut block = Vec::new();
            body(self, state, &mut block);
            block
        });
        let cases: Vec<Block> = cases.collect();
        if cases.iter().any(|case| !case.is_empty()) {
            let value = self.load(self.step.layout.signal(machine.active), Kind::Int);
            out.push(Statement::Switch { value, first: 0, cases });
        }
    }

    fn run_assignments<'b>(&mut self, assignments: impl IntoIterator<Item = &'b Assignment>, out: &mut Block) {
        for assignment in assignments {
            self.assign(assignment, out);
            // A sibling machine may read it before the task ends.
            assignment.targets().for_each(|target| self.publish(target, out));
        }
    }

    pub(super) fn equations(&mut self, id: MachineId, out: &mut Block) {
        let model = self.model;
        self.run_assignments(&model.machines[id].defaults, out);
        self.in_active_state(id, out, |this, state, block| {
            this.run_assignments(&model.states[state].equations, block);
            model.states[state].children.iter().for_each(|&child| this.equations(child, block));
        });
    }

    pub(super) fn transitions(&mut self, id: MachineId, out: &mut Block) {
        let model = self.model;
        self.in_active_state(id, out, |this, state, block| {
            *block = this.inner_transitions(state);
            for (position, transition) in model.states[state].transitions.iter().enumerate().rev() {
                let (enabled, taken) = (this.enabled(id, transition), this.take(state, transition));
                let otherwise = std::mem::take(block);
                this.check_delay(transition, block);
                if let Some(probe) = model.guard_probes.get(&(state, position)) {
                    this.probe_guard(id, transition, probe, block);
                }
                this.branch(enabled, taken, otherwise, block);
            }
        });
    }

    fn inner_transitions(&mut self, state: StateId) -> Block {
        let mut out = Vec::new();
        for &child in &self.model.states[state].children {
            self.unless_left(state, &mut out, |this, block| this.transitions(child, block));
            self.unless_left(state, &mut out, |this, block| this.feed_siblings(child, block));
        }
        if let Some(&left) = self.left.get(&state) {
            out.insert(0, Statement::Store(left, self.bool(false)));
        }
        out
    }

    /// Skips `body` in a tick in which a machine lowered earlier has left `state`.
    fn unless_left(&mut self, state: StateId, out: &mut Block, body: impl FnOnce(&mut Self, &mut Block)) {
        let Some(&left) = self.left.get(&state) else { return body(self, out) };
        let mut block = Vec::new();
        body(self, &mut block);
        if !block.is_empty() {
            let left = self.load(left, Kind::Bool);
            out.push(Statement::If(self.step.terms.unary(Unary::Not, left, None), block, Vec::new()));
        }
    }

    /// Gives a machine's signals this tick's values early, for a sibling to read. They run again in their place,
    /// to the same effect, since a machine reads its own signals only through `prev`.
    fn feed_siblings(&mut self, id: MachineId, out: &mut Block) {
        let model = self.model;
        let machine = &model.machines[id];
        let Some(parent) = machine.parent.filter(|_| machine.feeds_sibling && self.phase != Phase::Entry) else {
            return;
        };
        let mut written = FxHashSet::default();
        model.visit_machine_writes(id, &mut |signal| written.extend([signal]));
        for state in model.ancestry(parent).collect::<Vec<_>>().into_iter().rev() {
            let state = &model.states[state];
            let outer = model.machines[state.machine].defaults.iter().chain(&state.equations);
            self.run_assignments(outer.filter(|outer| outer.targets().any(|target| written.contains(&target))), out);
        }
        self.equations(id, out);
    }

    fn entered_slot(&mut self, machine: MachineId) -> Slot {
        *self.entered.entry(machine).or_insert_with(|| self.step.layout.add(Purpose::Entered(machine)))
    }

    fn probe_guard(&mut self, machine: MachineId, transition: &Transition, probe: &GuardProbe, out: &mut Block) {
        if let Some(due) = probe.due {
            let value = self.is_due(machine, transition);
            self.store(due, value, transition.span, out);
        }
        self.run_assignments(&probe.work, out);
    }

    /// A length that depends on signals must be whole ticks whenever it is tried. Constraints cover the others.
    fn check_delay(&mut self, transition: &Transition, out: &mut Block) {
        let Some(after) = transition.after else { return };
        let length = self.value(after);
        if self.step.terms[length].is_static {
            return;
        }
        let (slot, length) = self.set_aside(length, out);
        let (zero, period) = (self.int(0), self.int(self.model.instances[self.instance].period));
        let rest = self.total(Binary::Rem, length, period);
        let (whole, ahead) = (self.total(Binary::Eq, rest, zero), self.total(Binary::Ge, length, zero));
        let on_grid = self.total(Binary::And, whole, ahead);
        self.require(on_grid, self.model.exprs[after].span, Subject::Delay(slot), out);
    }

    fn is_due(&mut self, machine: MachineId, transition: &Transition) -> TermId {
        let Some(after) = transition.after else { return self.bool(true) };
        let entered = self.entered_slot(machine);
        let (time, entered) = (self.load(self.step.layout.time, Kind::Int), self.load(entered, Kind::Int));
        let (elapsed, after) = (self.total(Binary::Sub, time, entered), self.value(after));
        self.total(Binary::Ge, elapsed, after)
    }

    fn enabled(&mut self, machine: MachineId, transition: &Transition) -> TermId {
        let mut enabled = self.is_due(machine, transition);
        if let Some(guard) = transition.guard {
            let guard = self.value(guard);
            enabled = self.total(Binary::And, enabled, guard);
        }
        enabled
    }

    fn take(&mut self, source: StateId, transition: &Transition) -> Block {
        let model = self.model;
        let machine_of = |state: StateId| model.states[state].machine;
        let mut leaving: Vec<StateId> = model.ancestry(source).collect();
        let entering: Vec<StateId> = model.ancestry(transition.target).collect();
        let shared = |&state: &StateId| entering.iter().any(|&other| machine_of(other) == machine_of(state));
        let outermost = leaving.iter().position(shared).expect("both ends are in one outermost machine");
        leaving.truncate(outermost + 1);

        let mut out = Vec::new();
        self.exit_state(leaving[outermost], &leaving, &mut out);
        self.deactivate_inside(leaving[outermost], &leaving, &mut out);
        for &state in leaving[1..].iter().filter(|&&state| model.states[state].children.len() > 1) {
            let left = *self.left.entry(state).or_insert_with(|| self.step.layout.add(Purpose::Scratch(Kind::Bool)));
            out.push(Statement::Store(left, self.bool(true)));
        }
        self.run_assignments(&transition.action, &mut out);
        self.enter_machine(machine_of(leaving[outermost]), &entering, &mut out);
        out
    }

    /// The state of `machine` that lies on `path`.
    fn on_path(&self, machine: MachineId, path: &[StateId]) -> Option<StateId> {
        path.iter().copied().find(|&state| self.model.states[state].machine == machine)
    }

    /// Runs exit blocks from the inside out. The states on `path` are known to be active.
    fn exit_state(&mut self, state: StateId, path: &[StateId], out: &mut Block) {
        let model = self.model;
        for &child in &model.states[state].children {
            match self.on_path(child, path) {
                Some(inner) => self.exit_state(inner, path, out),
                None => self.in_active_state(child, out, |this, inner, block| this.exit_state(inner, &[], block)),
            }
        }
        self.run_assignments(&model.states[state].exit, out);
    }

    fn deactivate_inside(&mut self, state: StateId, path: &[StateId], out: &mut Block) {
        let model = self.model;
        for &child in &model.states[state].children {
            let machine = &model.machines[child];
            match self.on_path(child, path) {
                Some(inner) => self.deactivate_inside(inner, path, out),
                None => machine.states.iter().for_each(|&inner| self.deactivate_inside(inner, &[], out)),
            }
            self.activate(child, machine.states.len(), out);
        }
    }

    fn activate(&mut self, machine: MachineId, position: usize, out: &mut Block) {
        let slot = self.step.layout.signal(self.model.machines[machine].active);
        out.push(Statement::Store(slot, self.int(position as i64)));
    }

    /// Enters the machine's state on `path`, or else its first, and so on inwards.
    pub(super) fn enter_machine(&mut self, id: MachineId, path: &[StateId], out: &mut Block) {
        let model = self.model;
        let state_id = self.on_path(id, path).unwrap_or(model.machines[id].states[0]);
        let state = &model.states[state_id];
        self.activate(id, model.state_position(state_id), out);
        if self.phase != Phase::Entry && state.transitions.iter().any(|transition| transition.after.is_some()) {
            let (entered, time) = (self.entered_slot(id), self.load(self.step.layout.time, Kind::Int));
            out.push(Statement::Store(entered, time));
        }
        self.run_assignments(&state.entry, out);
        for &child in &state.children {
            self.enter_machine(child, path, out);
            self.feed_siblings(child, out);
        }
    }
}
