//! Foreign code may crash or hang, so a system that has any is searched in a process of its own.

use crate::{Engines, Failure, Harvest, Job, generate};
use ironbird_runner::{run_errand, serve_errand};
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A worker that takes this much longer than twice its budget has hung.
const OVERTIME: Duration = Duration::from_secs(20);

/// `worker` is a program and arguments that call [`serve_search`]. A search that is cancelled gives nothing.
pub fn generate_in_worker(job: &Job, worker: &(PathBuf, Vec<String>), cancel: &AtomicBool) -> Result<Harvest, Failure> {
    let deadline = Instant::now() + 2 * job.budget + OVERTIME;
    let should_stop = || cancel.load(Ordering::Relaxed) || Instant::now() > deadline;
    run_errand(worker, job, &should_stop).map_err(|error| error.to_string())?
}

/// The whole life of such a process.
pub fn serve_search() -> io::Result<()> {
    serve_errand(|job: Job| generate(&job, Engines::default(), &AtomicBool::new(false)))
}
