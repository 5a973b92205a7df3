//! What is known of a message from the frames that have arrived.

use super::circuit::{Circuit, Gate, Wire};
use super::field::Pages;
use super::payload::words_of;
use super::ports::{Port, Ports, start_frame};
use ironbird_ir::Word;
use ironbird_ir::model::{ExprId, SignalId, Type};
use ironbird_ir::op::Binary;

impl Circuit<'_, '_> {
    /// Gives back the frames as their readers see them: an override of `arrived` or `bytes` is part of those.
    pub fn receive(&mut self, ports: &Ports, mut wire: Wire) -> Wire {
        if let Some(arrived) = ports.get(Port::Arrived) {
            let is_open = self.is_open(wire.gate);
            self.write(arrived, is_open);
            wire.gate = Some(arrived);
        }
        if let Some(bytes) = ports.elements(Port::Bytes) {
            self.show_bytes(&bytes, &wire);
            wire.words = self.pack(&bytes, wire.gate);
        }
        let mut pages = self.pages_of(&wire);
        for (&port, (place, _)) in &ports.named {
            match port {
                Port::Received(position) => self.signal(position, place.first, &wire, &mut pages),
                Port::Age => self.age(place.first, wire.gate),
                Port::Frames => self.frames(place.first, wire.gate),
                Port::CounterOk => self.check_counter(place.first, &wire),
                Port::ChecksumOk => self.check_checksum(place.first, &wire),
                Port::Sent(_) | Port::SentBytes | Port::Bytes | Port::Send | Port::Arrived => {}
            }
        }
        wire
    }

    /// Gives a port a value in the gate's ticks. It is held aside, so that an override of the port does not linger.
    fn show(&mut self, port: SignalId, gate: Gate, mut value: ExprId) {
        if gate.is_some() {
            let initial = self.builder.model.signals[port].initial;
            let initial = initial.and_then(|initial| self.builder.on_defaults(initial).ok()).unwrap_or(0);
            let held = self.latch("held", gate, initial, value);
            value = self.now(held);
        }
        self.write(port, value);
    }

    fn show_bytes(&mut self, bytes: &[SignalId], wire: &Wire) {
        let held = wire.words.iter().zip(words_of(&start_frame(self.message))).map(|(&word, start)| {
            let word = self.now(word);
            self.latch("last frame", wire.gate, start, word)
        });
        let held: Vec<_> = held.collect();
        for (position, &byte) in bytes.iter().enumerate() {
            let value = self.byte(&held, position);
            self.write(byte, value);
        }
    }

    pub fn pages_of(&mut self, wire: &Wire) -> Pages {
        let (message, mut pages) = (self.message, Pages::default());
        for (position, signal) in message.signals.iter().enumerate().filter(|(_, signal)| signal.is_multiplexer) {
            let bits = self.extract(&wire.words, signal.layout, false);
            pages.multiplexers.insert(position, self.define("multiplexer", bits));
        }
        pages
    }

    fn signal(&mut self, position: usize, port: SignalId, wire: &Wire, pages: &mut Pages) {
        let signal = &self.message.signals[position];
        let page = self.page(pages, signal.selector.as_ref());
        let gate = self.both("carried", wire.gate, page);
        let value = self.decode(signal, &wire.words, gate);
        self.show(port, gate, value);
    }

    fn age(&mut self, port: SignalId, gate: Gate) {
        let silence = self.declare("silence", Type::Duration, 0);
        let (arrives, none, before) = (self.is_open(gate), self.literal(Type::Duration, 0), self.prev(silence));
        let longer = self.with(before, Binary::Add, self.period() as Word);
        let value = self.choose(arrives, none, longer);
        self.write(silence, value);
        let age = self.now(silence);
        self.write(port, age);
    }

    fn frames(&mut self, port: SignalId, gate: Gate) {
        let count = self.declare("arrivals", Type::Int, 0);
        let before = self.prev(count);
        let more = self.with(before, Binary::Add, 1);
        self.write_when(gate, count, more);
        let count = self.now(count);
        self.write(port, count);
    }

    /// The first frame may have any count that the counter takes.
    fn check_counter(&mut self, port: SignalId, wire: &Wire) {
        let Some(counter) = self.settings.counter else { return };
        let bits = self.extract(&wire.words, self.message.signals[counter.signal].layout, false);
        let count = self.latch("received count", wire.gate, Word::MAX, bits);
        let (before, now, again, next) =
            (self.prev(count), self.now(count), self.now(count), self.next_count(count, counter));
        let (is_first, is_taken) = (self.with(before, Binary::Lt, 0), self.with(now, Binary::Le, counter.last as Word));
        let follows = self.op(again, Binary::Eq, next);
        let is_right = self.choose(is_first, is_taken, follows);
        self.show(port, wire.gate, is_right);
    }

    fn check_checksum(&mut self, port: SignalId, wire: &Wire) {
        let Some((position, checksum)) = &self.settings.checksum else { return };
        let found = self.extract(&wire.words, self.message.signals[*position].layout, false);
        let expected = self.checksum(*position, checksum, &wire.words);
        let is_right = self.op(found, Binary::Eq, expected);
        self.show(port, wire.gate, is_right);
    }
}
