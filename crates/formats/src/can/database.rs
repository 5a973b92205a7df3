//! What a DBC file says of a bus.

use super::Id;
use ironbird_diagnostic::Span;
use std::collections::HashMap;
use std::ops::RangeInclusive;

#[derive(Clone, Debug, Default)]
pub struct Database {
    pub nodes: Vec<String>,
    /// In the file's order. No two share a name or an id.
    pub messages: Vec<Message>,
    pub(super) positions: HashMap<String, usize>,
}

#[derive(Clone, Debug)]
pub struct Message {
    pub name: String,
    /// Of its name in the file.
    pub span: Span,
    pub id: Id,
    /// In bytes. Beyond 64 it needs a transport protocol, and no single frame carries it.
    pub length: usize,
    pub is_fd: bool,
    /// Its data is sent at the higher bit rate of CAN FD.
    pub switches_rate: bool,
    pub senders: Vec<String>,
    pub sending: Sending,
    /// In the file's order. They lie inside the message, and may overlap.
    pub signals: Vec<Signal>,
    pub comment: Option<String>,
    pub attributes: Attributes,
}

/// When a message is sent. Times are nanoseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sending {
    /// `GenMsgCycleTime`, unless it is 0 or the send type names events alone.
    pub cycle: Option<i64>,
    /// The send type names events, or the message has no cycle.
    pub on_event: bool,
    /// `GenMsgStartDelayTime`.
    pub start_delay: i64,
    /// `GenMsgDelayTime`: the least time between two frames.
    pub gap: i64,
}

#[derive(Clone, Debug)]
pub struct Signal {
    pub name: String,
    /// Of its name in the file.
    pub span: Span,
    pub layout: Layout,
    pub coding: Coding,
    /// The physical value is `raw * factor + offset`.
    pub factor: f64,
    pub offset: f64,
    /// The least and greatest physical value, unless the file gives `[0|0]`.
    pub limits: Option<(f64, f64)>,
    pub unit: Option<String>,
    pub receivers: Vec<String>,
    /// `GenSigStartValue`, as the signal's bits.
    pub start: u64,
    /// Names of raw values, in rising order of the values, which differ. The names need not.
    pub labels: Vec<(i128, String)>,
    pub is_multiplexer: bool,
    /// Without one, every frame of the message carries the signal.
    pub selector: Option<Selector>,
    pub comment: Option<String>,
    pub attributes: Attributes,
}

/// Where a signal's bits lie. Bit `8 * b + i` of a frame is bit `i` of byte `b`, counted from the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The least significant bit in little-endian order, and the most significant in big-endian order.
    pub start: u32,
    /// From 1 to 64.
    pub bits: u32,
    pub order: ByteOrder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    /// Intel, `@1`.
    Little,
    /// Motorola, `@0`.
    Big,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coding {
    Unsigned,
    Signed,
    /// IEEE 754, of 32 or 64 bits.
    Float,
}

/// A frame carries the signal if it carries this multiplexer, with one of these raw values. There are no circles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selector {
    /// An index into the message's signals.
    pub multiplexer: usize,
    pub values: Vec<RangeInclusive<u64>>,
}

/// An object's attributes as text, defaults included. An enum's value is its label.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub(super) own: Vec<(String, String)>,
    pub(super) defaults: std::sync::Arc<HashMap<String, String>>,
}

impl Attributes {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.given(name).or_else(|| self.defaults.get(name).map(String::as_str))
    }

    /// Without the default.
    pub fn given(&self, name: &str) -> Option<&str> {
        self.own.iter().rfind(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }
}

impl Database {
    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    pub fn message(&self, name: &str) -> Option<&Message> {
        self.position(name).map(|position| &self.messages[position])
    }
}

impl Signal {
    pub fn label(&self, raw: i128) -> Option<&str> {
        self.labels.binary_search_by_key(&raw, |&(value, _)| value).ok().map(|at| self.labels[at].1.as_str())
    }
}
