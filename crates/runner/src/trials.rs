//! Runs cases, or variants of them, one at a time, on systems that are compiled once.

use crate::Options;
use crate::lane::{Lane, Workload};
use crate::worker::Supervisor;
use ironbird_ir::outcome::Outcome;
use ironbird_ir::plan::Plan;
use ironbird_ir::scenario::Scenario;
use std::io;
use std::rc::Rc;
use std::sync::atomic::AtomicBool;

/// Runs a variant in place of a scenario. The index is that of its first case, plus the repeat's. The variant may differ
/// in its name, its swept values and which of a flight's cases it is.
pub type Trial<'a> = dyn FnMut(u64, &Scenario) -> io::Result<Outcome> + 'a;

/// Lends `work` the means to run trials.
pub fn with_trials<T>(plan: &Plan, options: &Options, cancel: &AtomicBool, work: impl FnOnce(&mut Trial) -> T) -> T {
    let workload = Workload::new(plan, options, cancel);
    let mut trials = Trials::new(&workload);
    work(&mut |index, variant| trials.run(index, Some(Rc::new(variant.clone()))))
}

/// Runs single cases on this thread or, if they are foreign, in one worker process.
pub(crate) struct Trials<'a, 'b> {
    pub lane: Lane<'a, 'b>,
    supervisor: Supervisor<'a, 'b>,
}

impl<'a, 'b> Trials<'a, 'b> {
    pub fn new(workload: &'a Workload<'b>) -> Self {
        Trials { lane: Lane::new(workload), supervisor: Supervisor::new(workload) }
    }

    /// A variant runs in place of the case's scenario.
    pub fn run(&mut self, index: u64, variant: Option<Rc<Scenario>>) -> io::Result<Outcome> {
        if self.lane.workload.is_foreign(index) {
            self.supervisor.variant = variant.map(Rc::unwrap_or_clone);
            return Ok(self.supervisor.run(index..index + 1)?.pop().unwrap_or_default());
        }
        self.lane.variant = variant;
        let outcome = self.lane.run(index);
        // The caller can then change it without a copy.
        self.lane.variant = None;
        outcome
    }
}
