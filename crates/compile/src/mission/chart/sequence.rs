//! Finds sequences of events that are cut short, as far as times are written out. A run finds the rest.

use super::{Drawing, Route};
use crate::mission::codes::CUT_SHORT;
use crate::report::warning;
use ironbird_ir::mission::{ABSENT, Timing};
use ironbird_syntax::ast::{Expr, ExprKind};

/// How many of a path's cases are tried.
const TRIALS: usize = 10_000;

impl Drawing<'_, '_> {
    pub(super) fn warn_if_cut_short(&mut self, route: &Route) {
        let triggers = &route.path.triggers;
        if !triggers.iter().any(|trigger| matches!(trigger.timing, Timing::After(_))) {
            return;
        }
        let mut cases = route.cases.iter().take(TRIALS);
        let Some((case, (late, why))) = cases.find_map(|case| Some((case, self.cut_short(route, case)?))) else {
            return;
        };
        let message = format!("`{}` would come {why}", triggers[late].name);
        let mut diagnostic = warning(CUT_SHORT, triggers[late].span, message).hint("such a case is inconclusive");
        if let Timing::Points(points) = &triggers[0].timing {
            diagnostic =
                diagnostic.related(triggers[0].span, format!("if this occurs in {}", points[case[0] as usize].label));
        }
        self.report.add(diagnostic);
    }

    /// The first trigger that is known to be missed in a case, and why.
    fn cut_short(&self, route: &Route, case: &[u32]) -> Option<(usize, String)> {
        let (path, mut starts, mut times) = (&route.path, vec![0], Vec::new());
        for (index, trigger) in path.triggers.iter().enumerate().filter(|&(index, _)| case[index] != ABSENT) {
            let time = match &trigger.timing {
                _ if self.chart.events[trigger.event].condition.is_some() => return None,
                Timing::Points(points) => {
                    let (point, leg) = (&points[case[index] as usize], &path.legs[trigger.leg]);
                    let before: Option<i128> = leg[..point.visit].iter().map(|&phase| self.length(phase)).sum();
                    let part = self.duration(self.phases[leg[point.visit]].length.as_ref())?;
                    starts[trigger.leg]
                        + before?
                        + part * i128::from(point.point) / i128::from(self.chart.phases[leg[point.visit]].points)
                }
                _ => times.last().map(|&(_, time)| time)? + self.duration(route.delays[index])?,
            };
            starts.extend(trigger.branches.then_some(time));
            times.push((index, time));
        }
        times.into_iter().find_map(|(index, time)| Some((index, self.why_missed(route, index, time, &starts)?)))
    }

    /// `starts` are the times at which the legs begin.
    fn why_missed(&self, route: &Route, index: usize, time: i128, starts: &[i128]) -> Option<String> {
        let trigger = &route.path.triggers[index];
        if let Timing::Points(_) = trigger.timing {
            let is_late = starts.get(trigger.leg + 1).is_some_and(|&branch| time > branch);
            return is_late.then(|| "after the path has branched".into());
        }
        let leg = if trigger.branches { trigger.leg } else { starts.iter().rposition(|&start| start <= time)? };
        let mut end = starts[leg];
        for &phase in &route.path.legs[leg] {
            end += self.length(phase)?;
            if time < end {
                let is_barred = !self.chart.events[trigger.event].phases.contains(&phase);
                return is_barred.then(|| format!("in `{}`, where it cannot occur", self.chart.phases[phase].name));
            }
        }
        Some("after the flight has ended".into())
    }

    fn length(&self, phase: usize) -> Option<i128> {
        let phase = &self.phases[phase];
        self.duration(phase.length.as_ref()).filter(|_| phase.until.is_none())
    }

    /// Nothing written is no time.
    fn duration(&self, written: Option<&Expr>) -> Option<i128> {
        match written.map(|written| self.literal(written)) {
            None => Some(0),
            Some(&ExprKind::Duration(length)) => Some(length.into()),
            Some(_) => None,
        }
    }
}
