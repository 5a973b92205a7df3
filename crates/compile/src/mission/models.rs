//! A mission's `throughout` models, which stand in an instance of their own beside the system.

use super::codes::{OWNED, TOO_EARLY};
use super::outline::Outline;
use crate::builder::Builder;
use crate::expr::Place;
use crate::names::Entity;
use crate::namespace::member_name;
use crate::report::{Checked, Refused, error};
use ironbird_diagnostic::Span;
use ironbird_ir::Id;
use ironbird_ir::model::{Assignment, InstanceId, Role, SignalId, Task, Type, Work};
use rustc_hash::{FxHashMap, FxHashSet};

impl Builder<'_> {
    /// A name that the system and its missions know of each other.
    pub fn across_missions(&mut self, name: &str) -> Option<Checked<Entity>> {
        let (here, root) = (self.site.instance, self.root());
        let is_mission = self.missions.contains(&here);
        if let Some(position) = self.scopes[root.index()].position(name).filter(|_| is_mission) {
            return Some(self.demand(root, position));
        }
        let mut known = self.missions.iter().filter(|_| is_mission || here == root);
        known.find(|&&mission| self.model.instances[mission].path == name).map(|&mission| Ok(Entity::Part(mission)))
    }

    pub fn names_across_missions(&self) -> Vec<&str> {
        let system = self.missions.contains(&self.site.instance).then(|| self.scopes[self.root().index()].names());
        let missions = self.missions.iter().map(|&mission| self.model.instances[mission].path.as_str());
        missions.chain(system.into_iter().flatten()).collect()
    }

    /// Whether a signal belongs to a mission, and not to the system.
    pub fn is_of_mission(&self, signal: SignalId) -> bool {
        self.enclosing(self.model.signals[signal].instance).any(|instance| self.missions.contains(&instance))
    }

    /// One of the present mission's own signals.
    pub(super) fn own_signal(&mut self, name: &str) -> Checked<SignalId> {
        let instance = self.site.instance;
        let position = self.scopes[instance.index()].position(name).ok_or(Refused)?;
        match self.demand(instance, position)? {
            Entity::Signal(place) => Ok(place.first),
            _ => Err(Refused),
        }
    }

    /// The present mission's tasks, in the order of the text, and where they write each of the system's inputs.
    pub(super) fn throughout(&mut self, outline: &Outline) -> (Vec<Task>, FxHashMap<SignalId, Span>) {
        let system = std::mem::take(&mut self.model.tasks);
        self.behaviour(self.site.instance);
        let tasks = std::mem::replace(&mut self.model.tasks, system);
        self.check_initial_values();
        self.is_built = true;
        let declared: FxHashSet<Span> =
            outline.written.members.iter().filter_map(member_name).map(|name| name.span).collect();
        let mut driven = FxHashMap::default();
        for assignment in self.assignments(&tasks) {
            for target in assignment.targets() {
                let signal = &self.model.signals[target];
                if !self.is_of_mission(target) {
                    let _ = self.check_drivable(&Place::new(target, Vec::new()), assignment.span);
                    driven.insert(target, assignment.span);
                } else if signal.instance == self.site.instance && !declared.contains(&signal.span) {
                    let message = format!("`{}` follows the flight, so nothing can write it", signal.name);
                    self.complain(error(OWNED, assignment.span, message));
                }
            }
        }
        (tasks, driven)
    }

    fn assignments(&self, tasks: &[Task]) -> Vec<Assignment> {
        let mut all = Vec::new();
        for task in tasks {
            match task.work {
                Work::Equation(assignment) => all.push(assignment),
                Work::Machine(machine) => {
                    self.model.visit_assignments(machine, &mut |&assignment| all.push(assignment))
                }
                Work::Foreign(_) => {}
            }
        }
        all
    }

    /// Refuses anything but free inputs of the system.
    pub(super) fn check_drivable(&mut self, place: &Place, span: Span) -> Checked<()> {
        let (signal, writer) =
            (&self.model.signals[place.first], place.signals().find_map(|id| self.facts[id.index()].writer));
        if signal.role == Role::Input && writer.is_none() && !self.is_of_mission(place.first) {
            place.signals().for_each(|signal| self.facts[signal.index()].driven = true);
            return Ok(());
        }
        let mut diagnostic = error(crate::codes::NOT_FREE, span, format!("`{}` is not a free input", signal.name));
        diagnostic.related.extend(writer.map(|writer| (writer, "written here".into())));
        self.refuse(diagnostic.hint("a mission drives the inputs that nothing in the system writes"))
    }

    /// Puts tasks that run before the system in dependency order.
    pub(super) fn order_stimuli(&mut self, tasks: Vec<Task>) -> Vec<Task> {
        tasks.iter().for_each(|task| self.check_reads(task));
        let system = std::mem::replace(&mut self.model.tasks, tasks);
        let writers: Vec<_> = self.facts.iter().map(|facts| facts.writer).collect();
        self.schedule();
        // The inputs stay free for the other tests.
        for (index, writer) in writers.into_iter().enumerate() {
            let id = Id::new(index);
            if !self.is_of_mission(id) {
                self.facts[index].writer = writer;
            } else if self.model.signals[id].role == Role::Input {
                // No test of the system's may take a model's input for its own.
                self.model.signals[id].role = Role::Var;
            }
        }
        std::mem::replace(&mut self.model.tasks, system)
    }

    fn check_reads(&mut self, task: &Task) {
        let mut early = None;
        self.model.visit_task_reads(&task.work, &mut |signal, prev| {
            early = early.or((!prev && self.facts[signal.index()].writer.is_some()).then_some(signal));
        });
        let span = match task.work {
            Work::Equation(assignment) => assignment.span,
            Work::Machine(machine) => self.model.machines[machine].span,
            Work::Foreign(_) => self.model.instances[task.instance].span,
        };
        if let Some(signal) = early {
            let name = &self.model.signals[signal].name;
            let diagnostic = error(TOO_EARLY, span, format!("this runs before the system has computed `{name}`"));
            self.complain(diagnostic.hint(format!("read `prev {name}`")));
        }
    }

    /// The `seed` parameters of the present mission's parts that no argument gives a value.
    pub(super) fn open_seeds(&mut self) -> Vec<SignalId> {
        let parts = (self.site.instance.index() + 1..self.scopes.len()).map(InstanceId::new);
        let seeds = parts.filter_map(|part| {
            let scope = &self.scopes[part.index()];
            let Entity::Signal(place) = scope.entity(scope.position("seed")?)? else { return None };
            let signal = &self.model.signals[place.first];
            let is_param = signal.role == Role::Param && signal.ty == Type::Int;
            (is_param && scope.argument("seed").is_none() && self.facts[place.first.index()].lock.is_none())
                .then_some(place.first)
        });
        seeds.collect()
    }
}
