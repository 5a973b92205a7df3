//! Runs cases one after another in this process.

use crate::case::{Execution, Limits};
use crate::trace::Trace;
use crate::{Options, Simulation, System, fault, trace_name};
use ironbird_ir::lower::Demands;
use ironbird_ir::outcome::{Fault, Outcome};
use ironbird_ir::plan::{Cases, Plan};
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

/// What the lanes of one process share. A system is compiled when its first case comes up.
pub(crate) struct Workload<'a> {
    pub plan: &'a Plan,
    pub cases: Cases,
    pub options: &'a Options,
    pub cancel: &'a AtomicBool,
    systems: Vec<OnceLock<io::Result<System<'a>>>>,
}

impl<'a> Workload<'a> {
    pub fn new(plan: &'a Plan, options: &'a Options, cancel: &'a AtomicBool) -> Self {
        let systems = plan.models.iter().map(|_| OnceLock::new()).collect();
        Workload { plan, cases: plan.cases(), options, cancel, systems }
    }

    /// The index of a case's model.
    pub fn model_of(&self, case: u64) -> usize {
        self.plan.scenarios[self.cases.get(case).scenario].model
    }

    fn system(&self, index: usize) -> io::Result<&System<'a>> {
        let system = self.systems[index].get_or_init(|| {
            let model = &self.plan.models[index];
            let demands = Demands::of(model, self.plan.scenarios.iter().filter(|scenario| scenario.model == index));
            System::new(model, &demands, self.options.backend)
        });
        system.as_ref().map_err(|error| io::Error::new(error.kind(), error.to_string()))
    }
}

pub(crate) struct Lane<'a, 'b> {
    workload: &'a Workload<'b>,
    /// For each model that has come up: its simulation, or why a foreign part would not load.
    simulations: Vec<Option<Result<Simulation<'a>, Fault>>>,
}

impl<'a, 'b> Lane<'a, 'b> {
    pub fn new(workload: &'a Workload<'b>) -> Self {
        Lane { workload, simulations: workload.plan.models.iter().map(|_| None).collect() }
    }

    /// Compiles a model and loads its foreign parts, unless that has been done.
    pub fn load(&mut self, model: usize) -> io::Result<&mut Result<Simulation<'a>, Fault>> {
        let system = self.workload.system(model)?;
        Ok(self.simulations[model].get_or_insert_with(|| {
            let load =
                |(index, link)| ironbird_foreign::load(link).map_err(|why| fault::in_part(system.model, index, &why));
            let parts: Result<_, _> = system.step.links.iter().enumerate().map(load).collect();
            parts.map(|parts| Simulation::new(system, parts))
        }))
    }

    /// Fails only for what is no fault of the case's, such as a trace that cannot be written.
    pub fn run(&mut self, index: u64) -> io::Result<Outcome> {
        let workload = self.workload;
        let case = workload.cases.get(index);
        let scenario = &workload.plan.scenarios[case.scenario];
        let simulation = match self.load(scenario.model)? {
            Ok(simulation) => simulation,
            Err(fault) => return Ok(fault.clone().into()),
        };
        let mut trace = workload.options.traces.as_ref().map(|folder| {
            let name = trace_name(index, &scenario.case_name(simulation.system.model, case.number));
            Trace::create(&folder.join(name), simulation.system, scenario)
        });
        let limits = Limits { cancel: workload.cancel, timeout: workload.options.timeout };
        let outcome =
            Execution::new(simulation, scenario, trace.as_mut(), limits).run(case.number, workload.options.seed);
        trace.map_or(Ok(()), Trace::close)?;
        Ok(outcome)
    }
}
