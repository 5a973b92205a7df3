//! Asks the prover whether a run can go on keeping the assumptions.

use super::Walker;
use crate::player::Snapshot;
use crate::stage::probe;
use ironbird_diagnostic::Span;
use ironbird_ir::model::{Assignment, Expr, ExprKind, InstanceId, Model, SignalId, Task, Type, Work};
use ironbird_ir::op::Binary;
use ironbird_prove::{Finding, Question, Session, Target, decide};
use std::sync::Mutex;
use std::time::{Duration, Instant};

const SOLVING: Duration = Duration::from_secs(3);

pub(super) enum Way {
    None,
    Unknown,
    /// The player has taken it, or cannot follow the solver.
    Taken(bool),
}

/// A time that can be set in memory, and a bool that tells whether it has come.
#[derive(Clone, Copy)]
pub(super) struct Alarm {
    time: SignalId,
    rings: SignalId,
}

pub(super) fn add_alarm(model: &mut Model) -> Alarm {
    let (instance, span) = (InstanceId::new(0), Span::default());
    let [time, rings] = [Type::Duration, Type::Bool].map(|ty| model.signals.push(probe(ty)));
    let [now, due] =
        [ExprKind::Time, ExprKind::Signal(time)].map(|kind| model.exprs.push(Expr { kind, ty: Type::Duration, span }));
    let value = model.exprs.push(Expr { kind: ExprKind::Binary(Binary::Ge, now, due), ty: Type::Bool, span });
    model
        .observers
        .push(Task { instance, work: Work::Equation(Assignment { target: rings, index: None, value, span }) });
    Alarm { time, rings }
}

impl Walker<'_> {
    /// Asks the prover for inputs that are allowed for so many ticks from a state.
    pub(super) fn ask(&self, state: &Snapshot, ticks: u64, time: Duration) -> Option<Finding> {
        let (stage, found) = (self.player.stage, Mutex::new(None));
        let mut memory = state.memory.clone();
        memory[stage.slot(self.alarm.time)] = (state.script.ticks + ticks).min(stage.longest) * stage.model.tick as u64;
        let question = stage.question(&memory, &stage.inputs, self.engines.numbers);
        let (targets, session) = (
            Vec::from_iter(
                if ticks > 1 { Some(stage.slot(self.alarm.rings)) } else { question.assumption }.map(Target::Slot),
            ),
            Session::new(Instant::now() + time),
        );
        let report = |_, finding| {
            found.lock().into_iter().zip([finding]).for_each(|(mut found, finding)| *found = Some(finding))
        };
        decide(&Question { targets: &targets, ..question }, self.engines.solver, &session, &report);
        found.into_inner().ok().flatten()
    }

    pub(super) fn way_on(&mut self, state: &Snapshot, ticks: u64) -> Way {
        match self.ask(state, ticks, SOLVING) {
            Some(Finding::Reached(witness)) => {
                let script = state.script.followed_by(&witness, self.player.stage.inputs.len());
                Way::Taken(self.player.restore(state).and_then(|()| self.player.resume(&script)).is_ok())
            }
            Some(Finding::Unreachable(_)) => Way::None,
            _ => Way::Unknown,
        }
    }
}
