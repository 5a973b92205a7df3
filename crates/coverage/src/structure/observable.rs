//! Observable MC/DC. An unmasked condition puts a tag on what it helps to compute, and the tag has to reach an output.

use super::decisions::{event, name};
use super::site::Site;
use crate::probes::{Probes, only};
use crate::{Criterion, MarkId, Purpose};
use ironbird_ir::foreign::Flow;
use ironbird_ir::model::{ExprId, MachineId, Model, SignalId, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// The most tags, over all obligations, that are followed.
const MOST_TAGS: usize = 300_000;

/// Where values can flow. A machine's state is its `active` signal.
struct Flows {
    /// For each site: what it writes, and the states that decide whether it runs.
    sites: Vec<(Vec<SignalId>, Vec<SignalId>)>,
    /// The sites that each signal bears on.
    readers: FxHashMap<SignalId, Vec<usize>>,
    /// The sites that write each signal.
    writers: FxHashMap<SignalId, Vec<usize>>,
    /// The states around each machine's own.
    around: FxHashMap<SignalId, Vec<SignalId>>,
    observed: FxHashSet<SignalId>,
    /// The signals from which something observed can be reached.
    useful: FxHashSet<SignalId>,
    tags: usize,
}

pub(super) fn instrument(probes: &mut Probes, sites: &mut [Site], injected: &BTreeSet<SignalId>) {
    let mut flows = Flows::new(probes.model, sites);
    for origin in 0..sites.len() {
        for decision in std::mem::take(&mut sites[origin].decisions) {
            let matters = probes.and(decision.counts, decision.effective);
            for condition in &decision.conditions {
                for wanted in [true, false] {
                    let when = probes.and(matters, condition.unmasked);
                    let source = event(probes, when, condition.value, wanted);
                    let ways = flows.follow(probes, sites, origin, source, injected).and_then(only);
                    let name = name(probes, &sites[origin], condition.span, wanted);
                    probes.oblige(Purpose::Cover(Criterion::ObservableMcdc), &name, condition.span, ways);
                }
            }
        }
    }
}

/// The `active` signals of a machine and of those around it.
fn states_of(model: &Model, machine: MachineId) -> Vec<SignalId> {
    let outer = |&inner: &MachineId| model.machines[inner].parent.map(|state| model.states[state].machine);
    std::iter::successors(Some(machine), outer).map(|machine| model.machines[machine].active).collect()
}

impl Flows {
    fn new(model: &Model, sites: &[Site]) -> Self {
        let around = model.machines.iter().map(|(id, machine)| (machine.active, states_of(model, id))).collect();
        let ports = model.foreign.values().flat_map(|part| &part.ports).filter(|port| port.flow == Flow::Input);
        let mut observed: FxHashSet<_> =
            model.outputs().into_iter().chain(ports.flat_map(|port| port.signals())).collect();
        observed.extend(model.signals.iter().filter(|(_, signal)| model.is_bus(signal.instance)).map(|(id, _)| id));
        let ends = sites.iter().map(|site| {
            let states = site.machine.map(|machine| states_of(model, machine)).unwrap_or_default();
            match site.assignment() {
                Some(assignment) => (assignment.targets().collect(), states),
                None => (states[..1].to_vec(), Vec::new()),
            }
        });
        let ((readers, writers), useful) = (Default::default(), observed.clone());
        let mut flows = Flows { sites: ends.collect(), readers, writers, around, observed, useful, tags: 0 };
        let mut sources: FxHashMap<SignalId, Vec<SignalId>> = FxHashMap::default();
        for (position, site) in sites.iter().enumerate() {
            let (targets, states) = &flows.sites[position];
            targets.iter().for_each(|&target| flows.writers.entry(target).or_default().push(position));
            let read = site.reads.iter().flat_map(|read| flows.carriers(read.signal));
            for source in read.chain(states.iter().copied()).collect::<BTreeSet<_>>() {
                flows.readers.entry(source).or_default().push(position);
                targets.iter().for_each(|&target| sources.entry(target).or_default().push(source));
            }
        }
        let mut pending: Vec<SignalId> = flows.useful.iter().copied().collect();
        while let Some(signal) = pending.pop() {
            let earlier = sources.remove(&signal).unwrap_or_default();
            pending.extend(earlier.into_iter().filter(|&source| flows.useful.insert(source)));
        }
        flows
    }

    /// The signals whose tags a read of this one picks up.
    fn carriers(&self, signal: SignalId) -> Vec<SignalId> {
        self.around.get(&signal).cloned().unwrap_or_else(|| vec![signal])
    }

    /// The useful signals that a site's result can reach.
    fn cone(&self, origin: usize) -> BTreeSet<SignalId> {
        let (mut cone, mut pending) = (BTreeSet::new(), vec![origin]);
        while let Some(site) = pending.pop() {
            for &target in self.sites[site].0.iter().filter(|target| self.useful.contains(target)) {
                if cone.insert(target) && !self.observed.contains(&target) {
                    pending.extend(self.readers.get(&target).into_iter().flatten());
                }
            }
        }
        cone
    }

    /// A mark for the tag that `source` starts at a site reaching something observed.
    fn follow(
        &mut self,
        probes: &mut Probes,
        sites: &mut [Site],
        origin: usize,
        source: ExprId,
        injected: &BTreeSet<SignalId>,
    ) -> Result<MarkId, String> {
        let too_many = || format!("the model needs more than {MOST_TAGS} tags; masking-mcdc has no such limit");
        let cone = (self.tags <= MOST_TAGS).then(|| self.cone(origin)).ok_or_else(too_many)?;
        self.tags += cone.len();
        let tags: BTreeMap<SignalId, SignalId> = cone.iter().map(|&to| (to, probes.signal(Type::Bool))).collect();
        for &position in cone.iter().flat_map(|signal| &self.writers[signal]).collect::<BTreeSet<_>>() {
            let (site, (targets, states)) = (&mut sites[position], &self.sites[position]);
            let mut causes = Vec::from_iter((position == origin).then_some(source));
            causes.extend(states.iter().filter_map(|state| Some(probes.read(*tags.get(state)?))));
            for read in &site.reads {
                for &tag in self.carriers(read.signal).iter().filter_map(|carrier| tags.get(carrier)) {
                    let tagged = if read.prev { probes.prev(tag) } else { probes.read(tag) };
                    causes.push(probes.and(tagged, read.context.effective));
                }
            }
            let tagged = probes.any(causes);
            for (&target, &tag) in targets.iter().filter_map(|target| tags.get_key_value(target)) {
                match site.assignment() {
                    Some(_) => site.assign_beside(probes, target, tag, tagged),
                    // A machine that has gone another way may differ from then on.
                    None => probes.raise(tag, tagged, &mut site.probes),
                }
            }
        }
        let seen = tags.iter().filter(|(signal, _)| self.observed.contains(signal));
        let seen: Vec<ExprId> = seen.map(|(_, &tag)| probes.read(tag)).collect();
        let seen = probes.any(seen);
        let mark = probes.at_end(|probes, out| probes.mark(seen, out));
        cone.intersection(injected).for_each(|&signal| probes.coverage.passages.entry(mark).or_default().push(signal));
        Ok(mark)
    }
}
