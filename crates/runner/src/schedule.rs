//! Deals batches of cases to threads, and hands on their outcomes in order.

use crate::Options;
use crate::lane::{Lane, Workload};
use crate::worker::Supervisor;
use ironbird_ir::STACK_SIZE;
use ironbird_ir::outcome::Outcome;
use ironbird_ir::plan::Plan;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};
use std::{io, thread};

/// Batches of a scenario's cases grow until they take this long.
const BATCH_TIME: Duration = Duration::from_millis(4);
const LARGEST_BATCH: u64 = 1024;
/// How far, for each thread, running may get ahead of delivery. This keeps memory flat.
const LEAD: u64 = 4 * LARGEST_BATCH;
/// How soon a wait notices that the run was cancelled.
pub(crate) const POLL: Duration = Duration::from_millis(20);

type Batch = io::Result<(u64, Vec<Outcome>)>;

/// Runs a range of the plan's cases and hands over every one's outcome, in order, with its index.
///
/// Once `cancel` is set, the rest come as cancelled or not run. An error from `deliver` ends the run.
pub fn run(
    plan: &Plan,
    cases: Range<u64>,
    options: &Options,
    cancel: &AtomicBool,
    deliver: &mut dyn FnMut(u64, Outcome) -> io::Result<()>,
) -> io::Result<()> {
    let halt = AtomicBool::new(cancel.load(Ordering::Relaxed));
    let workload = Workload::new(plan, options, &halt);
    let threads = (options.jobs.max(1) as u64).min(cases.end - cases.start);
    let progress = Mutex::new(Progress { dealt: cases.start, delivered: cases.start });
    let dealer = Dealer { workload: &workload, end: cases.end, threads, progress, moved: Condvar::new() };
    let (sender, batches) = mpsc::channel();
    let delivered = thread::scope(|scope| {
        let dealer = &dealer;
        let spawned = (0..threads).try_for_each(|_| {
            let sender = sender.clone();
            thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, move || dealer.work(&sender)).map(drop)
        });
        drop(sender);
        let delivered = spawned.and_then(|()| dealer.collect(cases.start, &batches, cancel, deliver));
        dealer.halt();
        delivered
    })?;
    (delivered..cases.end).try_for_each(|index| deliver(index, Outcome::default()))
}

struct Progress {
    dealt: u64,
    delivered: u64,
}

struct Dealer<'a, 'b> {
    workload: &'a Workload<'b>,
    end: u64,
    threads: u64,
    progress: Mutex<Progress>,
    moved: Condvar,
}

impl Dealer<'_, '_> {
    fn halted(&self) -> bool {
        self.workload.cancel.load(Ordering::Relaxed)
    }

    fn update(&self, change: impl FnOnce(&mut Progress)) {
        change(&mut self.progress.lock().expect("no thread panics"));
        self.moved.notify_all();
    }

    fn halt(&self) {
        self.update(|_| self.workload.cancel.store(true, Ordering::Relaxed));
    }

    /// The next cases, all of one scenario: `size` of them if it is `known`, and otherwise one.
    fn deal(&self, known: Option<usize>, size: u64) -> Option<Range<u64>> {
        let ahead =
            |progress: &mut Progress| progress.dealt - progress.delivered > LEAD * self.threads && !self.halted();
        let mut progress = self.moved.wait_while(self.progress.lock().ok()?, ahead).ok()?;
        let start = progress.dealt;
        if start == self.end || self.halted() {
            return None;
        }
        let case = self.workload.cases.get(start);
        let left = (self.workload.plan.scenarios[case.scenario].case_count() - case.number).min(self.end - start);
        progress.dealt += if known == Some(case.scenario) { size.min(left.div_ceil(self.threads)) } else { 1 };
        Some(start..progress.dealt)
    }

    fn work(&self, sender: &Sender<Batch>) {
        let (mut lane, mut supervisor) = (Lane::new(self.workload), Supervisor::new(self.workload));
        let (mut known, mut size) = (None, 1);
        while let Some(batch) = self.deal(known, size) {
            let (began, count) = (Instant::now(), batch.end - batch.start);
            let outcomes = if !self.workload.is_foreign(batch.start) {
                batch.clone().take_while(|_| !self.halted()).map(|index| lane.run(index)).collect()
            } else {
                supervisor.run(batch.clone())
            };
            let outcomes = outcomes.map(|mut outcomes: Vec<Outcome>| {
                outcomes.resize(count as usize, Outcome::default());
                (batch.start, outcomes)
            });
            known = Some(self.workload.cases.get(batch.start).scenario);
            size = if began.elapsed() < BATCH_TIME { count * 2 } else { count / 2 }.clamp(1, LARGEST_BATCH);
            if sender.send(outcomes).is_err() {
                return;
            }
        }
    }

    /// Delivers until every thread has ended, and returns the first case that was never dealt.
    fn collect(
        &self,
        mut next: u64,
        batches: &Receiver<Batch>,
        cancel: &AtomicBool,
        deliver: &mut dyn FnMut(u64, Outcome) -> io::Result<()>,
    ) -> io::Result<u64> {
        let mut early = BTreeMap::new();
        loop {
            if cancel.load(Ordering::Relaxed) {
                self.halt();
            }
            match batches.recv_timeout(POLL) {
                Ok(batch) => early.extend([batch?]),
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Ok(next),
            }
            while let Some(outcomes) = early.remove(&next) {
                for outcome in outcomes {
                    deliver(next, outcome)?;
                    next += 1;
                }
                self.update(|progress| progress.delivered = next);
            }
        }
    }
}
