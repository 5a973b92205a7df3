//! The names inside a bus. As a value, `can.Message.Signal` is what was received, and as a target what is to be sent.

use super::codes::CONTESTED_BITS;
use super::ports::{OWN_PORTS, Port, own_name};
use super::{Address, scaling};
use crate::builder::{Builder, Timing};
use crate::codes::{UNKNOWN_NAME, WRONG_KIND};
use crate::expr::Place;
use crate::names::Entity;
use crate::report::{Checked, error};
use ironbird_diagnostic::Span;
use ironbird_formats::can::{Database, Message};
use ironbird_ir::model::{InstanceId, SignalId};
use ironbird_syntax::ast::{Name, Path};

pub const SENT: &str = "sent";
const RECEIVED: &str = "received";

pub fn members(message: &Message) -> impl Iterator<Item = (String, Port)> {
    let signals = message.signals.iter().enumerate().map(|(at, signal)| (signal.name.clone(), Port::Received(at)));
    signals.chain(OWN_PORTS.iter().map(|&(name, port)| (own_name(message, name), port)))
}

fn says_received(path: &Path) -> bool {
    path.segments.last().is_some_and(|side| side.text == RECEIVED)
}

impl Builder<'_> {
    pub(super) fn message_named(&mut self, database: &Database, name: &str, span: Span) -> Checked<usize> {
        let Some(position) = database.position(name) else {
            let names = database.messages.iter().map(|message| message.name.as_str());
            let unknown = error(UNKNOWN_NAME, span, format!("the DBC has no message `{name}`"));
            return self.refuse(unknown.suggest(name, names));
        };
        Ok(position)
    }

    /// What the rest of a path stands for, after the name of a bus. There is at least one segment.
    pub fn bus_member(&mut self, part: InstanceId, segments: &[Name]) -> Checked<Entity> {
        let (database, span) =
            (self.bus(part).database.clone(), segments[0].span.to(segments[segments.len() - 1].span));
        let address = Address { part, message: self.message_named(&database, &segments[0].text, segments[0].span)? };
        let message = &database.messages[address.message];
        let Some(name) = segments.get(1) else {
            let example = members(message).next().map(|(name, _)| name).unwrap_or_default();
            let diagnostic = error(WRONG_KIND, span, format!("`{}` is a message, not a signal", message.name));
            return self.refuse(diagnostic.hint(format!("name something in it, such as `{}.{example}`", message.name)));
        };
        let Some((_, port)) = members(message).find(|(known, _)| *known == name.text) else {
            let known: Vec<_> = members(message).map(|(known, _)| known).collect();
            let unknown = error(UNKNOWN_NAME, name.span, format!("`{}` has no signal `{}`", message.name, name.text));
            return self.refuse(unknown.suggest(&name.text, known.iter().map(String::as_str)));
        };
        match &segments[2..] {
            [] => self.port(address, port, span).map(Entity::Signal),
            [side] if side.text == RECEIVED => self.port(address, port, span).map(Entity::Signal),
            [side] if side.text == SENT => match self.sent_port(address, port) {
                Some(sent) => self.port(address, sent, span).map(Entity::Signal),
                None => {
                    let problem = format!("`{}.{}` has no value of its own to be sent", message.name, name.text);
                    self.refuse(error(CONTESTED_BITS, span, problem))
                }
            },
            [label] if let Port::Received(at) = port => self.label(message, at, label),
            [.., last] => {
                self.refuse(error(UNKNOWN_NAME, last.span, format!("`{}` has no `{}`", name.text, last.text)))
            }
        }
    }

    fn label(&mut self, message: &Message, position: usize, name: &Name) -> Checked<Entity> {
        let signal = &message.signals[position];
        let named = signal.labels.iter().filter(|(_, label)| label.trim() == name.text);
        let problem = match named.map(|&(raw, _)| scaling::label(signal, raw)).collect::<Vec<_>>()[..] {
            [Some(value)] => return Ok(Entity::Const(scaling::type_of(signal), value.word())),
            [] => "no value",
            [None] => "no room for the value",
            _ => "several values named",
        };
        let known = signal.labels.iter().map(|(_, label)| label.trim()).filter(|&label| label != name.text);
        let unknown = error(UNKNOWN_NAME, name.span, format!("`{}` has {problem} `{}`", signal.name, name.text));
        self.refuse(unknown.suggest(&name.text, known.chain([SENT, RECEIVED])))
    }

    /// The port from which a received one is encoded, if there is one. Only the system can give a message as bytes.
    pub(super) fn sent_port(&mut self, address: Address, received: Port) -> Option<Port> {
        let is_wired = !self.is_built && self.site.timing == Timing::InTick;
        let (is_built, bus) = (self.is_built, self.bus(address.part));
        let is_raw = bus.ports.get(&address.message).is_some_and(|ports| ports.get(Port::SentBytes).is_some());
        match received {
            Port::Received(at) if !(is_raw && is_built || bus.settings[address.message].fills(at)) => {
                Some(Port::Sent(at))
            }
            Port::Bytes if is_raw || is_wired => Some(Port::SentBytes),
            _ => None,
        }
    }

    pub fn is_on_bus(&self, signal: SignalId) -> bool {
        self.buses.contains_key(&self.model.signals[signal].instance)
    }

    fn find_port(&self, place: &Place) -> Option<(Address, Port)> {
        let part = self.model.signals[place.first].instance;
        let bus = self.buses.get(&part)?;
        let &(message, port) = bus.by_signal.get(&place.first)?;
        let (whole, _) = &bus.ports[&message].named[&port];
        (whole.shape == place.shape).then_some((Address { part, message }, port))
    }

    /// What a path means as a target: for what a bus receives, what it is encoded from.
    pub fn as_target(&mut self, place: Place, path: &Path) -> Checked<Place> {
        if says_received(path) { Ok(place) } else { self.sent_side(place, path.span) }
    }

    /// Refuses to override a counter, a checksum or a page where the frames are meant, since they would not change.
    pub fn check_overridable(&mut self, place: &Place, path: &Path) -> Checked<()> {
        let Some((address, Port::Received(at))) = self.find_port(place) else { return Ok(()) };
        if says_received(path) || !self.bus(address.part).settings[address.message].fills(at) {
            return Ok(());
        }
        let problem = format!("`{}` has no value of its own to be sent", self.model.signals[place.first].name);
        let hint = "spoil frames with `wrong_counter`, `wrong_checksum` or a fault on their `bytes`, \
                    or add `.received` to change only what is decoded";
        self.refuse(error(CONTESTED_BITS, path.span, problem).hint(hint))
    }

    /// For what a bus receives, what it is encoded from, if that is one value. Any other place stays as it is.
    pub fn sent_side(&mut self, place: Place, span: Span) -> Checked<Place> {
        let sent = self.find_port(&place).and_then(|(address, port)| Some((address, self.sent_port(address, port)?)));
        sent.map_or(Ok(place), |(address, port)| self.port(address, port, span))
    }

    /// For what a bus encodes, what is decoded from it. Any other place stays as it is.
    pub fn received_side(&mut self, place: Place, span: Span) -> Checked<Place> {
        match self.find_port(&place) {
            Some((address, Port::Sent(at))) => self.port(address, Port::Received(at), span),
            Some((address, Port::SentBytes)) => self.port(address, Port::Bytes, span),
            _ => Ok(place),
        }
    }
}
