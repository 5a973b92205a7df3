//! What each kind of instruction does. One that runs ticks goes on as an [`Activity`].

use super::vectors::Playing;
use super::{Activity, Execution, Halt};
use crate::Stimulus;
use ironbird_ir::Word;
use ironbird_ir::model::{ExprId, InstanceId, SignalId};
use ironbird_ir::outcome::{Cause, Fault, StepStatus};
use ironbird_ir::scenario::Action;

impl<'b> Execution<'_, 'b> {
    pub(super) fn act(&mut self, action: &'b Action) -> Result<(), Halt> {
        match *action {
            Action::Set { signal, value } => self.give(signal, value, Stimulus::Set)?,
            Action::Tune { signal, value } => self.give(signal, value, Stimulus::Tune)?,
            Action::Inject { signal, value } => self.give(signal, value, Stimulus::Inject)?,
            Action::Clear { signal } => self.stimulate(Stimulus::Clear(signal), None),
            Action::Switch(switching) => {
                self.simulation.switch_fault(switching)?;
                self.record(StepStatus::Done, None);
                self.pending = true;
            }
            Action::Vectors(ref vectors) => {
                self.carry_on(Activity::Vectors(Playing::new(vectors, self.simulation.ticks())))?;
            }
            Action::Pulse { signal, value } => self.pulse(signal, value)?,
            Action::Let { signal, value } => self.keep(signal, value)?,
            Action::Assume { condition, .. } => {
                let holds = self.simulation.evaluate(condition)? != 0;
                self.record(if holds { StepStatus::Done } else { StepStatus::Unmet }, None);
                holds.then_some(()).ok_or(Halt::GaveUp)?;
            }
            Action::Note(_) | Action::Call => self.record(StepStatus::Done, None),
            Action::Stop { switch, is_stopped } => self.stimulate(Stimulus::Tune(switch, is_stopped.into()), None),
            Action::Reset { part } => self.reset(part)?,
            Action::Record(ref record) => {
                self.open_window(record)?;
                self.record(StepStatus::Done, None);
            }
            Action::Replay(ref replay) => {
                self.begin_replay(replay);
                self.record(StepStatus::Done, None);
            }
            Action::Run { length } => {
                let end = self.simulation.tick_after(length)?;
                self.carry_on(Activity::Run { end })?;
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
        self.change(stimulus);
    }

    /// A change that awaits a tick.
    pub(super) fn change(&mut self, stimulus: Stimulus) {
        if let Stimulus::Set(signal, _) = stimulus {
            self.background.release(signal);
        }
        self.simulation.stimulate(stimulus);
        self.pending = true;
    }

    fn keep(&mut self, signal: SignalId, value: ExprId) -> Result<(), Fault> {
        let word = self.simulation.evaluate(value)?;
        self.check_range(signal, word, self.span())?;
        self.record(StepStatus::Done, Some((signal, word)));
        self.simulation.stimulate(Stimulus::Tune(signal, word));
        Ok(())
    }

    fn reset(&mut self, part: InstanceId) -> Result<(), Fault> {
        // A fault leaves the part half started, so no step can follow.
        self.simulation.restart(part).inspect_err(|_| self.flow.end())?;
        self.record(StepStatus::Done, None);
        self.pending = true;
        Ok(())
    }

    fn pulse(&mut self, signal: SignalId, value: ExprId) -> Result<(), Halt> {
        let before = self.simulation.last_set(signal)?;
        self.give(signal, value, Stimulus::Set)?;
        self.carry_on(Activity::Pulse { signal, before, end: self.simulation.ticks() + 1 })
    }

    fn hold(&mut self, condition: ExprId, length: ExprId) -> Result<(), Halt> {
        let end = self.simulation.tick_after(length)?;
        if end == self.simulation.ticks() {
            let message = "a check for no time judges nothing".into();
            return Err(self.refusal(Cause::Constraint, message, self.span()).into());
        }
        self.carry_on(Activity::Hold { condition: Some(condition), end })
    }

    fn wait(&mut self, condition: ExprId, earliest: Option<ExprId>, latest: ExprId) -> Result<(), Halt> {
        let earliest = earliest.map_or(Ok(0), |earliest| self.simulation.tick_after(earliest))?;
        let latest = self.simulation.tick_after(latest)?;
        if !self.pending && self.simulation.evaluate(condition)? != 0 {
            self.end_wait(earliest);
            return Ok(());
        }
        self.carry_on(Activity::Wait { condition, earliest, latest })
    }
}
