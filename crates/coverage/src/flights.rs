//! Generation flies no mission, so it can prove nothing that depends on a mission's signals.

use crate::Coverage;
use ironbird_ir::model::{Model, SignalId};
use rustc_hash::FxHashSet;

pub(crate) fn bar_proofs(model: &Model, coverage: &mut Coverage) {
    let flown = flown_signals(model);
    for obligation in &mut coverage.obligations {
        if obligation.ways.iter().flatten().any(|&mark| flown.contains(&coverage.marks[mark].signal)) {
            obligation.obstacle = Some("it reads a mission's signals, and generation flies no mission".into());
        }
    }
}

/// The missions' own signals, and all that is worked out from them.
fn flown_signals(model: &Model) -> FxHashSet<SignalId> {
    let is_mission = |path: &str| model.charts.iter().any(|chart| chart.name == path);
    let own = model.signals.iter().filter(|(_, signal)| {
        let mut enclosing = std::iter::successors(Some(signal.instance), |&inner| model.instances[inner].parent);
        enclosing.any(|instance| is_mission(&model.instances[instance].path))
    });
    let (mut flown, mut known): (FxHashSet<SignalId>, _) = (own.map(|(id, _)| id).collect(), 0);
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
