//! Named scalars. An array is a run of them, in row-major order.

use super::{ExprId, InstanceId, Model};
use crate::{Enumeration, Id, Kind, Range, Value, Word, format_duration};
use ironbird_diagnostic::Span;
use serde::{Deserialize, Serialize};

pub type SignalId = Id<Signal>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Type {
    Bool,
    Int,
    Real,
    Duration,
    Enum(Id<Enumeration>),
}

impl Type {
    pub fn kind(self) -> Kind {
        match self {
            Type::Bool => Kind::Bool,
            Type::Real => Kind::Real,
            Type::Int | Type::Duration | Type::Enum(_) => Kind::Int,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// Free, and so the tests' to set, if no task of the system writes it.
    Input,
    Output,
    Var,
    /// Never written by a task. Its initial value is its value, unless swept or tuned.
    Param,
    /// Which state of a machine is active.
    ActiveState,
    /// Made by the compiler and written by one equation, as for `prev (e)`. Its initial value is that equation
    /// on the other initial values, with `prev x` read as x.
    Follower,
    /// A name that a scenario sweeps. Otherwise like a parameter.
    Local,
    /// Added to watch the system, or as a bus's own state. No text can name it, unless it is a channel's label.
    Probe,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signal {
    /// As a scenario writes it, without backticks: `lag.y`, `gains[2]`.
    pub name: String,
    pub instance: InstanceId,
    pub role: Role,
    pub ty: Type,
    pub unit: Option<String>,
    pub range: Option<Range>,
    /// Reads parameters alone, with no loop among them. Without one: false, zero or the first variant.
    pub initial: Option<ExprId>,
    pub span: Span,
}

impl Signal {
    /// Whether it keeps its value from tick to tick, whatever the system does.
    pub fn is_static(&self) -> bool {
        matches!(self.role, Role::Param | Role::Local)
    }
}

impl Model {
    /// A value as the language writes it.
    pub fn show(&self, ty: Type, word: Word) -> String {
        match ty {
            Type::Duration => format_duration(word as i64),
            Type::Enum(id) => self.enums[id].show(word as usize),
            _ => Value::from_word(ty.kind(), word).to_string(),
        }
    }
}
