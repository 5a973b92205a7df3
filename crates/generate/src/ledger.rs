//! What is known of each mark and hazard, and which of them still matter.

use crate::player::Script;
use crate::stage::Stage;
use crate::{Aim, Fate};
use ironbird_coverage::{MarkId, Obligation, Purpose};
use std::collections::BTreeMap;

/// What is being looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quarry {
    Obligations,
    Violations,
    Faults,
    Everything,
}

impl Quarry {
    pub const EACH: [Quarry; 3] = [Quarry::Obligations, Quarry::Violations, Quarry::Faults];

    pub fn includes(self, other: Quarry) -> bool {
        self == other || self == Quarry::Everything
    }

    pub fn takes(self, obligation: &Obligation) -> bool {
        let is_violation = matches!(obligation.purpose, Purpose::Violation(_));
        self.includes(if is_violation { Quarry::Violations } else { Quarry::Obligations })
    }
}

/// A witness that another run with the same seed might not have found.
pub(crate) struct Spare {
    pub script: Script,
    /// Whether it holds for ideal numbers alone.
    pub is_ideal: bool,
    /// Whether it is of a fault at extremes, which gets no test.
    pub is_extreme: bool,
}

pub(crate) struct Ledger<'a> {
    obligations: &'a [Obligation],
    pub marks: Vec<Fate>,
    pub hazards: Vec<Fate>,
    /// The first that was found for each. One that an existing test reaches has none.
    pub witnesses: BTreeMap<Aim, Script>,
    pub spares: BTreeMap<Aim, Spare>,
}

impl Fate {
    pub(crate) const UNKNOWN: Fate = Fate::Open { depth: 0, remark: None };

    pub fn is_open(&self) -> bool {
        matches!(self, Fate::Open { .. })
    }

    pub(crate) fn is_met(&self) -> bool {
        !self.is_open() && !self.is_unreachable()
    }

    pub fn is_unreachable(&self) -> bool {
        matches!(self, Fate::Unreachable(_))
    }
}

impl<'a> Ledger<'a> {
    pub fn new(stage: &Stage<'a>, earned: &[MarkId]) -> Self {
        let mut marks = vec![Fate::UNKNOWN; stage.coverage.marks.len()];
        earned.iter().for_each(|&mark| marks[mark] = Fate::Reached);
        let hazards = vec![Fate::UNKNOWN; stage.hazards.len()];
        let (witnesses, spares) = Default::default();
        Ledger { obligations: &stage.coverage.obligations, marks, hazards, witnesses, spares }
    }

    pub fn fate(&mut self, aim: Aim) -> &mut Fate {
        match aim {
            Aim::Mark(mark) => &mut self.marks[mark],
            Aim::Hazard(hazard) => &mut self.hazards[hazard],
        }
    }

    /// Tells whether that is news.
    pub fn reach(&mut self, aim: Aim, script: &Script) -> bool {
        let is_new = !matches!(self.fate(aim), Fate::Reached | Fate::ReachedAtExtremes);
        if is_new {
            *self.fate(aim) = Fate::Reached;
            self.witnesses.insert(aim, script.clone());
        }
        is_new
    }

    pub fn is_met(&self, obligation: &Obligation) -> bool {
        obligation.way(|mark| self.marks[mark].is_met()).is_some()
    }

    fn unmet_ways(&self, quarry: Quarry) -> impl Iterator<Item = &'a Vec<MarkId>> {
        self.obligations.iter().filter(move |one| quarry.takes(one) && !self.is_met(one)).flat_map(|one| &one.ways)
    }

    /// The marks that obligations lack, whatever has been proved of them.
    pub fn unmet_marks(&self, quarry: Quarry) -> Vec<MarkId> {
        self.unmet_ways(quarry).flatten().copied().filter(|&mark| !self.marks[mark].is_met()).collect()
    }

    /// What could still decide something, in order.
    pub fn open(&self, quarry: Quarry) -> Vec<Aim> {
        let possible = self.unmet_ways(quarry).filter(|way| !way.iter().any(|&mark| self.marks[mark].is_unreachable()));
        let marks = possible.flatten().copied().filter(|&mark| self.marks[mark].is_open());
        let hazards =
            (0..self.hazards.len()).filter(|&at| quarry.includes(Quarry::Faults) && self.hazards[at].is_open());
        let mut open: Vec<Aim> = marks.map(Aim::Mark).chain(hazards.map(Aim::Hazard)).collect();
        open.sort_unstable();
        open
    }

    /// What one way to an obligation lacks. None if the obligation is met, or the way is ruled out.
    pub fn missing(&self, obligation: &Obligation, way: usize) -> Option<Vec<Aim>> {
        let marks = || obligation.ways[way].iter().copied();
        let is_possible = !marks().any(|mark| self.marks[mark].is_unreachable()) && !self.is_met(obligation);
        is_possible.then(|| marks().filter(|&mark| self.marks[mark].is_open()).map(Aim::Mark).collect())
    }

    /// Whether it has a spare that would make a test.
    pub fn is_in_reach(&self, aim: Aim) -> bool {
        self.spares.get(&aim).is_some_and(|spare| !spare.is_extreme)
    }

    pub fn awaits_written(&self) -> bool {
        self.obligations.iter().any(|one| one.purpose.is_written() && !self.is_met(one))
    }
}
