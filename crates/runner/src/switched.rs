//! Runs a plan's cases under many values of some locals, as for the selectors of seeded faults.

use crate::Options;
use crate::lane::Workload;
use crate::trials::Trials;
use ironbird_ir::model::SignalId;
use ironbird_ir::outcome::Outcome;
use ironbird_ir::plan::Plan;
use ironbird_ir::scenario::{Sweep, SweepValues};
use ironbird_ir::{STACK_SIZE, Value};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::{io, panic, thread};

/// Runs the case of an index, with some of the selectors at these values and the others at 0.
pub type RunCase<'a> = &'a mut dyn FnMut(u64, &[(SignalId, Value)]) -> io::Result<Outcome>;

/// Calls `trial` for each number below `count`, with the means to run cases, and gives the results in order.
/// The plan has one model. A case keeps its number, and so its seed, whatever is selected.
pub fn run_switched<T: Send>(
    mut plan: Plan,
    (selectors, count): (BTreeSet<SignalId>, usize),
    options: &Options,
    cancel: &AtomicBool,
    trial: &(dyn Fn(usize, RunCase) -> io::Result<T> + Sync),
) -> io::Result<Vec<T>> {
    let scenarios = plan.scenarios.clone();
    // A local that some scenario sweeps is no constant.
    if let Some(first) = plan.scenarios.first_mut() {
        first.sweeps.extend(selectors.into_iter().map(|selector| sweep(&(selector, Value::Int(0)))));
    }
    let (workload, next) = (Workload::new(&plan, options, cancel), AtomicUsize::new(0));
    let work = || -> io::Result<Vec<(usize, T)>> {
        let (mut trials, mut variants) =
            (Trials::new(&workload), Vec::from_iter(scenarios.iter().cloned().map(Rc::new)));
        trials.lane.explains = false;
        let mut run_case = |index, selected: &[(SignalId, Value)]| {
            let scenario = workload.cases.get(index).scenario;
            let sweeps = &mut Rc::make_mut(&mut variants[scenario]).sweeps;
            sweeps.splice(scenarios[scenario].sweeps.len().., selected.iter().map(sweep));
            trials.run(index, Some(variants[scenario].clone()))
        };
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&next| next < count);
        numbers.map(|number| Ok((number, trial(number, &mut run_case)?))).collect()
    };
    let mut results = Vec::new();
    thread::scope(|scope| -> io::Result<()> {
        let spawn = |_| thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work);
        for thread in (0..options.jobs.min(count)).map(spawn).collect::<io::Result<Vec<_>>>()? {
            results.extend(thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic))?);
        }
        Ok(())
    })?;
    results.sort_by_key(|&(number, _)| number);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

fn sweep(&(target, value): &(SignalId, Value)) -> Sweep {
    Sweep { target, values: SweepValues::List(vec![value]) }
}
