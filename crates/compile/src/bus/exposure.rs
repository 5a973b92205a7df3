//! Whether what a fault changes gets across the bus. A change that no frame shows has tested nothing.

use super::Harm;
use super::circuit::{Circuit, Wire};
use super::faults::FrameFault;
use super::ports::{Port, Ports};
use super::scaling;
use crate::fault::codes::UNREAD;
use crate::report::error;
use ironbird_formats::can::Coding;
use ironbird_ir::fault::{NamedFault, Site};
use ironbird_ir::model::{ExprId, InstanceId, Model, SignalId, Type};
use ironbird_ir::op::{Binary, Unary};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// What keeps a fault's change from those who read a bus.
pub struct Cover {
    pub bus: InstanceId,
    /// Each is a bool, to be worked out after the system.
    pub masks: Vec<ExprId>,
}

/// What every message asks of the model, gathered once for them all.
#[derive(Default)]
pub struct Exposure {
    /// The faults that cut into each signal.
    faults: FxHashMap<SignalId, Vec<(usize, Site)>>,
    /// What the first `tasks` tasks read. Messages add to the tasks.
    read: FxHashSet<SignalId>,
    tasks: usize,
}

impl Exposure {
    pub fn of(model: &Model) -> Self {
        let mut exposure = Exposure::default();
        for (index, site) in model.faults.iter().enumerate().filter_map(|(index, fault)| Some((index, fault.site?))) {
            exposure.faults.entry(site.signal).or_default().push((index, site));
        }
        exposure
    }
}

impl Circuit<'_, '_> {
    /// `wire` is the sender's, `is_replayed` tells when a log takes its place, and `harms` act on this message.
    pub fn cover_sent(&mut self, ports: &Ports, wire: &Wire, is_replayed: Option<SignalId>, harms: &[&FrameFault]) {
        for (fault, site, port) in self.faults_on(ports) {
            let mut masks = match port {
                Port::Sent(position) => self.uncarried(position, site, wire),
                Port::SentBytes | Port::Send => Vec::new(),
                _ => continue,
            };
            // A fault that holds back a change also holds back the frame that the change would have sent.
            if port != Port::Send && !self.is_sent_on_events(ports) {
                masks.extend(wire.gate.map(|gate| self.is_shut(gate)));
            }
            masks.extend(is_replayed.map(|is_replayed| self.now(is_replayed)));
            masks.extend(self.losses(harms));
            self.cover(fault.instance, masks);
        }
        for spoiler in harms.iter().filter(|fault| !fault.harm.loses_frames()) {
            let masks = self.losses(harms);
            self.cover(spoiler.instance, masks);
        }
    }

    /// `wire` is the receiver's. It must not have added its equations yet, since they read `bytes` too.
    pub fn cover_received(&mut self, ports: &Ports, wire: &Wire) {
        let Some(bytes) = ports.elements(Port::Bytes) else { return };
        for (fault, site, port) in self.faults_on(ports).into_iter().filter(|(_, site, _)| site.reader.is_none()) {
            match port {
                Port::Bytes if !self.is_read(&[site.signal]) => {
                    let masks = Vec::from_iter(wire.gate.map(|gate| self.is_shut(gate)));
                    self.cover(fault.instance, masks);
                }
                Port::Received(_) if self.is_read(&bytes) && !self.is_read(&[site.signal]) => {
                    let problem = format!("the system reads `{}` only from the frame's bytes", fault.target);
                    let hint = "a fault after decoding leaves those alone; use `sent`, on the signal or on a byte";
                    self.builder.complain(error(UNREAD, fault.span, problem).hint(hint));
                }
                _ => {}
            }
        }
    }

    /// In the order of their declaration.
    fn faults_on(&self, ports: &Ports) -> Vec<(NamedFault, Site, Port)> {
        let mut found = BTreeMap::new();
        for (&port, (place, _)) in &ports.named {
            for &(index, site) in place.signals().filter_map(|signal| self.exposure.faults.get(&signal)).flatten() {
                found.entry(index).or_insert_with(|| (self.builder.model.faults[index].clone(), site, port));
            }
        }
        found.into_values().collect()
    }

    fn is_read(&mut self, signals: &[SignalId]) -> bool {
        let (model, Exposure { read, tasks, .. }) = (&self.builder.model, &mut *self.exposure);
        for task in &model.tasks[std::mem::replace(tasks, model.tasks.len())..] {
            model.visit_task_reads(&task.work, &mut |signal, _| read.extend([signal]));
        }
        signals.iter().any(|signal| read.contains(signal))
    }

    /// The frame has another page, or the change is lost in rounding.
    fn uncarried(&mut self, position: usize, site: Site, wire: &Wire) -> Vec<ExprId> {
        let (signal, mut masks) = (&self.message.signals[position], Vec::new());
        if signal.selector.is_some() {
            let mut pages = self.pages_of(wire);
            let page = self.page(&mut pages, signal.selector.as_ref());
            masks.extend(page.map(|page| self.is_shut(page)));
        }
        if scaling::type_of(signal) == Type::Real && signal.coding != Coding::Float {
            let [sound, faulty] = [site.original, site.value].map(|physical| {
                let exact = self.unscaled(signal, physical);
                self.unary(Unary::Nearest, exact, Type::Int)
            });
            masks.push(self.op(sound, Binary::Eq, faulty));
        }
        masks
    }

    /// For each fault that loses frames: whether it would lose one in this tick.
    fn losses(&mut self, harms: &[&FrameFault]) -> Vec<ExprId> {
        let losers = harms.iter().filter(|fault| fault.harm.loses_frames());
        let losers: Vec<_> = losers.filter_map(|fault| self.builder.declared_fault(fault)).collect();
        losers.iter().map(|fault| self.strikes_if(fault, Harm::Drop, None)).collect()
    }

    fn is_shut(&mut self, gate: SignalId) -> ExprId {
        let is_open = self.now(gate);
        self.unary(Unary::Not, is_open, Type::Bool)
    }

    fn cover(&mut self, fault: InstanceId, masks: Vec<ExprId>) {
        let bus = self.builder.site.instance;
        self.builder.faults.covers.insert(fault, Cover { bus, masks });
    }
}
