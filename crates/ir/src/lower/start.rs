//! What happens before the first tick: parameters, initial values and initial states.

use super::expr::Phase;
use super::{Demands, Lowering};
use crate::foreign::{Binding, Flow, Link};
use crate::model::{InstanceId, Role, SignalId, Task, Work};
use crate::step::{Block, Purpose, Statement, Subject, TermId, Tuning};
use crate::{Kind, Value};

impl Lowering<'_> {
    pub(super) fn link_foreign_parts(&mut self) {
        for part in self.model.foreign.values() {
            let instance = &self.model.instances[part.instance];
            let bindings = part.ports.iter().map(|port| {
                let writes = port.flow == Flow::Output;
                let slot = if writes { self.written_slot(port.signal) } else { self.step.layout.signal(port.signal) };
                Binding { port: port.name.clone(), flow: port.flow, slot, len: port.len, idle: false }
            });
            let (name, implementation) = (instance.path.clone(), part.implementation.clone());
            let (bindings, texts) = (bindings.collect(), self.model.texts().to_vec());
            self.step.links.push(Link { name, implementation, period: instance.period, bindings, texts });
        }
    }

    pub(super) fn derive(&mut self, demands: &Demands) {
        let model = self.model;
        let mut out = Vec::new();
        for (param, _) in model.signals.iter().filter(|(_, signal)| signal.is_static()) {
            // A stack of its own, since a chain of parameters can be as long as the model.
            let mut pending = vec![param];
            while let Some(&next) = pending.last() {
                let waiting = pending.len();
                let driving = self.drive_of(next, demands).map(|drive| drive.value);
                for source in
                    model.signals[next].initial.into_iter().chain(driving).filter(|_| !self.params.contains_key(&next))
                {
                    model.visit_reads(source, &mut |read, _| {
                        pending.extend((!self.params.contains_key(&read)).then_some(read));
                    });
                }
                if pending.len() == waiting {
                    pending.pop();
                    if !self.params.contains_key(&next) {
                        self.derive_param(next, demands, &mut out);
                    }
                }
            }
        }
        self.instance = InstanceId::new(0);
        self.show_calibrations(demands, &mut out);
        for (index, constraint) in model.constraints.iter().enumerate() {
            let condition = self.value(constraint.condition);
            self.require(condition, constraint.span, Subject::Constraint(index), &mut out);
        }
        self.step.derive = out;
    }

    fn derive_param(&mut self, param: SignalId, demands: &Demands, out: &mut Block) {
        let mut value = self.initial_value(param);
        if let Some(drive) = self.drive_of(param, demands) {
            value = self.driven(drive, value);
        }
        if demands.tuned.contains(&param) {
            let kind = self.kind(param);
            let [active, tuned] = [Kind::Bool, kind].map(|kind| self.step.layout.add(Purpose::Control(kind)));
            self.step.tunings.insert(param, Tuning { active, value: tuned });
            let (active, tuned) = (self.load(active, Kind::Bool), self.load(tuned, kind));
            value = self.step.terms.choose(active, tuned, value);
        }
        if self.shadows.contains(param) || !self.put_in_image(param, value) {
            self.start_with(param, value, out);
            value = self.reload(param, self.step.layout.signal(param));
        }
        self.params.insert(param, value);
    }

    pub(super) fn initial_value(&mut self, id: SignalId) -> TermId {
        let signal = &self.model.signals[id];
        self.instance = signal.instance;
        match signal.initial {
            Some(initial) => self.value(initial),
            None => self.step.terms.constant(Value::from_word(signal.ty.kind(), 0)),
        }
    }

    /// Succeeds for a constant, which the front end has checked against the range.
    fn put_in_image(&mut self, signal: SignalId, value: TermId) -> bool {
        let Some(word) = self.step.terms.as_const(value) else { return false };
        for slot in [self.step.layout.signal(signal), self.step.layout.prev(signal), self.written_slot(signal)] {
            self.step.image[slot] = word;
        }
        true
    }

    fn start_with(&mut self, signal: SignalId, value: TermId, out: &mut Block) {
        self.store(signal, value, self.model.signals[signal].span, out);
        self.publish(signal, out);
        self.touched.insert(signal);
    }

    pub(super) fn initialise(&mut self) {
        let model = self.model;
        let mut out = Vec::new();
        for machine in model.machines.values().filter(|machine| machine.parent.is_some()) {
            let inactive = self.int(machine.states.len() as i64);
            self.put_in_image(machine.active, inactive);
        }
        for (id, signal) in model.signals.iter() {
            if matches!(signal.role, Role::Input | Role::Output | Role::Var | Role::Probe) && signal.initial.is_some() {
                let value = self.initial_value(id);
                if !self.put_in_image(id, value) {
                    self.start_with(id, value, &mut out);
                }
            }
        }
        for task in model.all_tasks() {
            match task.work {
                Work::Equation(equation) if model.signals[equation.target].role == Role::Follower => {
                    self.followers.insert(equation.target, equation.value);
                }
                Work::Foreign(part) => {
                    out.push(Statement::Start(part.index(), self.part_site(part)));
                    self.finish_start(task, &mut out);
                }
                _ => {}
            }
        }
        self.copy_touched(&mut out);
        self.start_tasks(&model.tasks, &mut out);
        self.start_tasks(&model.observers, &mut out);
        let rigs = model.rigs.values().map(|rig| {
            let mut block = Vec::new();
            self.start_tasks(&rig.stimuli, &mut block);
            self.start_tasks(&rig.observers, &mut block);
            block
        });
        let rigs = rigs.collect();
        self.switch(self.step.layout.rig, 1, rigs, &mut out);
        self.step.initialise = out;
    }

    pub(super) fn start_tasks(&mut self, tasks: &[Task], out: &mut Block) {
        for task in tasks {
            if let Work::Machine(machine) = task.work {
                self.instance = task.instance;
                self.during(Phase::Entry, |this| this.enter_machine(machine, &[], out));
                self.finish_start(task, out);
            }
        }
        for task in tasks {
            if let Work::Equation(equation) = &task.work
                && self.followers.contains_key(&equation.target)
            {
                self.instance = task.instance;
                self.assign(equation, out);
                self.finish_start(task, out);
            }
        }
        self.copy_touched(out);
    }

    pub(super) fn finish_start(&mut self, task: &Task, out: &mut Block) {
        self.publish_writes(&task.work, out);
        self.model.visit_writes(&task.work, &mut |signal| self.touched.extend([signal]));
    }

    pub(super) fn copy_touched(&mut self, out: &mut Block) {
        let mut touched: Vec<SignalId> = std::mem::take(&mut self.touched).into_iter().collect();
        touched.retain(|&signal| self.history.is_copied(signal));
        touched.sort_unstable();
        touched.into_iter().for_each(|signal| self.copy_to_prev(signal, out));
    }
}
