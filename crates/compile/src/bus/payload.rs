//! The bytes that a message is sent with.

use super::circuit::{Circuit, Gate, Wire};
use super::codes::CONTESTED_BITS;
use super::field::{Pages, runs};
use super::ports::{Port, Ports};
use super::scaling;
use crate::report::{Checked, error};
use ironbird_formats::can::{Message, Piece, Selector};
use ironbird_ir::Word;
use ironbird_ir::model::{ExprId, Role, SignalId, Type};
use ironbird_ir::op::Binary;
use ironbird_ir::protection::Counter;
use std::collections::BTreeMap;

/// The most pages that a multiplexer rotates through.
const MOST_PAGES: usize = 4096;

pub fn words_of(bytes: &[u8]) -> Vec<Word> {
    bytes.chunks(8).map(|bytes| bytes.iter().rev().fold(0, |word, &byte| word << 8 | Word::from(byte))).collect()
}

/// The selectors that must all hold for a frame to carry a signal.
fn selectors(message: &Message, signal: usize) -> impl Iterator<Item = &Selector> {
    let own = message.signals[signal].selector.as_ref();
    std::iter::successors(own, |inner| message.signals[inner.multiplexer].selector.as_ref())
}

/// Whether some frame would carry both signals in the same bits.
pub fn overlap(message: &Message, a: usize, b: usize) -> bool {
    let meet = |x: &Selector, y: &Selector| {
        x.values.iter().any(|x| y.values.iter().any(|y| x.start() <= y.end() && y.start() <= x.end()))
    };
    let share =
        |x: Piece, y: Piece| x.byte == y.byte && x.in_byte < y.in_byte + y.bits && y.in_byte < x.in_byte + x.bits;
    message.signals[a].layout.pieces().any(|x| message.signals[b].layout.pieces().any(|y| share(x, y)))
        && selectors(message, a).all(|x| selectors(message, b).all(|y| x.multiplexer != y.multiplexer || meet(x, y)))
}

impl Circuit<'_, '_> {
    /// The words without a counter and a checksum of the bus's own, and their values at the start.
    pub fn payload(&mut self, ports: &Ports, gate: Gate) -> Checked<(Vec<SignalId>, Vec<Word>)> {
        let message = self.message;
        if let Some(bytes) = ports.elements(Port::SentBytes) {
            if let Some((_, &(_, span))) = ports.named.iter().find(|(port, _)| matches!(port, Port::Sent(_))) {
                let diagnostic = error(CONTESTED_BITS, span, format!("`{}` is given as bytes", message.name));
                let hint = "`.received` after a signal's name overrides what is decoded from them";
                return self.builder.refuse(diagnostic.related(ports.named[&Port::SentBytes].1, "here").hint(hint));
            }
            return Ok((self.pack(&bytes, gate), words_of(&super::ports::start_frame(message))));
        }
        let (kept, mut start) = (self.kept_signals(ports)?, vec![0; message.length]);
        let (mut raws, mut pages) = (BTreeMap::new(), Pages::default());
        for (position, signal) in message.signals.iter().enumerate() {
            if kept[position] || signal.is_multiplexer {
                raws.insert(position, self.raw(ports, position, gate)?);
            }
            if signal.is_multiplexer {
                let raw = self.now(raws[&position]);
                let bits = self.field(raw, 0, signal.layout.bits, 0);
                pages.multiplexers.insert(position, self.define("multiplexer", bits));
            }
            if kept[position] && message.carries(position, |at| Some(message.signals[at].start)) {
                signal.layout.write(signal.start, &mut start);
            }
        }
        let mut fields = vec![BTreeMap::<Gate, Vec<ExprId>>::new(); message.length.div_ceil(8)];
        for (position, raw) in raws.into_iter().filter(|&(position, _)| kept[position]) {
            let page = self.page(&mut pages, message.signals[position].selector.as_ref());
            for run in runs(message.signals[position].layout) {
                fields[run.word].entry(page).or_default().push(self.deposit(raw, &run));
            }
        }
        Ok((fields.into_iter().map(|fields| self.word(fields, gate)).collect(), words_of(&start)))
    }

    fn word(&mut self, fields: BTreeMap<Gate, Vec<ExprId>>, gate: Gate) -> SignalId {
        let pages = fields.into_iter().map(|(page, fields)| {
            let bits = self.joined(Binary::Xor, &fields);
            page.map_or(bits, |page| {
                let (is_carried, none) = (self.now(page), self.int(0));
                self.choose(is_carried, bits, none)
            })
        });
        let pages: Vec<_> = pages.collect();
        let word = self.joined(Binary::Xor, &pages);
        self.latch("payload", gate, 0, word)
    }

    /// Which signals go into the payload. Of two that overlap, the one that is written wins, and else one that is read.
    fn kept_signals(&mut self, ports: &Ports) -> Checked<Vec<bool>> {
        let (message, settings) = (self.message, self.settings);
        let mut order: Vec<_> = (0..message.signals.len()).rev().collect();
        let lacks = |port| ports.get(port).is_none();
        order.sort_by_key(|&at| (!settings.fills(at), lacks(Port::Sent(at)), lacks(Port::Received(at))));
        let (mut kept, mut winners) = (vec![false; order.len()], Vec::new());
        for position in order {
            let rival = winners.iter().copied().find(|&winner| overlap(message, winner, position));
            let written = ports.named.get(&Port::Sent(position)).map(|&(_, span)| span);
            match (rival, written.or(settings.fills(position).then_some(self.span))) {
                (None, _) => {
                    kept[position] = !settings.is_stamp(position);
                    winners.push(position);
                }
                (Some(rival), Some(span)) => {
                    let [own, rival] = [position, rival].map(|at| &message.signals[at].name);
                    let problem =
                        format!("`{own}` and `{rival}` share bits of `{}`, and both are written", message.name);
                    return self.builder.refuse(error(CONTESTED_BITS, span, problem));
                }
                (Some(_), None) => {}
            }
        }
        Ok(kept)
    }

    /// A signal that nothing names is still free, so that search and proofs reckon with all that a test could send.
    fn raw(&mut self, ports: &Ports, position: usize, gate: Gate) -> Checked<SignalId> {
        let (message, signal) = (self.message, &self.message.signals[position]);
        let physical = match ports.get(Port::Sent(position)) {
            Some(physical) => physical,
            None if self.settings.pages == Some(position) => return Ok(self.rotation(position, gate)),
            None if scaling::start(signal).is_none() => {
                let bits = self.int(signal.start as i64);
                return Ok(self.define(&signal.name, bits));
            }
            None => {
                let part = self.builder.site.instance;
                let free = self.builder.signal_port(part, message, signal, Role::Input, self.span)?.first;
                self.builder.facts[free.index()].driven = ports.get(Port::Received(position)).is_none();
                free
            }
        };
        Ok(self.encode(signal, physical, gate))
    }

    /// A multiplexer that takes each value that selects something in turn, from the least.
    fn rotation(&mut self, position: usize, gate: Gate) -> SignalId {
        let signals = &self.message.signals;
        let selectors = signals.iter().filter_map(|signal| signal.selector.as_ref());
        let ranges = selectors.filter(|selector| selector.multiplexer == position).flat_map(|found| &found.values);
        let mut values: Vec<u64> = ranges.flat_map(|values| values.clone().take(MOST_PAGES)).collect();
        values.retain(|&value| value <= signals[position].layout.mask());
        values.sort_unstable();
        values.dedup();
        let page = self.declare(&signals[position].name, Type::Int, Word::MAX);
        let first = self.int(values.first().map_or(0, |&first| first as i64));
        let next = values.chunk_by(|a, b| a + 1 == *b).rev().fold(first, |later, run| {
            let (before, again) = (self.prev(page), self.prev(page));
            let is_within = self.with(before, Binary::Lt, run[run.len() - 1]);
            let next = self.with(again, Binary::Add, 1);
            let next = self.with(next, Binary::Max, run[0]);
            self.choose(is_within, next, later)
        });
        self.write_when(gate, page, next);
        page
    }

    /// The value that follows the one that `count` had a tick ago.
    pub fn next_count(&mut self, count: SignalId, counter: Counter) -> ExprId {
        let (before, again, zero) = (self.prev(count), self.prev(count), self.int(0));
        let (wraps, next) = (self.with(before, Binary::Ge, counter.last as Word), self.with(again, Binary::Add, 1));
        self.choose(wraps, zero, next)
    }

    /// Fills in the counter, whose first value is its start value, and then the checksum.
    pub fn stamp(&mut self, wire: &mut Wire) {
        let settings = self.settings;
        if let Some(counter) = settings.counter {
            let count = self.declare("count", Type::Int, self.message.signals[counter.signal].start.wrapping_sub(1));
            let next = self.next_count(count, counter);
            self.write_when(wire.gate, count, next);
            self.flip(&mut wire.words, wire.gate, counter.signal, count);
        }
        if let Some((position, checksum)) = &settings.checksum {
            let value = self.checksum(*position, checksum, &wire.words);
            let value = self.latch("checksum", wire.gate, 0, value);
            self.flip(&mut wire.words, wire.gate, *position, value);
        }
    }
}
