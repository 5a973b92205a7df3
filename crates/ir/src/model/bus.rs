//! What the users of a model need to know of a bus. Its work is ordinary equations.

use super::{InstanceId, Model, SignalId};
use crate::protection::Protection;
use ironbird_diagnostic::Span;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bus {
    pub instance: InstanceId,
    /// The path of its DBC file, as it is written at `span`.
    pub file: String,
    pub span: Span,
    /// Those that are sent, in the file's order.
    pub messages: Vec<Carried>,
    /// One for each message of the file.
    pub protections: Vec<Protection>,
}

/// Where a message's frames are, after any faults.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Carried {
    pub id: u32,
    pub is_extended: bool,
    pub is_fd: bool,
    pub switches_rate: bool,
    /// In bytes.
    pub length: usize,
    /// Whether one arrived in the bus's latest step. Without it, one arrives in every step.
    pub arrived: Option<SignalId>,
    /// Eight bytes each, the first in the least bits.
    pub words: Vec<SignalId>,
}

impl Model {
    /// A bus's equations are not the user's, so coverage and seeded faults leave them alone.
    pub fn is_bus(&self, instance: InstanceId) -> bool {
        self.buses.iter().any(|bus| bus.instance == instance)
    }
}
