//! Named faults, which a test injects into a signal. They are neither the [`Fault`](crate::outcome::Fault) that
//! stops a case nor a seeded mutant.
//!
//! A model carries each fault's work beside its tasks. [`splice`] puts it among them for the tests that enable it.

mod chain;
mod enabling;
mod redirect;
mod splice;
mod survey;

pub use enabling::{Enabling, Switching, enabled_by};
pub use splice::{Spliced, splice};
pub use survey::Survey;

use crate::model::{InstanceId, MachineId, Model, SignalId, Task, Work};
use ironbird_diagnostic::Span;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NamedFault {
    pub name: String,
    pub operator: String,
    pub stage: Stage,
    /// As the evidence names it.
    pub target: String,
    /// Holds its own signals.
    pub instance: InstanceId,
    /// None if the target is no signal. Its owner then reads `active` and `draw`, and writes `hit`.
    pub site: Option<Site>,
    /// This and the next four are parameters.
    pub a: Option<SignalId>,
    pub b: Option<SignalId>,
    pub start: SignalId,
    pub duration: SignalId,
    /// Negative for a seed that follows from the case's.
    pub seed: SignalId,
    pub active: SignalId,
    /// Uniform between 0 and 1, and new in each tick while a random fault is enabled.
    pub draw: SignalId,
    /// Whether it changed something in this tick.
    pub hit: SignalId,
    pub registers: Registers,
    /// Works out `active` and what the fault does.
    pub work: MachineId,
    /// Counts the hits, after the system.
    pub tally: MachineId,
    pub is_random: bool,
    /// A case may pass although the fault, while active, changed nothing.
    pub is_optional: bool,
    /// A test or a requirement reads one of its signals.
    pub is_watched: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// Before the model: the value that one reader receives.
    Received,
    /// After the model: the value that is sent to all readers.
    Sent,
}

/// Where a fault cuts into a signal.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Site {
    pub signal: SignalId,
    /// The instance that reads a faulty copy. Without one, the writer writes a sound copy, and the signal is faulty.
    pub reader: Option<InstanceId>,
    /// The signals that have to be copied with it, since something takes them as one array.
    pub first: SignalId,
    pub len: u32,
    pub copy: SignalId,
    /// What goes into the fault, and what comes out.
    pub original: SignalId,
    pub value: SignalId,
    /// For a number: the values that it has put in place of others.
    pub extremes: Option<Extremes>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Extremes {
    /// Whether there has been any.
    pub known: SignalId,
    pub lowest: SignalId,
    pub highest: SignalId,
}

/// What the runner and a fault's work tell each other.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Registers {
    /// 1 while it is enabled.
    pub switch: SignalId,
    /// It is active in the ticks after this time, up to and including `until`.
    pub from: SignalId,
    pub until: SignalId,
    pub random: [SignalId; 2],
    pub hits: SignalId,
    /// The times of the first and the last hit.
    pub first_hit: SignalId,
    pub last_hit: SignalId,
    /// Stays 0, as the state of the machines that only hand values on.
    pub still: SignalId,
}

impl Site {
    fn signals(self) -> impl Iterator<Item = SignalId> {
        (0..self.len).map(move |at| self.first.offset(at))
    }
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Stage::Received => "received",
            Stage::Sent => "sent",
        }
    }
}

impl Model {
    /// For each task, the instance with which it starts afresh: its own, or that of the signal that it hands on for a
    /// fault.
    pub(crate) fn restart_owners(&self) -> impl Iterator<Item = (&Task, InstanceId)> {
        let relay = |fault: &NamedFault| Some((fault.registers.still, self.signals[fault.site?.signal].instance));
        let relays: FxHashMap<SignalId, InstanceId> = self.faults.iter().filter_map(relay).collect();
        self.tasks.iter().map(move |task| match task.work {
            Work::Machine(machine) if let Some(&owner) = relays.get(&self.machines[machine].active) => (task, owner),
            _ => (task, task.instance),
        })
    }

    /// The index of the fault that a signal belongs to.
    pub fn fault_owning(&self, signal: SignalId) -> Option<usize> {
        self.faults.binary_search_by_key(&self.signals[signal].instance, |fault| fault.instance).ok()
    }

    /// Whether a signal belongs to a fault that is not `enabled` and that nothing reads, and so shows nothing.
    pub fn is_dormant(&self, signal: SignalId, enabled: &std::collections::BTreeSet<usize>) -> bool {
        self.fault_owning(signal).is_some_and(|fault| !self.faults[fault].is_watched && !enabled.contains(&fault))
    }
}
