//! The worker's side.

use super::{Reply, receive, send};
use crate::Options;
use crate::lane::{Lane, Workload};
use ironbird_ir::outcome::Cause;
use ironbird_ir::plan::Plan;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

/// The whole life of a worker process, which talks to [`run`](crate::run) over its standard input and output.
pub fn serve_worker() -> io::Result<()> {
    let (requests, replies) = ironbird_foreign::platform::isolate_worker()?;
    let (plan, options, journal): (Plan, Options, PathBuf) = receive(&requests)?;
    let journal = File::options().append(true).open(journal)?;
    // A worker is cancelled by being killed.
    let cancel = AtomicBool::new(false);
    let workload = Workload::new(&plan, &options, &cancel);
    let mut lane = Lane::new(&workload);
    while let Ok(batch) = receive::<Range<u64>>(&requests) {
        let run = || {
            let loaded = lane.load(workload.model_of(batch.start))?.is_ok();
            send(&replies, &Reply::Loaded)?;
            for index in batch {
                let outcome = lane.run(index)?;
                send(&journal, &outcome)?;
                if loaded && outcome.fault.is_some_and(|fault| matches!(fault.cause, Cause::Foreign | Cause::Timeout)) {
                    return Ok(Reply::Retired);
                }
            }
            Ok(Reply::Done)
        };
        send(&replies, &run().unwrap_or_else(|error: io::Error| Reply::Broken(error.to_string())))?;
    }
    Ok(())
}
