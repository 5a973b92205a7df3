//! The pass that puts faults among a model's tasks. It adds no signal, so a step of the result fits the original.

use super::{NamedFault, Site};
use crate::model::{Assignment, Expr, ExprKind, InstanceId, Machine, Model, Role, Signal, SignalId, State, Task, Work};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

pub struct Spliced {
    pub model: Model,
    /// The signals whose writers now write others, in the order of that change.
    pub moved: Vec<(SignalId, SignalId)>,
}

struct Splicer {
    model: Model,
    /// The system's tasks, each with the instance for which it reads.
    tasks: Vec<(Task, InstanceId)>,
    moved: Vec<(SignalId, SignalId)>,
}

/// None if the model can stay as it is.
pub fn splice(model: &Model, enabled: &BTreeSet<usize>) -> Option<Spliced> {
    let is_wanted = |&(index, fault): &(usize, &NamedFault)| fault.is_watched || enabled.contains(&index);
    let wanted: Vec<&NamedFault> = model.faults.iter().enumerate().filter(is_wanted).map(|(_, fault)| fault).collect();
    if wanted.is_empty() {
        return None;
    }
    let tasks = model.tasks.iter().map(|task| (task.clone(), model.receiver(task))).collect();
    let mut splicer = Splicer { model: model.clone(), tasks, moved: Vec::new() };
    if enabled.is_empty() {
        wanted.into_iter().for_each(|fault| splicer.watch(fault));
    } else {
        splicer.insert_all(wanted);
    }
    let Splicer { mut model, tasks, moved } = splicer;
    model.tasks = tasks.into_iter().map(|(task, _)| task).collect();
    Some(Spliced { model, moved })
}

fn task(fault: &NamedFault, machine: crate::model::MachineId) -> Task {
    Task { instance: fault.instance, work: Work::Machine(machine) }
}

impl Splicer {
    /// Gives a fault that is never enabled the values that tests can read.
    fn watch(&mut self, fault: &NamedFault) {
        if let Some(site) = fault.site {
            let pairs = [(site.original, site.signal), (site.value, site.signal)];
            let relay = self.relay(fault, &pairs, &pairs);
            self.model.observers.insert(0, relay);
        }
    }

    /// A value meets the faults for all readers first and those for the innermost reader last, and otherwise meets
    /// them as they are declared. Each reader's copy goes ahead of those made before it, and each writer's behind.
    fn insert_all(&mut self, faults: Vec<&NamedFault>) {
        let cutting = faults.iter().filter_map(|&fault| Some((fault, fault.site?)));
        let (mut received, sent): (Vec<_>, Vec<_>) = cutting.partition(|(_, site)| site.reader.is_some());
        let depth = |site: &Site| site.reader.map(|reader| self.model.outwards(reader).count());
        received.sort_by_key(|(fault, site)| Reverse((depth(site), fault.instance)));
        received.into_iter().chain(sent).for_each(|(fault, site)| self.insert(fault, site));
        let clocks = faults.iter().filter(|fault| fault.site.is_none());
        self.tasks.splice(0..0, clocks.map(|fault| (task(fault, fault.work), fault.instance)));
        self.model.observers.splice(0..0, faults.iter().map(|fault| task(fault, fault.tally)));
    }

    fn insert(&mut self, fault: &NamedFault, site: Site) {
        let places = self.places(site);
        for (task, receiver) in &mut self.tasks {
            if site.concerns(&self.model, task, *receiver) {
                site.redirect(&mut self.model, &mut task.work);
            }
        }
        let flow = |signal| {
            let copy = site.copy_of(signal);
            if site.reader.is_some() { (copy, signal) } else { (signal, copy) }
        };
        for (place, mut signals) in places.into_iter().rev() {
            signals.iter().for_each(|&signal| self.declare_copy(site, signal));
            let mut added = Vec::new();
            if signals.contains(&site.signal) {
                signals.retain(|&signal| signal != site.signal);
                let (to, from) = flow(site.signal);
                let (before, after) = ([(site.original, from)], [(to, site.value)]);
                added.extend([
                    self.relay(fault, &before, &before),
                    task(fault, fault.work),
                    self.relay(fault, &after, &[(to, from)]),
                ]);
            }
            if !signals.is_empty() {
                let pairs: Vec<_> = signals.into_iter().map(flow).collect();
                added.push(self.relay(fault, &pairs, &pairs));
            }
            let receiver = site.reader.unwrap_or(fault.instance);
            self.tasks.splice(place..place, added.into_iter().map(|task| (task, receiver)));
        }
    }

    /// The signals of a site, by how many tasks have to run before they have their values.
    fn places(&self, site: Site) -> BTreeMap<usize, Vec<SignalId>> {
        let mut ready: BTreeMap<SignalId, usize> = (0..site.len).map(|at| (site.first.offset(at), 0)).collect();
        for (position, (task, _)) in self.tasks.iter().enumerate() {
            let mut note = |signal| ready.get_mut(&signal).into_iter().for_each(|place| *place = position + 1);
            self.model.visit_writes(&task.work, &mut note);
        }
        let mut places: BTreeMap<usize, Vec<SignalId>> = BTreeMap::new();
        ready.into_iter().for_each(|(signal, place)| places.entry(place).or_default().push(signal));
        places
    }

    /// The range stays with the sound value.
    fn declare_copy(&mut self, site: Site, signal: SignalId) {
        let (signals, copy) = (&mut self.model.signals, site.copy_of(signal));
        signals[copy] = Signal { role: Role::Var, ..signals[signal].clone() };
        signals[if site.reader.is_some() { copy } else { signal }].range = None;
        self.moved.extend(site.reader.is_none().then_some((signal, copy)));
    }

    /// Hands each second signal on to the first: of `pairs` in a tick, and of `first` at time 0 and on a reset.
    fn relay(&mut self, fault: &NamedFault, pairs: &[(SignalId, SignalId)], first: &[(SignalId, SignalId)]) -> Task {
        let (model, span) = (&mut self.model, fault.span);
        let mut copy = |&(target, source): &(SignalId, SignalId)| {
            let value = model.exprs.push(Expr { kind: ExprKind::Signal(source), ty: model.signals[source].ty, span });
            Assignment { target, index: None, value, span }
        };
        let [defaults, entry] = [pairs, first].map(|pairs| pairs.iter().map(&mut copy).collect::<Vec<_>>());
        let state = State { entry, ..State::empty(String::new(), model.machines.next_id(), span) };
        let (states, active) = (vec![model.states.push(state)], fault.registers.still);
        let machine = Machine { name: None, parent: None, states, active, defaults, feeds_sibling: false, span };
        task(fault, model.machines.push(machine))
    }
}
