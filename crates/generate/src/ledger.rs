//! What is known of each mark and hazard, and which of them still matter.

use crate::player::Script;
use crate::stage::Stage;
use crate::{Aim, Fate};
use ironbird_coverage::{MarkId, Obligation};
use std::collections::BTreeMap;

pub(crate) struct Ledger<'a> {
    obligations: &'a [Obligation],
    pub marks: Vec<Fate>,
    pub hazards: Vec<Fate>,
    /// The first that was found for each. One that an existing test reaches has none.
    pub witnesses: BTreeMap<Aim, Script>,
}

impl Fate {
    pub(crate) const UNKNOWN: Fate = Fate::Open { depth: 0, remark: None };

    pub fn is_open(&self) -> bool {
        matches!(self, Fate::Open { .. })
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
        Ledger { obligations: &stage.coverage.obligations, marks, hazards, witnesses: BTreeMap::new() }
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

    /// The marks that could still decide an obligation, in order.
    pub fn open_marks(&self) -> Vec<MarkId> {
        let is_reached = |mark: MarkId| !self.marks[mark].is_open() && !self.marks[mark].is_unreachable();
        let undecided = self.obligations.iter().filter(|obligation| obligation.way(is_reached).is_none());
        let ways = undecided.flat_map(|obligation| &obligation.ways);
        let possible = ways.filter(|way| !way.iter().any(|&mark| self.marks[mark].is_unreachable()));
        let mut open: Vec<MarkId> = possible.flatten().copied().filter(|&mark| self.marks[mark].is_open()).collect();
        open.sort_unstable();
        open
    }

    /// Those marks, and then the hazards that are open.
    pub fn open_aims(&self) -> Vec<Aim> {
        let hazards = (0..self.hazards.len()).filter(|&hazard| self.hazards[hazard].is_open());
        self.open_marks().into_iter().map(Aim::Mark).chain(hazards.map(Aim::Hazard)).collect()
    }
}
