//! Finds nondeterminism and time locks in what a specification can reach.

use crate::zone::Zone;
use crate::{Bound, Edge, Specification, codes};
use ironbird_diagnostic::Diagnostic;
use std::collections::VecDeque;

/// How many comparisons of zones the search may make: a few seconds' worth.
const WORK_LIMIT: usize = 100_000_000;

/// Each fault once.
pub fn check(specification: &Specification) -> Vec<Diagnostic> {
    let automaton = &specification.automaton;
    let ceilings = automaton.ceilings();
    let mut seen: Vec<Vec<Zone>> = vec![Vec::new(); automaton.locations.len()];
    let mut pending = VecDeque::from([(0, Zone::origin(ceilings.len()), specification.span)]);
    let (mut found, mut work) = (Vec::new(), 0);
    while let Some((location, zone, entrance)) = pending.pop_front() {
        let (name, invariant) = (&automaton.locations[location].name, specification.invariant(location));
        if let Some(broken) = invariant.iter().find(|bound| zone.clone().with(bound.negated()).is_some()) {
            let message = format!("`{name}` can be entered when its invariant is already false");
            found
                .push(Diagnostic::error(codes::TIME_LOCK, message).at(entrance).related(broken.span, "this invariant"));
        }
        let Ok(zone) = zone.later().with_all(invariant) else { continue };
        let zone = zone.widened(&ceilings).with_all(invariant).expect("widening loses nothing");
        work += 50 + 2 * seen[location].len();
        if work > WORK_LIMIT {
            let message = format!("`{}` has too many zones to check", specification.name);
            return vec![Diagnostic::error(codes::TOO_LARGE, message).at(specification.span)];
        }
        if seen[location].iter().any(|known| known.contains(&zone)) {
            continue;
        }
        let enabled =
            specification.leaving(location).filter_map(|edge| Some((edge, zone.clone().with_all(&edge.guard).ok()?)));
        let enabled: Vec<(&Edge, Zone)> = enabled.collect();
        found.extend(overlaps(specification, &enabled));
        found.extend(invariant.iter().filter_map(|&bound| time_lock(specification, name, &zone, bound, &enabled)));
        pending.extend(enabled.into_iter().map(|(edge, firing)| (edge.to, firing.reset(&edge.resets), edge.span)));
        seen[location].retain(|known| !zone.contains(known));
        seen[location].push(zone);
        found.sort_by_key(|diagnostic: &Diagnostic| diagnostic.span);
        found.dedup();
    }
    found
}

fn overlaps(specification: &Specification, enabled: &[(&Edge, Zone)]) -> Vec<Diagnostic> {
    let pairs =
        enabled.iter().enumerate().flat_map(|(at, later)| enabled[..at].iter().map(move |earlier| (earlier, later)));
    let clashing = pairs.filter(|((a, when), (b, also))| a.action == b.action && when.clone().meet(also).is_some());
    clashing
        .map(|((earlier, _), (later, _))| {
            let message = format!("`{}` can take two edges at once", specification.actions[later.action].name);
            Diagnostic::error(codes::NONDETERMINISTIC, message).at(later.span).related(earlier.span, "the other")
        })
        .collect()
}

/// An input is no way out, since nobody has to give it.
fn time_lock(
    specification: &Specification,
    name: &str,
    zone: &Zone,
    bound: Bound,
    enabled: &[(&Edge, Zone)],
) -> Option<Diagnostic> {
    let mut stuck = vec![zone.clone().with(Bound { upper: false, ..bound })?];
    for (_, firing) in enabled.iter().filter(|(edge, _)| !specification.is_input(edge)) {
        stuck = stuck.into_iter().flat_map(|zone| zone.without(firing)).collect();
    }
    let message = format!("time can run out in `{name}` with no output enabled");
    (!stuck.is_empty()).then(|| Diagnostic::error(codes::TIME_LOCK, message).at(bound.span))
}
