//! Runs and generations, one at a time, each on a thread of its own.

use crate::reply::{Failure, refuse};
use ironbird_evidence::{CaseRun, Counts, Sink};
use ironbird_ir::STACK_SIZE;
use ironbird_project::GenerateProgress;
use ironbird_project::edit::codes;
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;
use std::{io, thread};

/// Older jobs are forgotten, though their runs stay in history.
const MOST_JOBS: usize = 100;

#[derive(Default)]
pub struct Jobs(Mutex<VecDeque<Arc<Job>>>);

pub enum Kind {
    /// Of so many cases.
    Run(u64),
    Generation(Arc<GenerateProgress>),
}

pub struct Job {
    id: u64,
    kind: Kind,
    began: Instant,
    counts: Mutex<Counts>,
    /// With the seconds that it took.
    result: OnceLock<(Value, f64)>,
    pub cancel: AtomicBool,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Jobs {
    pub fn start(
        &self,
        kind: Kind,
        work: impl FnOnce(&Job) -> Result<Value, Failure> + Send + 'static,
    ) -> Result<Arc<Job>, Failure> {
        let mut jobs = lock(&self.0);
        if jobs.back().is_some_and(|job| job.is_running()) {
            return Err(refuse(codes::BUSY, "a run or a generation is still going on"));
        }
        let (id, began) = (jobs.back().map_or(1, |job| job.id + 1), Instant::now());
        let (counts, result, cancel) = Default::default();
        let job = Arc::new(Job { id, kind, began, counts, result, cancel });
        let shared = Arc::clone(&job);
        let finish = move || {
            let result = work(&shared).unwrap_or_else(|failure| failure.document());
            let _ = shared.result.set((result, began.elapsed().as_secs_f64()));
        };
        let spawned = thread::Builder::new().stack_size(STACK_SIZE).spawn(finish);
        spawned.map_err(|error| refuse(codes::BUSY, format!("cannot start a thread: {error}")))?;
        jobs.push_back(Arc::clone(&job));
        if jobs.len() > MOST_JOBS {
            jobs.pop_front();
        }
        Ok(job)
    }

    pub fn find(&self, kind: &str, id: u64) -> Result<Arc<Job>, Failure> {
        let found = lock(&self.0).iter().find(|job| job.id == id && job.collection() == kind).cloned();
        found.ok_or_else(|| refuse(codes::NOT_FOUND, format!("there is no `{kind}/{id}`")))
    }

    pub fn latest(&self) -> Option<Arc<Job>> {
        lock(&self.0).back().cloned()
    }

    /// Returns whether one is still running.
    pub fn cancel_running(&self) -> bool {
        let running = self.latest().filter(|job| job.is_running());
        running.inspect(|job| job.cancel.store(true, Ordering::Relaxed)).is_some()
    }
}

impl Job {
    /// In the API's paths.
    fn collection(&self) -> &'static str {
        match self.kind {
            Kind::Run(_) => "runs",
            Kind::Generation(_) => "generations",
        }
    }

    fn is_running(&self) -> bool {
        self.result.get().is_none()
    }

    /// Without its result, which may be long.
    pub fn progress(&self) -> Value {
        let ended = self.result.get();
        let seconds = ended.map_or_else(|| self.began.elapsed().as_secs_f64(), |&(_, seconds)| seconds);
        let (state, counts) = (if ended.is_some() { "finished" } else { "running" }, *lock(&self.counts));
        let total = if let Kind::Run(cases) = self.kind { cases } else { 0 };
        json!({
            "id": self.id, "kind": self.collection(), "state": state, "seconds": seconds,
            "done": counts.total(), "total": total, "counts": counts,
        })
    }

    pub fn document(&self) -> Value {
        let mut document = self.progress();
        document["result"] = json!(self.result.get().map(|(result, _)| result));
        if let (Kind::Generation(progress), true) = (&self.kind, self.is_running()) {
            document["interim"] = json!(progress.interim());
        }
        document
    }
}

impl Sink for &Job {
    fn case(&mut self, case: &CaseRun) -> io::Result<()> {
        lock(&self.counts).add(case.outcome.verdict);
        Ok(())
    }
}
