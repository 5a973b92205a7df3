//! One case as a program that can be carried out an instruction or a tick at a time.

mod act;
mod activity;
mod advance;
mod background;
mod finish;
mod flight;
mod flow;
mod inspect;
mod vectors;

use crate::trace::Trace;
use crate::{Simulation, Stimulus, fault};
use activity::Activity;
use background::Background;
use flow::Flow;
use ironbird_diagnostic::Span;
use ironbird_ir::Word;
use ironbird_ir::mission::Log;
use ironbird_ir::model::{Role, SignalId};
use ironbird_ir::outcome::{Cause, Fault, Outcome, StepOutcome, StepStatus};
use ironbird_ir::scenario::{Instruction, Scenario};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

/// Why an instruction did not reach its end.
pub(crate) enum Halt {
    Fault(Fault),
    Cancelled,
    /// A wait timed out, an assumption did not hold, or a setup failed.
    GaveUp,
    /// It has reached the tick that [`Execution::resume`] was given, and can go on.
    Paused,
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Halt::Fault(fault)
    }
}

/// What can end a case from outside.
#[derive(Clone, Copy)]
pub(crate) struct Limits<'a> {
    pub cancel: &'a AtomicBool,
    pub timeout: Duration,
}

pub(crate) struct Execution<'a, 'b> {
    simulation: &'b mut Simulation<'a>,
    scenario: &'b Scenario,
    trace: Option<&'b mut Trace>,
    limits: Limits<'b>,
    began: Instant,
    flow: Flow,
    /// What remains of the present instruction, if that is paused.
    activity: Option<Activity<'b>>,
    background: Background<'b>,
    /// Nothing runs after this tick.
    pause: u64,
    /// The tick at which it paused also met the condition that it was running to.
    has_stopped: bool,
    /// Whether a stimulus still awaits its first tick.
    pending: bool,
    steps: Vec<StepOutcome>,
    flight: Option<Box<Log>>,
}

impl<'a, 'b> Execution<'a, 'b> {
    pub fn new(
        simulation: &'b mut Simulation<'a>,
        scenario: &'b Scenario,
        trace: Option<&'b mut Trace>,
        limits: Limits<'b>,
    ) -> Self {
        simulation.reset(scenario.rig);
        if trace.is_some() {
            simulation.keep_initial();
        }
        Execution {
            simulation,
            scenario,
            trace,
            limits,
            began: Instant::now(),
            flow: Flow::default(),
            activity: None,
            background: Background::default(),
            pause: u64::MAX,
            has_stopped: false,
            pending: false,
            steps: Vec::with_capacity(scenario.instructions.len()),
            flight: None,
        }
    }

    /// Runs the scenario's case of this number to its end.
    pub fn run(mut self, number: u64, run_seed: u64) -> Outcome {
        self.begin(number, run_seed);
        while !self.is_over() {
            self.resume(u64::MAX);
        }
        self.finish()
    }

    /// Makes this the scenario's case of this number. No tick runs.
    pub fn begin(&mut self, number: u64, run_seed: u64) {
        if !self.simulation.system.model.faults.is_empty() {
            self.simulation.seed_faults(self.scenario.case_seed(run_seed, number), number % self.scenario.repeats);
        }
        if let Err(fault) = self.give_swept(number).and_then(|()| self.board(number, run_seed)) {
            self.flow.fail_to_begin(fault);
            self.pass_over_skipped();
        }
    }

    pub fn is_over(&self) -> bool {
        self.activity.is_none() && self.instruction().is_none()
    }

    /// Carries out the present instruction, or a mission's flight, until it ends or the later tick `pause` has run.
    pub fn resume(&mut self, pause: u64) {
        self.pause = pause;
        let result = match (self.activity.take(), self.instruction()) {
            (Some(activity), _) => self.carry_on(activity),
            (None, Some(instruction)) => self.act(&instruction.action),
            (None, None) => return,
        };
        if !matches!(result, Err(Halt::Paused)) {
            self.move_on(result);
        }
    }

    fn instruction(&self) -> Option<&'b Instruction> {
        self.scenario.instructions.get(self.flow.counter)
    }

    fn give_swept(&mut self, number: u64) -> Result<(), Fault> {
        for (signal, word) in self.scenario.swept(number) {
            self.check_range(signal, word, self.scenario.span)?;
            let is_input = self.simulation.system.model.signals[signal].role == Role::Input;
            // A swept parameter is part of the initial state, as one written in the model is.
            self.pending |= is_input;
            self.simulation.stimulate(if is_input {
                Stimulus::Set(signal, word)
            } else {
                Stimulus::Tune(signal, word)
            });
        }
        Ok(())
    }

    fn check_range(&self, id: SignalId, word: Word, span: Span) -> Result<(), Fault> {
        let outside = fault::outside_range(self.simulation.system.model, id, word);
        outside.map_or(Ok(()), |message| Err(self.refusal(Cause::Range, message, span)))
    }

    fn span(&self) -> Span {
        self.instruction().map_or(self.scenario.span, |instruction| instruction.span)
    }

    fn refusal(&self, cause: Cause, message: String, span: Span) -> Fault {
        Fault { cause, message, span, tick: Some(self.simulation.ticks()) }
    }

    /// `given` is a stimulus's target and value, which memory does not show yet.
    fn record(&mut self, status: StepStatus, given: Option<(SignalId, Word)>) {
        let (system, memory) = (self.simulation.system, self.simulation.memory());
        let observed = self.scenario.instructions[self.flow.counter].observed.iter().map(|&signal| match given {
            Some((target, word)) if target == signal => word,
            _ => memory[system.slot(signal)],
        });
        self.record_with(status, observed.collect());
    }

    fn record_with(&mut self, status: StepStatus, observed: Vec<Word>) {
        let (instruction, tick) = (self.flow.counter as u32, self.simulation.ticks());
        self.steps.push(StepOutcome { instruction, status, tick, observed, mismatches: Vec::new() });
    }
}
