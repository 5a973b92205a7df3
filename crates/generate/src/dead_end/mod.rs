//! Looks for states in which no inputs keep the assumptions. A proof says nothing of what would have come after one.

mod habits;
mod question;

use crate::cones::Cones;
use crate::ledger::{Ledger, Quarry};
use crate::player::{Clock, Halt, LEAP_COST, Player, Snapshot};
use crate::search::Search;
use crate::slice::{Slice, assumed_reads};
use crate::stage::Stage;
use crate::{DeadEnd, Engines, Failure, Job};
use fastrand::Rng;
use habits::Habits;
use ironbird_ir::Word;
use ironbird_prove::Finding;
use question::{Alarm, Way, add_alarm};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

/// A run that gets through this many words of memory, or this many forced changes of inputs, is taken to last.
const WORDS: u64 = 20_000_000;
const MOST_CHANGES: usize = 3000;
/// How many random inputs are tried in a tick before the run counts as stuck.
const TRIES: usize = 48;
/// How many tries follow the habits before that, the first wholly and the others in part.
const GUESSES: usize = 8;
/// How often a stuck run is taken up again from earlier on.
const RETREATS: usize = 48;
/// How many stuck runs the solver is asked about.
const QUESTIONS: usize = 3;
/// For how long the solver helps a run on, tick by tick, before it counts as cut off.
const HELPING: Duration = Duration::from_secs(10);
/// A run with this many forced changes could not leap far, so the prover has a glance at what lies beyond its end.
const RESTLESS: usize = 100;
const GLANCE: Duration = Duration::from_millis(500);

/// The states of a run, one after each change of its inputs. It is stuck in the last.
type Trail = Vec<Snapshot>;

struct Walker<'a> {
    player: Player<'a>,
    search: Search,
    engines: Engines<'a>,
    rng: Rng,
    /// The work of a run that lasts.
    stamina: u64,
    alarm: Alarm,
    habits: Habits,
    /// How many changes the latest walk had made at its end.
    changes: usize,
}

pub(crate) fn find(job: &Job, engines: Engines, cancel: &AtomicBool) -> Result<Option<DeadEnd>, Failure> {
    if job.model.assumptions.is_empty() || job.coverage.assumption.is_none() {
        return Ok(None);
    }
    let mut cone = cone(job).job;
    cone.coverage.obligations.clear();
    let alarm = add_alarm(&mut cone.model);
    let stage = Stage::new(&cone)?;
    let player = Player::new(&stage, Clock::unhurried(cancel))?;
    let (search, rng) = (Search::new(&player, job.seed, Quarry::Obligations), Rng::with_seed(job.seed));
    let stamina = (WORDS / stage.step.image.len() as u64).max(1000);
    let mut walker = Walker { player, search, engines, rng, stamina, alarm, habits: Habits::default(), changes: 0 };
    let start = walker.here();
    let last = walker.last_tick().or_else(|| (walker.changes >= RESTLESS).then(|| walker.end_in_sight(&start))?);
    let (tick, is_inevitable) = match last {
        Some(tick) => (Some(tick), true),
        None => (walker.some_dead_end(), false),
    };
    Ok(tick.map(|tick| DeadEnd { tick, is_inevitable }))
}

/// All that the assumptions depend on. The pace of any other input is kept by leaving it alone.
fn cone(job: &Job) -> Slice {
    let (cones, mut reads) = (Cones::new(&job.model), Vec::new());
    job.model.assumptions.iter().for_each(|&one| job.model.visit_reads(one, &mut |signal, _| reads.push(signal)));
    let assumed = cones.of(reads, usize::MAX).unwrap_or_default();
    let others = job.coverage.paced.iter().filter(|paced| !assumed.contains(&paced.pace.input));
    let is_other = cones.dependents(&others.map(|paced| paced.changed_at).collect());
    let conditions = assumed_reads(job).into_iter().filter(|reads| !reads.iter().any(|read| is_other[read.index()]));
    let cone = cones.of(conditions.flatten().collect(), usize::MAX).unwrap_or_default();
    Slice::new(job, job.model.signals.iter().map(|(id, _)| cone.contains(&id)).collect())
}

fn end(trail: &Trail) -> &Snapshot {
    &trail[trail.len() - 1]
}

impl Walker<'_> {
    /// The tick after which the longest run that is found cannot go on, unless one lasts.
    fn last_tick(&mut self) -> Option<u64> {
        let (mut trail, mut has_stalled) = (self.walk(Vec::new(), self.stamina)?, false);
        let (start, deadline, mut longest) = (trail[0].clone(), Instant::now() + HELPING, 0);
        loop {
            let stuck = end(&trail).script.ticks;
            longest = longest.max(stuck);
            match self.way_on(end(&trail), 1) {
                _ if Instant::now() > deadline || self.player.clock.is_spent() => return Some(longest),
                Way::Taken(true) => {
                    self.learn(end(&trail)).ok()?;
                    (trail, has_stalled) = (self.walk(trail, self.stamina)?, false);
                }
                Way::Taken(false) => return self.end_in_sight(&start),
                Way::None | Way::Unknown if stuck == 0 => return Some(stuck),
                // Chance seldom keeps demanding assumptions, so the solver may know of a much longer run.
                Way::None | Way::Unknown if has_stalled => match self.way_on(&start, 4 * stuck + 16) {
                    Way::Taken(true) => (trail, has_stalled) = (self.walk(vec![start.clone()], self.stamina)?, false),
                    _ => return Some(longest),
                },
                Way::None | Way::Unknown => {
                    trail = self.retreat(trail)?;
                    has_stalled = end(&trail).script.ticks <= stuck + stuck / 4;
                }
            }
        }
    }

    /// The tick that the run has got to, if it is proved that none gets as long as a test may be.
    fn end_in_sight(&mut self, start: &Snapshot) -> Option<u64> {
        let finding = self.ask(start, self.player.stage.longest, GLANCE);
        matches!(finding, Some(Finding::Unreachable(_))).then(|| self.player.tick())
    }

    /// The longest of some runs that branch off a stuck one, unless one lasts.
    fn retreat(&mut self, mut best: Trail) -> Option<Trail> {
        for _ in 0..RETREATS {
            let last = end(&best).script.ticks;
            let tick = last - self.rng.u64(..=last) / [1, 1, 4, 64][self.rng.usize(..4)];
            let trail = best[..best.partition_point(|state| state.script.ticks <= tick)].to_vec();
            let is_back = self.player.restore(end(&trail)).is_ok() && self.player.hold_until(tick).is_ok();
            if is_back && self.change() == Ok(true) {
                let trail = self.walk(trail, self.stamina)?;
                best = if end(&trail).script.ticks > last { trail } else { best };
            }
        }
        Some(best)
    }

    /// The tick of a dead end that lies ahead of some state that search reaches.
    fn some_dead_end(&mut self) -> Option<u64> {
        let mut ledger = Ledger::new(self.player.stage, &[]);
        self.search.round(&mut self.player, &mut ledger, self.stamina.min(100_000));
        self.player.want_only([]);
        let starts: Vec<Snapshot> = self.search.landmarks().take(200).cloned().collect();
        let (work, mut asked) = (self.stamina / starts.len().max(1) as u64 + 10 * LEAP_COST, 0);
        for start in starts {
            self.player.restore(&start).ok()?;
            let Some(trail) = self.walk(Vec::new(), work).filter(|_| asked < QUESTIONS) else { continue };
            if let Way::None = self.way_on(end(&trail), 1) {
                return Some(end(&trail).script.ticks);
            }
            asked += 1;
        }
        None
    }

    /// Holds the inputs while it can, and changes them when it must. None if the run lasts, or the model ends it.
    fn walk(&mut self, mut trail: Trail, work: u64) -> Option<Trail> {
        let (limit, mut stride) = (self.player.work + work, 0);
        trail.push(self.here());
        while self.player.work < limit && trail.len() < MOST_CHANGES {
            let before = self.here();
            self.changes = trail.len();
            match self.hold(stride) {
                Ok(leapt) => stride = if leapt > LEAP_COST { 0 } else { (2 * stride + 1).min(work / 8) },
                Err(Halt::Spent) => return None,
                Err(_) => {
                    let tick = self.player.tick() - 1;
                    self.player.restore(&before).and_then(|()| self.player.hold_until(tick)).ok()?;
                    let (stuck, work) = (self.here(), self.player.work);
                    if !self.change().ok()? {
                        trail.push(stuck);
                        return Some(trail);
                    }
                    trail.push(self.here());
                    // A change that has to be made in every tick is no cause to give up sooner.
                    (self.player.work, stride) = (work + (self.player.work - work) / 4, 0);
                }
            }
        }
        None
    }

    fn here(&mut self) -> Snapshot {
        self.player.now.script.changes.clear();
        self.player.now.clone()
    }

    /// Gives how many ticks it leapt.
    fn hold(&mut self, stride: u64) -> Result<u64, Halt> {
        let player = &mut self.player;
        player.hold_until(player.tick() + stride)?;
        player.step()?;
        let ticks = player.horizon().min(player.stage.longest - player.tick());
        player.leap(ticks);
        Ok(ticks)
    }

    /// Tries one tick with other inputs, and tells whether any were allowed. If none was, a fault may be why.
    fn change(&mut self) -> Result<bool, Halt> {
        let (before, mut result) = (self.here(), Ok(false));
        let guesses = self.habits.guess(&self.player, &self.search);
        for attempt in if guesses.is_empty() { GUESSES } else { 0 }..GUESSES + TRIES {
            self.player.restore(&before)?;
            if attempt < GUESSES {
                let followed = guesses.iter().filter(|_| attempt == 0 || self.rng.bool());
                followed.for_each(|&(input, value)| self.player.set(input, value));
            } else {
                self.search.shake(&mut self.player);
            }
            match self.player.run(1) {
                Ok(()) if attempt == 0 => {
                    self.changed(&before).into_iter().for_each(|(input, from, to)| self.habits.learn(input, from, to));
                    return Ok(true);
                }
                Ok(()) => return self.learn(&before).map(|()| true),
                Err(Halt::Forbidden) => {}
                // Such a fault is not reported, so it must not pass for the end of the run.
                Err(Halt::Trap(_)) if !self.player.is_allowed() => {}
                Err(halt) => result = Err(halt),
            }
        }
        result
    }

    /// The inputs that differ from an earlier state's, with the value then and now.
    fn changed(&self, before: &Snapshot) -> Vec<(usize, Word, Word)> {
        let stage = self.player.stage;
        let values = |(input, &id)| (input, before.memory[stage.slot(id)], self.player.value(id));
        stage.inputs.iter().enumerate().map(values).filter(|(_, from, to)| from != to).collect()
    }

    /// Notes which changes of the latest tick were needed. The player stays where it is.
    fn learn(&mut self, before: &Snapshot) -> Result<(), Halt> {
        let (after, mut needed) = (self.here(), self.changed(before));
        for at in (0..needed.len()).rev() {
            let left_out = needed.remove(at);
            self.player.restore(before)?;
            needed.iter().for_each(|&(input, _, to)| self.player.set(input, to));
            if self.player.run(1).is_err() {
                needed.insert(at, left_out);
            }
        }
        needed.into_iter().for_each(|(input, from, to)| self.habits.learn(input, from, to));
        self.player.restore(&after)
    }
}
