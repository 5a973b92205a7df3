//! Lowering a model with the named faults that its tests enable.

use super::{Demands, Lowering, flatten};
use crate::Kind;
use crate::fault::Spliced;
use crate::model::SignalId;
use crate::op::{Binary, Unary};
use crate::step::{Step, TermId};

/// An injection goes with its signal's writer, so that it acts the same whichever faults are there.
pub(super) fn lower_spliced(spliced: &Spliced, demands: &Demands) -> Step {
    let mut demands = demands.clone();
    let mut moved = spliced.moved.clone();
    moved.retain(|&(signal, copy)| demands.injected.remove(&signal) && demands.injected.insert(copy));
    let mut step = flatten(&spliced.model, &demands);
    for (signal, copy) in moved {
        step.injections.insert(signal, step.injections[&copy]);
    }
    step
}

impl Lowering<'_> {
    /// Whether a value lies among those that the fault with this result has given.
    pub(super) fn came_from_fault(&mut self, result: SignalId, value: TermId) -> TermId {
        let model = self.model;
        let Some(extremes) = model.fault_owning(result).and_then(|fault| model.faults[fault].site?.extremes) else {
            return self.bool(false);
        };
        let mut inside = self.load(self.step.layout.signal(extremes.known), Kind::Bool);
        for (op, extreme) in [(Binary::Ge, extremes.lowest), (Binary::Le, extremes.highest)] {
            let mut bound = self.load(self.step.layout.signal(extreme), self.kind(extreme));
            if self.kind(extreme) != self.step.terms[value].kind {
                bound = self.step.terms.unary(Unary::ToReal, bound, None);
            }
            let holds = self.total(op, value, bound);
            inside = self.total(Binary::And, inside, holds);
        }
        inside
    }
}
