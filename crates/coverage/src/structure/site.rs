//! The places where a system evaluates something, and the probes that go there.

use super::machines::{is_entered_at_start, transition_name};
use super::survey::{Decision, Read};
use crate::MarkId;
use crate::probes::{Block, Probes};
use ironbird_ir::model::{
    Assignment, ExprId, GuardProbe, InstanceId, MachineId, Model, SignalId, StateId, Task, Transition, Work,
};
use rustc_hash::FxHashMap;

/// A list of assignments in a machine.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum List {
    Defaults(MachineId),
    Entry(StateId),
    Exit(StateId),
    Equations(StateId),
    Action(StateId, usize),
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Equation(usize, Assignment),
    InMachine(List, usize, Assignment),
    Guard(StateId, usize),
}

pub(super) struct Site {
    pub place: Place,
    pub instance: InstanceId,
    /// The signal that is written, or the transition.
    pub name: String,
    /// The machine whose state decides whether an assignment runs, or whose state a transition changes.
    pub machine: Option<MachineId>,
    /// Whether it also runs at time 0.
    pub is_early: bool,
    /// Runs right after an assignment, and right before a guard.
    pub probes: Block,
    /// Whether a transition's `after` has passed.
    pub due: Option<SignalId>,
    pub decisions: Vec<Decision>,
    pub reads: Vec<Read>,
}

impl Site {
    pub fn assignment(&self) -> Option<Assignment> {
        match self.place {
            Place::Equation(_, assignment) | Place::InMachine(.., assignment) => Some(assignment),
            Place::Guard(..) => None,
        }
    }

    pub fn mark(&mut self, probes: &mut Probes, event: ExprId) -> MarkId {
        if self.is_early { probes.early_mark(event, &mut self.probes) } else { probes.mark(event, &mut self.probes) }
    }

    /// Gives a probe that goes with one of the assignment's targets a value, if that target is the one written.
    pub fn assign_beside(&mut self, probes: &mut Probes, target: SignalId, probe: SignalId, mut value: ExprId) {
        if let Some(Assignment { target: first, index: Some(index), .. }) = self.assignment() {
            let (chosen, old) = (probes.equals(index.position, target.index() - first.index()), probes.read(probe));
            value = probes.choose(chosen, value, old);
        }
        probes.assign(probe, value, &mut self.probes);
    }
}

/// In the order of the tasks.
pub(super) fn find(model: &Model) -> Vec<Site> {
    let mut sites = Vec::new();
    for (position, task) in model.tasks.iter().enumerate().filter(|(_, task)| !model.is_bus(task.instance)) {
        let mut add = |place, machine| sites.push(site(model, place, task.instance, machine));
        match task.work {
            Work::Equation(assignment) => add(Place::Equation(position, assignment), None),
            Work::Machine(machine) => model.visit_machines(machine, &mut |id, _| find_in(model, id, &mut add)),
            Work::Foreign(_) => {}
        }
    }
    sites
}

fn find_in(model: &Model, id: MachineId, add: &mut dyn FnMut(Place, Option<MachineId>)) {
    let mut lists = vec![(List::Defaults(id), &model.machines[id].defaults, id)];
    for &source in &model.machines[id].states {
        let state = &model.states[source];
        lists.push((List::Entry(source), &state.entry, id));
        lists.push((List::Equations(source), &state.equations, id));
        lists.push((List::Exit(source), &state.exit, id));
        for (position, transition) in state.transitions.iter().enumerate() {
            add(Place::Guard(source, position), Some(pivot(model, source, transition)));
            lists.push((List::Action(source, position), &transition.action, id));
        }
    }
    for (list, assignments, machine) in lists {
        let places = assignments.iter().enumerate().map(|(at, &assignment)| Place::InMachine(list, at, assignment));
        places.for_each(|place| add(place, Some(machine)));
    }
}

/// The innermost machine that holds both ends of a transition.
fn pivot(model: &Model, source: StateId, transition: &Transition) -> MachineId {
    let around = |state| model.ancestry(state).map(|state| model.states[state].machine);
    let shared = |machine: &MachineId| around(transition.target).any(|other| other == *machine);
    around(source).find(shared).expect("both ends are in one outermost machine")
}

fn site(model: &Model, place: Place, instance: InstanceId, machine: Option<MachineId>) -> Site {
    let name = match place {
        Place::Guard(source, position) => transition_name(model, source, position),
        Place::Equation(_, assignment) => model.signals[assignment.target].name.clone(),
        Place::InMachine(list, _, assignment) => {
            let name = &model.signals[assignment.target].name;
            match list {
                List::Defaults(_) => name.clone(),
                List::Entry(state) => format!("{name} on entering {}", model.state_path(state)),
                List::Exit(state) => format!("{name} on leaving {}", model.state_path(state)),
                List::Equations(state) => format!("{name} in {}", model.state_path(state)),
                List::Action(source, position) => format!("{name} on {}", transition_name(model, source, position)),
            }
        }
    };
    let is_early = matches!(place, Place::InMachine(List::Entry(state), ..) if is_entered_at_start(model, state));
    let (probes, decisions, reads) = (Block::new(), Vec::new(), Vec::new());
    Site { place, instance, name, machine, is_early, probes, due: None, decisions, reads }
}

/// Puts each site's probes into the model.
pub(super) fn splice(model: &mut Model, sites: Vec<Site>) {
    let mut after_task: FxHashMap<usize, Block> = FxHashMap::default();
    // Backwards, so that the positions of the others stay.
    for site in sites.into_iter().rev().filter(|site| !site.probes.is_empty()) {
        match site.place {
            Place::Equation(position, _) => drop(after_task.insert(position, site.probes)),
            Place::Guard(source, position) => {
                model.guard_probes.insert((source, position), GuardProbe { due: site.due, work: site.probes });
            }
            Place::InMachine(list, position, _) => {
                let assignments = match list {
                    List::Defaults(machine) => &mut model.machines[machine].defaults,
                    List::Entry(state) => &mut model.states[state].entry,
                    List::Exit(state) => &mut model.states[state].exit,
                    List::Equations(state) => &mut model.states[state].equations,
                    List::Action(state, transition) => &mut model.states[state].transitions[transition].action,
                };
                assignments.splice(position + 1..position + 1, site.probes);
            }
        }
    }
    for (position, task) in std::mem::take(&mut model.tasks).into_iter().enumerate() {
        let instance = task.instance;
        model.tasks.push(task);
        let probes = after_task.remove(&position).unwrap_or_default();
        model.tasks.extend(probes.into_iter().map(|probe| Task { instance, work: Work::Equation(probe) }));
    }
}
