//! The samples of channels from any groups, in order of time.

use super::channel::{Channel, Extractor};
use super::records::Records;
use super::{Mdf, damaged};
use crate::codes;
use crate::quantity::Quantity;
use crate::recording::{Cell, Wanted};
use crate::table::{next_time, within};
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::model::Type;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

pub struct Samples<'a> {
    cursors: Vec<Cursor<'a>>,
    /// The time of each cursor's present record.
    queue: BinaryHeap<Reverse<(i64, usize)>>,
    due: Vec<usize>,
}

struct Cursor<'a> {
    group: usize,
    records: Records<'a>,
    /// If another group holds the times.
    times: Option<Records<'a>>,
    master: Named,
    /// Each with its position among the cells.
    channels: Vec<(usize, Named)>,
    time: i64,
}

struct Named {
    name: String,
    extractor: Extractor,
}

impl Mdf {
    /// `time` names a channel to take in place of each group's own times.
    pub fn samples(&self, wanted: &[Wanted], time: Option<&str>) -> Result<Samples<'_>, Diagnostic> {
        let (mut cursors, mut taken): (Vec<Cursor>, _) = (Vec::new(), HashMap::new());
        for (position, wanted) in wanted.iter().enumerate() {
            let Some(channel) = self.find(wanted.name_in(|name| self.has(name)), None)? else {
                if wanted.is_optional {
                    continue;
                }
                return Err(self.missing(wanted.name()));
            };
            wanted.claim((channel.name.clone(), channel.place()), &channel.name, &mut taken)?;
            let at = cursors.iter().position(|cursor| cursor.group == channel.group).unwrap_or(cursors.len());
            if at == cursors.len() {
                cursors.push(self.cursor(channel.group, time)?);
            }
            cursors[at].channels.push((position, self.named(channel, wanted.quantity.clone())?));
        }
        let mut samples = Samples { due: (0..cursors.len()).collect(), cursors, queue: BinaryHeap::new() };
        samples.advance().map(|()| samples)
    }

    /// Whether some channel has this name.
    pub fn has(&self, name: &str) -> bool {
        !matches!(self.find(name, None), Ok(None))
    }

    fn missing(&self, name: &str) -> Diagnostic {
        let error = Diagnostic::error(codes::MISSING_COLUMN, format!("there is no channel `{name}`"));
        error.hint(format!("name its channel with `--map {name}=CHANNEL`")).suggest(name, self.names())
    }

    fn cursor(&self, group: usize, time: Option<&str>) -> Result<Cursor<'_>, Diagnostic> {
        let master = match time {
            Some(name) => {
                self.find(name, Some(group))?.ok_or_else(|| within(&format!("in group {group}"), self.missing(name)))?
            }
            None => self.master(group)?,
        };
        let times = (master.group != group).then(|| Records::new(self, master.group)).transpose()?;
        let master = self.named(master, Quantity::new("time", Type::Duration))?;
        Ok(Cursor { group, records: Records::new(self, group)?, times, master, channels: Vec::new(), time: i64::MIN })
    }

    fn named(&self, channel: Channel, quantity: Quantity) -> Result<Named, Diagnostic> {
        let (name, group) = (format!("channel {}", self.describe(&channel)), &self.groups[channel.group]);
        let extractor = Extractor::new(&self.storage, channel, quantity, (group.data_bytes, group.invalidation_bytes));
        Ok(Named { extractor: extractor.map_err(|error| within(&name, error))?, name })
    }
}

impl Samples<'_> {
    /// Writes the cells of the channels that have a sample at the next time, and returns that time.
    pub fn next(&mut self, cells: &mut [Cell]) -> Result<Option<i64>, Diagnostic> {
        let Some(&Reverse((time, _))) = self.queue.peek() else { return Ok(None) };
        while let Some(&Reverse((_, index))) = self.queue.peek().filter(|next| next.0.0 == time) {
            self.queue.pop();
            self.due.push(index);
            let Cursor { records, channels, .. } = &self.cursors[index];
            for (position, channel) in channels {
                let value = records.value(&channel.extractor).map_err(|error| channel.at(records, error))?;
                cells[*position] = value.map_or(Cell::Invalid, Cell::Value);
            }
        }
        self.advance().map(|()| Some(time))
    }

    fn advance(&mut self) -> Result<(), Diagnostic> {
        while let Some(index) = self.due.pop() {
            let Cursor { records, times, master, time, .. } = &mut self.cursors[index];
            if !records.advance()? {
                continue;
            }
            if !times.as_mut().map_or(Ok(true), Records::advance)? {
                return Err(damaged("a group has more records than times"));
            }
            let records = times.as_ref().unwrap_or(records);
            let next = records.value(&master.extractor).and_then(|next| next_time(*time, next));
            *time = next.map_err(|error| master.at(records, error))?;
            self.queue.push(Reverse((*time, index)));
        }
        Ok(())
    }
}

impl Named {
    fn at(&self, records: &Records, error: Diagnostic) -> Diagnostic {
        within(&format!("{}, sample {}", self.name, records.ordinal()), error)
    }
}
