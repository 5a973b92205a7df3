//! How a step stops on a fault: a site and a problem in one number, with nothing to unwind.

use super::Slot;
use crate::Id;
use crate::model::{InstanceId, SignalId};
use crate::op::Undefined;
use ironbird_diagnostic::Span;

pub type SiteId = Id<Site>;

/// A place where a step can fault.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub span: Span,
    pub instance: InstanceId,
    pub subject: Subject,
}

#[derive(Clone, Copy, Debug)]
pub enum Subject {
    Expression,
    /// A signal, and the slot that holds the value written to it.
    Signal(SignalId, Slot),
    /// An index into the model's constraints.
    Constraint(usize),
    /// An `after` that depends on signals, and the slot that holds its length.
    Delay(Slot),
    /// An index into the step's links.
    Part(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Problem {
    Undefined(Undefined),
    IndexOutOfBounds,
    /// The site's subject says what was refused.
    Refused,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Trap {
    pub site: SiteId,
    pub problem: Problem,
}

const PROBLEMS: [Problem; 5] = [
    Problem::Undefined(Undefined::Overflow),
    Problem::Undefined(Undefined::DivisionByZero),
    Problem::Undefined(Undefined::NotFinite),
    Problem::IndexOutOfBounds,
    Problem::Refused,
];

impl Trap {
    /// What compiled code returns for it. It is never 0, which means success.
    pub fn status(self) -> u32 {
        let problem = PROBLEMS.iter().position(|&problem| problem == self.problem).expect("all are listed");
        (self.site.index() * PROBLEMS.len() + problem + 1) as u32
    }

    pub fn from_status(status: u32) -> Result<(), Trap> {
        match (status as usize).checked_sub(1) {
            None => Ok(()),
            Some(code) => Err(Trap { site: Id::new(code / PROBLEMS.len()), problem: PROBLEMS[code % PROBLEMS.len()] }),
        }
    }
}
