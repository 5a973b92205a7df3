//! One small mistake in a model.

use ironbird_diagnostic::Span;
use ironbird_ir::model::{ExprId, ExprKind, InstanceId, SignalId, StateId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    WrongOperator,
    WrongVariable,
    WrongConstant,
    NegatedCondition,
    DroppedCondition,
    MissingDelay,
    WrongTarget,
    MissingTransition,
    Timer,
}

impl FaultKind {
    pub fn name(self) -> &'static str {
        match self {
            FaultKind::WrongOperator => "wrong_operator",
            FaultKind::WrongVariable => "wrong_variable",
            FaultKind::WrongConstant => "wrong_constant",
            FaultKind::NegatedCondition => "negated_condition",
            FaultKind::DroppedCondition => "dropped_condition",
            FaultKind::MissingDelay => "missing_delay",
            FaultKind::WrongTarget => "wrong_target",
            FaultKind::MissingTransition => "missing_transition",
            FaultKind::Timer => "timer",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    pub span: Span,
    pub instance: InstanceId,
    pub description: String,
    pub(crate) owner: Owner,
    pub(crate) change: Change,
}

/// What holds a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Owner {
    /// A position among the system's tasks.
    Task(usize),
    Param(SignalId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Change {
    /// The operands of what it becomes are the model's own expressions, without faults.
    Replace(ExprId, ExprKind),
    /// A duration gains so many nanoseconds.
    Shift(ExprId, i64),
    /// The transition at this position of a state leads elsewhere, or is never taken.
    Redirect(StateId, usize, Option<StateId>),
}
