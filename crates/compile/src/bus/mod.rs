//! A CAN bus from a DBC file, as equations.
//!
//! A message gets signals only as the system or a test names them, and equations only once all have been named. So a
//! message that nothing names costs nothing. Its frames pass from the `sender` to the `receiver` as words of 8 bytes.

mod arguments;
mod checksum;
mod circuit;
pub mod codes;
mod columns;
mod exposure;
mod faults;
mod field;
mod names;
mod payload;
mod ports;
mod receiver;
mod replay;
mod scaling;
mod sender;

pub use exposure::Cover;
pub use faults::Harm;

use crate::builder::{Builder, Timing};
use crate::report::{Checked, error};
use arguments::Settings;
use circuit::Circuit;
use exposure::Exposure;
use faults::FrameFault;
use ironbird_formats::can::Database;
use ironbird_ir::model::{self, Carried, Instance, InstanceId, SignalId};
use ironbird_syntax::ast;
use ports::{Port, Ports};
use replay::Replayed;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct Bus {
    file: ast::Text,
    database: Arc<Database>,
    /// One for each message.
    settings: Vec<Settings>,
    /// Those of the messages that are named, by their position.
    ports: BTreeMap<usize, Ports>,
    /// Each port's message, by the port's first signal.
    by_signal: FxHashMap<SignalId, (usize, Port)>,
    replayed: BTreeMap<usize, Replayed>,
    /// In the order in which they act.
    faults: Vec<FrameFault>,
    /// The first of a CRC's 256 constants, by its polynomial.
    tables: FxHashMap<u8, SignalId>,
}

/// A message of a bus.
#[derive(Clone, Copy)]
struct Address {
    part: InstanceId,
    message: usize,
}

impl Builder<'_> {
    /// The bus that an instance is to be.
    pub fn open_bus(&mut self, instance: &Instance, written: &ast::Instance) -> Checked<Bus> {
        let [ast::Arg { name: None, value: ast::Expr { kind: ast::ExprKind::Text(path), span }, .. }, args @ ..] =
            &written.args[..]
        else {
            let diagnostic = error(codes::BAD_BUS, written.span, "`dbc` takes the file's path first");
            return self.refuse(diagnostic.hint("write `dbc(\"powertrain.dbc\")`"));
        };
        if self.enclosing(self.site.instance).any(|outer| self.missions.contains(&outer)) {
            return self.refuse(error(codes::BAD_BUS, instance.span, "a bus cannot be part of a mission"));
        }
        let (database, warnings) =
            self.resources.database(span.file, path).or_else(|diagnostic| self.refuse(diagnostic.at(*span)))?;
        warnings.into_iter().for_each(|warning| self.report.remark(warning.at(*span)));
        let settings = self.bus_settings(&database, args)?;
        let file = ast::Text { value: path.clone(), span: *span };
        Ok(Bus {
            file,
            database,
            settings,
            ports: BTreeMap::new(),
            by_signal: FxHashMap::default(),
            replayed: BTreeMap::new(),
            faults: Vec::new(),
            tables: FxHashMap::default(),
        })
    }

    /// Adds the buses' equations, once nothing more will be named. With `whole`, every cyclic message is sent.
    pub fn finish_buses(&mut self, whole: bool) {
        let (before, mut exposure) = (self.model.tasks.len(), Exposure::of(&self.model));
        for (part, bus) in std::mem::take(&mut self.buses) {
            let is_replaced =
                self.enclosing(part).any(|outer| self.model.foreign.values().any(|found| found.instance == outer));
            if !is_replaced {
                self.at(self.site_in(part, Timing::InTick), |this| this.finish_bus(bus, whole, &mut exposure));
            }
        }
        if self.model.tasks.len() > before {
            self.schedule();
        }
    }

    fn finish_bus(&mut self, mut bus: Bus, whole: bool, exposure: &mut Exposure) {
        let (instance, mut messages) = (self.site.instance, Vec::new());
        let mut harming = vec![Vec::new(); bus.settings.len()];
        for (index, fault) in bus.faults.iter().enumerate() {
            fault.messages.iter().for_each(|&message| harming[message].push(index));
        }
        for (position, (message, settings)) in bus.database.messages.iter().zip(&bus.settings).enumerate() {
            let replayed = bus.replayed.remove(&position);
            let is_background =
                whole && (settings.sending.cycle.is_some() || replayed.is_some()) && ports::fits_a_frame(message);
            let Some(ports) = bus.ports.remove(&position).or_else(|| is_background.then(Ports::default)) else {
                continue;
            };
            let span = self.model.instances[instance].span;
            let mut circuit = Circuit { builder: self, message, settings, tables: &mut bus.tables, exposure, span };
            let Ok(mut wire) = circuit.send(&ports) else { continue };
            let harms: Vec<_> = harming[position].iter().map(|&index| &bus.faults[index]).collect();
            circuit.cover_sent(&ports, &wire, replayed.as_ref().map(|replayed| replayed.is_playing), &harms);
            replayed.into_iter().for_each(|replayed| circuit.replay(replayed, !ports.named.is_empty(), &mut wire));
            for &index in &harming[position] {
                let fault = &mut bus.faults[index];
                // A log of the frames must not change a verdict.
                let hit = circuit.harm(fault, &mut wire).filter(|_| !ports.named.is_empty());
                fault.hits.extend(hit);
            }
            circuit.cover_received(&ports, &wire);
            let wire = circuit.receive(&ports, wire);
            messages.push(Carried {
                id: message.id.number,
                is_extended: message.id.is_extended,
                is_fd: message.is_fd,
                switches_rate: message.switches_rate,
                length: message.length,
                arrived: wire.gate,
                words: wire.words,
            });
            if self.make_room(0, 0, span).is_err() {
                break;
            }
        }
        bus.faults.iter().for_each(|fault| self.count_hits(fault));
        let protections = bus.settings.iter().map(Settings::protection).collect();
        self.model.buses.push(model::Bus {
            instance,
            file: bus.file.value,
            span: bus.file.span,
            messages,
            protections,
        });
    }

    fn bus(&mut self, part: InstanceId) -> &mut Bus {
        self.buses.get_mut(&part).expect("the part is a bus")
    }
}
