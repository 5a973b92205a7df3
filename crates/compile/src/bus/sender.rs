//! When a message is sent.

use super::circuit::{Circuit, Gate, Wire};
use super::codes::CYCLE_TOO_SHORT;
use super::ports::{Port, Ports};
use crate::report::{Checked, error, warning};
use ironbird_ir::model::{SignalId, Type};
use ironbird_ir::op::Binary;
use ironbird_ir::{Word, format_duration};

impl Circuit<'_, '_> {
    pub fn send(&mut self, ports: &Ports) -> Checked<Wire> {
        let (send, is_commanded) = (ports.get(Port::Send), self.is_commanded(ports));
        let cycle = self.checked_cycle(is_commanded, ports)?;
        let on_event = self.is_sent_on_events(ports);
        let gate = if is_commanded { send } else { self.timed(cycle, send) };
        // An event is a change of the payload, so that is needed in every tick.
        let (words, start) = self.payload(ports, gate.filter(|_| !on_event))?;
        let gate = gate.map(|gate| if on_event { self.with_events(gate, &words, &start) } else { gate });
        let mut wire = Wire { gate, words };
        if ports.get(Port::SentBytes).is_none() {
            self.stamp(&mut wire);
        }
        Ok(wire)
    }

    /// Whether the system says when a frame goes.
    fn is_commanded(&self, ports: &Ports) -> bool {
        ports.get(Port::Send).is_some_and(|send| self.builder.facts[send.index()].writer.is_some())
    }

    pub fn is_sent_on_events(&self, ports: &Ports) -> bool {
        self.settings.sending.on_event && !self.is_commanded(ports)
    }

    fn checked_cycle(&mut self, is_commanded: bool, ports: &Ports) -> Checked<Option<i64>> {
        let (cycle, period) = (self.settings.sending.cycle, self.period());
        let Some(short) = cycle.filter(|&cycle| cycle < period && !is_commanded) else { return Ok(cycle) };
        let (name, [short, tick]) = (&self.message.name, [short, period].map(format_duration));
        let problem = format!("`{name}` is sent every {short}, and a tick lasts {tick}");
        let hint = format!("shorten the tick, or add the argument `{name}.every = {tick}`");
        if let Some(span) = ports.named.values().map(|&(_, span)| span).min() {
            return self.builder.refuse(error(CYCLE_TOO_SHORT, span, problem).hint(hint));
        }
        self.builder.complain(warning(CYCLE_TOO_SHORT, self.span, problem + ", so it is sent once a tick").hint(hint));
        Ok(Some(period))
    }

    /// The first tick at or after each of the cycle's times, and those in which a test asks for a frame.
    fn timed(&mut self, cycle: Option<i64>, send: Option<SignalId>) -> Gate {
        let (period, delay) = (self.period(), self.settings.sending.start_delay);
        if cycle == Some(period) && delay <= period {
            return None;
        }
        let mut reasons = Vec::from_iter(send.map(|send| self.now(send)));
        if let Some(cycle) = cycle {
            let (mut since, time) = (self.time(), self.time());
            if delay > 0 {
                since = self.with(since, Binary::Sub, delay as Word);
            }
            let phase = self.with(since, Binary::Rem, cycle as Word);
            let mut is_due = self.with(phase, Binary::Lt, period as Word);
            if delay > 0 {
                let has_begun = self.with(time, Binary::Ge, delay as Word);
                is_due = self.op(has_begun, Binary::And, is_due);
            }
            reasons.push(is_due);
        }
        let any = self.joined(Binary::Or, &reasons);
        Some(self.define("due", any))
    }

    /// Adds the ticks in which the payload differs from the last one sent, once the least gap has passed.
    fn with_events(&mut self, timed: SignalId, words: &[SignalId], start: &[Word]) -> SignalId {
        let (gate, gap) = (self.declare("sending", Type::Bool, 0), self.settings.sending.gap);
        let differences = words.iter().zip(start).map(|(&word, &start)| {
            let value = self.now(word);
            let sent = self.latch("last payload", Some(gate), start, value);
            let (now, before) = (self.now(word), self.prev(sent));
            self.op(now, Binary::Ne, before)
        });
        let differences: Vec<_> = differences.collect();
        let mut event = self.joined(Binary::Or, &differences);
        if gap > self.period() {
            let (time, now) = (self.time(), self.time());
            let sent = self.latch("last time", Some(gate), -gap as Word, time);
            let sent = self.prev(sent);
            let waited = self.op(now, Binary::Sub, sent);
            let is_free = self.with(waited, Binary::Ge, gap as Word);
            event = self.op(event, Binary::And, is_free);
        }
        let timed = self.now(timed);
        let any = self.op(timed, Binary::Or, event);
        self.write(gate, any);
        gate
    }
}
