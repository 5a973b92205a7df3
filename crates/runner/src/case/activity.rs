//! The part of an instruction that runs ticks. It can pause after any of them.

use super::flight::Flying;
use super::vectors::Playing;
use super::{Execution, Halt};
use crate::Stimulus;
use ironbird_ir::Word;
use ironbird_ir::model::{ExprId, SignalId};
use ironbird_ir::outcome::StepStatus;

/// Every number here is a tick of the case.
pub(super) enum Activity<'b> {
    Run {
        end: u64,
    },
    /// The condition is taken out once it has been judged.
    Hold {
        condition: Option<ExprId>,
        end: u64,
    },
    Wait {
        condition: ExprId,
        earliest: u64,
        latest: u64,
    },
    Pulse {
        signal: SignalId,
        before: Word,
        end: u64,
    },
    Vectors(Playing<'b>),
    Flight(Box<Flying<'b>>),
}

impl<'b> Execution<'_, 'b> {
    /// Keeps the activity if it pauses.
    pub(super) fn carry_on(&mut self, mut activity: Activity<'b>) -> Result<(), Halt> {
        let result = self.work_on(&mut activity);
        match activity {
            _ if matches!(result, Err(Halt::Paused)) => self.activity = Some(activity),
            Activity::Vectors(playing) => self.record_vectors(playing, result.is_ok()),
            Activity::Flight(flying) => self.land(*flying, result.as_ref().err()),
            _ => {}
        }
        result
    }

    fn work_on(&mut self, activity: &mut Activity) -> Result<(), Halt> {
        match *activity {
            Activity::Run { end } => {
                self.advance_to(end, None)?;
                self.record(StepStatus::Done, None);
            }
            Activity::Hold { ref mut condition, end } => {
                if let Some(held) = *condition {
                    let broken = self.advance_to(end, Some((held, false)))?;
                    self.record(if broken { StepStatus::Failed } else { StepStatus::Passed }, None);
                    *condition = None;
                }
                self.advance_to(end, None)?;
            }
            Activity::Wait { condition, earliest, latest } => {
                if !self.advance_to(latest, Some((condition, true)))? {
                    self.simulation.initial()?;
                    self.record(StepStatus::TimedOut, None);
                    return Err(Halt::GaveUp);
                }
                self.end_wait(earliest);
            }
            Activity::Pulse { signal, before, end } => {
                self.advance_to(end, None)?;
                // Going back is no change that awaits a tick, so a `wait` sees what the pulse's own tick gave.
                self.simulation.stimulate(Stimulus::Set(signal, before));
            }
            Activity::Vectors(ref mut playing) => self.play(playing)?,
            Activity::Flight(ref mut flying) => self.fly(flying)?,
        }
        Ok(())
    }

    pub(super) fn end_wait(&mut self, earliest: u64) {
        self.record(if self.simulation.ticks() < earliest { StepStatus::TooEarly } else { StepStatus::Passed }, None);
    }
}
