//! The few signals that feed many parts, such as the ignition or a power mode. Each region can have a copy of them,
//! and then they no longer tie the parts together.

use crate::Job;
use crate::cones::Cones;
use crate::slice::assumed_reads;
use ironbird_ir::model::{InstanceId, Role, SignalId};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;

/// A signal that feeds fewer parts is not worth copying.
const LEAST_FED: usize = 4;
const MOST_SIGNALS: usize = 400;

/// With each signal it holds all that it depends on, and if they fit the assumptions that depend on it. It may be empty.
pub(crate) fn find(job: &Job) -> FxHashSet<SignalId> {
    let (cones, mut trunk) = (Cones::new(&job.model), FxHashSet::default());
    for hub in hubs(job) {
        let cone = cones.of(vec![hub], MOST_SIGNALS / 2).unwrap_or_default();
        if trunk.union(&cone).count() <= MOST_SIGNALS / 2 {
            trunk.extend(cone);
        }
    }
    // A test for one region moves the trunk, and has to be made again if that breaks another region's assumption.
    let mut assumptions = assumed_reads(job);
    loop {
        trunk.retain(|&signal| !job.model.signals[signal].is_static());
        let depends = cones.dependents(&trunk);
        let bearing = assumptions.extract_if(.., |reads| reads.iter().any(|signal| depends[signal.index()]));
        let bearing: Vec<SignalId> = bearing.flatten().collect();
        if bearing.is_empty() {
            return trunk;
        }
        match cones.of(bearing.into_iter().chain(trunk.iter().copied()).collect(), MOST_SIGNALS) {
            Some(wider) => trunk = wider,
            None => return trunk,
        }
    }
}

/// Those that feed the most parts come first.
fn hubs(job: &Job) -> Vec<SignalId> {
    let model = &job.model;
    let mut fed = vec![FxHashSet::<InstanceId>::default(); model.signals.len()];
    for task in &model.tasks {
        let mut part = None;
        model.visit_writes(&task.work, &mut |written| {
            let written = &model.signals[written];
            part = part.or((written.role != Role::Probe).then_some(written.instance));
        });
        model.visit_task_reads(&task.work, &mut |read, _| fed[read.index()].extend(part));
    }
    let hubs = model.signals.iter().filter(|(id, signal)| !signal.is_static() && fed[id.index()].len() >= LEAST_FED);
    let mut hubs: Vec<SignalId> = hubs.map(|(id, _)| id).collect();
    hubs.sort_by_key(|hub| Reverse(fed[hub.index()].len()));
    hubs
}
