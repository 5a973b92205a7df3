//! What each word of a step's memory holds.

use crate::Kind;
use crate::model::{MachineId, SignalId};

/// An index into a step's memory.
pub type Slot = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Signal(SignalId),
    Prev(SignalId),
    /// What a signal would be without an injection.
    Own(SignalId),
    Time,
    /// The time at which a machine entered its active state.
    Entered(MachineId),
    /// Written by the runner, to steer the step.
    Control(Kind),
    /// Written by `prepare`.
    Prepared(Kind),
    /// Written in a tick before that tick reads it.
    Scratch(Kind),
}

/// First the signals, then their previous values, then (if any can be injected) their own values, then the rest.
/// Each of the three keeps the signals' order, so that an array is contiguous in all.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    signals: usize,
    banks: usize,
    extras: Vec<Purpose>,
    /// The present tick's time, in nanoseconds.
    pub time: Slot,
    /// Set by a tick to end [`Engine::advance`](super::Engine::advance), and cleared by the caller.
    pub stop: Slot,
    /// Which of [`Step::stops`](super::Step::stops) applies; 0 for none.
    pub condition: Slot,
    /// The index of the scenario's rig plus one; 0 for none.
    pub rig: Slot,
}

/// The slots through which a parameter is swept or tuned.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub active: Slot,
    pub value: Slot,
}

/// The slots through which a signal is overridden.
#[derive(Clone, Copy, Debug)]
pub struct Injection {
    pub active: Slot,
    pub value: Slot,
    /// Stays set after `clear`, since the value may still be on its way through a `prev`.
    pub used: Slot,
}

impl Layout {
    pub(crate) fn new(signals: usize, injects: bool) -> Self {
        let mut layout = Layout { signals, banks: 2 + usize::from(injects), ..Layout::default() };
        layout.time = layout.add(Purpose::Time);
        layout.stop = layout.add(Purpose::Control(Kind::Bool));
        layout.condition = layout.add(Purpose::Control(Kind::Int));
        layout.rig = layout.add(Purpose::Control(Kind::Int));
        layout
    }

    pub(crate) fn add(&mut self, purpose: Purpose) -> Slot {
        self.extras.push(purpose);
        self.size() - 1
    }

    /// In words.
    pub fn size(&self) -> usize {
        self.signals * self.banks + self.extras.len()
    }

    pub fn signal(&self, signal: SignalId) -> Slot {
        signal.index()
    }

    pub fn prev(&self, signal: SignalId) -> Slot {
        self.signals + signal.index()
    }

    pub fn own(&self, signal: SignalId) -> Slot {
        2 * self.signals + signal.index()
    }

    pub fn purpose(&self, slot: Slot) -> Purpose {
        match slot.checked_sub(self.signals * self.banks) {
            Some(extra) => self.extras[extra],
            None => {
                [Purpose::Signal, Purpose::Prev, Purpose::Own][slot / self.signals](SignalId::new(slot % self.signals))
            }
        }
    }
}
