//! Channels: stable names for signals that differ from profile to profile.
//!
//! Expressions read the signal behind a channel. Its *label* is a signal with the channel's name, type and unit and
//! with no value, which stands for it in traces, comparisons and evidence.

use super::{Model, SignalId};

impl Model {
    /// The signal that has the value: the one behind a label, and otherwise the signal itself.
    pub fn behind(&self, signal: SignalId) -> SignalId {
        self.channels.get(&signal).copied().unwrap_or(signal)
    }

    pub fn is_label(&self, signal: SignalId) -> bool {
        self.channels.contains_key(&signal)
    }

    /// The names of the channels that are mapped to a signal.
    pub fn channel_names(&self, signal: SignalId) -> impl Iterator<Item = &str> {
        let mapped = self.channels.iter().filter(move |&(_, &behind)| behind == signal);
        mapped.map(|(&label, _)| self.signals[label].name.as_str())
    }
}
