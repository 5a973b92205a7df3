//! Shares a job's budget among the regions of its system, and puts together what they find.

use crate::hunt::{Allowance, hunt};
use crate::ledger::{Ledger, Quarry};
use crate::player::{Clock, Halt, Player};
use crate::slice::Slice;
use crate::stage::Stage;
use crate::{Engines, Failure, Fate, Harvest, Job, Test, dead_end, regions};
use ironbird_prove::Numbers;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// For how many ticks a region has to be harmless at rest before the others are searched without it.
const LEAST_REST: u64 = 5000;
/// Running the tests takes this many times as long as compiling the system for search did, and as its ticks take there.
const REPLAY: [u32; 2] = [3, 2];

/// Runs in this process, so a model with foreign parts belongs in [`generate_in_worker`](crate::generate_in_worker).
pub fn generate(job: &Job, engines: Engines, cancel: &AtomicBool) -> Result<Harvest, Failure> {
    let clock = Clock { deadline: Instant::now() + job.budget, cancel };
    let is_native = job.model.foreign.is_empty();
    let regions = if is_native && engines.numbers == Numbers::Machine { regions::split(job) } else { Vec::new() };
    let mut harvest = match in_regions(job, &regions, engines, clock)? {
        Some(harvest) => harvest,
        None => {
            let began = Instant::now();
            let stage = Stage::new(job)?;
            let allowance = allowance(std::slice::from_ref(&stage), began.elapsed(), clock)?;
            hunt(job, &stage, engines, allowance)?
        }
    };
    if !harvest.proofs.is_empty() {
        harvest.dead_end = dead_end::find(job, engines, cancel)?;
    }
    Ok(harvest)
}

/// What is left for all the stages of a system, which took some time to compile.
fn allowance<'a>(stages: &[Stage], compiling: Duration, clock: Clock<'a>) -> Result<Allowance<'a>, Failure> {
    let mut tick = Duration::ZERO;
    for stage in stages.iter().filter(|stage| stage.is_native()) {
        tick += Player::new(stage, clock)?.tick_time() * REPLAY[1];
    }
    let left = clock.deadline.saturating_duration_since(Instant::now());
    Ok(Allowance { time: left - (compiling * REPLAY[0]).min(left / 4), tick, cancel: clock.cancel })
}

/// None if the system has to be searched whole, since a test for one region would leave another to go wrong.
fn in_regions(job: &Job, regions: &[Slice], engines: Engines, clock: Clock) -> Result<Option<Harvest>, Failure> {
    let began = Instant::now();
    let stages = regions.iter().map(|region| Stage::new(&region.job)).collect::<Result<Vec<_>, _>>()?;
    let allowance = allowance(&stages, began.elapsed(), clock)?;
    if regions.is_empty() || !stages.iter().all(|stage| rests(stage, LEAST_REST, true, clock.cancel)) {
        return Ok(None);
    }
    let mut whole = Harvest { marks: vec![Fate::UNKNOWN; job.coverage.marks.len()], ..Harvest::default() };
    job.earned.iter().for_each(|&mark| whole.marks[mark] = Fate::Reached);
    let known = Mutex::new(whole.marks.clone());
    let found = share(&stages, allowance, |at, allowance| {
        let watcher = |fates: &[Fate]| {
            let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
            regions[at].marks.iter().zip(fates).for_each(|(&mark, fate)| known[mark].clone_from(fate));
            engines.watcher.iter().for_each(|watcher| watcher(&known));
        };
        hunt(&regions[at].job, &stages[at], Engines { watcher: Some(&watcher), ..engines }, allowance)
    })?;
    regions.iter().zip(found).for_each(|(region, harvest)| region.merge(harvest, &mut whole));
    let longest = whole.tests.iter().map(Test::ticks).max().unwrap_or(0);
    Ok(stages.iter().all(|stage| rests(stage, longest, false, clock.cancel)).then_some(whole))
}

/// Gives each stage a share of the time that is left. One that runs out begins anew if the others leave it much more.
fn share(
    stages: &[Stage],
    allowance: Allowance,
    hunt: impl Fn(usize, Allowance) -> Result<Harvest, Failure>,
) -> Result<Vec<Harvest>, Failure> {
    let (end, size) = (Instant::now() + allowance.time, |&at: &usize| stages[at].step.image.len() as f64);
    let (mut found, mut had) = (vec![Harvest::default(); stages.len()], vec![None; stages.len()]);
    let mut pending: Vec<usize> = (0..stages.len()).collect();
    for _ in 0..2 {
        for (position, &at) in pending.iter().enumerate() {
            let ticks: u64 = found.iter().flat_map(|harvest| &harvest.tests).map(Test::ticks).sum();
            let replay = allowance.tick.mul_f64(ticks as f64).min(allowance.time / 2);
            let left = end.saturating_duration_since(Instant::now() + replay);
            let time = left.mul_f64(size(&at) / pending[position..].iter().map(size).sum::<f64>());
            if had[at].is_none_or(|had| time > 2 * had) {
                (found[at], had[at]) = (hunt(at, Allowance { time, ..allowance })?, Some(time));
            }
        }
        pending.retain(|&at| {
            let mut ledger = Ledger::new(&stages[at], &[]);
            ledger.marks.clone_from(&found[at].marks);
            !ledger.open(Quarry::Obligations).is_empty()
        });
    }
    Ok(found)
}

/// Whether a region keeps its assumptions and does not fault while no test touches its inputs.
/// If `strictly`, it also violates no requirement.
fn rests(stage: &Stage, ticks: u64, strictly: bool, cancel: &AtomicBool) -> bool {
    Player::new(stage, Clock::unhurried(cancel)).is_ok_and(|mut player| {
        player.want_only(stage.coverage.violations().into_iter().filter(|_| strictly));
        let result = player.hold_until(ticks.min(stage.longest));
        result.is_ok() || (result == Err(Halt::Spent) && stage.coverage.assumption.is_none())
    })
}
