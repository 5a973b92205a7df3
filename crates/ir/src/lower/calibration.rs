//! The signals that calibrations drive.

use super::{Demands, Lowering};
use crate::Kind;
use crate::calibration::Drive;
use crate::model::SignalId;
use crate::step::{Block, Statement, TermId};

impl Lowering<'_> {
    /// One whose request no scenario changes costs nothing.
    pub(super) fn drive_of(&self, signal: SignalId, demands: &Demands) -> Option<Drive> {
        self.model.calibration.driven.get(&signal).copied().filter(|drive| demands.tuned.contains(&drive.request))
    }

    /// The request has been derived.
    pub(super) fn driven(&mut self, drive: Drive, otherwise: TermId) -> TermId {
        let active = self.load(self.step.tunings[&drive.request].active, Kind::Bool);
        let value = self.value(drive.value);
        self.step.terms.choose(active, value, otherwise)
    }

    /// What shows a C part's memory follows a calibration before the part has been asked again.
    pub(super) fn show_calibrations(&mut self, demands: &Demands, out: &mut Block) {
        let model = self.model;
        for &signal in model.calibration.shown.iter().filter(|&&signal| !model.signals[signal].is_static()) {
            let Some(drive) = self.drive_of(signal, demands) else { continue };
            let slot = self.written_slot(signal);
            let present = self.reload(signal, slot);
            let value = self.driven(drive, present);
            out.push(Statement::Store(slot, value));
            self.publish(signal, out);
        }
    }
}
