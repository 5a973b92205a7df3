//! Runs a plan's cases under many values of one local, as for the selector of seeded faults.

use crate::Options;
use crate::lane::Workload;
use crate::trials::Trials;
use ironbird_ir::model::SignalId;
use ironbird_ir::outcome::Outcome;
use ironbird_ir::plan::Plan;
use ironbird_ir::scenario::{Scenario, Sweep, SweepValues};
use ironbird_ir::{STACK_SIZE, Value};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::{io, panic, thread};

/// Runs the case of an index.
pub type RunCase<'a> = &'a mut dyn FnMut(u64) -> io::Result<Outcome>;

/// Calls `trial` for each value below `count`, with the means to run cases under it, and gives the results in order.
/// The plan has one model. A case keeps its number, and so its seed, under every value.
pub fn run_switched<T: Send>(
    mut plan: Plan,
    (selector, count): (SignalId, usize),
    options: &Options,
    cancel: &AtomicBool,
    trial: &(dyn Fn(RunCase) -> io::Result<T> + Sync),
) -> io::Result<Vec<T>> {
    let sweep = Sweep { target: selector, values: SweepValues::List(vec![Value::Int(0)]) };
    plan.scenarios.iter_mut().for_each(|scenario| scenario.sweeps.push(sweep.clone()));
    let (workload, next) = (Workload::new(&plan, options, cancel), AtomicUsize::new(0));
    let work = || -> io::Result<Vec<(usize, T)>> {
        let (mut trials, mut variants) =
            (Trials::new(&workload), Vec::from_iter(plan.scenarios.iter().cloned().map(Rc::new)));
        trials.lane.explains = false;
        let values = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&value| value < count);
        let run = |value| {
            let result = trial(&mut |index| {
                let variant = &mut variants[workload.cases.get(index).scenario];
                select(Rc::make_mut(variant), value);
                trials.run(index, Some(variant.clone()))
            });
            result.map(|result| (value, result))
        };
        values.map(run).collect()
    };
    let mut results = Vec::new();
    thread::scope(|scope| -> io::Result<()> {
        let spawn = |_| thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work);
        for thread in (0..options.jobs.min(count)).map(spawn).collect::<io::Result<Vec<_>>>()? {
            results.extend(thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic))?);
        }
        Ok(())
    })?;
    results.sort_by_key(|&(value, _)| value);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

fn select(scenario: &mut Scenario, value: usize) {
    if let Some(Sweep { values: SweepValues::List(values), .. }) = scenario.sweeps.last_mut() {
        values[0] = Value::Int(value as i64);
    }
}
