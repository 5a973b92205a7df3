//! Runs a plan's cases under many values of one local, as for the selector of seeded faults.

use crate::case::{Execution, Limits};
use crate::generated::demands;
use crate::lane::Workload;
use crate::worker::Supervisor;
use crate::{Options, Simulation, System};
use ironbird_ir::model::SignalId;
use ironbird_ir::outcome::Outcome;
use ironbird_ir::plan::Plan;
use ironbird_ir::scenario::{Scenario, Sweep, SweepValues};
use ironbird_ir::{STACK_SIZE, Value};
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
    let (model, cases, next) = (&plan.models[0], plan.cases(), AtomicUsize::new(0));
    let system =
        model.foreign.is_empty().then(|| System::new(model, &demands(&plan, 0), options.backend)).transpose()?;
    let work = || -> io::Result<Vec<(usize, T)>> {
        let (mut own, limits) = (plan.clone(), Limits { cancel, timeout: options.timeout });
        let mut simulation = system.as_ref().map(|system| Simulation::new(system, Vec::new()));
        let values = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&value| value < count);
        let run = |value| {
            let result = if let Some(simulation) = &mut simulation {
                trial(&mut |index| {
                    let case = cases.get(index);
                    let scenario = &mut own.scenarios[case.scenario];
                    select(scenario, value);
                    Ok(Execution::new(simulation, scenario, None, limits).run(case.number, options.seed))
                })
            } else {
                own.scenarios.iter_mut().for_each(|scenario| select(scenario, value));
                let workload = Workload::new(&own, options, cancel);
                let mut supervisor = Supervisor::new(&workload);
                trial(&mut |index| Ok(supervisor.run(index..index + 1)?.pop().unwrap_or_default()))
            };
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
