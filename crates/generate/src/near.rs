//! The outputs that a test follows. All of a large system's, at each change of any, would make a test unreadable.

use crate::Aim;
use crate::stage::Stage;
use ironbird_ir::model::{Model, Role, SignalId};
use rustc_hash::{FxHashMap, FxHashSet};

const MOST_FOLLOWED: usize = 64;

type Links = FxHashMap<SignalId, Vec<SignalId>>;

/// Those that the aim hangs on come first, and then those that hang on the same signals.
pub(crate) fn followed(stage: &Stage, aim: Aim) -> Vec<SignalId> {
    if stage.outputs.len() <= MOST_FOLLOWED {
        return stage.outputs.clone();
    }
    let model = &stage.model;
    let start = match aim {
        Aim::Mark(mark) => vec![stage.coverage.marks[mark].signal],
        Aim::Hazard(hazard) => {
            let own = stage.outputs.iter().filter(|&&id| model.signals[id].instance == stage.hazards[hazard].1);
            own.copied().collect()
        }
    };
    let (causes, effects) = links(model);
    let mut cone = reached(start, &causes);
    // An input of the system is shared by all its parts, so it comes last.
    let inputs: Vec<_> = cone.extract_if(.., |id| stage.inputs.binary_search(id).is_ok()).collect();
    let mut near = reached(cone, &effects);
    if !near.iter().any(|&id| model.signals[id].role == Role::Output) {
        near = reached(inputs, &effects);
    }
    let outputs: FxHashSet<_> = stage.outputs.iter().collect();
    let mut near: Vec<_> = near.into_iter().filter(|id| outputs.contains(id)).take(MOST_FOLLOWED).collect();
    near.sort_unstable();
    near
}

/// For each signal, those that it is worked out from, and those that are worked out from it.
fn links(model: &Model) -> (Links, Links) {
    let (mut causes, mut effects) = (Links::default(), Links::default());
    for task in model.tasks.iter().chain(&model.observers) {
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        model.visit_task_reads(&task.work, &mut |signal, _| reads.push(signal));
        model.visit_writes(&task.work, &mut |signal| writes.push(signal));
        // The first that a task writes stands for the task, which keeps the links as few as its signals.
        let Some(&hub) = writes.first() else { continue };
        for (from, to) in
            reads.iter().map(|&read| (read, hub)).chain(writes.iter().flat_map(|&id| [(hub, id), (id, hub)]))
        {
            causes.entry(to).or_default().push(from);
            effects.entry(from).or_default().push(to);
        }
    }
    (causes, effects)
}

/// The nearest first.
fn reached(mut found: Vec<SignalId>, links: &Links) -> Vec<SignalId> {
    let (mut seen, mut next): (FxHashSet<_>, _) = (found.iter().copied().collect(), 0);
    while let Some(signal) = found.get(next) {
        found.extend(links.get(signal).into_iter().flatten().filter(|&&linked| seen.insert(linked)));
        next += 1;
    }
    found
}
