//! Cycles of an automaton or a machine, and signals that tell when a run has gone round one.

use crate::probes::Probes;
use ironbird_ir::model::{ExprId, Type};

const MOST_CYCLES: usize = 200;
/// Bounds the search for them, which can be long even where they are few.
const MOST_STEPS: usize = 200_000;

pub(super) struct Arc {
    pub from: usize,
    pub to: usize,
    /// Whether it is taken in this tick.
    pub taken: ExprId,
}

/// Each cycle that passes no state twice, as positions of arcs, from its lowest state.
pub(super) fn cycles(arcs: &[Arc]) -> Result<Vec<Vec<usize>>, String> {
    let (mut found, mut steps) = (Vec::new(), 0);
    let mut pending: Vec<Vec<usize>> = (0..arcs.len()).rev().map(|arc| vec![arc]).collect();
    while let Some(path) = pending.pop() {
        let (root, end) = (arcs[path[0]].from, arcs[path[path.len() - 1]].to);
        steps += 1;
        if found.len() > MOST_CYCLES || steps > MOST_STEPS {
            return Err(format!("there are more than {MOST_CYCLES} cycles, or too many paths between them"));
        }
        if end == root {
            found.push(path);
        } else if end > root && path.iter().all(|&arc| arcs[arc].from != end) {
            let onward = (0..arcs.len()).rev().filter(|&arc| arcs[arc].from == end);
            pending.extend(onward.map(|arc| [&path[..], &[arc]].concat()));
        }
    }
    Ok(found)
}

/// Whether a cycle is completed in this tick. On the way, a run may linger in a state while `stays` holds for it.
pub(super) fn completes(probes: &mut Probes, arcs: &[Arc], cycle: &[usize], stays: &[ExprId]) -> ExprId {
    probes.at_end(|probes, out| {
        let mut ready = probes.bool(true);
        let (last, earlier) = cycle.split_last().expect("a cycle has an arc");
        for arc in earlier.iter().map(|&arc| &arcs[arc]) {
            let passed = probes.signal(Type::Bool);
            let (arrives, before) = (probes.and(ready, arc.taken), probes.prev(passed));
            let lingers = probes.and(before, stays[arc.to]);
            let now = probes.or(arrives, lingers);
            probes.assign(passed, now, out);
            probes.coverage.progress.push(passed);
            ready = before;
        }
        probes.and(ready, arcs[*last].taken)
    })
}
