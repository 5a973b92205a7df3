//! The state of one running system, from its initialisation through its ticks.

mod faults;
mod stimuli;

pub use stimuli::Stimulus;

use crate::System;
use crate::compare::Recorder;
use crate::fault;
use crate::frames::FrameLog;
use crate::judge::Judge;
use ironbird_codegen::Setup;
use ironbird_ir::foreign::{Failed, Part};
use ironbird_ir::interpret::{evaluate, execute};
use ironbird_ir::judgement::Judgement;
use ironbird_ir::model::{ExprId, InstanceId, RigId};
use ironbird_ir::outcome::{Cause, Fault};
use ironbird_ir::step::Trap;
use ironbird_ir::{Word, format_duration};

/// Initial values depend on every `tune` ahead of the first tick, so they are worked out as late as possible.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Fresh,
    Initialised,
    /// Initialised, and tuned since.
    Outdated,
    Running,
}

pub struct Simulation<'a> {
    pub system: &'a System<'a>,
    memory: Vec<Word>,
    parts: Vec<Box<dyn Part>>,
    rig: Option<RigId>,
    stage: Stage,
    /// The stimuli ahead of the first tick, to apply again if the system is initialised again.
    early: Vec<Stimulus>,
    /// The memory as initialised, before any stimulus, if [`Self::keep_initial`] asked for it.
    initial: Option<Vec<Word>>,
    derived: bool,
    prepared: bool,
    /// The tick that a fault has left half done.
    halted: Option<u64>,
    enablings: faults::Enablings,
    /// Gets the outputs of every tick.
    pub(crate) recorder: Option<Recorder>,
    /// Get the frames of every tick.
    pub(crate) frames: Vec<FrameLog<'a>>,
    pub(crate) judge: Option<Judge<'a>>,
}

impl<'a> Simulation<'a> {
    /// `parts` are the step's links, loaded.
    pub fn new(system: &'a System<'a>, parts: Vec<Box<dyn Part>>) -> Self {
        let memory = system.step.image.clone();
        let (stage, early) = (Stage::Fresh, Vec::new());
        Simulation {
            system,
            memory,
            parts,
            rig: None,
            stage,
            early,
            initial: None,
            derived: false,
            prepared: false,
            halted: None,
            enablings: faults::Enablings::default(),
            recorder: None,
            frames: Vec::new(),
            judge: Judge::new(system),
        }
    }

    /// Begins a case.
    pub fn reset(&mut self, rig: Option<RigId>) {
        (self.rig, self.halted) = (rig, None);
        self.early.clear();
        self.wipe();
    }

    fn wipe(&mut self) {
        self.memory.copy_from_slice(&self.system.step.image);
        self.memory[self.system.step.layout.rig] = self.rig.map_or(0, |rig| rig.index() as Word + 1);
        (self.stage, self.derived, self.prepared) = (Stage::Fresh, false, false);
    }

    pub fn keep_initial(&mut self) {
        self.initial = Some(Vec::new());
    }

    /// The memory at time 0. Empty without [`Self::keep_initial`].
    pub fn initial(&mut self) -> Result<&[Word], Fault> {
        self.initialise()?;
        Ok(self.initial.as_deref().unwrap_or_default())
    }

    pub fn memory(&self) -> &[Word] {
        &self.memory
    }

    /// A copy of the memory as a check would see it. Only before the first tick does this change the simulation.
    pub(crate) fn peek(&mut self) -> Option<Vec<Word>> {
        self.initialise().ok()?;
        let mut memory = self.memory.clone();
        if !self.derived {
            // What is wrong with the parameters shows in the next tick.
            let _ = self.system.set_up(Setup::Derive, &mut memory, &mut self.parts);
        }
        Some(memory)
    }

    /// In nanoseconds.
    pub fn time(&self) -> i64 {
        self.memory[self.system.step.layout.time] as i64
    }

    pub fn ticks(&self) -> u64 {
        (self.time() / self.system.model.tick) as u64
    }

    /// Puts one of the step's restartable parts back in its initial state, unless no tick has moved it yet.
    pub fn restart(&mut self, part: InstanceId) -> Result<(), Fault> {
        if self.stage != Stage::Running {
            return Ok(());
        }
        self.derive()?;
        let step = &self.system.step;
        execute(&step.terms, &step.restarts[&part], &mut self.memory, &mut self.parts).map_err(|trap| self.fault(trap))
    }

    fn derive(&mut self) -> Result<(), Fault> {
        if !self.derived {
            self.set_up(Setup::Derive)?;
            self.derived = true;
        }
        Ok(())
    }

    /// Between two `tune` steps the parameters need not agree yet. Derivation ends with the constraints,
    /// so every value is there, and the next tick checks them again.
    fn derive_leniently(&mut self) -> Result<(), Fault> {
        self.derive().or_else(|fault| if fault.cause == Cause::Constraint { Ok(()) } else { Err(fault) })
    }

    fn initialise(&mut self) -> Result<(), Fault> {
        if self.stage == Stage::Outdated {
            self.wipe();
            self.replay(true);
        }
        if self.stage == Stage::Fresh {
            self.derive()?;
            self.set_up(Setup::Initialise)?;
            if let Some(initial) = &mut self.initial {
                initial.clone_from(&self.memory);
            }
            self.stage = Stage::Initialised;
            self.replay(false);
        }
        Ok(())
    }

    fn set_up(&mut self, setup: Setup) -> Result<(), Fault> {
        self.system.set_up(setup, &mut self.memory, &mut self.parts).map_err(|trap| self.fault(trap))
    }

    fn fault(&mut self, trap: Trap) -> Fault {
        fault::explain(self.system, trap, &self.memory, self.ticks(), &mut self.parts)
    }

    /// The value now of an expression among the step's probes.
    pub fn evaluate(&mut self, expr: ExprId) -> Result<Word, Fault> {
        let step = &self.system.step;
        let term = step.probes[&expr];
        if let Some(word) = step.terms.as_const(term) {
            return Ok(word);
        }
        if !step.terms[term].is_static {
            self.initialise()?;
        }
        self.derive_leniently()?;
        evaluate(&step.terms, term, &self.memory).map_err(|trap| self.fault(trap))
    }

    fn tell_parts(&mut self, call: impl Fn(&mut dyn Part, &mut [Word]) -> Result<(), Failed>) -> Result<(), Fault> {
        match self.parts.iter_mut().position(|part| call(&mut **part, &mut self.memory).is_err()) {
            Some(index) => Err(fault::of_part(self.system, index, self.ticks(), &mut self.parts)),
            None => Ok(()),
        }
    }

    /// The tick that lies a length of time ahead.
    pub fn tick_after(&mut self, length: ExprId) -> Result<u64, Fault> {
        let model = self.system.model;
        let time = self.evaluate(length)? as i64;
        let problem = match self.time().checked_add(time) {
            _ if time < 0 => "is negative".into(),
            _ if time % model.tick != 0 => format!("is not a multiple of the tick, {}", format_duration(model.tick)),
            None => "reaches past the last time that can be counted, 292 years".into(),
            Some(end) => return Ok((end / model.tick) as u64),
        };
        let message = format!("{} {problem}", format_duration(time));
        Err(Fault { cause: Cause::Constraint, message, span: model.exprs[length].span, tick: Some(self.ticks()) })
    }

    fn prepare(&mut self) -> Result<(), Fault> {
        self.initialise()?;
        self.stage = Stage::Running;
        if !self.prepared {
            self.derive()?;
            self.tell_parts(|part, memory| part.tune(memory))?;
            // This is work of the coming tick, done early.
            let coming = Some(self.ticks() + 1);
            self.set_up(Setup::Prepare).map_err(|fault| Fault { tick: coming, ..fault })?;
            self.prepared = true;
        }
        Ok(())
    }

    /// Runs at most `ticks` ticks, at least one, and tells whether it ended on `stop`, one of the step's stops.
    pub fn advance(&mut self, ticks: u64, stop: Option<(ExprId, bool)>) -> Result<bool, Fault> {
        if !self.frames.is_empty() {
            return self.log_frames(ticks, stop);
        }
        let Some(mut recorder) = self.recorder.take() else { return self.run_ticks(ticks, stop) };
        let stopped = self.prepare().and_then(|()| recorder.follow(self, ticks, stop));
        self.recorder = Some(recorder);
        stopped
    }

    /// [`Self::advance`], which shows the memory after each tick to `row` for as long as that returns true.
    pub(crate) fn advance_by_rows(
        &mut self,
        ticks: u64,
        stop: Option<(ExprId, bool)>,
        mut row: impl FnMut(&[Word]) -> bool,
    ) -> Result<bool, Fault> {
        for left in (0..ticks).rev() {
            let stopped = self.advance(1, stop)?;
            let wants_more = row(&self.memory);
            if stopped {
                return Ok(true);
            } else if !wants_more && left > 0 {
                return self.advance(left, stop);
            }
        }
        Ok(false)
    }

    fn run_ticks(&mut self, ticks: u64, stop: Option<(ExprId, bool)>) -> Result<bool, Fault> {
        self.prepare()?;
        let (step, layout) = (&self.system.step, &self.system.step.layout);
        self.memory[layout.condition] = stop.map_or(0, |stop| step.stops[&stop]);
        self.memory[layout.stop] = 0;
        let (engine, memory, parts) = (self.system.engine(), &mut self.memory, &mut self.parts);
        let advanced = match &mut self.judge {
            Some(judge) => judge.advance(memory, parts, ticks),
            None => engine.advance(memory, parts, ticks),
        };
        if let Err(trap) = advanced {
            let fault = self.fault(trap);
            // That tick was never completed.
            self.halted = Some(self.ticks());
            self.memory[layout.time] -= self.system.model.tick as Word;
            return Err(fault);
        }
        self.tell_parts(|part, memory| part.catch_up(memory))?;
        Ok(self.memory[layout.stop] != 0)
    }

    /// Ends the case for the requirements. If the system was lowered with a watch, every case has to end so.
    pub fn judge(&mut self) -> Result<Vec<Judgement>, Fault> {
        self.judge.as_mut().map_or(Ok(Vec::new()), |judge| judge.finish(&mut self.memory))
    }

    /// Ends the case for the foreign parts, and adds what they logged to `log`.
    pub fn finish(&mut self, log: &mut Vec<String>) -> Result<(), Fault> {
        let mut result = Ok(());
        for (index, link) in self.system.step.links.iter().enumerate() {
            if self.parts[index].finish().is_err() {
                result = result.and(Err(fault::of_part(self.system, index, self.ticks(), &mut self.parts)));
            }
            log.extend(self.parts[index].take_log().into_iter().map(|line| format!("{}: {line}", link.name)));
        }
        result
    }
}
