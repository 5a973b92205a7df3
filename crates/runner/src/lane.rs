//! Runs cases one after another in this process.

use crate::case::{Execution, Limits};
use crate::compare::{Compare, Outputs, Recorder, Recording};
use crate::frames::FrameLog;
use crate::generated::demands;
use crate::trace::Trace;
use crate::watch::Watch;
use crate::{Options, Simulation, System, fault, trace_name};
use ironbird_ir::outcome::{Cause, Fault, Outcome};
use ironbird_ir::plan::{Cases, Plan};
use ironbird_ir::scenario::Scenario;
use std::io;
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

/// What the lanes of one process share. A system is compiled when its first case comes up.
pub(crate) struct Workload<'a> {
    pub plan: &'a Plan,
    pub cases: Cases,
    pub options: &'a Options,
    pub cancel: &'a AtomicBool,
    systems: Vec<OnceLock<io::Result<System<'a>>>>,
    outputs: Vec<OnceLock<Arc<Outputs>>>,
    /// The same cases in SIL, if they are compared with these.
    sil: Option<Box<Workload<'a>>>,
}

impl<'a> Workload<'a> {
    pub fn new(plan: &'a Plan, options: &'a Options, cancel: &'a AtomicBool) -> Self {
        let systems = plan.models.iter().map(|_| OnceLock::new()).collect();
        let outputs = plan.models.iter().map(|_| OnceLock::new()).collect();
        let sil = options.compare.as_ref().and_then(Compare::sil);
        let sil = sil.map(|(plan, options)| Box::new(Workload::new(plan, options, cancel)));
        Workload { plan, cases: plan.cases(), options, cancel, systems, outputs, sil }
    }

    /// Whether a case runs foreign code, and so belongs in a worker process.
    pub fn is_foreign(&self, case: u64) -> bool {
        !self.plan.models[self.model_of(case)].foreign.is_empty() || self.sil.iter().any(|sil| sil.is_foreign(case))
    }

    pub fn outputs(&self, model: usize) -> io::Result<&Arc<Outputs>> {
        let system = self.system(model)?;
        Ok(self.outputs[model].get_or_init(|| Arc::new(Outputs::of(system))))
    }

    /// The index of a case's model.
    pub fn model_of(&self, case: u64) -> usize {
        self.plan.scenarios[self.cases.get(case).scenario].model
    }

    fn system(&self, index: usize) -> io::Result<&System<'a>> {
        let system = self.systems[index]
            .get_or_init(|| System::new(&self.plan.models[index], &demands(self.plan, index), self.options.backend));
        system.as_ref().map_err(|error| io::Error::new(error.kind(), error.to_string()))
    }
}

pub(crate) struct Lane<'a, 'b> {
    pub workload: &'a Workload<'b>,
    pub sil: Option<Box<Lane<'a, 'b>>>,
    /// For each model that has come up: its simulation, or why a foreign part would not load.
    simulations: Vec<Option<Result<Simulation<'a>, Fault>>>,
    /// Runs in place of the plan's scenario.
    pub variant: Option<Rc<Scenario>>,
    /// Whether a case that violates a requirement runs again, for the values at the violation.
    pub explains: bool,
    watch: Watch,
}

impl<'a, 'b> Lane<'a, 'b> {
    pub fn new(workload: &'a Workload<'b>) -> Self {
        let sil = workload.sil.as_deref().map(|sil| Box::new(Lane::new(sil)));
        Lane {
            workload,
            sil,
            variant: None,
            explains: true,
            watch: Watch::new(),
            simulations: workload.plan.models.iter().map(|_| None).collect(),
        }
    }

    /// Compiles a model and loads its foreign parts, unless that has been done.
    pub fn load(&mut self, model: usize) -> io::Result<&mut Result<Simulation<'a>, Fault>> {
        self.sil.iter_mut().try_for_each(|sil| sil.load(model).map(drop))?;
        let (system, robustness) = (self.workload.system(model)?, self.workload.options.robustness);
        Ok(self.simulations[model].get_or_insert_with(|| {
            let load =
                |(index, link)| ironbird_foreign::load(link).map_err(|why| fault::in_part(system.model, index, &why));
            let parts: Result<_, Fault> = system.step.links.iter().enumerate().map(load).collect();
            let mut simulation = Simulation::new(system, parts?);
            // A foreign part may not do the same twice, so its case cannot run again to be explained.
            if robustness || !system.step.links.is_empty() {
                simulation.judge.iter_mut().for_each(|judge| judge.sample_every_tick(robustness));
            }
            Ok(simulation)
        }))
    }

    /// Fails only for what is no fault of the case's, such as a trace that cannot be written.
    pub fn run(&mut self, index: u64) -> io::Result<Outcome> {
        match &self.workload.options.compare {
            Some(compare) => compare.run(self, index),
            None => self.execute(index),
        }
    }

    /// Runs a case in this lane's own profile, and keeps its outputs.
    pub fn record(&mut self, index: u64) -> io::Result<(Outcome, Recording)> {
        let model = self.workload.model_of(index);
        let outputs = self.workload.outputs(model)?;
        let fresh = || Recorder::new(outputs.clone());
        self.load(model)?.iter_mut().for_each(|simulation| simulation.recorder = Some(fresh()));
        let outcome = self.execute(index)?;
        let recorder = self.load(model)?.as_mut().ok().and_then(|simulation| simulation.recorder.take());
        Ok((outcome, recorder.unwrap_or_else(fresh).close()?))
    }

    fn execute(&mut self, index: u64) -> io::Result<Outcome> {
        let workload = self.workload;
        let case = workload.cases.get(index);
        let (variant, explains) = (self.variant.clone(), self.explains);
        let scenario = variant.as_deref().unwrap_or(&workload.plan.scenarios[case.scenario]);
        let Options { traces, failure_traces, .. } = workload.options;
        let is_watched = traces.is_none() && failure_traces.is_some() && workload.is_foreign(index);
        let allowance = is_watched.then(|| self.watch.begin());
        let folder = traces.as_ref().or(failure_traces.as_ref().filter(|_| allowance.is_some_and(|it| it.covers(1))));
        let simulation = match self.load(scenario.model)? {
            Ok(simulation) => simulation,
            Err(fault) => return Ok(fault.clone().into()),
        };
        let mut trace = folder.map(|folder| {
            let name = trace_name(index, &scenario.case_name(simulation.system.model, case.number));
            Trace::create(&folder.join(name), workload.options.trace_format, simulation.system, scenario, allowance)
        });
        if let Some(logs) = &workload.options.frames {
            let system = simulation.system;
            let name = trace_name(index, &scenario.case_name(system.model, case.number));
            simulation.frames =
                system.model.buses.iter().map(|bus| FrameLog::create(logs, &name, system, bus)).collect();
        }
        let limits = Limits { cancel: workload.cancel, timeout: workload.options.timeout };
        let mut outcome =
            Execution::new(simulation, scenario, trace.as_mut(), limits).run(case.number, workload.options.seed);
        std::mem::take(&mut simulation.frames).into_iter().try_for_each(FrameLog::close)?;
        if explains {
            explain_violations(simulation, scenario, limits, (case.number, workload.options.seed), &mut outcome);
        }
        match (trace, allowance) {
            (Some(trace), Some(allowance)) => trace.close_if(|values| self.watch.end(allowance, &outcome, values)),
            (None, Some(allowance)) => _ = self.watch.end(allowance, &outcome, None),
            (trace, None) => trace.map_or(Ok(()), Trace::close)?,
        }
        Ok(outcome)
    }
}

/// Runs a case again if its violations lack their values.
pub(crate) fn explain_violations(
    simulation: &mut Simulation,
    scenario: &Scenario,
    limits: Limits,
    (number, run_seed): (u64, u64),
    outcome: &mut Outcome,
) {
    let timed_out = outcome.fault.as_ref().is_some_and(|fault| fault.cause == Cause::Timeout);
    if !timed_out && simulation.judge.as_mut().is_some_and(|judge| judge.explain_next(&mut outcome.requirements)) {
        let recorder = simulation.recorder.take();
        let again = Execution::new(simulation, scenario, None, limits).run(number, run_seed);
        (outcome.requirements, simulation.recorder) = (again.requirements, recorder);
    }
}
