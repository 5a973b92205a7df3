//! The ticks in which a fault's change reaches no reader, and so does not count as applied.

use super::operator::Kind;
use crate::builder::Builder;
use ironbird_ir::fault::Survey;
use ironbird_ir::model::{ExprId, InstanceId, SignalId};
use rustc_hash::FxHashMap;

/// The indices of the faults that hide all earlier ones, by their signal and reader.
pub(super) type Hiders = FxHashMap<(SignalId, Option<InstanceId>), Vec<usize>>;

impl Builder<'_> {
    pub(super) fn hiders(&self) -> Hiders {
        let mut hiders = Hiders::default();
        for (index, (fault, operator)) in self.model.faults.iter().zip(&self.faults.operators).enumerate() {
            if let (Some(site), Kind::Stuck | Kind::Frozen) = (fault.site, operator.kind) {
                hiders.entry((site.signal, site.reader)).or_default().push(index);
            }
        }
        hiders
    }

    /// The instance that has to step for a change to count, and the bools that tell when it is hidden all the same.
    pub(super) fn masks(
        &mut self,
        index: usize,
        survey: &Survey,
        hiders: &Hiders,
    ) -> (Option<InstanceId>, Vec<ExprId>) {
        let (model, fault) = (&self.model, &self.model.faults[index]);
        let (cover, span) = (self.faults.covers.get(&fault.instance), fault.span);
        let reader = cover.map(|cover| cover.bus).or_else(|| survey.audience(model, &fault.site?));
        let rivals = fault.site.and_then(|site| hiders.get(&(site.signal, site.reader))).into_iter().flatten();
        let later = rivals.filter(|&&other| other > index).map(|&other| model.faults[other].active);
        let parts = reader.into_iter().flat_map(|reader| model.outwards(reader));
        let maskers: Vec<_> = later.chain(parts.filter_map(|part| model.stop_switches.get(&part).copied())).collect();
        let mut masks = cover.map(|cover| cover.masks.clone()).unwrap_or_default();
        masks.extend(maskers.into_iter().map(|masker| self.signal(masker, false, span)));
        (reader, masks)
    }
}
