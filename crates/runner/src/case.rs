//! Carries out a scenario's instructions for one case, and reaches its verdict.

mod vectors;

use crate::pilot::Pilot;
use crate::trace::Trace;
use crate::{Simulation, Stimulus, fault, judge};
use ironbird_diagnostic::Span;
use ironbird_ir::Word;
use ironbird_ir::mission::{Flight, Log};
use ironbird_ir::model::{ExprId, Role, SignalId};
use ironbird_ir::outcome::{Cause, Fault, Outcome, StepOutcome, StepStatus, Verdict};
use ironbird_ir::scenario::{Action, Scenario};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Roughly how many words a system works through between two looks at the clock: a few milliseconds' worth.
const SLICE_WORK: u64 = 1 << 23;

/// Why a case ended before its last instruction.
pub(crate) enum Halt {
    Fault(Fault),
    Cancelled,
    /// A wait timed out, or an assumption did not hold.
    GaveUp,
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
    /// The instruction being carried out.
    counter: usize,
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
        let steps = Vec::with_capacity(scenario.instructions.len());
        Execution {
            simulation,
            scenario,
            trace,
            limits,
            began: Instant::now(),
            counter: 0,
            pending: false,
            flight: None,
            steps,
        }
    }

    /// Runs the scenario's case of this number to its end.
    pub fn run(mut self, number: u64, run_seed: u64) -> Outcome {
        let halt = self.run_instructions(number, run_seed).err();
        let measures = if halt.is_none() && self.simulation.ticks() > 0 { self.measures() } else { Vec::new() };
        let mut log = Vec::new();
        let judged = self.simulation.judge();
        let finished = self.simulation.finish(&mut log).and(judged.as_ref().map(drop).map_err(Fault::clone));
        let mut requirements = judged.unwrap_or_default();
        let ruled = judge::rule(self.simulation.system.model, self.scenario, &mut requirements);
        let cancelled = matches!(halt, Some(Halt::Cancelled));
        let fault = if let Some(Halt::Fault(fault)) = halt { Some(fault) } else { finished.err() };
        let any = |wanted: fn(StepStatus) -> bool| self.steps.iter().any(|step| wanted(step.status));
        let verdict = if fault.is_some() {
            Verdict::Error
        } else if cancelled {
            Verdict::Cancelled
        } else if any(StepStatus::is_failure) || ruled == Some(Verdict::Failed) {
            Verdict::Failed
        } else if any(|status| status == StepStatus::Unmet) || ruled == Some(Verdict::Inconclusive) {
            Verdict::Inconclusive
        } else if any(|status| status == StepStatus::Passed) || ruled == Some(Verdict::Passed) {
            Verdict::Passed
        } else {
            Verdict::Inconclusive
        };
        let verdict = self.flight.as_ref().map_or(verdict, |log| log.temper(verdict));
        self.flight.iter_mut().filter(|_| verdict == Verdict::Passed).for_each(|log| log.segments = Vec::new());
        let (system, memory) = (self.simulation.system, self.simulation.memory());
        let marks = (0..).zip(&system.model.marks).filter(|&(_, &mark)| memory[system.step.layout.signal(mark)] != 0);
        let marks = marks.map(|(position, _)| position).collect();
        Outcome {
            verdict,
            ticks: self.simulation.ticks(),
            steps: self.steps,
            requirements,
            fault,
            log,
            measures,
            comparison: None,
            marks,
            flight: self.flight,
        }
    }

    fn measures(&self) -> Vec<Word> {
        let (layout, memory) = (&self.simulation.system.step.layout, self.simulation.memory());
        self.scenario.measures.iter().map(|&measure| memory[layout.signal(measure)]).collect()
    }

    fn run_instructions(&mut self, number: u64, run_seed: u64) -> Result<(), Halt> {
        for (signal, word) in self.scenario.swept(number) {
            self.check_range(signal, word, self.scenario.span)?;
            let role = self.simulation.system.model.signals[signal].role;
            // A swept parameter is part of the initial state, as one written in the model is.
            self.pending |= role == Role::Input;
            self.simulation.stimulate(if role == Role::Input {
                Stimulus::Set(signal, word)
            } else {
                Stimulus::Tune(signal, word)
            });
        }
        if let Some(flight) = &self.scenario.flight {
            self.fly(flight, number, run_seed)?;
        }
        while let Some(instruction) = self.scenario.instructions.get(self.counter) {
            self.act(&instruction.action)?;
            self.counter += 1;
        }
        // Also shows a fault in the initial state of a case that never looked at it.
        let initial = self.simulation.initial()?;
        self.trace.iter_mut().for_each(|trace| trace.begin(initial));
        Ok(())
    }

    fn act(&mut self, action: &Action) -> Result<(), Halt> {
        match *action {
            Action::Set { signal, value } => self.give(signal, value, Stimulus::Set)?,
            Action::Tune { signal, value } => self.give(signal, value, Stimulus::Tune)?,
            Action::Inject { signal, value } => self.give(signal, value, Stimulus::Inject)?,
            Action::Clear { signal } => self.stimulate(Stimulus::Clear(signal), None),
            Action::Vectors(ref vectors) => self.vectors(vectors)?,
            Action::Pulse { signal, value } => self.pulse(signal, value)?,
            Action::Let { signal, value } => {
                let word = self.simulation.evaluate(value)?;
                self.record(StepStatus::Done, Some((signal, word)));
                self.simulation.stimulate(Stimulus::Tune(signal, word));
            }
            Action::Assume { condition, .. } => {
                let holds = self.simulation.evaluate(condition)? != 0;
                self.record(if holds { StepStatus::Done } else { StepStatus::Unmet }, None);
                holds.then_some(()).ok_or(Halt::GaveUp)?;
            }
            Action::Note(_) => self.record(StepStatus::Done, None),
            Action::Run { length } => {
                let end = self.simulation.tick_after(length)?;
                self.advance_to(end, None)?;
                self.record(StepStatus::Done, None);
            }
            Action::Check { condition } => {
                let holds = self.simulation.evaluate(condition)? != 0;
                self.record(if holds { StepStatus::Passed } else { StepStatus::Failed }, None);
            }
            Action::Hold { condition, length } => self.hold(condition, length)?,
            Action::Wait { condition, earliest, latest } => self.wait(condition, earliest, latest)?,
        }
        Ok(())
    }

    fn give(&mut self, signal: SignalId, value: ExprId, stimulus: fn(SignalId, Word) -> Stimulus) -> Result<(), Fault> {
        let word = self.simulation.evaluate(value)?;
        let stimulus = stimulus(signal, word);
        if !matches!(stimulus, Stimulus::Inject(..)) {
            self.check_range(signal, word, self.span())?;
        }
        self.stimulate(stimulus, Some((signal, word)));
        Ok(())
    }

    fn stimulate(&mut self, stimulus: Stimulus, given: Option<(SignalId, Word)>) {
        self.record(StepStatus::Done, given);
        self.simulation.stimulate(stimulus);
        self.pending = true;
    }

    /// Going back is no change that awaits a tick, so a `wait` sees what the pulse's own tick gave.
    fn pulse(&mut self, signal: SignalId, value: ExprId) -> Result<(), Halt> {
        let before = self.simulation.last_set(signal)?;
        self.give(signal, value, Stimulus::Set)?;
        self.advance_to(self.simulation.ticks() + 1, None)?;
        self.simulation.stimulate(Stimulus::Set(signal, before));
        Ok(())
    }

    fn hold(&mut self, condition: ExprId, length: ExprId) -> Result<(), Halt> {
        let end = self.simulation.tick_after(length)?;
        if end == self.simulation.ticks() {
            return Err(self
                .refusal(Cause::Constraint, "a check for no time judges nothing".into(), self.span())
                .into());
        }
        let broken = self.advance_to(end, Some((condition, false)))?;
        self.record(if broken { StepStatus::Failed } else { StepStatus::Passed }, None);
        self.advance_to(end, None).map(drop)
    }

    fn wait(&mut self, condition: ExprId, earliest: Option<ExprId>, latest: ExprId) -> Result<(), Halt> {
        let earliest = earliest.map_or(Ok(0), |earliest| self.simulation.tick_after(earliest))?;
        let latest = self.simulation.tick_after(latest)?;
        let already = !self.pending && self.simulation.evaluate(condition)? != 0;
        if !already && !self.advance_to(latest, Some((condition, true)))? {
            self.simulation.initial()?;
            self.record(StepStatus::TimedOut, None);
            return Err(Halt::GaveUp);
        }
        self.record(if self.simulation.ticks() < earliest { StepStatus::TooEarly } else { StepStatus::Passed }, None);
        Ok(())
    }

    /// Flies a mission's path. The log is kept whatever ends the flight.
    fn fly(&mut self, flight: &Flight, number: u64, run_seed: u64) -> Result<(), Halt> {
        let (model, scenario) = (self.simulation.system.model, self.scenario);
        let Some(program) = flight.program.map(|index| &model.programs[index]) else {
            return Err(self.refusal(Cause::Constraint, "the mission is a draft".into(), self.span()).into());
        };
        let mut pilot = Pilot::new(program, flight, scenario.flight_case(number), scenario.case_seed(run_seed, number));
        let mut fly = || {
            pilot.prepare(self.simulation, |signal| scenario.sweeps.iter().any(|sweep| sweep.target == signal))?;
            while let Some(wake) = pilot.act(self.simulation)? {
                self.advance_to(wake, Some((program.alarmed, true)))?;
            }
            Ok(())
        };
        let flown = fly();
        let faulted = if let Err(Halt::Fault(fault)) = &flown { fault.tick } else { None };
        self.flight = Some(Box::new(pilot.finish(self.simulation.ticks().max(faulted.unwrap_or(0)))));
        flown
    }

    /// Runs up to a tick, and tells whether `stop` ended it, there or earlier.
    fn advance_to(&mut self, end: u64, stop: Option<(ExprId, bool)>) -> Result<bool, Halt> {
        let slice = (SLICE_WORK / self.simulation.memory().len() as u64).max(1);
        loop {
            let now = self.simulation.ticks();
            if now == end {
                return Ok(false);
            }
            self.pending = false;
            let ticks = (end - now).min(slice);
            let stopped = match &mut self.trace {
                Some(trace) => trace.follow(self.simulation, ticks, stop)?,
                None => self.simulation.advance(ticks, stop)?,
            };
            self.keep_to_limits()?;
            if stopped {
                return Ok(true);
            }
        }
    }

    fn keep_to_limits(&self) -> Result<(), Halt> {
        if self.limits.cancel.load(Ordering::Relaxed) {
            return Err(Halt::Cancelled);
        }
        if self.began.elapsed() > self.limits.timeout {
            return Err(self.refusal(Cause::Timeout, fault::too_slow(self.limits.timeout), self.span()).into());
        }
        Ok(())
    }

    fn check_range(&self, id: SignalId, word: Word, span: Span) -> Result<(), Fault> {
        let outside = fault::outside_range(self.simulation.system.model, id, word);
        outside.map_or(Ok(()), |message| Err(self.refusal(Cause::Range, message, span)))
    }

    fn span(&self) -> Span {
        self.scenario.instructions.get(self.counter).map_or(self.scenario.span, |instruction| instruction.span)
    }

    fn refusal(&self, cause: Cause, message: String, span: Span) -> Fault {
        Fault { cause, message, span, tick: Some(self.simulation.ticks()) }
    }

    /// `given` is a stimulus's target and value, which memory does not show yet.
    fn record(&mut self, status: StepStatus, given: Option<(SignalId, Word)>) {
        let (layout, memory) = (&self.simulation.system.step.layout, self.simulation.memory());
        let observed = self.scenario.instructions[self.counter].observed.iter().map(|&signal| match given {
            Some((target, word)) if target == signal => word,
            _ => memory[layout.signal(signal)],
        });
        let (instruction, tick) = (self.counter as u32, self.simulation.ticks());
        self.steps.push(StepOutcome {
            instruction,
            status,
            tick,
            observed: observed.collect(),
            mismatches: Vec::new(),
        });
    }
}
