//! Where each command leads.

use super::codes::CANNOT_MOVE;
use super::{Debugger, Reason};
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::debug::{Goal, Stop};

#[derive(Clone, Copy)]
pub(super) struct Move {
    pub from: Stop,
    pub goal: Goal,
    pub reason: Reason,
}

impl Move {
    /// From the start, to the first stop that has reached this one.
    pub fn to(stop: Stop, reason: Reason) -> Self {
        Move { from: stop, goal: Goal::Reach(stop), reason }
    }
}

impl Debugger {
    pub(super) fn onwards(&self, goal: Goal, reason: Reason) -> Result<Move, Diagnostic> {
        if self.sight.outcome.is_some() {
            return Err(Diagnostic::error(CANNOT_MOVE, "the case has ended").hint("go `back`, or `restart`"));
        }
        Ok(Move { from: self.sight.stop, goal, reason })
    }

    /// Goes on from here if `stop` is still to come, and otherwise begins again.
    fn either_way(&self, stop: Stop, reason: Reason) -> Move {
        let is_ahead = self.sight.outcome.is_none() && !self.sight.stop.has_reached(stop);
        Move { from: if is_ahead { self.sight.stop } else { Stop::default() }, goal: Goal::Reach(stop), reason }
    }

    pub(super) fn move_to_tick(&self, tick: u64) -> Move {
        self.either_way(Stop { tick, step: 0 }, if tick == 0 { Reason::Start } else { Reason::Tick })
    }

    /// A step on an array is several instructions, which go together.
    pub(super) fn move_by_steps(&self, count: u64) -> Result<Move, Diagnostic> {
        let (instructions, mut step) = (&self.target.scenario().instructions, self.sight.stop.step);
        for _ in 0..count.min(instructions.len() as u64) {
            let Some(present) = instructions.get(step) else { break };
            let is_same = |at: usize| {
                instructions.get(at).is_some_and(|it| (it.span, it.position) == (present.span, present.position))
            };
            step = (step..).find(|&at| !is_same(at)).unwrap_or(step);
        }
        self.onwards(Goal::Reach(Stop { tick: 0, step }), Reason::Step)
    }

    pub(super) fn move_to_step(&self, number: u64) -> Result<Move, Diagnostic> {
        let count = self.target.scenario().instructions.len() as u64;
        if !(1..=count).contains(&number) {
            return Err(Diagnostic::error(CANNOT_MOVE, format!("there is no step {number}: the case has {count}")));
        }
        Ok(self.either_way(Stop { tick: 0, step: number as usize - 1 }, Reason::Step))
    }

    /// The next step on a line, or else the first. The scenario's own file comes before those that it calls into.
    pub(super) fn move_to_line(&self, line: u64) -> Result<Move, Diagnostic> {
        let (scenario, sources) = (self.target.scenario(), &self.target.suite.sources);
        let on_line =
            scenario.instructions.iter().enumerate().filter(|(_, it)| sources.locate(it.span).line as u64 == line);
        let nearest =
            on_line.min_by_key(|&(at, it)| (it.span.file != scenario.span.file, at <= self.sight.stop.step, at));
        match nearest {
            Some((at, _)) => self.move_to_step(at as u64 + 1),
            None => Err(Diagnostic::error(CANNOT_MOVE, format!("no step of the case begins on line {line}"))),
        }
    }
}
