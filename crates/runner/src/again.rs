//! Runs chosen cases once more, as for their traces.

use crate::Options;
use crate::lane::Workload;
use crate::schedule::POLL;
use crate::trials::Trials;
use ironbird_ir::STACK_SIZE;
use ironbird_ir::outcome::Outcome;
use ironbird_ir::plan::Plan;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::{io, thread};

/// The outcomes of the cases that ended before `should_stop` said so, in the order given.
pub fn run_again(
    plan: &Plan,
    indices: &[u64],
    options: &Options,
    should_stop: &dyn Fn() -> bool,
) -> io::Result<Vec<Outcome>> {
    let halt = AtomicBool::new(should_stop());
    let workload = &Workload::new(plan, options, &halt);
    let (sender, ended) = mpsc::channel();
    let work = move || {
        let mut trials = Trials::new(workload);
        for &index in indices.iter().take_while(|_| !workload.cancel.load(Ordering::Relaxed)) {
            let _ = sender.send(trials.run(index, None));
        }
    };
    thread::scope(|scope| {
        thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work)?;
        let mut outcomes = Vec::new();
        while !should_stop() {
            match ended.recv_timeout(POLL) {
                Ok(outcome) => outcomes.push(outcome),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        halt.store(true, Ordering::Relaxed);
        outcomes.into_iter().collect()
    })
}
