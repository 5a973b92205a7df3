//! The arguments of `dbc(...)`, which say what the file does not: cycle times, counters and checksums.

use super::checksum::ALGORITHMS;
use super::codes::{BAD_BUS, UNFIT_SIGNAL};
use crate::builder::Builder;
use crate::report::{Checked, error, gather};
use ironbird_diagnostic::Span;
use ironbird_formats::can::{Coding, Database, Message, Sending};
use ironbird_ir::model::Type;
use ironbird_ir::protection::{Checksum, Counter, Protection};
use ironbird_syntax::ast::{self, ExprKind};

const EVERY: &str = "every";

/// How one message is sent. A signal is given by its position in the message.
#[derive(Clone, Default)]
pub struct Settings {
    pub sending: Sending,
    pub counter: Option<Counter>,
    pub checksum: Option<(usize, Checksum)>,
    /// A multiplexer that selects its next page in each frame.
    pub pages: Option<usize>,
}

enum Duty {
    Counter(Option<i64>),
    Checksum(Checksum),
    Pages,
}

impl Settings {
    pub fn protection(&self) -> Protection {
        Protection { counter: self.counter, checksum: self.checksum.clone() }
    }

    /// Whether the bus itself fills a signal in.
    pub fn fills(&self, signal: usize) -> bool {
        self.is_stamp(signal) || self.pages == Some(signal)
    }

    /// Whether a signal is the counter or the checksum.
    pub fn is_stamp(&self, signal: usize) -> bool {
        self.counter.is_some_and(|counter| counter.signal == signal)
            || self.checksum.as_ref().is_some_and(|checksum| checksum.0 == signal)
    }

    fn assign(&mut self, duty: &Duty, message: &Message, position: usize) -> Result<(), String> {
        let signal = &message.signals[position];
        let require = |holds: bool, problem: &str| if holds { Ok(()) } else { Err(problem.to_owned()) };
        require(signal.selector.is_none(), "is not in every frame")?;
        if self.fills(position) {
            self.counter.take_if(|counter| counter.signal == position);
            self.checksum.take_if(|checksum| checksum.0 == position);
            self.pages.take_if(|pages| *pages == position);
        }
        match *duty {
            Duty::Counter(last) => {
                require(signal.coding == Coding::Unsigned && signal.layout.bits < 64, "is no unsigned counter")?;
                require(!signal.is_multiplexer, "is a multiplexer, which rotates with `pages`")?;
                let most = signal.layout.mask() as i64;
                let last = last.unwrap_or(most);
                require((1..=most).contains(&last), &format!("can count up to 1..{most}, and not to {last}"))?;
                require(self.counter.replace(Counter { signal: position, last }).is_none(), "is a second counter")
            }
            Duty::Checksum(ref checksum) => {
                let is_byte = signal.layout.bits == 8 && signal.layout.pieces().count() == 1;
                require(is_byte && !signal.is_multiplexer, "is not one whole byte of data")?;
                require(self.checksum.replace((position, checksum.clone())).is_none(), "is a second checksum")
            }
            Duty::Pages => {
                require(signal.is_multiplexer && signal.layout.bits < 64, "is no multiplexer")?;
                require(self.sending.cycle.is_some(), "cannot rotate, since its message has no cycle time")?;
                self.sending.on_event = false;
                require(self.pages.replace(position).is_none(), "is a second rotating multiplexer")
            }
        }
    }
}

impl Builder<'_> {
    /// Cycle times come first, and what names a message overrides what names none.
    pub(super) fn bus_settings(&mut self, database: &Database, args: &[ast::Arg]) -> Checked<Vec<Settings>> {
        let own = |message: &Message| Settings { sending: message.sending, ..Settings::default() };
        let mut settings: Vec<_> = database.messages.iter().map(own).collect();
        let mut named = gather(args.iter().map(|arg| Ok((self.argument_name(arg)?, &arg.value))))?;
        named.sort_by_key(|(name, _)| (name.text.rsplit('.').next() != Some(EVERY), name.text.contains('.')));
        gather(named.into_iter().map(|(name, value)| self.bus_setting(database, &mut settings, name, value)))?;
        Ok(settings)
    }

    fn bus_setting(
        &mut self,
        database: &Database,
        settings: &mut [Settings],
        name: &ast::Name,
        value: &ast::Expr,
    ) -> Checked<()> {
        let (only, member) = match name.text.split_once('.') {
            Some((message, member)) => (Some(self.message_named(database, message, name.span)?), member),
            None => (None, name.text.as_str()),
        };
        let chosen = only.map_or(0..settings.len(), |only| only..only + 1);
        let (messages, settings) = (&database.messages[chosen.clone()], &mut settings[chosen]);
        if member == EVERY {
            let cycle = self.cycle(value)?;
            for Settings { sending, .. } in
                settings.iter_mut().filter(|it| only.is_some() || it.sending.cycle.is_none())
            {
                sending.on_event = cycle.is_none() || sending.on_event && sending.cycle.is_some();
                sending.cycle = cycle;
            }
            return Ok(());
        }
        let (duty, mut is_found) = (self.duty(value)?, false);
        for (message, settings) in messages.iter().zip(settings) {
            let Some(position) = message.signals.iter().position(|signal| signal.name == member) else { continue };
            is_found = true;
            if let Err(problem) = settings.assign(&duty, message, position) {
                return self.refuse(error(UNFIT_SIGNAL, name.span, format!("`{}.{member}` {problem}", message.name)));
            }
        }
        if is_found {
            return Ok(());
        }
        let names = messages.iter().flat_map(|message| &message.signals).map(|signal| signal.name.as_str());
        let unknown = error(BAD_BUS, name.span, format!("the DBC has no signal `{}`", name.text));
        self.refuse(unknown.suggest(member, names.chain([EVERY])))
    }

    /// A cycle of 0 is none.
    fn cycle(&mut self, value: &ast::Expr) -> Checked<Option<i64>> {
        match self.fixed(value, Type::Duration, "a cycle time")? as i64 {
            ..0 => self.refuse(error(BAD_BUS, value.span, "a cycle time cannot be negative")),
            cycle => Ok((cycle > 0).then_some(cycle)),
        }
    }

    fn duty(&mut self, value: &ast::Expr) -> Checked<Duty> {
        let (name, args) = match &value.kind {
            ExprKind::Path(path) => (path.to_string(), &[][..]),
            ExprKind::Call { function, bounds: None, args } => (function.text.clone(), &args[..]),
            _ => (String::new(), &[][..]),
        };
        let numbers = gather(args.iter().map(|arg| Ok(self.fixed(arg, Type::Int, "a bus's setting")? as i64)))?;
        let algorithm = ALGORITHMS.iter().find(|(known, _)| *known == name);
        match (name.as_str(), &numbers[..], algorithm) {
            ("counter", [] | [_], _) => Ok(Duty::Counter(numbers.first().copied())),
            ("pages", [], _) => Ok(Duty::Pages),
            (.., Some(&(_, algorithm))) => {
                Ok(Duty::Checksum(Checksum { algorithm, data_id: self.data_id(&numbers, value.span)? }))
            }
            _ => {
                let known = ALGORITHMS.map(|(known, _)| known).join("`, `");
                let unknown = error(BAD_BUS, value.span, "this is no counter and no checksum");
                self.refuse(unknown.hint(format!("write `counter`, `counter(14)`, `pages`, or one of `{known}`")))
            }
        }
    }

    fn data_id(&mut self, numbers: &[i64], span: Span) -> Checked<Vec<u8>> {
        let bytes: Result<_, _> = numbers.iter().map(|&number| u8::try_from(number)).collect();
        let hint = "give its bytes in the order in which they are summed, as in `crc8_j1850(0x23, 0x01)`";
        bytes.or_else(|_| self.refuse(error(BAD_BUS, span, "a data id is made of bytes, from 0 to 255").hint(hint)))
    }
}
