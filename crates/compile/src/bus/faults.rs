//! What named faults do to frames, between their sender and their receiver.

use super::circuit::{Circuit, Gate, Wire};
use super::codes::{BAD_FRAME_FAULT, UNFIT_SIGNAL};
use crate::builder::Builder;
use crate::names::Entity;
use crate::report::{Checked, error};
use ironbird_ir::Word;
use ironbird_ir::fault::NamedFault;
use ironbird_ir::model::{Assignment, ExprId, ExprKind, Index, InstanceId, SignalId, Task, Type, Work};
use ironbird_ir::op::{Binary, Unary};
use ironbird_syntax::ast;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Harm {
    Drop,
    Delay,
    WrongCounter,
    WrongChecksum,
    Silence,
}

impl Harm {
    pub fn loses_frames(self) -> bool {
        matches!(self, Harm::Drop | Harm::Silence)
    }
}

pub struct FrameFault {
    /// Among the model's faults, once it is declared.
    pub instance: InstanceId,
    pub harm: Harm,
    /// By their positions in the DBC file, which rise.
    pub messages: Vec<usize>,
    /// The most ticks by which it delays.
    pub longest: i64,
    /// For each message that something reads: whether the fault changed a frame in this tick.
    pub hits: Vec<SignalId>,
}

impl Builder<'_> {
    /// The bus and the name in it, if a target is a message or a node.
    pub fn frames_named<'t>(&mut self, target: &'t ast::Target) -> Option<(InstanceId, &'t ast::Name)> {
        let (name, owners) = target.path.segments.split_last().filter(|_| target.indices.is_empty())?;
        Some((self.bus_named(owners)?, name))
    }

    /// Reports nothing if the path is no bus.
    pub fn bus_named(&mut self, segments: &[ast::Name]) -> Option<InstanceId> {
        let part = segments.iter().try_fold(self.site.instance, |part, name| {
            match self.demand(part, self.scopes[part.index()].position(&name.text)?) {
                Ok(Entity::Part(inner)) => Some(inner),
                _ => None,
            }
        });
        part.filter(|part| self.buses.contains_key(part))
    }

    /// Lets the fault of an instance act on the frames that a name in a bus stands for.
    pub fn harm_frames(&mut self, instance: InstanceId, harm: Harm, part: InstanceId, name: &ast::Name) -> Checked<()> {
        let database = self.bus(part).database.clone();
        let messages = if harm == Harm::Silence {
            let sent = database.messages.iter().enumerate().filter(|(_, message)| message.senders.contains(&name.text));
            sent.map(|(position, _)| position).collect()
        } else {
            vec![self.message_named(&database, &name.text, name.span)?]
        };
        let Some(&first) = messages.first() else {
            let senders = database.messages.iter().flat_map(|message| &message.senders).map(String::as_str);
            let unknown = error(BAD_FRAME_FAULT, name.span, format!("no node `{}` sends a message", name.text));
            return self.refuse(unknown.suggest(&name.text, senders));
        };
        let settings = &self.bus(part).settings[first];
        let lacks = match harm {
            Harm::WrongCounter => settings.counter.is_none().then_some("counter"),
            Harm::WrongChecksum => settings.checksum.is_none().then_some("checksum"),
            _ => None,
        };
        if let Some(lacks) = lacks {
            return self.refuse(error(UNFIT_SIGNAL, name.span, format!("`{}` has no declared {lacks}", name.text)));
        }
        self.bus(part).faults.push(FrameFault { instance, harm, messages, longest: 0, hits: Vec::new() });
        Ok(())
    }

    /// Makes room for the frames that a fault delays.
    pub fn hold_frames(&mut self, instance: InstanceId, ticks: i64) {
        for bus in self.buses.values_mut() {
            if let Ok(index) = bus.faults.binary_search_by_key(&instance, |fault| fault.instance) {
                bus.faults[index].longest = ticks;
            }
        }
    }

    pub(super) fn declared_fault(&self, fault: &FrameFault) -> Option<NamedFault> {
        let index = self.model.faults.binary_search_by_key(&fault.instance, |named| named.instance).ok()?;
        Some(self.model.faults[index].clone())
    }

    pub(super) fn count_hits(&mut self, fault: &FrameFault) {
        let Some(named) = self.declared_fault(fault).filter(|_| !fault.hits.is_empty()) else { return };
        let hits: Vec<_> = fault.hits.iter().map(|&hit| self.signal(hit, false, named.span)).collect();
        let value = self.reduce(Binary::Or, &hits, named.span);
        let work = Work::Equation(Assignment { target: named.hit, index: None, value, span: named.span });
        self.model.tasks.push(Task { instance: self.site.instance, work });
    }
}

impl Circuit<'_, '_> {
    /// Also gives whether the fault changed a frame in this tick.
    pub fn harm(&mut self, fault: &FrameFault, wire: &mut Wire) -> Option<SignalId> {
        let named = self.builder.declared_fault(fault)?;
        let strikes = self.strikes_if(&named, fault.harm, wire.gate);
        let strikes = self.define(&format!("struck by {}", named.name), strikes);
        match fault.harm {
            Harm::Drop | Harm::Silence => wire.gate = Some(self.spared(wire.gate, strikes)),
            Harm::Delay => {
                self.builder.make_room((fault.longest as usize + 1) * (wire.words.len() + 1), 0, named.span).ok()?;
                self.delay(wire, strikes, named.a?, fault.longest);
            }
            Harm::WrongCounter => return self.repeat_counter(wire, strikes),
            Harm::WrongChecksum => {
                let (position, all) = (self.settings.checksum.as_ref()?.0, self.int(0xFF));
                let flips = self.flips(strikes, all);
                self.flip(&mut wire.words, wire.gate, position, flips);
            }
        }
        Some(strikes)
    }

    /// Whether the fault acts on a frame in this tick.
    pub fn strikes_if(&mut self, fault: &NamedFault, harm: Harm, gate: Gate) -> ExprId {
        let mut conditions = vec![self.now(fault.active), self.is_open(gate)];
        if let Some(a) = fault.a {
            let (a, draw) = (self.now(a), self.now(fault.draw));
            conditions.push(if harm == Harm::Delay {
                self.with(a, Binary::Gt, 0)
            } else {
                self.op(draw, Binary::Lt, a)
            });
        }
        self.joined(Binary::And, &conditions)
    }

    fn spared(&mut self, gate: Gate, strikes: SignalId) -> SignalId {
        let (is_open, strikes) = (self.is_open(gate), self.now(strikes));
        let is_spared = self.unary(Unary::Not, strikes, Type::Bool);
        let passes = self.op(is_open, Binary::And, is_spared);
        self.define("passes", passes)
    }

    fn flips(&mut self, strikes: SignalId, bits: ExprId) -> SignalId {
        let (strikes, none) = (self.now(strikes), self.int(0));
        let flips = self.choose(strikes, bits, none);
        self.define("flips", flips)
    }

    /// A frame keeps the counter of the one before it. Its checksum follows, so that only the counter is wrong.
    fn repeat_counter(&mut self, wire: &mut Wire, strikes: SignalId) -> Option<SignalId> {
        let (settings, message) = (self.settings, self.message);
        let position = settings.counter?.signal;
        let (counter, sound) = (&message.signals[position], wire.words.clone());
        let last = self.declare("last count", Type::Int, counter.start);
        let (own, before) = (self.extract(&sound, counter.layout, false), self.prev(last));
        let difference = self.op(own, Binary::Xor, before);
        let flips = self.flips(strikes, difference);
        self.flip(&mut wire.words, wire.gate, position, flips);
        let sent = self.extract(&wire.words, counter.layout, false);
        self.write_when(wire.gate, last, sent);
        if let Some((position, checksum)) = &settings.checksum {
            let (old, new) =
                (self.checksum(*position, checksum, &sound), self.checksum(*position, checksum, &wire.words));
            let difference = self.op(old, Binary::Xor, new);
            let flips = self.flips(strikes, difference);
            self.flip(&mut wire.words, wire.gate, *position, flips);
        }
        let flips = self.now(flips);
        let differs = self.with(flips, Binary::Ne, 0);
        Some(self.define("repeats", differs))
    }

    /// A frame that is still on its way when the fault ends arrives too, unless a later one has overtaken it.
    fn delay(&mut self, wire: &mut Wire, strikes: SignalId, length: SignalId, longest: i64) {
        let (direct, len, time) = (self.spared(wire.gate, strikes), longest as u32 + 1, self.time());
        let overtaken = self.latch("last on time", Some(direct), 0, time);
        let (time, length) = (self.time(), self.now(length));
        let sent_at = self.op(time, Binary::Sub, length);
        let sent_at = self.define("sent at", sent_at);
        let (earlier, overtaken) = (self.now(sent_at), self.now(overtaken));
        let (is_in_order, is_held) = (self.op(earlier, Binary::Gt, overtaken), self.earlier(strikes, sent_at, len));
        let (is_late, is_direct) = (self.op(is_in_order, Binary::And, is_held), self.now(direct));
        let arrives = self.op(is_direct, Binary::Or, is_late);
        wire.gate = Some(self.define("delivered", arrives));
        for word in &mut wire.words {
            let (is_direct, own, late) = (self.now(direct), self.now(*word), self.earlier(*word, sent_at, len));
            let value = self.choose(is_direct, own, late);
            *word = self.latch("delivered word", wire.gate, 0, value);
        }
    }

    /// The value that a signal had at a time within the last `len` steps.
    fn earlier(&mut self, signal: SignalId, at: SignalId, len: u32) -> ExprId {
        let (ty, first) = (self.builder.model.signals[signal].ty, self.builder.model.signals.next_id());
        (0..len).for_each(|slot| _ = self.declare(&format!("line {}[{slot}]", first.index()), ty, 0));
        let [now, then] = [self.time(), self.now(at)].map(|time| {
            let period = self.literal(Type::Duration, self.period() as Word);
            let step = self.builder.node(ExprKind::Binary(Binary::Div, time, period), Type::Int, self.span);
            Index { position: self.with(step, Binary::Rem, len.into()), len }
        });
        let assignment = Assignment { target: first, index: Some(now), value: self.now(signal), span: self.span };
        self.builder.model.tasks.push(Task { instance: self.builder.site.instance, work: Work::Equation(assignment) });
        self.builder.node(ExprKind::Element { first, index: then, prev: false }, ty, self.span)
    }
}
