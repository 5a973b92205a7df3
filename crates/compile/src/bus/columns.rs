//! Bus signals as the columns of tables and recordings, which find signals by their names in the model.

use super::names::{SENT, members};
use super::ports::Port;
use super::{Address, payload, scaling};
use crate::builder::Builder;
use crate::report::Checked;
use ironbird_diagnostic::Span;
use ironbird_ir::model::{InstanceId, SignalId};

impl Builder<'_> {
    /// Makes the signals of buses that these headings spell, in any letter case. The table's reader judges the rest.
    pub fn name_in_headings(&mut self, headings: &[String], span: Span) -> Checked<()> {
        let is_separator = |c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c);
        let words = headings.iter().filter(|text| !text.starts_with('#')).flat_map(|text| text.split(is_separator));
        let words: Vec<_> = words.map(str::to_ascii_lowercase).collect();
        for part in Vec::from_iter(self.buses.keys().copied()) {
            let prefix = self.qualified(part, "").to_ascii_lowercase();
            for rest in words.iter().filter_map(|word| word.strip_prefix(&prefix)) {
                if let Some((address, port)) = self.spelt(part, rest) {
                    self.port(address, port, span)?;
                }
            }
        }
        Ok(())
    }

    fn spelt(&mut self, part: InstanceId, path: &str) -> Option<(Address, Port)> {
        let (database, mut segments) = (self.bus(part).database.clone(), path.split('.'));
        let (message, member) = (segments.next()?, segments.next()?);
        let message = database.messages.iter().position(|known| known.name.eq_ignore_ascii_case(message))?;
        let (_, port) = members(&database.messages[message]).find(|(known, _)| known.eq_ignore_ascii_case(member))?;
        let address = Address { part, message };
        Some((address, if segments.next() == Some(SENT) { self.sent_port(address, port)? } else { port }))
    }

    /// The free signals of the messages that are named so far, each with the name that it has as a value.
    /// One that overlaps another is left out, since only one of them can be written.
    pub fn free_bus_signals(&mut self, span: Span) -> Checked<Vec<(SignalId, String)>> {
        let named =
            self.buses.iter().flat_map(|(&part, bus)| bus.ports.keys().map(move |&message| Address { part, message }));
        let mut free = Vec::new();
        for address in named.collect::<Vec<_>>() {
            let database = self.bus(address.part).database.clone();
            let message = &database.messages[address.message];
            for (at, signal) in message.signals.iter().enumerate() {
                let is_alone =
                    (0..message.signals.len()).all(|other| other == at || !payload::overlap(message, at, other));
                let port = self.sent_port(address, Port::Received(at));
                if let Some(port) = port.filter(|_| is_alone && scaling::start(signal).is_some()) {
                    let name = self.qualified(address.part, &format!("{}.{}", message.name, signal.name));
                    free.push((self.port(address, port, span)?.first, name));
                }
            }
        }
        Ok(free)
    }
}
