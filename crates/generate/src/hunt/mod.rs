//! Search and the prover, working together.
//!
//! Tests come from *quests*, whose errands run in a fixed order and with a fixed effort, so that a seed gives one
//! result. The prover races beside them. Its proofs only spare errands that could have found nothing, and its witnesses
//! are kept as spares, for what the quests have not found when the time is up.

mod dialogue;
mod quest;
mod spare;

use crate::ledger::{Ledger, Quarry};
use crate::player::{Clock, Player};
use crate::search::Search;
use crate::stage::Stage;
use crate::suite::Suite;
use crate::{Aim, Engines, Failure, Harvest, Hazard, Job, Proof};
use ironbird_prove::{Numbers, Question, Seeker};
use quest::Quest;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

/// In work: how long a round of search goes on without finding anything.
const PATIENCE: u64 = 30_000;
const GLANCE: u64 = 600;
/// The share of the time for finding things. The rest is for making tests of the last of them.
const HUNTING: f64 = 0.88;
/// Making tests takes about as long as running the longest witness this many times.
const PLAYS: f64 = 8.0;
/// The least time that is worth giving the prover for one requirement.
const LEAST_TURN: Duration = Duration::from_millis(400);
/// More requirements than this share one turn, if time is short.
const MOST_TURNS: usize = 24;
/// The most of the budget that a requirement gets in its first turn, and that all get in their second together,
/// unless they are all there is.
const TURNS: [f64; 2] = [0.05, 0.25];

/// The time for a hunt and for running its tests afterwards.
#[derive(Clone, Copy)]
pub(crate) struct Allowance<'a> {
    pub time: Duration,
    /// What a tick of a test will take then.
    pub tick: Duration,
    pub cancel: &'a AtomicBool,
}

struct Hunt<'a> {
    job: &'a Job,
    engines: Engines<'a>,
    /// Without targets.
    question: Question<'a>,
    seeker: &'a Seeker<'a>,
    player: Player<'a>,
    ledger: Ledger<'a>,
    /// By their quarries.
    quests: Vec<Quest>,
    suite: Suite,
    proofs: Vec<Proof>,
    /// Whether a run of the compiled code is a witness. For ideal reals it is not.
    trusts_runs: bool,
    began: Instant,
    allowance: Allowance<'a>,
}

pub(crate) fn hunt(job: &Job, stage: &Stage, engines: Engines, allowance: Allowance) -> Result<Harvest, Failure> {
    let began = Instant::now();
    let player =
        Player::new(stage, Clock { deadline: began + allowance.time.mul_f64(HUNTING), cancel: allowance.cancel })?;
    let (initial, inputs) = (player.initial().to_vec(), [&stage.inputs[..], &stage.coverage.choices].concat());
    let question = stage.question(&initial, &inputs, engines.numbers);
    let mut hunt = Hunt {
        job,
        engines,
        question,
        seeker: &Seeker::new(question, engines.solver),
        ledger: Ledger::new(stage, &job.earned),
        quests: Quarry::EACH.map(Quest::new).into(),
        suite: Suite::new(job.coverage.marks.len(), &job.earned),
        proofs: Vec::new(),
        trusts_runs: engines.numbers.follow_step(&job.model),
        player,
        began,
        allowance,
    };
    hunt.pursue()?;
    let Hunt { ledger, suite, proofs, player, .. } = hunt;
    let hazards = stage.hazards.iter().zip(ledger.hazards);
    Ok(Harvest {
        tests: suite.finish(&job.coverage.obligations),
        marks: ledger.marks,
        hazards: hazards.map(|(&(span, instance, _), fate)| Hazard { span, instance, fate }).collect(),
        proofs,
        searched: player.ticks,
        dead_end: None,
    })
}

impl Hunt<'_> {
    fn pursue(&mut self) -> Result<(), Failure> {
        let mut search = Search::new(&self.player, self.job.seed, Quarry::Everything);
        if self.trusts_runs {
            // A Lustre program has no timers to wait for, and a solver soon finds what a glance misses.
            let patience = if self.engines.numbers == Numbers::Ideal { GLANCE } else { PATIENCE };
            search.round(&mut self.player, &mut self.ledger, patience);
        }
        if self.player.stage.is_native() {
            self.quests[Quarry::Obligations as usize].inherit(search);
            self.consult()?;
        } else {
            while !self.ledger.unmet_marks(Quarry::Everything).is_empty() && !self.player.clock.is_spent() {
                self.top_up();
                search.round(&mut self.player, &mut self.ledger, PATIENCE);
            }
        }
        self.top_up();
        self.use_spares();
        self.top_up();
        Ok(())
    }

    /// When the last test has to be made, if those so far are to be run within the time.
    fn deadline(&self) -> Instant {
        let Allowance { time, tick, .. } = self.allowance;
        self.began + time - self.suite.replay_time(tick).min(time / 2)
    }

    /// Makes tests of what has been found, unless better witnesses may be about to come.
    fn keep_up(&mut self) {
        if self.quests[Quarry::Obligations as usize].is_opening() { self.reserve() } else { self.top_up() }
    }

    fn top_up(&mut self) {
        let deadline = self.deadline();
        self.suite.top_up(&mut self.player, &mut self.ledger, deadline);
        self.reserve();
    }

    /// Ends the hunt early enough for the tests that are still to be made.
    fn reserve(&mut self) {
        let Allowance { time, tick, .. } = self.allowance;
        let is_pending = self.quests[Quarry::Obligations as usize].is_opening();
        let pending = if is_pending { self.suite.longest_pending(&self.ledger) } else { 0 };
        let making = tick.mul_f64(PLAYS * pending as f64).min(time / 4);
        self.player.clock.deadline = self.deadline() - time.mul_f64(1.0 - HUNTING).max(making);
        self.tell();
    }

    fn tell(&self) {
        self.engines.watcher.iter().for_each(|watcher| watcher(&self.ledger.marks));
    }

    fn time_left(&self) -> Duration {
        self.player.clock.deadline.saturating_duration_since(Instant::now())
    }

    /// The observer of one hard requirement slows every proof that is asked for with it. So the obligations come
    /// first, then each requirement alone, and last whatever is left of the obligations, with the faults.
    fn consult(&mut self) -> Result<(), Failure> {
        if !self.ledger.open(Quarry::Violations).is_empty() {
            self.consult_on(self.ledger.open(Quarry::Obligations), Some(self.time_left().mul_f64(0.7)))?;
            let is_all = self.job.coverage.obligations.iter().all(|one| Quarry::Violations.takes(one));
            self.take_turns(self.allowance.time.mul_f64(TURNS[0]))?;
            let sharers = self.ledger.open(Quarry::Violations).len().max(1) as f64;
            self.take_turns(self.allowance.time.mul_f64(if is_all { 1.0 } else { TURNS[1] / sharers }))?;
        }
        let rest: Vec<Aim> = [Quarry::Obligations, Quarry::Faults].map(|quarry| self.ledger.open(quarry)).concat();
        self.consult_on(rest, None)
    }

    fn take_turns(&mut self, most: Duration) -> Result<(), Failure> {
        let share = if self.ledger.open(Quarry::Obligations).is_empty() { 0.85 } else { 0.3 };
        let (end, requirements) =
            (Instant::now() + self.time_left().mul_f64(share), self.ledger.open(Quarry::Violations));

        let left = end.saturating_duration_since(Instant::now());
        if requirements.len() > MOST_TURNS && LEAST_TURN * requirements.len() as u32 > left {
            let time = (most * requirements.len() as u32).min(self.allowance.time.mul_f64(TURNS[1]).max(most));
            return self.consult_on(requirements, Some(time.min(left)));
        }
        for (position, &requirement) in requirements.iter().enumerate() {
            let left = end.saturating_duration_since(Instant::now());
            let turn = (left / (requirements.len() - position) as u32).min(most).max(LEAST_TURN).min(left);
            self.consult_on(vec![requirement], Some(turn))?;
        }
        Ok(())
    }
}
