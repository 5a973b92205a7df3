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
/// at least four times as much, and so search gains on the solvers, which rarely succeed late.
const SEARCHING: u64 = 240_000_000;
const TOILING: u64 = 4;
/// A move costs as much as this many words, however small the system.
const OVERHEAD: u64 = 250;
/// The most states of search that a solver is offered.
const MOST_STARTS: usize = 64;

enum Errand {
    /// With the effort that it has left.
    Search(u64),
    /// Stands for the solver's errands of a level, until search has had its turn.
    Solving,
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
    /// The effort of its search so far.
    searched: u64,
    pub spent: Duration,
    /// When its search last set a new mark. That only bears on who gets the processor.
    pub found_at: Instant,
}

impl Quest {
    pub fn new(quarry: Quarry) -> Self {
        Quest {
            quarry,
            search: None,
            levels: 0,
            errands: VecDeque::new(),
            searched: 0,
            spent: Duration::ZERO,
            found_at: Instant::now(),
        }
    }

    pub fn inherit(&mut self, mut search: Search) {
        search.quarry = self.quarry;
        self.search = Some(search);
    }

    pub fn is_searching(&self) -> bool {
        matches!(self.errands.front(), Some(Errand::Search(_)))
    }

    /// Whether its very first search goes on. What that finds late tends to pass what it found early.
    pub fn is_opening(&self) -> bool {
        self.is_searching() && self.levels == 1 && matches!(self.errands.back(), Some(Errand::Solving))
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
            Errand::Solving => None,
            Errand::Way(obligation, way) => self.ledger.missing(&self.job.coverage.obligations[obligation], way),
            Errand::Hazard(hazard) => self.ledger.hazards[hazard].is_open().then(|| vec![Aim::Hazard(hazard)]),
        }
    }

    /// Drops the needless errands at the head of a quest, and begins its next level if none is left.
    fn prepare(&mut self, quarry: Quarry) {
        while self.quests[quarry as usize].errands.front().is_none_or(|errand| self.aims(errand).is_none()) {
            let errands = match self.quests[quarry as usize].errands.pop_front() {
                Some(Errand::Solving) => self.solving(quarry),
                Some(_) => continue,
                None => {
                    self.quests[quarry as usize].levels += 1;
                    self.searching(quarry).map(Errand::Search).into_iter().chain([Errand::Solving]).collect()
                }
            };
            self.quests[quarry as usize].errands = errands;
        }
    }

    /// The effort of search at a quest's present level, if it has any there.
    fn searching(&self, quarry: Quarry) -> Option<u64> {
        let (level, words) = (self.quests[quarry as usize].levels - 1, self.player.stage.step.image.len() as u64);
        let share = u64::from(level > 0) + u64::from(self.engines.numbers == Numbers::Machine);
        (self.trusts_runs && share > 0).then(|| share * SEARCHING / (words + OVERHEAD) * 4_u64.pow(level.min(12)))
    }

    /// A try at each aim. Many fail for one cause that search may overcome, so it gets turns in between.
    fn solving(&self, quarry: Quarry) -> VecDeque<Errand> {
        let obligations = self.job.coverage.obligations.iter().enumerate();
        let unmet = obligations.filter(|(_, one)| quarry.takes(one) && !self.ledger.is_met(one));
        let ways = unmet.flat_map(|(at, one)| (0..one.ways.len()).map(move |way| Errand::Way(at, way)));
        let hazards = (0..self.ledger.hazards.len()).filter(|_| quarry == Quarry::Faults).map(Errand::Hazard);
        let mut errands = VecDeque::new();
        for (tried, errand) in ways.chain(hazards).enumerate() {
            let effort = self.searching(quarry).filter(|_| tried.is_power_of_two());
            errands.extend(effort.map(|effort| Errand::Search(effort * (2 * tried).min(8) as u64)));
            errands.push_back(errand);
        }
        errands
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
            Errand::Search(effort) => self.search(&mut search, effort).map(Errand::Search),
            errand => (!self.solve(&errand, &mut search, dialogue)).then_some(errand),
        };
        let quest = &mut self.quests[quarry as usize];
        rest.into_iter().for_each(|rest| quest.errands.push_front(rest));
        (quest.search, quest.spent) = (Some(search), quest.spent + began.elapsed());
    }

    /// Does a piece of an errand, and gives the effort that is left. One that finds something is worth going on with.
    fn search(&mut self, search: &mut Search, effort: u64) -> Option<u64> {
        let (began, finds, full) = (self.player.effort(), search.finds(), self.searching(search.quarry)?);
        search.round(&mut self.player, &mut self.ledger, PATIENCE);
        let share = 2 * (self.player.effort() - began).max(PATIENCE);
        let Quest { searched: spent, found_at, .. } = &mut self.quests[search.quarry as usize];
        search.explore(&mut self.player, &mut self.ledger, share, full + *spent);
        *spent += self.player.effort() - began;
        // No solver gets through such waits either, so search may as well go on for longer.
        let left = effort.checked_sub((self.player.effort() - began) / if search.toils() { TOILING } else { 1 } + 1);
        let [marks, places] = [0, 1].map(|kind| search.finds()[kind] > finds[kind]);
        *found_at = if marks { Instant::now() } else { *found_at };
        let places = places && self.engines.numbers == Numbers::Machine;
        left.max(marks.then_some(2 * full)).max(places.then_some(full / 2))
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
        // A witness may have opened the way to much else.
        let effort = self.searching(search.quarry).filter(|_| !found.is_empty());
        effort
            .into_iter()
            .for_each(|effort| self.quests[search.quarry as usize].errands.push_front(Errand::Search(effort / 4)));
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
