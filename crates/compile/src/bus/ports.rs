//! The signals through which the system and its tests meet a message.

use super::codes::{UNFIT_SIGNAL, UNSUPPORTED};
use super::{Address, scaling};
use crate::builder::Builder;
use crate::declare::Blueprint;
use crate::expr::Place;
use crate::report::{Checked, error};
use ironbird_diagnostic::Span;
use ironbird_formats::can::{MAX_LENGTH, Message, Signal};
use ironbird_ir::model::{InstanceId, Role, SignalId, Type};
use ironbird_ir::{Range, Value};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Port {
    /// A signal before it is encoded, by its position in the message.
    Sent(usize),
    Received(usize),
    SentBytes,
    Bytes,
    Send,
    Arrived,
    Age,
    Frames,
    CounterOk,
    ChecksumOk,
}

/// The names that every message has.
pub const OWN_PORTS: [(&str, Port); 7] = [
    ("bytes", Port::Bytes),
    ("send", Port::Send),
    ("arrived", Port::Arrived),
    ("age", Port::Age),
    ("frames", Port::Frames),
    ("counter_ok", Port::CounterOk),
    ("checksum_ok", Port::ChecksumOk),
];

/// Those of one message that have been named, each with where that first happened.
#[derive(Default)]
pub struct Ports {
    pub named: BTreeMap<Port, (Place, Span)>,
}

impl Ports {
    pub fn get(&self, port: Port) -> Option<SignalId> {
        self.named.get(&port).map(|(place, _)| place.first)
    }

    pub fn elements(&self, port: Port) -> Option<Vec<SignalId>> {
        self.named.get(&port).map(|(place, _)| place.signals().collect())
    }
}

pub fn fits_a_frame(message: &Message) -> bool {
    message.length <= MAX_LENGTH
}

/// What a message calls one of its own ports. A signal of that name takes precedence.
pub fn own_name(message: &Message, name: &str) -> String {
    let mut name = name.to_owned();
    while message.signals.iter().any(|signal| signal.name == name) {
        name.push('_');
    }
    name
}

/// A message's bytes before its first frame.
pub fn start_frame(message: &Message) -> Vec<u8> {
    message.encode(&Vec::from_iter(message.signals.iter().map(|signal| signal.start)))
}

impl Builder<'_> {
    /// A message's ports. From now on it is sent.
    pub(super) fn ports_of(&mut self, address: Address, span: Span) -> Checked<&mut Ports> {
        let message = &self.bus(address.part).database.messages[address.message];
        if !fits_a_frame(message) {
            let problem = format!("`{}` has {} bytes, which no single frame carries", message.name, message.length);
            return self.refuse(error(UNSUPPORTED, span, problem));
        }
        Ok(self.bus(address.part).ports.entry(address.message).or_default())
    }

    pub(super) fn port(&mut self, address: Address, port: Port, span: Span) -> Checked<Place> {
        if let Some((place, _)) = self.ports_of(address, span)?.named.get(&port) {
            return Ok(place.clone());
        }
        let database = self.bus(address.part).database.clone();
        let message = &database.messages[address.message];
        let place = match port {
            Port::Sent(at) => self.signal_port(address.part, message, &message.signals[at], Role::Input, span)?,
            Port::Received(at) => self.signal_port(address.part, message, &message.signals[at], Role::Output, span)?,
            _ => self.own_port(address, message, port, span)?,
        };
        if self.model.signals[place.first].role == Role::Output {
            let writer = Some(self.model.instances[address.part].span);
            place.signals().for_each(|signal| self.facts[signal.index()].writer = writer);
        }
        self.bus(address.part).by_signal.insert(place.first, (address.message, port));
        self.ports_of(address, span)?.named.insert(port, (place.clone(), span));
        Ok(place)
    }

    pub(super) fn signal_port(
        &mut self,
        part: InstanceId,
        message: &Message,
        signal: &Signal,
        role: Role,
        named_at: Span,
    ) -> Checked<Place> {
        let Some(start) = scaling::start(signal) else {
            let problem =
                if signal.factor == 0.0 { "a factor of 0" } else { "a start value that no int or real holds" };
            let diagnostic = error(UNSUPPORTED, named_at, format!("`{}.{}` has {problem}", message.name, signal.name));
            return self.refuse(diagnostic.hint("its bits are in the message's `bytes`"));
        };
        let (side, range) = if role == Role::Input { (".sent", scaling::range(signal)) } else { ("", None) };
        let (name, span) = (format!("{}.{}{side}", message.name, signal.name), self.model.instances[part].span);
        let (ty, unit) = (scaling::type_of(signal), scaling::unit(signal));
        let initial = self.literal(ty, start.word(), span);
        self.add_signals(Blueprint { name: &name, instance: part, role, ty, unit, range, span }, Vec::new(), &[initial])
    }

    fn own_port(&mut self, address: Address, message: &Message, port: Port, named_at: Span) -> Checked<Place> {
        let settings = &self.bus(address.part).settings[address.message];
        let (role, ty, lacks) = match port {
            Port::SentBytes => (Role::Input, Type::Int, (message.length == 0).then_some("bytes")),
            Port::Bytes => (Role::Output, Type::Int, (message.length == 0).then_some("bytes")),
            Port::Send => (Role::Input, Type::Bool, None),
            Port::Age => (Role::Output, Type::Duration, None),
            Port::Frames => (Role::Output, Type::Int, None),
            Port::CounterOk => (Role::Output, Type::Bool, settings.counter.is_none().then_some("declared counter")),
            Port::ChecksumOk => (Role::Output, Type::Bool, settings.checksum.is_none().then_some("declared checksum")),
            _ => (Role::Output, Type::Bool, None),
        };
        if let Some(lacks) = lacks {
            return self.refuse(error(UNFIT_SIGNAL, named_at, format!("`{}` has no {lacks}", message.name)));
        }
        let (listed, side) = if port == Port::SentBytes { (Port::Bytes, ".sent") } else { (port, "") };
        let own = OWN_PORTS.iter().find(|&&(_, own)| own == listed).map_or("", |&(name, _)| name);
        let (name, span) =
            (format!("{}.{}{side}", message.name, own_name(message, own)), self.model.instances[address.part].span);
        let blueprint = Blueprint { name: &name, instance: address.part, role, ty, unit: None, range: None, span };
        if listed != Port::Bytes {
            return self.add_signals(blueprint, Vec::new(), &[]);
        }
        let initial: Vec<_> = start_frame(message).into_iter().map(|byte| self.int(byte.into(), span)).collect();
        let range = (role == Role::Input).then_some(Range { min: Value::Int(0), max: Value::Int(255) });
        self.add_signals(Blueprint { range, ..blueprint }, vec![message.length as u32], &initial)
    }
}
