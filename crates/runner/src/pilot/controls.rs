//! How the pilot reads and steers a simulation between two ticks.

use crate::{Simulation, Stimulus, fault};
use ironbird_diagnostic::Span;
use ironbird_ir::Word;
use ironbird_ir::mission::{Ending, Program, Watch};
use ironbird_ir::model::{ExprId, Model, SignalId};
use ironbird_ir::outcome::{Cause, Fault};
use ironbird_ir::scenario::named_seed;

/// What the controls keep from one moment to the next.
pub(super) struct Board<'a> {
    program: &'a Program,
    seed: u64,
    /// Whether each switch is on.
    thrown: Vec<bool>,
    /// How many switches are on behind each gate.
    busy: Vec<u32>,
    /// Held back, so that all that is decided at one moment sees the same tick.
    pending: Vec<(SignalId, Word)>,
}

impl<'a> Board<'a> {
    pub fn new(program: &'a Program, seed: u64) -> Self {
        let (thrown, busy) = (vec![false; program.switches.len()], vec![0; program.gates.len()]);
        Board { program, seed, thrown, busy, pending: Vec::new() }
    }
}

pub(super) struct Controls<'c, 'p, 's> {
    board: &'c mut Board<'p>,
    pub simulation: &'c mut Simulation<'s>,
    now: u64,
}

impl<'c, 'p, 's> Controls<'c, 'p, 's> {
    pub fn new(board: &'c mut Board<'p>, simulation: &'c mut Simulation<'s>) -> Self {
        Controls { board, now: simulation.ticks(), simulation }
    }

    pub fn model(&self) -> &'s Model {
        self.simulation.system.model
    }

    /// How many ticks have run.
    pub fn now(&self) -> u64 {
        self.now
    }

    /// In nanoseconds.
    pub fn tick(&self) -> i64 {
        self.model().tick
    }

    pub fn span(&self, expr: ExprId) -> Span {
        self.model().exprs[expr].span
    }

    pub fn word(&mut self, expr: ExprId) -> Result<Word, Fault> {
        self.simulation.evaluate(expr)
    }

    pub fn real(&mut self, expr: ExprId) -> Result<f64, Fault> {
        self.word(expr).map(f64::from_bits)
    }

    pub fn holds(&mut self, watch: Watch) -> Result<bool, Fault> {
        Ok(self.word(watch.condition)? != 0)
    }

    /// A length of time as a number of ticks, at least `least`.
    pub fn ticks(&mut self, length: ExprId, least: u64) -> Result<u64, Fault> {
        let ticks = self.simulation.tick_after(length)? - self.now;
        if ticks < least {
            return Err(self.refusal(Cause::Constraint, "this must last at least one tick", self.span(length)));
        }
        Ok(ticks)
    }

    /// The value that the latest tick saw.
    pub fn present(&self, signal: SignalId) -> Word {
        self.simulation.memory()[self.simulation.system.step.layout.signal(signal)]
    }

    /// Changes a signal that only the rig reads.
    pub fn steer(&mut self, signal: SignalId, word: Word) {
        self.simulation.stimulate(Stimulus::Set(signal, word));
    }

    /// Changes a signal that the user can read, at the next [`Self::commit`].
    pub fn show(&mut self, signal: SignalId, word: Word) {
        self.board.pending.push((signal, word));
    }

    /// The same for an input, whose range the value must keep.
    pub fn give(&mut self, signal: SignalId, word: Word, span: Span) -> Result<(), Fault> {
        if let Some(message) = fault::outside_range(self.model(), signal, word) {
            return Err(self.refusal(Cause::Range, message, span));
        }
        self.show(signal, word);
        Ok(())
    }

    pub fn commit(&mut self) {
        self.show(self.board.program.alarm, 0);
        self.board.pending.drain(..).for_each(|(signal, word)| self.simulation.stimulate(Stimulus::Set(signal, word)));
    }

    pub fn throw(&mut self, index: usize, position: u32) {
        let (program, is_on) = (self.board.program, position != 0);
        let switch = program.switches[index];
        self.steer(switch.position, position.into());
        if std::mem::replace(&mut self.board.thrown[index], is_on) != is_on {
            let busy = &mut self.board.busy[switch.gate];
            *busy = if is_on { *busy + 1 } else { *busy - 1 };
            let is_open = *busy > 0;
            self.steer(program.gates[switch.gate], is_open.into());
        }
    }

    /// A random number that depends on the case, a signal's name, the present tick and `stream`, and on nothing else.
    pub fn random(&self, signal: SignalId, stream: u64) -> u64 {
        named_seed(self.board.seed.wrapping_add(stream), &self.model().signals[signal].name, self.now)
    }

    /// Gives a `seed` parameter its value, which leaves room for arithmetic on it.
    pub fn sow(&mut self, param: SignalId) {
        let word = self.random(param, 0) % (1 << 31);
        self.simulation.stimulate(Stimulus::Tune(param, word));
    }

    /// A fault of the tick to come.
    pub fn refusal(&self, cause: Cause, message: impl Into<String>, span: Span) -> Fault {
        Fault { cause, message: message.into(), span, tick: Some(self.now + 1) }
    }
}

/// Tells when a phase or a segment is over.
#[derive(Clone, Copy)]
pub(super) struct Timer {
    pub began: u64,
    /// The tick at which its `for` runs out, and `began` without one.
    pub least: u64,
    condition: Option<Watch>,
}

impl Timer {
    pub fn start(ending: Ending, controls: &mut Controls) -> Result<Self, Fault> {
        let began = controls.now();
        let length = ending.length.map_or(Ok(0), |length| controls.ticks(length, 1))?;
        Ok(Timer { began, least: began + length, condition: ending.condition })
    }

    /// Whether nothing says when it ends.
    pub fn is_endless(&self) -> bool {
        self.least == self.began && self.condition.is_none()
    }

    pub fn is_over(&self, controls: &mut Controls) -> Result<bool, Fault> {
        if self.is_endless() || controls.now() < self.least.max(self.began + 1) {
            return Ok(false);
        }
        self.condition.map_or(Ok(true), |watch| controls.holds(watch))
    }

    /// Has the rig watch its condition once that counts, and gives the next tick at which to look again.
    pub fn watch(&self, controls: &mut Controls) -> u64 {
        if controls.now() < self.least {
            return self.least;
        }
        self.condition.into_iter().for_each(|watch| controls.throw(watch.switch, 1));
        u64::MAX
    }

    pub fn stop(&self, controls: &mut Controls) {
        self.condition.into_iter().for_each(|watch| controls.throw(watch.switch, 0));
    }
}
