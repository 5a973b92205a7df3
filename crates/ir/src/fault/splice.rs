//! The pass that puts faults among a model's tasks. It adds no signal, so a step of the result fits the original.

use super::chain::{Chain, Place};
use super::{NamedFault, Site};
use crate::model::{Assignment, Expr, ExprKind, Machine, Model, Role, Signal, SignalId, State, Task, Work};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

pub struct Spliced {
    pub model: Model,
    /// The signals whose writers now write others, in the order of that change.
    pub moved: Vec<(SignalId, SignalId)>,
}

struct Splicer {
    model: Model,
    chain: Chain,
    moved: Vec<(SignalId, SignalId)>,
}

/// None if the model can stay as it is.
pub fn splice(model: &Model, enabled: &BTreeSet<usize>) -> Option<Spliced> {
    let is_wanted = |&(index, fault): &(usize, &NamedFault)| fault.is_watched || enabled.contains(&index);
    let wanted: Vec<&NamedFault> = model.faults.iter().enumerate().filter(is_wanted).map(|(_, fault)| fault).collect();
    if wanted.is_empty() {
        return None;
    }
    let chain = Chain::new(model, wanted.iter().filter_map(|fault| fault.site).flat_map(Site::signals));
    let mut splicer = Splicer { model: model.clone(), chain, moved: Vec::new() };
    if enabled.is_empty() {
        splicer.watch(wanted);
    } else {
        splicer.insert_all(wanted);
    }
    let Splicer { mut model, chain, moved } = splicer;
    model.tasks = chain.in_order();
    Some(Spliced { model, moved })
}

fn task(fault: &NamedFault, machine: crate::model::MachineId) -> Task {
    Task { instance: fault.instance, work: Work::Machine(machine) }
}

impl Splicer {
    /// Gives faults that are never enabled the values that tests can read.
    fn watch(&mut self, faults: Vec<&NamedFault>) {
        let mut relays = Vec::new();
        for (fault, site) in faults.into_iter().filter_map(|fault| Some((fault, fault.site?))) {
            let pairs = [(site.original, site.signal), (site.value, site.signal)];
            relays.push(self.relay(fault, &pairs, &pairs));
        }
        self.model.observers.splice(0..0, relays.into_iter().rev());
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
        self.chain.add(&self.model, None, clocks.map(|fault| (task(fault, fault.work), fault.instance)));
        self.model.observers.splice(0..0, faults.iter().map(|fault| task(fault, fault.tally)));
    }

    fn insert(&mut self, fault: &NamedFault, site: Site) {
        let places = self.places(site);
        for user in self.chain.users(site.signals()) {
            let (task, receiver) = &mut self.chain.tasks[user];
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
            self.chain.add(&self.model, place, added.into_iter().map(|task| (task, receiver)));
        }
    }

    /// The signals of a site, by the place after which they have their values.
    fn places(&self, site: Site) -> BTreeMap<Place, Vec<SignalId>> {
        let mut places: BTreeMap<Place, Vec<SignalId>> = BTreeMap::new();
        site.signals().for_each(|signal| places.entry(self.chain.writer(signal)).or_default().push(signal));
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
