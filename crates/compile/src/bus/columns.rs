//! Bus signals as the columns of tables and recordings, which find signals by their names in the model.

use super::ports::Port;
use super::{Address, scaling, sender};
use crate::builder::Builder;
use crate::report::Checked;
use ironbird_diagnostic::Span;
use ironbird_ir::model::SignalId;
use ironbird_syntax::ast::Name;

impl Builder<'_> {
    /// Makes the signals of buses that these headings spell.
    pub fn name_in_headings(&mut self, headings: &[String], span: Span) -> Checked<()> {
        let is_separator = |c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c);
        for part in Vec::from_iter(self.buses.keys().copied()) {
            let prefix = self.qualified(part, "");
            for rest in
                headings.iter().flat_map(|text| text.split(is_separator)).filter_map(|it| it.strip_prefix(&prefix))
            {
                let segments: Vec<_> = rest.split('.').map(|text| Name { text: text.into(), span }).collect();
                self.bus_member(part, &segments)?;
            }
        }
        Ok(())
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
                    (0..message.signals.len()).all(|other| other == at || !sender::overlap(message, at, other));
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
