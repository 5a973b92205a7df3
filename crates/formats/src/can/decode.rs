//! A log's signals as CSV.

use super::buses::{Address, Catalogue, Homes};
use super::log::{Reader, push_time};
use super::{Bus, Frame, Message, Oddities, Signal};
use crate::table::within;
use crate::unit;
use ironbird_diagnostic::Diagnostic;
use std::io::Read;

/// Turns frames into rows: one for each signal, or with chosen signals one for each frame that carries any.
pub struct Decoding<'a> {
    catalogue: Catalogue<'a>,
    /// For each signal of each message, the cells before its value and those after it, but for the label.
    cells: Vec<Vec<(String, String)>>,
    columns: Vec<Address>,
    homes: Homes,
    channels: Vec<String>,
    /// What each row of the present frame starts with.
    lead: Vec<u8>,
    pub unknown: Oddities,
    pub short: Oddities,
}

impl<'a> Decoding<'a> {
    /// Writes the header too.
    pub fn new(buses: &'a [Bus], chosen: &[String], out: &mut Vec<u8>) -> Result<Self, Diagnostic> {
        let catalogue = Catalogue::new(buses);
        let columns: Vec<_> =
            catalogue.find(chosen.iter().map(String::as_str)).into_iter().collect::<Result<_, _>>()?;
        let headings = chosen.iter().zip(&columns).map(|(name, &address)| match unit_of(catalogue.signal(address)) {
            "" => cell(name),
            unit => cell(&format!("{name} [{unit}]")),
        });
        let rest = if chosen.is_empty() {
            "channel,message,signal,value,unit,label".into()
        } else {
            Vec::from_iter(headings).join(",")
        };
        out.extend(format!("time [s],{rest}\n").as_bytes());
        let around = |message: &Message, signal: &Signal| {
            (format!("{},{},", cell(&message.name), cell(&signal.name)), format!(",{},", cell(unit_of(signal))))
        };
        let cells = catalogue
            .messages
            .iter()
            .map(|(_, message)| message.signals.iter().map(|signal| around(message, signal)).collect());
        let (cells, homes, none) = (cells.collect(), Homes::new(&catalogue), Oddities::default());
        Ok(Self {
            catalogue,
            cells,
            columns,
            homes,
            channels: Vec::new(),
            lead: Vec::new(),
            unknown: none,
            short: none,
        })
    }

    /// `frame` is the latest of `log`.
    pub fn add(&mut self, frame: &Frame, log: &Reader<impl Read>, out: &mut Vec<u8>) -> Result<(), Diagnostic> {
        let at_line = |error| within(&format!("line {}", log.line), error);
        if !frame.carries_signals() {
            return Ok(());
        }
        let Some(index) = self.catalogue.message(frame, &log.channels).map_err(at_line)? else {
            self.unknown.add(log.line, frame);
            return Ok(());
        };
        let message = self.catalogue.messages[index].1;
        if frame.data().len() < message.length {
            self.short.add(log.line, frame);
        } else if self.columns.is_empty() {
            self.channels.extend(log.channels[self.channels.len()..].iter().map(|name| format!(",{},", cell(name))));
            self.rows(index, frame, out);
        } else if self.columns.iter().any(|&(own, _)| own == index) {
            self.homes.check(index, &message.name, frame, &log.channels).map_err(at_line)?;
            self.row(index, frame, out);
        }
        Ok(())
    }

    fn rows(&mut self, index: usize, frame: &Frame, out: &mut Vec<u8>) {
        let (message, cells) = (self.catalogue.messages[index].1, &self.cells[index]);
        self.lead.clear();
        push_time(&mut self.lead, frame.time);
        self.lead.extend(self.channels[frame.channel].as_bytes());
        message.decode(frame.data()).for_each(|(position, bits)| {
            let (signal, (before, after)) = (&message.signals[position], &cells[position]);
            out.extend(&self.lead);
            out.extend(before.as_bytes());
            push_value(out, signal, bits);
            out.extend(after.as_bytes());
            if let Some(label) = signal.label_of(bits) {
                push_cell(out, label);
            }
            out.push(b'\n');
        });
    }

    fn row(&self, index: usize, frame: &Frame, out: &mut Vec<u8>) {
        let message = self.catalogue.messages[index].1;
        push_time(out, frame.time);
        for &(own, position) in &self.columns {
            out.push(b',');
            if let Some(bits) = (own == index).then(|| message.bits(position, frame.data())).flatten() {
                push_value(out, &message.signals[position], bits);
            }
        }
        out.push(b'\n');
    }

    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let unknown = self.unknown.warning("that no DBC has on their channel", "they are left out");
        unknown.into_iter().chain(self.short.warning("shorter than their message", "they are left out"))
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

fn cell(text: &str) -> String {
    let mut out = Vec::new();
    push_cell(&mut out, text);
    String::from_utf8_lossy(&out).into()
}

/// An apostrophe keeps a spreadsheet from taking text for a formula.
fn push_cell(out: &mut Vec<u8>, text: &str) {
    let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    if text.bytes().any(|byte| matches!(byte, b',' | b'"' | b';' | b'\n' | b'\r')) {
        out.extend(format!("\"{guard}{}\"", text.replace('"', "\"\"")).as_bytes());
    } else {
        out.extend(guard.as_bytes());
        out.extend(text.as_bytes());
    }
}
