//! A log's signals as CSV.

use super::buses::{Address, Catalogue, Homes};
use super::log::{Reader, push_time};
use super::{Bus, Frame, Message, Oddities, Signal};
use crate::table::{text_cell, within};
use crate::unit;
use ironbird_diagnostic::Diagnostic;
use std::io::Read;

/// Picks out the frames that give rows, and counts those that cannot.
pub struct Decoding<'a> {
    catalogue: Catalogue<'a>,
    columns: Vec<Address>,
    homes: Homes,
    pub unknown: Oddities,
    pub short: Oddities,
}

/// Writes a row for each signal, or with chosen signals one for each frame that carries any. Threads can share it.
pub struct Rows<'a> {
    /// Each with the cells before its signals' values, and those after them but for the label.
    messages: Vec<(&'a Message, Vec<(String, String)>)>,
    columns: Vec<Address>,
}

impl<'a> Decoding<'a> {
    /// Writes the header too.
    pub fn new(buses: &'a [Bus], chosen: &[String], out: &mut Vec<u8>) -> Result<(Self, Rows<'a>), Diagnostic> {
        let catalogue = Catalogue::new(buses);
        let columns: Vec<_> =
            catalogue.find(chosen.iter().map(String::as_str)).into_iter().collect::<Result<_, _>>()?;
        let headings = chosen.iter().zip(&columns).map(|(name, &address)| match unit_of(catalogue.signal(address)) {
            "" => text_cell(name).into_owned(),
            unit => text_cell(&format!("{name} [{unit}]")).into_owned(),
        });
        let rest = if chosen.is_empty() {
            "channel,message,signal,value,unit,label".into()
        } else {
            Vec::from_iter(headings).join(",")
        };
        out.extend(format!("time [s],{rest}\n").as_bytes());
        let around = |message: &Message, signal: &Signal| {
            (
                format!("{},{},", text_cell(&message.name), text_cell(&signal.name)),
                format!(",{},", text_cell(unit_of(signal))),
            )
        };
        let messages = catalogue
            .messages
            .iter()
            .map(|&(_, message)| (message, message.signals.iter().map(|signal| around(message, signal)).collect()));
        let rows = Rows { messages: messages.collect(), columns: columns.clone() };
        let (homes, none) = (Homes::new(&catalogue), Oddities::default());
        Ok((Self { catalogue, columns, homes, unknown: none, short: none }, rows))
    }

    /// The number of the message of `log`'s latest frame, if that gives rows.
    pub fn admit(&mut self, frame: &Frame, log: &Reader<impl Read>) -> Result<Option<usize>, Diagnostic> {
        let at_line = |error| within(&format!("line {}", log.line), error);
        if !frame.carries_signals() {
            return Ok(None);
        }
        let Some(index) = self.catalogue.message(frame, &log.channels).map_err(at_line)? else {
            self.unknown.add(log.line, frame);
            return Ok(None);
        };
        let message = self.catalogue.messages[index].1;
        if frame.data().len() < message.length {
            self.short.add(log.line, frame);
            return Ok(None);
        }
        let is_chosen = self.columns.iter().any(|&(own, _)| own == index);
        if is_chosen {
            self.homes.check(index, &message.name, frame, &log.channels).map_err(at_line)?;
        }
        Ok((is_chosen || self.columns.is_empty()).then_some(index))
    }

    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let unknown = self.unknown.warning("that no DBC has on their channel", "they are left out");
        unknown.into_iter().chain(self.short.warning("shorter than their message", "they are left out"))
    }
}

impl Rows<'_> {
    /// Each frame comes with the number that [`Decoding::admit`] gave it. `channels` are those of their log.
    pub fn write(&self, frames: &[(usize, Frame)], channels: &[String], out: &mut Vec<u8>) {
        if !self.columns.is_empty() {
            return frames.iter().for_each(|(index, frame)| self.wide(*index, frame, out));
        }
        let channels: Vec<_> = channels.iter().map(|name| format!(",{},", text_cell(name))).collect();
        let mut lead = Vec::new();
        for (index, frame) in frames {
            lead.clear();
            push_time(&mut lead, frame.time);
            lead.extend(channels[frame.channel].as_bytes());
            self.long(*index, frame, &lead, out);
        }
    }

    fn long(&self, index: usize, frame: &Frame, lead: &[u8], out: &mut Vec<u8>) {
        let (message, cells) = &self.messages[index];
        message.decode(frame.data()).for_each(|(position, bits)| {
            let (signal, (before, after)) = (&message.signals[position], &cells[position]);
            out.extend(lead);
            out.extend(before.as_bytes());
            push_value(out, signal, bits);
            out.extend(after.as_bytes());
            if let Some(label) = signal.label_of(bits) {
                out.extend(text_cell(label).as_bytes());
            }
            out.push(b'\n');
        });
    }

    fn wide(&self, index: usize, frame: &Frame, out: &mut Vec<u8>) {
        let message = self.messages[index].0;
        push_time(out, frame.time);
        for &(own, position) in &self.columns {
            out.push(b',');
            if let Some(bits) = (own == index).then(|| message.bits(position, frame.data())).flatten() {
                push_value(out, &message.signals[position], bits);
            }
        }
        out.push(b'\n');
    }
}

fn unit_of(signal: &Signal) -> &str {
    signal.unit.as_deref().filter(|unit| !unit::is_none(unit)).unwrap_or_default()
}

#[inline]
fn push_value(out: &mut Vec<u8>, signal: &Signal, bits: u64) {
    let mut digits = itoa::Buffer::new();
    match signal.is_whole().then(|| signal.whole(bits)) {
        Some(whole) => out.extend(match i64::try_from(whole) {
            Ok(small) => digits.format(small).as_bytes(),
            Err(_) => digits.format(whole).as_bytes(),
        }),
        None => out.extend(zmij::Buffer::new().format(signal.physical(bits)).as_bytes()),
    }
}
