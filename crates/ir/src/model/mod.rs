//! The upper level of the IR: one system with its parts expanded, its names resolved and its work in order.

mod bus;
mod channel;
mod expr;
mod machine;
mod probe;
mod replaced;
mod signal;
mod text;

pub use bus::{Bus, Carried};
pub use expr::{Assignment, Expr, ExprId, ExprKind, Index};
pub use machine::{Machine, MachineId, State, StateId, Transition};
pub use probe::GuardProbe;
pub use signal::{Role, Signal, SignalId, Type};

use crate::comparison::Tolerance;
use crate::foreign::{Flow, Implementation};
use crate::formula::{Formula, Requirement};
use crate::goal::{Goal, Justification, Procedure};
use crate::{Arena, Enumeration, Id};
use ironbird_diagnostic::Span;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub type InstanceId = Id<Instance>;
pub type ForeignId = Id<ForeignPart>;
pub type RigId = Id<Rig>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Model {
    pub name: String,
    /// In nanoseconds.
    pub tick: i64,
    pub enums: Arena<Enumeration>,
    /// The system itself comes first.
    pub instances: Arena<Instance>,
    pub signals: Arena<Signal>,
    pub exprs: Arena<Expr>,
    pub machines: Arena<Machine>,
    pub states: Arena<State>,
    pub foreign: Arena<ForeignPart>,
    pub buses: Vec<Bus>,
    /// One tick of the system, in dependency order.
    pub tasks: Vec<Task>,
    /// Runs after the system in every tick of every case, and writes nothing that the system reads.
    pub observers: Vec<Task>,
    pub rigs: Arena<Rig>,
    /// Those of its missions, drafts included.
    pub charts: Vec<crate::mission::Chart>,
    pub programs: Vec<crate::mission::Program>,
    /// Their work is not among the tasks.
    pub faults: Vec<crate::fault::NamedFault>,
    /// Conditions on parameters, checked at the start and after each `tune`.
    pub constraints: Vec<Constraint>,
    /// Limits on the inputs that generation and search may choose.
    pub assumptions: Vec<ExprId>,
    /// How far signals may be from those of another profile or a baseline.
    pub tolerances: BTreeMap<SignalId, Tolerance>,
    /// The signal behind each channel, by the channel's label.
    pub channels: BTreeMap<SignalId, SignalId>,
    /// For each part that a scenario stops or resets: a local that is true while it is stopped.
    pub stop_switches: BTreeMap<InstanceId, SignalId>,
    pub calibration: crate::calibration::Calibration,
    pub formulas: Arena<Formula>,
    /// In source order.
    pub requirements: Vec<Requirement>,
    pub goals: Vec<Goal>,
    pub procedures: Vec<Procedure>,
    pub justifications: Vec<Justification>,
    /// By a state, and a position among its transitions.
    pub guard_probes: BTreeMap<(StateId, usize), GuardProbe>,
    /// The bools that a case's outcome reports, to measure coverage.
    pub marks: Vec<SignalId>,
}

/// The system, or a part of it at any depth.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Instance {
    /// Dotted, and empty for the system.
    pub path: String,
    pub component: String,
    pub parent: Option<InstanceId>,
    /// The instance steps at the whole multiples of this time, in nanoseconds.
    pub period: i64,
    pub span: Span,
}

/// A writer of signals.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Task {
    /// Whose period it runs at. A wire belongs to the instance in whose text it stands.
    pub instance: InstanceId,
    pub work: Work,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Work {
    Equation(Assignment),
    /// An outermost machine, with all that is nested in it.
    Machine(MachineId),
    Foreign(ForeignId),
}

/// Work that one scenario adds to each tick, such as following the `rising(e)` in its checks.
///
/// Here and in [`Model::observers`], `prev` may be read only of signals that the same list of tasks writes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rig {
    /// Before the system. They may write its free inputs.
    pub stimuli: Vec<Task>,
    /// After the system and its observers.
    pub observers: Vec<Task>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Constraint {
    pub condition: ExprId,
    pub message: String,
    /// In the user's own text: for a block of the library, the part.
    pub span: Span,
    /// It keeps a length of time to whole ticks.
    pub counts_time: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ForeignPart {
    pub instance: InstanceId,
    pub implementation: Implementation,
    pub ports: Vec<ForeignPort>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ForeignPort {
    /// As the foreign part calls it.
    pub name: String,
    pub flow: Flow,
    /// The signal, or the first of an array's `len` elements.
    pub signal: SignalId,
    pub len: u32,
}

impl ForeignPort {
    pub fn signals(&self) -> impl Iterator<Item = SignalId> + use<> {
        let first = self.signal;
        (0..self.len).map(move |element| first.offset(element))
    }
}

impl Model {
    /// Visits every signal that a task can write, some more than once.
    pub fn visit_writes(&self, work: &Work, visit: &mut dyn FnMut(SignalId)) {
        match work {
            Work::Equation(assignment) => assignment.targets().for_each(visit),
            Work::Machine(machine) => self.visit_machine_writes(*machine, visit),
            Work::Foreign(part) => {
                let outputs = self.foreign[*part].ports.iter().filter(|port| port.flow == Flow::Output);
                outputs.flat_map(ForeignPort::signals).for_each(visit);
            }
        }
    }

    /// Visits every signal that a task can read, with whether it does so through `prev`.
    pub fn visit_task_reads(&self, work: &Work, visit: &mut dyn FnMut(SignalId, bool)) {
        match *work {
            Work::Equation(assignment) => assignment.operands().for_each(|expr| self.visit_reads(expr, visit)),
            Work::Machine(machine) => self.visit_machine_exprs(machine, &mut |expr| self.visit_reads(expr, visit)),
            Work::Foreign(part) => {
                let inputs = self.foreign[part].ports.iter().filter(|port| port.flow != Flow::Output);
                inputs.flat_map(ForeignPort::signals).for_each(|signal| visit(signal, false));
            }
        }
    }

    /// Every task, in an order in which they could run: stimuli, the system, its observers and the rigs' observers.
    pub fn all_tasks(&self) -> impl Iterator<Item = &Task> {
        let stimuli = self.rigs.values().flat_map(|rig| &rig.stimuli);
        stimuli.chain(&self.tasks).chain(&self.observers).chain(self.rigs.values().flat_map(|rig| &rig.observers))
    }
}
