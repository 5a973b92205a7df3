//! Makes tests of witnesses, and only those that add something.

use crate::ledger::Ledger;
use crate::player::{Clock, Player, Script};
use crate::record::record;
use crate::simplify::{on_the_way, simplify};
use crate::{Aim, Fate, Test};
use ironbird_coverage::{MarkId, Obligation, Purpose};
use ironbird_ir::model::Type;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

/// Beyond this, the value of an input without a range is extreme.
const EXTREME: f64 = 2_147_483_648.0;

/// The marks that lack a test, times the words of memory, beyond which a test for each would take too long to make.
const CROWD: usize = 1_500_000;

pub(crate) struct Suite {
    tests: Vec<Test>,
    /// For each mark, how many tests set it, existing ones included.
    set_by: Vec<u32>,
    tried: BTreeSet<Aim>,
    /// Whether each test keeps all that its witness passes, so that there are few.
    is_crowded: bool,
    recording: Duration,
}

impl Suite {
    pub fn new(marks: usize, earned: &[MarkId]) -> Self {
        let mut set_by = vec![0; marks];
        earned.iter().for_each(|&mark| set_by[mark] = 1);
        Suite { tests: Vec::new(), set_by, tried: BTreeSet::new(), is_crowded: false, recording: Duration::ZERO }
    }

    /// Adds tests for what has a witness and no test. Simplifying ends at the deadline.
    pub fn top_up(&mut self, player: &mut Player, ledger: &mut Ledger, deadline: Instant) {
        let is_found = |mark: MarkId| ledger.marks[mark] == Fate::Reached;
        let obligations = player.stage.coverage.obligations.iter();
        let mut found: Vec<_> = obligations.filter_map(|one| Some((one, one.way(is_found)?))).collect();
        // What search reached late lies deep, and a test for it passes much else on its way.
        let depth = |way: &[MarkId]| {
            way.iter()
                .filter_map(|&mark| ledger.witnesses.get(&Aim::Mark(mark)))
                .map(|script| script.changes.len())
                .max()
        };
        found.sort_by_key(|&(one, way)| {
            (!one.purpose.is_written(), one.purpose != Purpose::Procedure, Reverse(depth(way)))
        });
        let is_violation = |one: &Obligation| matches!(one.purpose, Purpose::Violation(_));
        let lacking = found.iter().filter(|(one, _)| !is_violation(one) && !self.covers(one)).flat_map(|(_, way)| *way);
        let mut crowd = Vec::from_iter(lacking.copied().collect::<BTreeSet<MarkId>>());
        self.is_crowded |= crowd.len() * player.now.memory.len() > CROWD;
        for (obligation, way) in found {
            for &mark in way {
                // A violation gets a test of its own, which ends where it happens.
                if is_violation(obligation) {
                    self.add(player, ledger, Aim::Mark(mark), &[], deadline);
                } else if self.set_by[mark] == 0 && !self.covers(obligation) {
                    crowd.retain(|&other| self.is_crowded && other != mark && self.set_by[other] == 0);
                    self.add(player, ledger, Aim::Mark(mark), &crowd, deadline);
                }
            }
        }
        (0..ledger.hazards.len()).for_each(|hazard| self.add(player, ledger, Aim::Hazard(hazard), &[], deadline));
    }

    /// Adds a test for what the solver reaches over ideal numbers. It counts for that alone, whatever doubles do.
    /// There is none if the step cannot follow, as when an int outgrows 64 bits.
    pub fn add_ideal(&mut self, player: &mut Player, mark: MarkId, script: &Script) {
        let (aim, clock) = (Aim::Mark(mark), player.clock);
        player.clock = Clock::unhurried(clock.cancel);
        let test = record(player, aim, script);
        player.clock = clock;
        self.set_by[mark] += 1;
        self.tests.extend(test.map(|test| Test { marks: vec![mark], ..test }));
    }

    /// How long running the tests will take. Recording them has shown how busy the machine is.
    pub fn replay_time(&self, tick: Duration) -> Duration {
        tick.mul_f64(self.tests.iter().map(Test::ticks).sum::<u64>() as f64).max(self.recording)
    }

    /// The ticks of the longest witness whose mark no test sets.
    pub fn longest_pending(&self, ledger: &Ledger) -> u64 {
        let is_pending = |aim: &Aim| matches!(*aim, Aim::Mark(mark) if self.set_by[mark] == 0);
        ledger.witnesses.iter().filter(|(aim, _)| is_pending(aim)).map(|(_, script)| script.ticks).max().unwrap_or(0)
    }

    fn covers(&self, obligation: &Obligation) -> bool {
        obligation.way(|mark| self.set_by[mark] > 0).is_some()
    }

    fn add(&mut self, player: &mut Player, ledger: &mut Ledger, aim: Aim, crowd: &[MarkId], deadline: Instant) {
        let Some(witness) = ledger.witnesses.get(&aim).filter(|_| self.tried.insert(aim)) else { return };
        let clock = player.clock;
        // If time is short, it leaves some for the other witnesses.
        let share = deadline.saturating_duration_since(Instant::now()) / 4;
        player.clock = Clock { deadline: Instant::now() + share, ..clock };
        let company =
            (!crowd.is_empty()).then(|| on_the_way(player, aim, crowd, witness)).flatten().unwrap_or_default();
        let script = simplify(player, aim, &company, witness);
        player.clock = Clock::unhurried(clock.cancel);
        let began = Instant::now();
        if matches!(aim, Aim::Hazard(_)) && is_extreme(player, &script) {
            *ledger.fate(aim) = Fate::ReachedAtExtremes;
        } else if let Some(mut test) = record(player, aim, &script) {
            let marks = &mut test.marks;
            let coverage = player.stage.coverage;
            let violated = coverage.obligations.iter().filter_map(|one| match one.purpose {
                Purpose::Violation(requirement) => one.way(|mark| marks.contains(&mark)).map(|_| requirement),
                _ => None,
            });
            let violated: Vec<usize> = violated.collect();
            marks.retain(|&mark| coverage.marks[mark].unless_violated.is_none_or(|at| !violated.contains(&at)));
            for &mark in &test.marks {
                self.set_by[mark] += 1;
                ledger.reach(Aim::Mark(mark), &script);
            }
            self.tests.push(test);
            self.recording += began.elapsed() / 2;
        }
        player.clock = clock;
    }

    /// The tests, without those that later ones have made needless.
    pub fn finish(mut self, obligations: &[Obligation]) -> Vec<Test> {
        let mut served: Vec<Vec<&Obligation>> = vec![Vec::new(); self.set_by.len()];
        for obligation in obligations.iter().filter(|one| self.covers(one)) {
            obligation.ways.iter().flatten().for_each(|&mark| served[mark].push(obligation));
        }
        let mut kept = Vec::new();
        for test in std::mem::take(&mut self.tests) {
            let marks = &test.marks;
            let is_for_criterion =
                |mark: MarkId| served[mark].iter().all(|one| matches!(one.purpose, Purpose::Cover(_)));
            marks.iter().for_each(|&mark| self.set_by[mark] -= 1);
            let is_needed = !matches!(test.aim, Aim::Mark(mark) if is_for_criterion(mark))
                || marks.iter().any(|&mark| self.set_by[mark] == 0 && !served[mark].iter().all(|one| self.covers(one)));
            if is_needed {
                marks.iter().for_each(|&mark| self.set_by[mark] += 1);
                kept.push(test);
            }
        }
        kept.sort_by_key(|test| test.aim);
        kept
    }
}

pub(crate) fn is_extreme(player: &Player, script: &Script) -> bool {
    script.changes.iter().any(|change| {
        let signal = &player.stage.model.signals[player.stage.inputs[change.input]];
        let size = match signal.ty {
            Type::Real => f64::from_bits(change.value).abs(),
            Type::Duration => (change.value as i64 as f64).abs() / 1e9,
            _ => (change.value as i64 as f64).abs(),
        };
        let is_tiny = signal.ty == Type::Real && size > 0.0 && size < 1.0 / EXTREME / EXTREME;
        signal.range.is_none() && (size >= EXTREME || is_tiny)
    })
}
