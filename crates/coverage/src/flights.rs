//! Generation flies no mission and enables no fault, so it can prove nothing that depends on their signals.

use crate::Coverage;
use ironbird_ir::model::{Model, SignalId};
use rustc_hash::FxHashSet;

pub(crate) fn bar_proofs(model: &Model, coverage: &mut Coverage) {
    let is_mission = |instance| model.charts.iter().any(|chart| chart.name == model.instances[instance].path);
    let of_missions = |signal| model.outwards(model.signals[signal].instance).any(is_mission);
    bar(model, coverage, &of_missions, "it reads a mission's signals, and generation flies no mission");
    let of_faults = |signal| model.fault_owning(signal).is_some() && !model.signals[signal].is_static();
    bar(model, coverage, &of_faults, "it reads a named fault's signals, and generation enables no fault");
}

fn bar(model: &Model, coverage: &mut Coverage, is_own: &dyn Fn(SignalId) -> bool, why: &str) {
    let flown = dependents(model, is_own);
    for obligation in &mut coverage.obligations {
        if obligation.ways.iter().flatten().any(|&mark| flown.contains(&coverage.marks[mark].signal)) {
            obligation.obstacle = Some(why.into());
        }
    }
}

/// Those signals, and all that is worked out from them.
fn dependents(model: &Model, is_own: &dyn Fn(SignalId) -> bool) -> FxHashSet<SignalId> {
    let own = model.signals.iter().map(|(id, _)| id).filter(|&id| is_own(id));
    let (mut flown, mut known): (FxHashSet<SignalId>, _) = (own.collect(), 0);
    while flown.len() > known {
        known = flown.len();
        for task in &model.observers {
            let mut reads_flown = false;
            model.visit_task_reads(&task.work, &mut |signal, _| reads_flown |= flown.contains(&signal));
            if reads_flown {
                model.visit_writes(&task.work, &mut |signal| flown.extend([signal]));
            }
        }
    }
    flown
}
