//! Runs variants of a plan's scenarios one at a time, on systems that are compiled once.

use crate::Options;
use crate::lane::{Lane, Workload};
use crate::worker::Supervisor;
use ironbird_ir::outcome::Outcome;
use ironbird_ir::plan::Plan;
use ironbird_ir::scenario::Scenario;
use std::io;
use std::rc::Rc;
use std::sync::atomic::AtomicBool;

/// Runs a variant in place of the scenario whose first case has this index. The variant has one case, and may differ
/// in its name, its swept values and which of a flight's cases it is.
pub type Trial<'a> = dyn FnMut(u64, &Scenario) -> io::Result<Outcome> + 'a;

/// Lends `work` the means to run trials on this thread, or in one worker process.
pub fn with_trials<T>(plan: &Plan, options: &Options, cancel: &AtomicBool, work: impl FnOnce(&mut Trial) -> T) -> T {
    let workload = &Workload::new(plan, options, cancel);
    let (mut lane, mut supervisor) = (Lane::new(workload), Supervisor::new(workload));
    work(&mut |index, variant| {
        if workload.is_foreign(index) {
            supervisor.variant = Some(variant.clone());
            return supervisor.run(index..index + 1).map(|mut outcomes| outcomes.pop().unwrap_or_default());
        }
        lane.variant = Some(Rc::new(variant.clone()));
        lane.run(index)
    })
}
