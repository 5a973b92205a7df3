//! The temporal operators as the manual defines them, instant by instant and window by window.

use ironbird_ir::formula::{FormulaId, FormulaKind, Window};
use ironbird_ir::judgement::RequirementVerdict;
use ironbird_ir::model::{ExprId, Model};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Violated,
    Awaiting,
    Open,
    True,
}

#[derive(Clone, Copy, Debug)]
pub struct Status {
    pub level: Level,
    pub fulfilled: bool,
    /// Robustness, and the same for a witness, which cannot count on what is open.
    pub margin: f64,
    sure: f64,
}

const INFINITY: f64 = f64::INFINITY;
const VIOLATED: Status = Status { level: Level::Violated, fulfilled: false, margin: -INFINITY, sure: -INFINITY };
const AWAITING: Status = Status { level: Level::Awaiting, ..VIOLATED };
const OPEN: Status = Status { level: Level::Open, margin: INFINITY, ..VIOLATED };
const UNTESTED: Status = Status { level: Level::True, fulfilled: false, margin: INFINITY, sure: INFINITY };

impl Status {
    fn is_accepted(self) -> bool {
        self.level == Level::True || self.fulfilled
    }

    fn and(self, other: Status) -> Status {
        let fulfilled = self.is_accepted() && other.is_accepted() && (self.fulfilled || other.fulfilled);
        let (margin, sure) = (self.margin.min(other.margin), self.sure.min(other.sure));
        Status { level: self.level.min(other.level), fulfilled, margin, sure }
    }

    fn or(self, other: Status) -> Status {
        let (margin, sure) = (self.margin.max(other.margin), self.sure.max(other.sure));
        Status { level: self.level.max(other.level), fulfilled: self.fulfilled || other.fulfilled, margin, sure }
    }

    fn untested(self) -> Status {
        Status { fulfilled: false, ..self }
    }
}

pub struct Naive<'a> {
    pub model: &'a Model,
    pub times: &'a [i64],
    /// An atom's value and margin at an instant, unless it is missing.
    pub atom: &'a dyn Fn(ExprId, usize) -> Option<(bool, f64)>,
}

/// Where another instant lies as seen from a window's instant.
#[derive(PartialEq)]
enum Zone {
    Before,
    /// In force at the window's start, though it began earlier.
    Straddling,
    Inside,
    Beyond,
}

impl Naive<'_> {
    pub fn evaluate(&self, formula: FormulaId, positive: bool) -> Vec<Status> {
        use FormulaKind::*;
        let (kind, len) = (self.model.formulas[formula].kind, self.times.len());
        let (ahead, of) = (kind.is_future(), |operand| self.evaluate(operand, positive));
        let each = |f: Vec<Status>, g: Vec<Status>, op: fn(Status, Status) -> Status| {
            f.into_iter().zip(g).map(|(f, g)| op(f, g)).collect()
        };
        let temporal = |f: Option<FormulaId>, g, window, seeks: bool| {
            let (f, g) = (f.map_or_else(|| vec![if seeks { UNTESTED } else { VIOLATED }; len], of), of(g));
            let operator = if seeks { Self::until } else { Self::release };
            (0..len).map(|at| operator(self, ahead, &f, &g, window, at)).collect()
        };
        match kind {
            Atom(atom) => (0..len).map(|at| self.literal(atom, at, positive)).collect(),
            Not(f) => self.evaluate(f, !positive),
            Initially(f) => of(f),
            And(f, g) => each(of(f), of(g), if positive { Status::and } else { Status::or }),
            Or(f, g) => each(of(f), of(g), if positive { Status::or } else { Status::and }),
            Implies(f, g) if positive => each(self.evaluate(f, false), of(g), |denied, g| Status {
                fulfilled: denied.level <= Level::Awaiting && g.fulfilled,
                ..denied.or(g)
            }),
            Implies(f, g) => each(self.evaluate(f, true), of(g), Status::and),
            Next(f) => of(f).into_iter().skip(1).chain([OPEN]).collect(),
            Previously(f) => {
                let first = if positive { VIOLATED } else { Status { fulfilled: true, ..UNTESTED } };
                [first].into_iter().chain(of(f)).take(len).collect()
            }
            Always(window, g) | Historically(window, g) => temporal(None, g, window, !positive),
            Eventually(window, g) | Once(window, g) => temporal(None, g, window, positive),
            Until(window, f, g) | Since(window, f, g) => temporal(Some(f), g, window, positive),
            Release(window, f, g) => temporal(Some(f), g, window, !positive),
        }
    }

    fn literal(&self, atom: ExprId, at: usize, positive: bool) -> Status {
        let Some((value, margin)) = (self.atom)(atom, at) else { return OPEN };
        let (holds, margin) = (value == positive, if positive { margin } else { -margin });
        Status { level: if holds { Level::True } else { Level::Violated }, fulfilled: holds, margin, sure: margin }
    }

    /// The instants from `at` outwards, up to the end of its window, and whether the window leaves the trace.
    fn walk(&self, ahead: bool, window: Window, at: usize) -> (Vec<(usize, Zone)>, bool) {
        let (times, high) = (self.times, window.high.unwrap_or(1 << 40));
        let (from, to) = if ahead { (window.low, high) } else { (-high, -window.low) };
        let (from, to) = (times[at] + from, times[at] + to);
        let zone = |other: usize| match times[other] {
            time if (from..=to).contains(&time) => Zone::Inside,
            time if time < from && times.get(other + 1).is_some_and(|&next| next > from) => {
                if ahead {
                    Zone::Straddling
                } else {
                    Zone::Inside
                }
            }
            time if (time < from) == ahead => Zone::Before,
            _ => Zone::Beyond,
        };
        let order: Vec<usize> = if ahead { (at..times.len()).collect() } else { (0..=at).rev().collect() };
        let zones = order.into_iter().map(|other| (other, zone(other))).take_while(|(_, zone)| *zone != Zone::Beyond);
        (zones.collect(), from < times[0] || to > times[times.len() - 1])
    }

    fn until(&self, ahead: bool, f: &[Status], g: &[Status], window: Window, at: usize) -> Status {
        let (instants, leaves) = self.walk(ahead, window, at);
        let (mut found, mut kept, mut accepted) = (VIOLATED, UNTESTED, true);
        for (other, zone) in instants {
            let (mut witness, before) = (g[other], (kept, accepted));
            witness.fulfilled &= !ahead || witness.level == Level::True;
            if ahead && window.high.is_none() && witness.level != Level::True {
                witness.level = witness.level.min(Level::Awaiting);
            }
            if ahead && window.high.is_none() {
                witness.margin = witness.sure;
            }
            (kept, accepted) = (kept.and(f[other]), accepted && f[other].is_accepted());
            let (way, accepted) = if zone == Zone::Straddling { (kept, accepted) } else { before };
            if zone != Zone::Before {
                found = found.or(Status { fulfilled: accepted && witness.fulfilled, ..way.and(witness) });
            }
        }
        let rest = if window.high.is_some() { OPEN } else { AWAITING };
        if ahead && leaves { found.or(kept.and(rest).untested()) } else { found }
    }

    fn release(&self, ahead: bool, f: &[Status], g: &[Status], window: Window, at: usize) -> Status {
        let (instants, leaves) = self.walk(ahead, window, at);
        let (mut all, mut released, mut accepted, mut tested) = (UNTESTED, VIOLATED, true, false);
        for (other, zone) in instants {
            let before = released;
            released = released.or(f[other]);
            let excuse = if zone == Zone::Straddling { released } else { before };
            if zone != Zone::Before {
                all = all.and(excuse.or(g[other]));
                accepted &= excuse.is_accepted() || g[other].is_accepted();
                tested |= excuse.level != Level::True && g[other].fulfilled;
            }
            tested |= zone != Zone::Inside && f[other].fulfilled;
        }
        if leaves && window.high.is_some() {
            accepted &= released.is_accepted();
            all = if ahead { all.and(released.or(OPEN)) } else { all };
        } else if ahead && window.high.is_none() {
            accepted = all.level >= Level::Open;
        }
        Status { fulfilled: accepted && tested, ..all }
    }

    /// The instances of each conjunct, and whether it is an `always`.
    pub fn instances(&self, formula: FormulaId, positive: bool) -> Vec<(bool, Vec<Status>)> {
        use FormulaKind::*;
        match (self.model.formulas[formula].kind, positive) {
            (Not(f), _) => self.instances(f, !positive),
            (Initially(f), _) => self.instances(f, positive),
            (And(f, g), true) | (Or(f, g), false) => [f, g].map(|side| self.instances(side, positive)).concat(),
            (Always(Window::UNBOUNDED, f), true) | (Eventually(Window::UNBOUNDED, f), false) => {
                vec![(true, self.evaluate(f, positive))]
            }
            _ => vec![(false, vec![self.evaluate(formula, positive)[0]])],
        }
    }
}

pub fn verdict(conjuncts: &[(bool, Vec<Status>)]) -> RequirementVerdict {
    let any = |test: fn(&Status) -> bool| conjuncts.iter().any(|(_, instances)| instances.iter().any(test));
    let is_fulfilled = |instances: &[Status]| instances.iter().any(|status| status.fulfilled);
    let only_open = |(_, all): &(bool, Vec<Status>)| all.iter().any(|s| s.level == Level::Open) && !is_fulfilled(all);
    if any(|status| status.level == Level::Violated) {
        RequirementVerdict::Failed
    } else if any(|status| status.level == Level::Awaiting)
        || (conjuncts.iter().any(only_open) && !conjuncts.iter().any(|(always, all)| *always && is_fulfilled(all)))
    {
        RequirementVerdict::Inconclusive
    } else if any(|status| status.fulfilled) {
        RequirementVerdict::Passed
    } else {
        RequirementVerdict::Vacuous
    }
}
