//! What a sequence of steps allows: where the clocks can be, and when each input may come.

use crate::zone::Zone;
use crate::{Bound, Edge, Product};

/// Waits in a step's source and takes it. Gives the clocks as it fires, or the bound that stops it.
pub fn firing(product: &Product, entered: &Zone, step: &Edge) -> Result<Zone, Bound> {
    entered.clone().later().with_all(product.specification.invariant(step.from))?.with_all(&step.guard)
}

/// The clocks on entering each location of a path, if it can be taken.
pub fn entries(product: &Product, path: &[Edge]) -> Option<Vec<Zone>> {
    let mut entries = vec![Zone::origin(product.clocks())];
    for step in path {
        entries.push(firing(product, entries.last()?, step).ok()?.reset(&step.resets));
    }
    Some(entries)
}

pub struct Windows {
    /// For each step, the clock values at which to take it so that the rest can follow.
    pub zones: Vec<Zone>,
    /// For each step, the clock values that waiting in its source can reach.
    pub waiting: Vec<Zone>,
    /// In how many ways a correct system could still take the test off its path.
    pub risks: usize,
}

/// Works back from a path's end. Where it can, it narrows the inputs' windows until the path is followed whenever
/// the system's outputs come.
pub fn windows(product: &Product, path: &[Edge]) -> Option<Windows> {
    let specification = product.specification;
    let entries = entries(product, path)?;
    let mut windows = Windows { zones: Vec::new(), waiting: Vec::new(), risks: 0 };
    let mut needed = Zone::everything(product.clocks());
    for (step, entered) in path.iter().zip(&entries).rev() {
        let (invariant, waiting) = (specification.invariant(step.from), entered.clone().later());
        let mut zone = needed.before_reset(&step.resets)?.with_all(invariant).ok()?.with_all(&step.guard).ok()?;
        let rivals = specification.outputs(step.from).filter(|output| !is_same(output, step));
        let mut precautions: Vec<Vec<Limit>> = Vec::new();
        if specification.is_input(step) {
            precautions.extend(rivals.map(|rival| ahead_of(rival, product.clocks())));
        } else {
            let possible = |rival: &&Edge| waiting.clone().with_all(invariant.iter().chain(&rival.guard)).is_ok();
            windows.risks += rivals.filter(possible).count();
            precautions = whenever(product, step, &zone);
        }
        for options in precautions {
            let narrowed = options.iter().filter_map(|&(a, b, limit)| {
                let narrowed = zone.clone().with_gap(a, b, limit)?;
                let reached = waiting.clone().meet(&narrowed)?;
                Some((narrowed, waiting.clone().meet(&zone) != Some(reached)))
            });
            match narrowed.min_by_key(|&(_, loses)| loses) {
                Some((narrowed, _)) => zone = narrowed,
                None => windows.risks += 1,
            }
        }
        needed = zone.clone().earlier();
        windows.zones.push(zone);
        windows.waiting.push(waiting);
    }
    windows.zones.reverse();
    windows.waiting.reverse();
    Some(windows)
}

/// `a - b <= limit`, where the clock after the last is always 0.
type Limit = (usize, usize, i64);

/// Whether a step is this edge of the specification, perhaps with more bounds.
pub fn is_same(edge: &Edge, step: &Edge) -> bool {
    edge.action == step.action && edge.to == step.to && step.guard.starts_with(&edge.guard)
}

/// Any one of these puts an input before an output can come.
fn ahead_of(output: &Edge, zero: usize) -> Vec<Limit> {
    output.guard.iter().filter(|bound| !bound.upper).map(|bound| (bound.clock, zero, bound.ticks - 1)).collect()
}

/// For each bound of `zone`, the conditions of which any one makes an output meet it at every legal time.
fn whenever(product: &Product, step: &Edge, zone: &Zone) -> Vec<Vec<Limit>> {
    let specification = product.specification;
    let own = specification.outputs(step.from).find(|output| is_same(output, step)).map_or(&[][..], |edge| &edge.guard);
    let legal = || own.iter().chain(specification.invariant(step.from));
    let mut precautions = Vec::new();
    for clock in 0..product.clocks() {
        if let Some(most) = zone.most(clock) {
            precautions.push(legal().filter(|by| by.upper).map(|by| (clock, by.clock, most - by.ticks)).collect());
        }
        if let least @ 1.. = zone.least(clock) {
            // No output comes before the latest action, nor before the first tick.
            let at_once = (product.clocks() - 1, clock, zone.least(product.clocks() - 1).min(1) - least);
            let waits = legal().filter(|from| !from.upper).map(|from| (from.clock, clock, from.ticks - least));
            precautions.push(waits.chain([at_once]).collect());
        }
    }
    precautions
}
