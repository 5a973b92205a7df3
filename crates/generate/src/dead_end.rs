//! Looks for states in which no inputs keep the assumptions. A proof says nothing of what would have come after one.

use crate::cones::Cones;
use crate::ledger::{Ledger, Quarry};
use crate::player::{Clock, Halt, LEAP_COST, Player, Snapshot};
use crate::search::Search;
use crate::slice::{Slice, assumed_reads};
use crate::stage::{Stage, probe};
use crate::{DeadEnd, Engines, Failure, Job};
use fastrand::Rng;
use ironbird_diagnostic::Span;
use ironbird_ir::model::{Assignment, Expr, ExprKind, InstanceId, Model, SignalId, Task, Type, Work};
use ironbird_ir::op::Binary;
use ironbird_prove::{Finding, Question, Session, Target, decide};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

/// A run that gets through this many words of memory, or this many forced changes of inputs, is taken to last.
const WORDS: u64 = 20_000_000;
const MOST_CHANGES: usize = 3000;
/// How many random inputs are tried in a tick before the run counts as stuck.
const TRIES: usize = 48;
/// How often a stuck run is taken up again from earlier on.
const RETREATS: usize = 48;
/// How many stuck runs the solver is asked about, and how long it has for one.
const QUESTIONS: usize = 3;
const SOLVING: Duration = Duration::from_secs(3);

/// The states of a run, one after each change of its inputs. It is stuck in the last.
type Trail = Vec<Snapshot>;

enum Way {
    None,
    Unknown,
    /// The player has taken it, or cannot follow the solver.
    Taken(bool),
}

struct Walker<'a> {
    player: Player<'a>,
    search: Search,
    engines: Engines<'a>,
    rng: Rng,
    /// The work of a run that lasts.
    stamina: u64,
    alarm: Alarm,
}

/// A time that can be set in memory, and a bool that tells whether it has come.
#[derive(Clone, Copy)]
struct Alarm {
    time: SignalId,
    rings: SignalId,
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
    let mut walker = Walker { player, search, engines, rng, stamina, alarm };
    let (tick, is_inevitable) = match walker.last_tick() {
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

fn add_alarm(model: &mut Model) -> Alarm {
    let (instance, span) = (InstanceId::new(0), Span::default());
    let [time, rings] = [Type::Duration, Type::Bool].map(|ty| model.signals.push(probe(ty)));
    let [now, due] =
        [ExprKind::Time, ExprKind::Signal(time)].map(|kind| model.exprs.push(Expr { kind, ty: Type::Duration, span }));
    let value = model.exprs.push(Expr { kind: ExprKind::Binary(Binary::Ge, now, due), ty: Type::Bool, span });
    model
        .observers
        .push(Task { instance, work: Work::Equation(Assignment { target: rings, index: None, value, span }) });
    Alarm { time, rings }
}

fn end(trail: &Trail) -> &Snapshot {
    &trail[trail.len() - 1]
}

impl Walker<'_> {
    /// The tick after which the longest run that is found cannot go on, unless one lasts.
    fn last_tick(&mut self) -> Option<u64> {
        let (mut trail, mut has_stalled) = (self.walk(Vec::new(), self.stamina)?, false);
        let (start, mut was_outrun) = (trail[0].clone(), false);
        for _ in 0..3 * QUESTIONS {
            let stuck = end(&trail).script.ticks;
            match self.way_on(end(&trail), 1) {
                Way::Taken(true) => (trail, has_stalled) = (self.walk(trail, self.stamina)?, false),
                Way::Taken(false) => return None,
                Way::None | Way::Unknown if stuck == 0 => return Some(stuck),
                // Chance seldom keeps demanding assumptions, so the solver may know of a much longer run.
                Way::None | Way::Unknown if has_stalled => match self.way_on(&start, 4 * stuck + 16) {
                    Way::Taken(true) => {
                        (trail, has_stalled, was_outrun) = (self.walk(vec![start.clone()], self.stamina)?, false, true)
                    }
                    // Once it has, that chance gets stuck shows nothing.
                    Way::Unknown if was_outrun => return None,
                    _ => return Some(stuck),
                },
                Way::None | Way::Unknown => {
                    trail = self.retreat(trail)?;
                    has_stalled = end(&trail).script.ticks <= stuck + stuck / 4;
                }
            }
        }
        None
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
        for _ in 0..TRIES {
            self.player.restore(&before)?;
            self.search.shake(&mut self.player);
            match self.player.run(1) {
                Ok(()) => return Ok(true),
                Err(Halt::Forbidden) => {}
                Err(halt) => result = Err(halt),
            }
        }
        result
    }

    /// Asks the prover for inputs that are allowed for so many ticks from a state.
    fn way_on(&mut self, state: &Snapshot, ticks: u64) -> Way {
        let (stage, found) = (self.player.stage, Mutex::new(None));
        let mut memory = state.memory.clone();
        memory[stage.slot(self.alarm.time)] = (state.script.ticks + ticks).min(stage.longest) * stage.model.tick as u64;
        let question = stage.question(&memory, &stage.inputs, self.engines.numbers);
        let (targets, session) = (
            Vec::from_iter(
                if ticks > 1 { Some(stage.slot(self.alarm.rings)) } else { question.assumption }.map(Target::Slot),
            ),
            Session::new(Instant::now() + SOLVING),
        );
        let report = |_, finding| {
            found.lock().into_iter().zip([finding]).for_each(|(mut found, finding)| *found = Some(finding))
        };
        decide(&Question { targets: &targets, ..question }, self.engines.solver, &session, &report);
        match found.into_inner().ok().flatten() {
            Some(Finding::Reached(witness)) => {
                let script = state.script.followed_by(&witness, stage.inputs.len());
                Way::Taken(self.player.restore(state).and_then(|()| self.player.resume(&script)).is_ok())
            }
            Some(Finding::Unreachable(_)) => Way::None,
            _ => Way::Unknown,
        }
    }
}
