//! What a log tells of a message beside its signals: when its frames came, and whether they were sound.

use super::{Cell, Wanted};
use crate::can::Message;
use crate::can::buses::Catalogue;
use crate::codes::MISSING_COLUMN;
use crate::quantity::Decoder;
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::protection::Protection;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Port {
    Arrived,
    Age,
    Frames,
    CounterOk,
    ChecksumOk,
}

/// By the position of each message in its catalogue.
#[derive(Default)]
pub(super) struct Arrivals<'a> {
    watches: BTreeMap<usize, Watch<'a>>,
    /// Something wanted changes between frames, so every tick needs a row.
    pub is_timed: bool,
}

struct Watch<'a> {
    message: &'a Message,
    protection: Protection,
    /// Each with its position among the cells.
    columns: Vec<(usize, Port, Decoder)>,
    latest: Option<i64>,
    /// A frame has come since the last row.
    is_fresh: bool,
    frames: u64,
    /// The counter's value in the latest frame.
    count: Option<i64>,
}

impl<'a> Arrivals<'a> {
    /// Returns whether the name is one that a `dbc` part gives a message beside its signals.
    pub fn adopt(&mut self, catalogue: &Catalogue<'a>, position: usize, wanted: &Wanted) -> Result<bool, Diagnostic> {
        let Some((index, last)) = owner(catalogue, wanted.name()) else { return Ok(false) };
        let (bus, message) = catalogue.messages[index];
        let declared = bus.database.position(&message.name).and_then(|position| bus.protections.get(position));
        let protection = declared.cloned().unwrap_or_default();
        // A signal of the same name pushes the message's own aside, with an underscore.
        let port = match last.trim_end_matches('_') {
            "arrived" => Port::Arrived,
            "age" => Port::Age,
            "frames" => Port::Frames,
            "counter_ok" if protection.counter.is_some() => Port::CounterOk,
            "checksum_ok" if protection.checksum.is_some() => Port::ChecksumOk,
            "counter_ok" | "checksum_ok" => return Err(untold(wanted, "its bus declares no such check")),
            own if own == "send" || own.starts_with("bytes") || own.ends_with(".sent") => {
                return Err(untold(wanted, "only a run has it"));
            }
            _ => return Ok(false),
        };
        self.is_timed |= matches!(port, Port::Arrived | Port::Age);
        let decoder = Decoder::new(wanted.quantity.clone(), (port == Port::Age).then_some("ns"))?;
        let blank =
            Watch { message, protection, columns: Vec::new(), latest: None, is_fresh: false, frames: 0, count: None };
        self.watches.entry(index).or_insert(blank).columns.push((position, port, decoder));
        Ok(true)
    }

    /// The positions of a message's cells.
    pub fn columns(&self, message: usize) -> impl Iterator<Item = usize> {
        self.watches.get(&message).into_iter().flat_map(|watch| &watch.columns).map(|&(position, ..)| position)
    }

    /// Writes the cells of the checks. A frame that is too short has no data.
    pub fn take(
        &mut self,
        message: usize,
        time: i64,
        data: Option<&[u8]>,
        cells: &mut [Cell],
    ) -> Result<(), Diagnostic> {
        let Some(watch) = self.watches.get_mut(&message) else { return Ok(()) };
        (watch.latest, watch.is_fresh, watch.frames) = (Some(time), true, watch.frames + 1);
        let follows = watch.check_counter(data);
        for (position, port, decoder) in &watch.columns {
            let is_right = match port {
                Port::CounterOk => follows,
                Port::ChecksumOk => data.and_then(|data| watch.check_checksum(data)),
                _ => continue,
            };
            cells[*position] =
                is_right.map_or(Ok(Cell::Invalid), |is_right| decoder.integer(is_right.into()).map(Cell::Value))?;
        }
        Ok(())
    }

    /// Writes the cells that every row has. `start` is the time of the log's first frame.
    pub fn show(&mut self, time: i64, start: i64, cells: &mut [Cell]) -> Result<(), Diagnostic> {
        for watch in self.watches.values_mut() {
            for (position, port, decoder) in &watch.columns {
                let value = match port {
                    Port::Arrived => watch.is_fresh.into(),
                    Port::Age => (time - watch.latest.unwrap_or(start)).into(),
                    Port::Frames => watch.frames.into(),
                    Port::CounterOk | Port::ChecksumOk => continue,
                };
                cells[*position] = Cell::Value(decoder.integer(value)?);
            }
            watch.is_fresh = false;
        }
        Ok(())
    }
}

impl Watch<'_> {
    fn check_counter(&mut self, data: Option<&[u8]>) -> Option<bool> {
        let (counter, before) = (self.protection.counter?, self.count.take());
        self.count = self.message.bits(counter.signal, data?).map(|bits| bits as i64);
        Some(counter.allows(before, self.count?))
    }

    fn check_checksum(&self, data: &[u8]) -> Option<bool> {
        let (signal, checksum) = self.protection.checksum.as_ref()?;
        let own = self.message.signals[*signal].layout.end() - 1;
        Some(checksum.of(data[..own].iter().chain(&data[own + 1..]).copied()) == data[own])
    }
}

/// The message whose full name leads this one, and the rest, unless that is one of its signals.
fn owner<'n>(catalogue: &Catalogue, name: &'n str) -> Option<(usize, &'n str)> {
    catalogue.messages.iter().enumerate().find_map(|(index, (bus, message))| {
        let rest = [&bus.name, ".", &message.name, "."].into_iter().try_fold(name, str::strip_prefix)?;
        message.signals.iter().all(|signal| signal.name != rest).then_some((index, rest))
    })
}

fn untold(wanted: &Wanted, cause: &str) -> Diagnostic {
    Diagnostic::error(MISSING_COLUMN, format!("the log cannot give `{}`, since {cause}", wanted.name()))
        .hint("choose the other requirements with `--requirement`, or `replay` the log in a scenario")
}
