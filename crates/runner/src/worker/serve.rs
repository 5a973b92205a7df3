//! The worker's side.

use super::folder::Files;
use super::{Reply, receive, send};
use crate::Options;
use crate::lane::{Lane, Workload};
use ironbird_ir::outcome::{Cause, Outcome};
use ironbird_ir::plan::Plan;
use ironbird_ir::scenario::Scenario;
use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::atomic::AtomicBool;

/// The whole life of a worker process, which talks to [`run`](crate::run) over its standard input and output.
pub fn serve_worker() -> io::Result<()> {
    let (requests, replies) = ironbird_foreign::platform::isolate_worker()?;
    let (plan, options, folder, debugged): (Plan, Options, PathBuf, Option<u64>) = receive(&requests)?;
    let files = Files::open(&folder)?;
    ironbird_foreign::mirror_logs(files.logged.0.try_clone()?);
    // A worker is cancelled by being killed.
    let cancel = AtomicBool::new(false);
    let workload = Workload::new(&plan, &options, &cancel);
    let mut lane = Lane::new(&workload);
    if let Some(case) = debugged {
        let served = super::debuggee::serve(&mut lane, case, (&requests, &replies), &files);
        return served.or_else(|error| send(&replies, &Reply::Broken(error.to_string())));
    }
    while let Ok((batch, variant)) = receive::<(Range<u64>, Option<Scenario>)>(&requests) {
        lane.variant = variant.map(Rc::new);
        let run = || {
            let loaded = lane.load(workload.model_of(batch.start))?.is_ok();
            send(&replies, &Reply::Loaded)?;
            for index in batch {
                let mut outcome = lane.run(index)?;
                gather_output(&files, &mut outcome)?;
                send(&files.journal, &outcome)?;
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

pub(super) fn gather_output(files: &Files, outcome: &mut Outcome) -> io::Result<()> {
    if !outcome.log.is_empty() {
        // The case lived to report its own log.
        files.logged.0.set_len(0)?;
    }
    ironbird_foreign::platform::flush_printed();
    outcome.log.extend(files.take_printed()?);
    Ok(())
}
