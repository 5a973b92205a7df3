//! The pursuit of one kind of aim: levels of growing effort, each with search and then a solver's try at every aim.
//!
//! No errand's result depends on what has been proved or on the time, and the quests share nothing that steers them.

use super::dialogue::Dialogue;
use super::{Hunt, PATIENCE};
use crate::ledger::Quarry;
use crate::player::{Script, Snapshot};
use crate::search::Search;
use crate::{Aim, Fate};
use ironbird_prove::{Numbers, Session};
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// The work of search at the first level, times the words of memory: about a tenth of a second. Each further level has
/// four times as much, and so search gains on the solvers, which rarely succeed late.
const SEARCHING: u64 = 240_000_000;
/// A move costs as much as this many words, however small the system.
const OVERHEAD: u64 = 250;
/// The most states of search that a solver is offered.
const MOST_STARTS: usize = 64;

enum Errand {
    /// With the work that it has left at this level.
    Search(u64),
    /// An obligation, and one of its ways.
    Way(usize, usize),
    Hazard(usize),
}

pub(super) struct Quest {
    quarry: Quarry,
    /// It is made when it is first needed.
    search: Option<Search>,
    /// How many levels have begun.
    levels: u32,
    errands: VecDeque<Errand>,
    pub spent: Duration,
}

impl Quest {
    pub fn new(quarry: Quarry) -> Self {
        Quest { quarry, search: None, levels: 0, errands: VecDeque::new(), spent: Duration::ZERO }
    }

    pub fn inherit(&mut self, mut search: Search) {
        search.quarry = self.quarry;
        self.search = Some(search);
    }

    pub fn landmarks(&self) -> Vec<&Snapshot> {
        self.search.iter().flat_map(Search::landmarks).collect()
    }
}

impl Hunt<'_> {
    /// What a solver's errand has to reach, all of it or nothing. None if that has become needless or impossible.
    fn aims(&self, errand: &Errand) -> Option<Vec<Aim>> {
        match *errand {
            Errand::Search(_) => Some(Vec::new()),
            Errand::Way(obligation, way) => self.ledger.missing(&self.job.coverage.obligations[obligation], way),
            Errand::Hazard(hazard) => self.ledger.hazards[hazard].is_open().then(|| vec![Aim::Hazard(hazard)]),
        }
    }

    /// Drops the needless errands at the head of a quest, and begins its next level if none is left.
    fn prepare(&mut self, quarry: Quarry) {
        let work = SEARCHING / (self.player.stage.step.image.len() as u64 + OVERHEAD);
        while self.quests[quarry as usize].errands.front().is_none_or(|errand| self.aims(errand).is_none()) {
            let quest = &mut self.quests[quarry as usize];
            if quest.errands.pop_front().is_some() {
                continue;
            }
            if self.trusts_runs && (quest.levels > 0 || self.engines.numbers == Numbers::Machine) {
                quest.errands.push_back(Errand::Search(work * 4_u64.pow(quest.levels.min(12))));
            }
            let obligations = self.job.coverage.obligations.iter().enumerate().filter(|(_, one)| quarry.takes(one));
            quest
                .errands
                .extend(obligations.flat_map(|(at, one)| (0..one.ways.len()).map(move |way| Errand::Way(at, way))));
            let hazards = (0..self.ledger.hazards.len()).filter(|_| quarry == Quarry::Faults);
            quest.errands.extend(hazards.map(Errand::Hazard));
            quest.levels += 1;
        }
    }

    /// Whether the next errand of a quest that is behind may be the one to catch up.
    pub(super) fn is_promising(&mut self, quarry: Quarry) -> bool {
        self.prepare(quarry);
        let aims = self.aims(&self.quests[quarry as usize].errands[0]);
        aims.is_some_and(|aims| aims.iter().all(|&aim| self.ledger.is_in_reach(aim)))
    }

    /// The quest has something open. An errand that is cut short has no effect, and stays at the head.
    pub(super) fn run_errand(&mut self, quarry: Quarry, dialogue: &mut Dialogue) {
        self.prepare(quarry);
        let began = Instant::now();
        let quest = &mut self.quests[quarry as usize];
        let errand = quest.errands.pop_front().expect("it was just prepared");
        let seed = self.job.seed.wrapping_add(quarry as u64);
        let mut search = quest.search.take().unwrap_or_else(|| Search::new(&self.player, seed, quarry));
        let rest = match errand {
            Errand::Search(work) => {
                let before = self.player.work;
                search.round(&mut self.player, &mut self.ledger, PATIENCE);
                work.checked_sub(self.player.work - before + 1).map(Errand::Search)
            }
            errand => (!self.solve(&errand, &mut search, dialogue)).then_some(errand),
        };
        let quest = &mut self.quests[quarry as usize];
        rest.into_iter().for_each(|rest| quest.errands.push_front(rest));
        (quest.search, quest.spent) = (Some(search), quest.spent + began.elapsed());
    }

    /// Tells whether the errand is done with.
    fn solve(&mut self, errand: &Errand, search: &mut Search, dialogue: &mut Dialogue) -> bool {
        let (stage, seeker, level) = (self.player.stage, self.seeker, self.quests[search.quarry as usize].levels - 1);
        let (session, mut starts) = (Session::new(self.player.clock.deadline), vec![Script::default()]);
        for snapshot in search.landmarks().rev().take(MOST_STARTS).rev() {
            session.offer(&snapshot.memory);
            starts.push(snapshot.script.clone());
        }
        let (mut found, mut is_cut) = (Vec::new(), false);
        for aim in self.aims(errand).unwrap_or_default() {
            let mut goes_on = || {
                is_cut |= !self.goes_on(dialogue, Duration::ZERO) || self.aims(errand).is_none();
                !is_cut
            };
            let witness = seeker.seek(&stage.targets(aim, |mark| mark.signal), &session, level, &mut goes_on);
            let Some(witness) = witness.filter(|_| !is_cut) else { return !is_cut };
            found.push((aim, starts[witness.start].followed_by(&witness, stage.inputs.len()), witness.ideal));
        }
        for (aim, script, is_ideal) in found {
            if self.trusts_runs {
                search.adopt(&mut self.player, &mut self.ledger, &script, aim);
            }
            if let (Aim::Mark(mark), true) = (aim, (is_ideal || !self.trusts_runs) && self.ledger.fate(aim).is_open()) {
                self.ledger.marks[mark] = Fate::ReachedIdeally;
                self.suite.add_ideal(&mut self.player, mark, &script);
            }
        }
        true
    }
}
