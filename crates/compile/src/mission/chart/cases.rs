//! Derives a path's cases: a choice of test point for each of its events.

use super::{Drawing, Route, pairwise};
use crate::mission::codes::{BAD_ROUTE, MISSION_TOO_LARGE, NO_TEST_POINT};
use crate::report::{Checked, error, gather};
use ironbird_ir::mission::{ABSENT, Path, Timing, Trigger};
use ironbird_syntax::ast;

const CASE_LIMIT: usize = 1_000_000;
/// The most choices that a pairwise combination has, over all its events.
const PAIRWISE_LIMIT: usize = 2_000;

/// Triggers, each with which of its choices count. A case that has one of each is excluded.
type Exclusion = Vec<(usize, Vec<bool>)>;

fn choices(trigger: &Trigger) -> u32 {
    if let Timing::Points(points) = &trigger.timing { points.len() as u32 } else { 1 }
}

/// Where on its leg a choice lies, if that is fixed.
fn moment(trigger: &Trigger, choice: u32) -> Option<(usize, usize, u32)> {
    let Timing::Points(points) = &trigger.timing else { return None };
    Some((trigger.leg, points[choice as usize].visit, points[choice as usize].point))
}

/// `case` may lack its last choices, which then count as absent.
fn is_excluded(exclusions: &[Exclusion], case: &[u32]) -> bool {
    let counts = |(trigger, counted): &(usize, Vec<bool>)| {
        case.get(*trigger).is_some_and(|&choice| choice != ABSENT && counted[choice as usize])
    };
    exclusions.iter().any(|exclusion| exclusion.iter().all(counts))
}

impl Drawing<'_, '_> {
    /// In time order of the first event, then of the second, and so on.
    pub(super) fn cases(&mut self, route: &Route) -> Checked<Vec<Vec<u32>>> {
        let path = &route.path;
        let exclusions = gather(route.exclusions.iter().map(|written| self.exclusion(written, path)))?;
        let single = path.triggers.partition_point(|trigger| !trigger.is_optional);
        let mut cases = vec![Vec::new()];
        for trigger in &path.triggers[..single] {
            cases = self.extend(&cases, path, &exclusions, |case| {
                let latest =
                    path.triggers.iter().zip(case).filter_map(|(earlier, &choice)| moment(earlier, choice)).max();
                (0..choices(trigger))
                    .filter(|&choice| moment(trigger, choice).is_none_or(|at| Some(at) >= latest))
                    .collect()
            })?;
        }
        let combined = &path.triggers[single..];
        if !combined.is_empty() {
            cases = if route.is_pairwise {
                self.pairs(&cases, path, combined, &exclusions)?
            } else {
                self.every_combination(cases, path, combined, &exclusions)?
            };
            cases.retain(|case| case[single..].iter().any(|&choice| choice != ABSENT));
        }
        self.case_count += cases.len();
        if cases.is_empty() {
            let hint = "each `on` comes at or after the one before it, and `exclude` takes cases away";
            return self.refuse(error(NO_TEST_POINT, path.span, "this path has no case").hint(hint));
        }
        Ok(cases)
    }

    fn every_combination(
        &mut self,
        cases: Vec<Vec<u32>>,
        path: &Path,
        combined: &[Trigger],
        exclusions: &[Exclusion],
    ) -> Checked<Vec<Vec<u32>>> {
        if exclusions.is_empty() {
            let count = |count: usize, trigger| count.saturating_mul(choices(trigger) as usize + 1);
            self.make_room(combined.iter().fold(cases.len(), count), path)?;
        }
        combined.iter().try_fold(cases, |cases, trigger| {
            self.extend(&cases, path, exclusions, |_| (0..choices(trigger)).chain([ABSENT]).collect())
        })
    }

    fn pairs(
        &mut self,
        starts: &[Vec<u32>],
        path: &Path,
        combined: &[Trigger],
        exclusions: &[Exclusion],
    ) -> Checked<Vec<Vec<u32>>> {
        let sizes: Vec<u32> = combined.iter().map(choices).collect();
        let total: usize = sizes.iter().map(|&size| size as usize).sum();
        if total.saturating_mul(total).saturating_mul(starts.len()) > PAIRWISE_LIMIT * PAIRWISE_LIMIT {
            let diagnostic = error(MISSION_TOO_LARGE, path.span, "this path has too many pairs of test points");
            return self.refuse(diagnostic.hint("combine fewer events, or give their phases fewer points"));
        }
        let mut cases = Vec::new();
        for start in starts {
            cases.extend(pairwise::cover(start, &sizes, &|case| !is_excluded(exclusions, case)));
            self.make_room(cases.len(), path)?;
        }
        Ok(cases)
    }

    /// Each case with each of the `next` choices that it allows.
    fn extend(
        &mut self,
        cases: &[Vec<u32>],
        path: &Path,
        exclusions: &[Exclusion],
        next: impl Fn(&[u32]) -> Vec<u32>,
    ) -> Checked<Vec<Vec<u32>>> {
        let mut longer = Vec::new();
        for case in cases {
            let extended = next(case).into_iter().map(|choice| [&case[..], &[choice]].concat());
            longer.extend(extended.filter(|case| !is_excluded(exclusions, case)));
            self.make_room(longer.len(), path)?;
        }
        Ok(longer)
    }

    fn make_room(&mut self, count: usize, path: &Path) -> Checked<()> {
        if self.case_count.saturating_add(count) <= CASE_LIMIT {
            return Ok(());
        }
        let message = format!("with this path, the mission has more than {CASE_LIMIT} cases");
        self.refuse(error(MISSION_TOO_LARGE, path.span, message).hint("use fewer points, or `combine pairwise`"))
    }

    fn exclusion(&mut self, written: &[ast::Occurrence], path: &Path) -> Checked<Exclusion> {
        gather(written.iter().map(|ast::Occurrence { event, place }| {
            let index = self.event_named(event)?;
            let Some(at) = path.triggers.iter().rposition(|trigger| trigger.event == index) else {
                return self.refuse(error(BAD_ROUTE, event.span, format!("this path has no event `{}`", event.text)));
            };
            let trigger = &path.triggers[at];
            match (place, &trigger.timing) {
                (None, _) => Ok((at, vec![true; choices(trigger) as usize])),
                (Some(place), Timing::Points(points)) => {
                    let (phases, leg) = (self.places(std::slice::from_ref(place))?, &path.legs[trigger.leg]);
                    Ok((at, points.iter().map(|point| phases.contains(&leg[point.visit])).collect()))
                }
                (Some(place), _) => {
                    let message = format!("`{}` has no test points, so its phase is not known ahead", event.text);
                    self.refuse(error(BAD_ROUTE, place.span, message))
                }
            }
        }))
    }
}
