//! A worker that runs one case for a debugger. It is the execution that `run` uses, taken a piece at a time, and it
//! goes back by beginning again, which holds for foreign code too.

use super::folder::Files;
use super::serve::gather_output;
use super::{Reply, receive, send};
use crate::Simulation;
use crate::case::{Execution, Limits};
use crate::generated::demands;
use crate::lane::{Lane, explain_violations};
use ironbird_ir::Word;
use ironbird_ir::debug::{Goal, Order, Sight};
use ironbird_ir::interpret::evaluate;
use ironbird_ir::lower::lower;
use ironbird_ir::model::Model;
use ironbird_ir::outcome::{Cause, Fault};
use ironbird_ir::plan::{Case, Plan};
use ironbird_ir::scenario::Scenario;
use ironbird_ir::step::{Problem, Slot, Step, TermId};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::time::{Duration, Instant};

/// How long the worker runs before it tells where it is, and waits to be told to go on.
const STRETCH: Duration = Duration::from_millis(50);

#[derive(Serialize, Deserialize)]
pub(super) struct Request<'a> {
    pub order: Order,
    /// A plan with the same signals and further questions.
    pub questioned: Option<Cow<'a, Plan>>,
    /// Whether each stop goes into the journal, so that a crash can be placed.
    pub is_careful: bool,
}

/// The questions as terms over the running step's memory.
struct Oracle {
    step: Step,
    terms: Vec<Vec<TermId>>,
}

struct Debuggee<'d> {
    case: Case,
    requests: &'d File,
    replies: &'d File,
    files: &'d Files,
    oracle: Oracle,
    /// Those of a mission's phases and events.
    flags: Vec<Slot>,
}

/// How far an execution has served.
enum Served {
    /// The order is for a stop that it has passed.
    Passed(Box<Request<'static>>),
    /// It cannot go on from the stop that it has shown.
    Spent,
    Over(Box<Sight>),
}

pub(super) fn serve(lane: &mut Lane, index: u64, (requests, replies): (&File, &File), files: &Files) -> io::Result<()> {
    let (workload, mut request): (_, Request) = (lane.workload, receive(requests)?);
    let (case, seed) = (workload.cases.get(index), workload.options.seed);
    let (scenario, limits) =
        (&workload.plan.scenarios[case.scenario], Limits { cancel: workload.cancel, timeout: Duration::MAX });
    let simulation: &mut Simulation = match lane.load(scenario.model)? {
        Ok(simulation) => simulation,
        Err(fault) => {
            let mut outcome = fault.clone().into();
            gather_output(files, &mut outcome)?;
            return send(replies, &Reply::Seen(Box::new(Sight { outcome: Some(outcome), ..Sight::default() })));
        }
    };
    let (oracle, flags) = (Oracle::new(workload.plan, case), flags(simulation, scenario));
    let mut debuggee = Debuggee { case, requests, replies, files, oracle, flags };
    send(replies, &Reply::Loaded)?;
    loop {
        let mut execution = Execution::new(simulation, scenario, None, limits);
        execution.begin(case.number, seed);
        let served = debuggee.serve(&mut execution, request)?;
        let mut outcome = execution.finish();
        gather_output(files, &mut outcome)?;
        request = match served {
            Served::Passed(request) => *request,
            Served::Spent => receive(requests)?,
            Served::Over(sight) => {
                explain_violations(simulation, scenario, limits, (case.number, seed), &mut outcome);
                send(replies, &Reply::Seen(Box::new(Sight { outcome: Some(outcome), ..*sight })))?;
                receive(requests)?
            }
        };
    }
}

fn flags(simulation: &Simulation, scenario: &Scenario) -> Vec<Slot> {
    let (model, layout) = (simulation.system.model, &simulation.system.step.layout);
    let programs = scenario.flight.iter().filter_map(|flight| Some(&model.programs[flight.program?]));
    programs.flat_map(|program| program.course().chain(program.flight)).map(|flag| layout.signal(flag)).collect()
}

impl Debuggee<'_> {
    fn serve(&mut self, execution: &mut Execution, mut request: Request<'static>) -> io::Result<Served> {
        loop {
            if let Some(plan) = request.questioned.take() {
                self.oracle = Oracle::new(&plan, self.case);
            }
            if !request.order.from.has_reached(execution.stop()) {
                return Ok(Served::Passed(Box::new(request)));
            }
            if self.pursue(execution, &request)? {
                let (mut sight, memory) = execution.sight();
                let answer = |&question: &usize| Some(self.oracle.answer(question, memory.as_ref()?));
                sight.answers = request.order.questions.iter().map_while(answer).collect();
                if execution.is_over() {
                    return Ok(Served::Over(Box::new(sight)));
                }
                send(self.replies, &Reply::Seen(Box::new(sight)))?;
                if execution.stop().tick == 0 {
                    return Ok(Served::Spent);
                }
            } else {
                send(self.replies, &Reply::Reached(execution.stop()))?;
            }
            request = receive(self.requests)?;
        }
    }

    /// Runs for one stretch, and tells whether that got to the goal or the end.
    fn pursue(&self, execution: &mut Execution, request: &Request) -> io::Result<bool> {
        let (Order { from, goal, .. }, began, mut stride) = (&request.order, Instant::now(), 1u64);
        let mut course: Vec<Word> = Vec::new();
        while !execution.is_over() {
            let here = execution.stop();
            let goal = if here.has_reached(*from) { *goal } else { Goal::Reach(*from) };
            let ticks = match goal {
                Goal::Reach(stop) if here.has_reached(stop) => return Ok(true),
                Goal::Reach(stop) if !request.is_careful => {
                    stop.tick.checked_sub(here.tick + 1).map_or(stride, |more| stride.min(more + 1))
                }
                _ => 1,
            };
            if began.elapsed() > STRETCH {
                return Ok(false);
            } else if request.is_careful {
                send(&self.files.journal, &here)?;
            }
            course.clear();
            course.extend(self.flags.iter().map(|&flag| execution.memory()[flag]));
            execution.resume(here.tick + ticks);
            let (memory, ran) = (execution.memory(), execution.stop().tick - here.tick);
            stride = stride.max(ran.saturating_mul(2));
            let is_there = match goal {
                _ if ran == 0 => false,
                Goal::Condition(question) => self.oracle.holds(question, memory),
                Goal::Turn => self.flags.iter().zip(&course).any(|(&flag, &before)| memory[flag] != before),
                Goal::Reach(_) => false,
            };
            if is_there {
                return Ok(true);
            }
        }
        Ok(true)
    }
}

impl Oracle {
    /// Questions ask nothing of a tick, so this step has the running one's slots.
    fn new(plan: &Plan, case: Case) -> Self {
        let scenario = &plan.scenarios[case.scenario];
        let (model, values): (&Model, _) = (&plan.models[scenario.model], &scenario.questions.values);
        let step = if values.is_empty() { Step::default() } else { lower(model, &demands(plan, scenario.model)) };
        let terms = values.iter().map(|elements| elements.iter().map(|element| step.probes[element]).collect());
        Oracle { terms: terms.collect(), step }
    }

    fn holds(&self, question: usize, memory: &[Word]) -> bool {
        self.terms[question].iter().all(|&term| !matches!(evaluate(&self.step.terms, term, memory), Ok(0)))
    }

    fn answer(&self, question: usize, memory: &[Word]) -> Result<Vec<Word>, Fault> {
        let words = self.terms[question].iter().map(|&term| evaluate(&self.step.terms, term, memory));
        words.collect::<Result<_, _>>().map_err(|trap| {
            let message = match trap.problem {
                Problem::Undefined(undefined) => undefined.to_string(),
                _ => "the index is outside the array".into(),
            };
            Fault { cause: Cause::Arithmetic, message, span: self.step.sites[trap.site].span, tick: None }
        })
    }
}
