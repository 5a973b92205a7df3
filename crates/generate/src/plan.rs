//! Shares a job's budget among the regions of its system, and puts together what they find.

use crate::hunt::{Allowance, hunt};
use crate::ledger::{Ledger, Quarry};
use crate::player::{Change, Clock, Halt, Player, Script};
use crate::slice::Slice;
use crate::stage::Stage;
use crate::{Aim, Engines, Failure, Fate, Harvest, Job, Test, dead_end, regions};
use ironbird_coverage::MarkId;
use ironbird_prove::Numbers;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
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
        None => in_one_piece(job, engines, clock)?,
    };
    if !harvest.proofs.is_empty() {
        harvest.dead_end = dead_end::find(job, engines, cancel)?;
    }
    Ok(harvest)
}

fn in_one_piece(job: &Job, engines: Engines, clock: Clock) -> Result<Harvest, Failure> {
    let began = Instant::now();
    let stage = Stage::new(job)?;
    let allowance = allowance(std::slice::from_ref(&stage), began.elapsed(), clock)?;
    hunt(job, &stage, engines, allowance)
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

/// None if the system has to be searched whole, since a region goes wrong when it is left alone.
fn in_regions(job: &Job, regions: &[Slice], engines: Engines, clock: Clock) -> Result<Option<Harvest>, Failure> {
    let began = Instant::now();
    let stages = regions.iter().map(|region| Stage::new(&region.job)).collect::<Result<Vec<_>, _>>()?;
    let allowance = allowance(&stages, began.elapsed(), clock)?;
    if regions.is_empty() || !stages.iter().all(|stage| rests(stage, clock.cancel)) {
        return Ok(None);
    }
    let mut whole = Harvest { marks: vec![Fate::UNKNOWN; job.coverage.marks.len()], ..Harvest::default() };
    job.earned.iter().for_each(|&mark| whole.marks[mark] = Fate::Reached);
    let known = Mutex::new(whole.marks.clone());
    let found = share(&stages, allowance, |at, allowance| {
        let watcher = |fates: &[Fate]| {
            let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
            regions[at].marks.iter().zip(fates).for_each(|(&mark, fate)| known[mark].learn(fate.clone()));
            engines.watcher.iter().for_each(|watcher| watcher(&known));
        };
        hunt(&regions[at].job, &stages[at], Engines { watcher: Some(&watcher), ..engines }, allowance)
    })?;
    regions.iter().zip(found).for_each(|(region, harvest)| region.merge(harvest, &mut whole));
    let count = whole.tests.len();
    for (region, stage) in regions.iter().zip(&stages) {
        drop_harmful(&mut whole.tests, region, stage, clock.cancel)?;
    }
    if whole.tests.len() < count {
        make_up(job, &mut whole, engines, clock)?;
    }
    Ok(Some(whole))
}

/// Drops the tests that make a region fault or break an assumption, unless they are made to show a fault.
fn drop_harmful(tests: &mut Vec<Test>, region: &Slice, stage: &Stage, cancel: &AtomicBool) -> Result<(), Failure> {
    let mut player = Player::new(stage, Clock::unhurried(cancel))?;
    // Most tests leave most regions alone, or treat them alike.
    let mut endured: FxHashMap<Vec<Change>, u64> = FxHashMap::default();
    tests.retain(|test| {
        let script = region.script(test, &stage.inputs);
        if matches!(test.aim, Aim::Hazard(_))
            || endured.get(&script.changes).is_some_and(|&ticks| ticks >= script.ticks)
        {
            return true;
        }
        let is_harmless = endures(&mut player, &script);
        endured.extend(is_harmless.then_some((script.changes, script.ticks)));
        is_harmless
    });
    Ok(())
}

/// Searches the whole system for what has lost its test.
fn make_up(job: &Job, whole: &mut Harvest, engines: Engines, clock: Clock) -> Result<(), Failure> {
    let tested = whole.tests.iter().flat_map(|test| &test.marks);
    let earned: BTreeSet<MarkId> = job.earned.iter().chain(tested).copied().collect();
    let mut rest = Job { earned: earned.iter().copied().collect(), seeks_faults: false, ..job.clone() };
    rest.coverage.obligations.retain(|one| {
        one.way(|mark| whole.marks[mark] == Fate::Reached).is_some() && one.way(|mark| earned.contains(&mark)).is_none()
    });
    let lost = whole.marks.iter_mut().enumerate().filter(|(mark, fate)| fate.is_met() && !earned.contains(mark));
    lost.for_each(|(_, fate)| *fate = Fate::UNKNOWN);
    let rest = Slice::new(&rest, vec![true; job.model.signals.len()]);
    rest.merge(in_one_piece(&rest.job, Engines { watcher: None, ..engines }, clock)?, whole);
    Ok(())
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

/// Whether a region keeps its assumptions and its requirements, and does not fault, while no test touches its inputs.
fn rests(stage: &Stage, cancel: &AtomicBool) -> bool {
    Player::new(stage, Clock::unhurried(cancel)).is_ok_and(|mut player| {
        player.want_only(stage.coverage.violations());
        endures(&mut player, &Script { changes: Vec::new(), ticks: LEAST_REST })
    })
}

/// A fault in a stretch too long to run here would still show when the tests are replayed, but a broken assumption not.
fn endures(player: &mut Player, script: &Script) -> bool {
    let result = player.play(&Script { ticks: script.ticks.min(player.stage.longest), ..script.clone() });
    result.is_ok() || (result == Err(Halt::Spent) && player.stage.coverage.assumption.is_none())
}
