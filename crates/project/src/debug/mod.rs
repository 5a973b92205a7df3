//! Takes one case a piece at a time. The case runs in a worker process, so nothing that it does can harm the caller.

pub mod codes;
mod command;
mod moves;
mod target;

pub use command::Command;
pub use ironbird_evidence::{Paused, Reason};

use crate::{Refusal, RunOptions, Selection, Snapshot};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::record::Shard;
use ironbird_evidence::{CaseRun, Run};
use ironbird_ir::debug::{Goal, Order, Sight, Stop};
use ironbird_ir::model::Type;
use ironbird_ir::outcome::{Outcome, Verdict};
use ironbird_runner::Arrival;
use moves::Move;
use serde_json::Value;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::OnceLock;
use target::Target;

/// Beyond so many typed expressions, those that are not watched are forgotten.
const MOST_QUESTIONS: usize = 100;

type ShouldStop<'a> = &'a dyn Fn() -> bool;

/// Dropping it stops the case.
pub struct Debugger {
    target: Target,
    sight: Sight,
    reason: Reason,
    watches: Vec<String>,
    /// The expressions that the sight answers.
    answered: Vec<String>,
    /// The stops that moves have left, the latest last.
    trail: Vec<Visit>,
    has_diverged: bool,
    state: OnceLock<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Visit {
    stop: Stop,
    reason: Reason,
    /// How many signals there were, and a hash of their values.
    signals: (usize, u64),
}

impl Debugger {
    /// Stands ahead of the first step. `case` is a name as `list` shows it, a number from 1, or empty for the only one.
    pub fn start(
        snapshot: Snapshot,
        selection: &Selection,
        case: &str,
        options: &RunOptions,
        should_stop: ShouldStop,
    ) -> Result<Self, Refusal> {
        let target = Target::new(snapshot, selection, case, options)?;
        let (sight, watches, answered, trail, state) = Default::default();
        let mut debugger =
            Debugger { target, sight, reason: Reason::Start, watches, answered, trail, has_diverged: false, state };
        debugger.go(Move::to(Stop::default(), Reason::Start), None, should_stop)?;
        Ok(debugger)
    }

    /// Under the schema of `debug`.
    pub fn state(&self) -> &Value {
        self.state.get_or_init(|| self.view(|paused| serde_json::to_value(paused.state()).unwrap_or_default()))
    }

    pub fn view<T>(&self, look: impl FnOnce(&Paused) -> T) -> T {
        let (Target { suite, options, index, case, .. }, sight) = (&self.target, &self.sight);
        let (plan, sources, profile, seed) = (&suite.plan, &suite.sources, suite.profile_name(), options.seed);
        let run =
            Run { plan, sources, warnings: &suite.warnings, profile, seed, shard: Shard::WHOLE, trace_name: None };
        let unknown = Outcome::default();
        let case =
            CaseRun { run: &run, index: *index, case: *case, outcome: sight.outcome.as_ref().unwrap_or(&unknown) };
        let questions = self.answered.iter().filter_map(|text| Some((text.as_str(), self.position_of(text)?)));
        let (questions, reason) = (&questions.collect::<Vec<_>>(), self.reason);
        look(&Paused { case, sight, reason, questions, has_diverged: self.has_diverged })
    }

    /// Once the case has ended.
    pub fn verdict(&self) -> Option<Verdict> {
        self.sight.outcome.as_ref().map(|outcome| outcome.verdict)
    }

    /// Gives the new state. Once `should_stop`, the case pauses where it is. After a refusal it is where it was.
    pub fn execute(&mut self, command: &Command, should_stop: ShouldStop) -> Result<&Value, Refusal> {
        self.obey(command, should_stop).map(|()| self.state())
    }

    /// [`Self::execute`], for a caller that has no use for the state.
    pub fn obey(&mut self, command: &Command, should_stop: ShouldStop) -> Result<(), Refusal> {
        let ticks = self.sight.stop.tick;
        let way = match *command {
            Command::Step { count } if self.target.scenario().flight.is_some() => return self.turn(count, should_stop),
            Command::Step { count } => self.move_by_steps(count)?,
            Command::Tick { count } => {
                self.onwards(Goal::Reach(Stop { tick: ticks.saturating_add(count), step: 0 }), Reason::Tick)?
            }
            Command::Back { count } => return self.back(count, should_stop),
            Command::BackTicks { count } => self.move_to_tick(ticks.saturating_sub(count)),
            Command::ToTick { tick } => self.move_to_tick(tick),
            Command::ToStep { step } => self.move_to_step(step)?,
            Command::ToLine { line } => self.move_to_line(line)?,
            Command::Continue => self.onwards(Goal::Reach(Stop::NEVER), Reason::End)?,
            Command::Restart => self.move_to_tick(0),
            Command::Until { ref condition } => return self.until(condition.trim(), should_stop),
            Command::Print { ref expression } => return self.look(Some(expression.trim()), should_stop),
            Command::Watch { ref expression } => return self.watch(expression.trim(), should_stop),
            Command::Unwatch { ref expression } => return self.unwatch(expression.trim(), should_stop),
        };
        self.leave(way, None, should_stop)
    }

    fn turn(&mut self, count: u64, should_stop: ShouldStop) -> Result<(), Refusal> {
        for _ in 0..count {
            self.leave(self.onwards(Goal::Turn, Reason::Step)?, None, should_stop)?;
            if self.reason != Reason::Step || should_stop() {
                break;
            }
        }
        Ok(())
    }

    fn until(&mut self, condition: &str, should_stop: ShouldStop) -> Result<(), Refusal> {
        let question = self.question(condition, should_stop)?;
        let (model, values) = (self.target.model(), &self.target.scenario().questions.values[question]);
        if !matches!(values[..], [value] if model.exprs[value].ty == Type::Bool) {
            let error = Diagnostic::error(codes::BAD_QUESTION, format!("`{condition}` is not a condition"));
            return Err(error.hint("compare it with something, as in `x > 0`").into());
        }
        self.leave(self.onwards(Goal::Condition(question), Reason::Condition)?, Some(condition), should_stop)
    }

    fn watch(&mut self, expression: &str, should_stop: ShouldStop) -> Result<(), Refusal> {
        self.look(Some(expression), should_stop)?;
        if !self.watches.iter().any(|watch| watch == expression) {
            self.watches.push(expression.into());
        }
        Ok(())
    }

    fn unwatch(&mut self, expression: &str, should_stop: ShouldStop) -> Result<(), Refusal> {
        let Some(position) = self.watches.iter().position(|watch| watch == expression) else {
            let error = Diagnostic::error(codes::BAD_COMMAND, format!("`{expression}` is not watched"));
            return Err(error.suggest(expression, self.watches.iter().map(String::as_str)).into());
        };
        self.watches.remove(position);
        self.look(None, should_stop)
    }

    fn position_of(&self, expression: &str) -> Option<usize> {
        self.target.typed.iter().position(|typed| typed == expression)
    }

    /// The position of an expression among the scenario's questions, which it joins if it is new.
    fn question(&mut self, expression: &str, should_stop: ShouldStop) -> Result<usize, Refusal> {
        if let Some(position) = self.position_of(expression) {
            return Ok(position);
        }
        target::check_expression(expression)?;
        let mut typed = self.target.typed.clone();
        if typed.len() >= MOST_QUESTIONS + self.answered.len() {
            typed.clone_from(&self.answered);
        }
        typed.push(expression.into());
        self.ask(typed, should_stop).map(|()| self.target.typed.len() - 1)
    }

    /// A model with other signals numbers them anew, so the case is looked at again.
    fn ask(&mut self, typed: Vec<String>, should_stop: ShouldStop) -> Result<(), Refusal> {
        if self.target.ask(typed)? {
            return Ok(());
        }
        (self.sight.signals, self.sight.answers, self.state) = Default::default();
        self.look(None, should_stop)
    }

    /// Looks again at the present stop. The end of a case keeps its outcome.
    fn look(&mut self, expression: Option<&str>, should_stop: ShouldStop) -> Result<(), Refusal> {
        expression.map(|expression| self.question(expression, should_stop)).transpose()?;
        let (before, outcome) = (self.visit(), self.sight.outcome.clone());
        self.return_to(before, expression, should_stop)?;
        if outcome.is_some() && self.reason != Reason::Interrupted {
            self.sight.outcome = outcome;
        }
        Ok(())
    }

    fn back(&mut self, count: u64, should_stop: ShouldStop) -> Result<(), Refusal> {
        let kept = self.trail.len().saturating_sub(usize::try_from(count).unwrap_or(usize::MAX));
        let Some(&visit) = self.trail.get(kept) else { return self.look(None, should_stop) };
        self.return_to(visit, None, should_stop)?;
        self.trail.truncate(kept);
        Ok(())
    }

    fn visit(&self) -> Visit {
        let mut hasher = DefaultHasher::new();
        self.sight.signals.hash(&mut hasher);
        Visit { stop: self.sight.stop, reason: self.reason, signals: (self.sight.signals.len(), hasher.finish()) }
    }

    fn return_to(&mut self, visit: Visit, expression: Option<&str>, should_stop: ShouldStop) -> Result<(), Refusal> {
        self.go(Move::to(visit.stop, visit.reason), expression, should_stop)?;
        let now = self.visit();
        let is_comparable = now.reason != Reason::Interrupted && now.signals.0 == visit.signals.0;
        self.has_diverged = is_comparable && now != visit && !self.target.model().foreign.is_empty();
        Ok(())
    }

    fn leave(&mut self, way: Move, expression: Option<&str>, should_stop: ShouldStop) -> Result<(), Refusal> {
        let (left, has_ended) = (self.visit(), self.sight.outcome.is_some());
        self.go(way, expression, should_stop)?;
        let has_moved = self.sight.stop != left.stop || self.sight.outcome.is_some();
        self.trail.extend((has_moved && !has_ended).then_some(left));
        Ok(())
    }

    fn go(&mut self, way: Move, expression: Option<&str>, should_stop: ShouldStop) -> Result<(), Refusal> {
        let mut answered = self.watches.clone();
        answered.extend(expression.map(String::from).filter(|expression| !self.watches.contains(expression)));
        let questions = answered.iter().filter_map(|text| self.position_of(text)).collect();
        let (sight, reason) = match self.target.go(Order { from: way.from, goal: way.goal, questions }, should_stop)? {
            Arrival::Arrived(sight) => (Some(sight), way.reason),
            Arrival::Interrupted(sight) => (sight, Reason::Interrupted),
        };
        if let Some((position, refusal)) = sight.as_ref().and_then(|sight| self.target.culprit(sight)) {
            let mut typed = self.target.typed.clone();
            let dropped = typed.remove(position);
            self.watches.retain(|watch| *watch != dropped);
            return self.ask(typed, should_stop).and(Err(refusal));
        }
        if let Some(sight) = sight {
            (self.sight, self.answered) = (sight, answered);
        }
        self.reason = if self.sight.outcome.is_some() { Reason::End } else { reason };
        (self.has_diverged, self.state) = (false, OnceLock::new());
        Ok(())
    }
}
