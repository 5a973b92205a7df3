//! Stopping a part, and putting it back in its initial state.

use super::expr::Phase;
use super::{Demands, Lowering};
use crate::Kind;
use crate::model::{InstanceId, MachineId, Role, SignalId, Task, Work};
use crate::op::Binary;
use crate::step::{Block, Slot, Statement, TermId};
use rustc_hash::{FxHashMap, FxHashSet};

/// What starts afresh with a part.
#[derive(Default)]
struct Contents {
    signals: Vec<SignalId>,
    tasks: Vec<Task>,
    machines: Vec<MachineId>,
    timers: Vec<(Slot, InstanceId)>,
}

impl Lowering<'_> {
    /// Whether an instance or one around it is stopped, if a scenario can stop any.
    pub(super) fn stopped(&mut self, instance: InstanceId) -> Option<TermId> {
        let switches = self.model.outwards(instance).filter_map(|outer| self.model.stop_switches.get(&outer));
        let used = switches.filter(|switch| self.step.tunings.contains_key(switch));
        let terms: Vec<_> = used.map(|switch| self.params[switch]).collect();
        terms.into_iter().reduce(|a, b| self.total(Binary::Or, a, b))
    }

    /// The slots that hold when a machine entered its state, each with the machine's instance.
    fn timers(&self) -> Vec<(Slot, InstanceId)> {
        let instance = |machine| self.model.signals[self.model.machines[machine].active].instance;
        let mut timers: Vec<_> = self.entered.iter().map(|(&machine, &slot)| (slot, instance(machine))).collect();
        timers.sort_unstable();
        timers
    }

    /// A stopped part's `after` counts no time, just as code that counts its steps would not.
    pub(super) fn hold_timers(&mut self, out: &mut Block) {
        for (slot, instance) in self.timers() {
            let Some(mut missed) = self.stopped(instance) else { continue };
            if let Some(due) = self.on_period(instance) {
                missed = self.total(Binary::And, missed, due);
            }
            let (entered, period) = (self.load(slot, Kind::Int), self.int(self.model.instances[instance].period));
            let later = Statement::Store(slot, self.total(Binary::Add, entered, period));
            out.push(Statement::If(missed, vec![later], Vec::new()));
        }
    }

    pub(super) fn restarts(&mut self, demands: &Demands) {
        self.phase = Phase::Between;
        if demands.restarted.is_empty() {
            return;
        }
        let contents = self.contents(demands);
        for part in &demands.restarted {
            let block = self.restart(&contents[part]);
            self.step.restarts.insert(*part, block);
        }
    }

    fn contents(&self, demands: &Demands) -> FxHashMap<InstanceId, Contents> {
        let model = self.model;
        let mut parts: FxHashMap<_, _> = demands.restarted.iter().map(|&part| (part, Contents::default())).collect();
        let mut around = |instance, add: &dyn Fn(&mut Contents)| {
            model.outwards(instance).for_each(|outer| parts.get_mut(&outer).into_iter().for_each(add));
        };
        model.signals.iter().for_each(|(id, signal)| around(signal.instance, &|part| part.signals.push(id)));
        model.restart_owners().for_each(|(task, owner)| around(owner, &|part| part.tasks.push(task.clone())));
        for (id, machine) in model.machines.iter() {
            around(model.signals[machine.active].instance, &|part| part.machines.push(id));
        }
        self.timers().into_iter().for_each(|timer| around(timer.1, &|part| part.timers.push(timer)));
        parts
    }

    /// As at time 0 the part starts on its inputs' initial values. Then they get back those that they have now.
    fn restart(&mut self, part: &Contents) -> Block {
        let (model, tasks, mut out) = (self.model, &part.tasks, Vec::new());
        // What a replay gives a bus has no writer here, and goes on.
        let (mut restore, mut written) = (Vec::new(), FxHashSet::default());
        tasks.iter().for_each(|task| model.visit_writes(&task.work, &mut |signal| written.extend([signal])));
        for &id in &part.signals {
            let role = model.signals[id].role;
            if role == Role::Input {
                self.save(id, &mut out, &mut restore);
            }
            let is_bus_state = role == Role::Probe && written.contains(&id) && model.is_bus(model.signals[id].instance);
            if is_bus_state || matches!(role, Role::Input | Role::Output | Role::Var | Role::Follower) {
                let value = self.initial_value(id);
                out.push(Statement::Store(self.written_slot(id), value));
                self.publish(id, &mut out);
                self.touched.insert(id);
            }
        }
        self.leave_states(part, &mut out);
        for task in tasks {
            if let Work::Foreign(foreign) = task.work {
                out.push(Statement::Start(foreign.index(), self.part_site(foreign)));
                self.finish_start(task, &mut out);
            }
        }
        self.copy_touched(&mut out);
        self.start_tasks(tasks, &mut out);
        out.extend(restore);
        out
    }

    fn save(&mut self, input: SignalId, out: &mut Block, restore: &mut Block) {
        let mut slots = vec![self.step.layout.signal(input), self.written_slot(input)];
        slots.dedup();
        for slot in slots {
            let value = self.load(slot, self.kind(input));
            restore.push(Statement::Store(slot, self.set_aside(value, out).1));
        }
    }

    /// No exit block runs, and the states that are entered next count their time from now.
    fn leave_states(&mut self, part: &Contents, out: &mut Block) {
        let model = self.model;
        for machine in part.machines.iter().map(|&id| &model.machines[id]) {
            let position = if machine.parent.is_some() { machine.states.len() } else { 0 };
            out.push(Statement::Store(self.step.layout.signal(machine.active), self.int(position as i64)));
            self.touched.insert(machine.active);
        }
        for &(slot, instance) in &part.timers {
            // A slow part counts from its latest step, so that `after` takes as many steps as it did at first.
            let (time, period) =
                (self.load(self.step.layout.time, Kind::Int), self.int(model.instances[instance].period));
            let since = self.total(Binary::Rem, time, period);
            out.push(Statement::Store(slot, self.total(Binary::Sub, time, since)));
        }
    }
}
