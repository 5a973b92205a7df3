//! The lower level of the IR: statements over one flat array of words.

mod layout;
mod term;
mod trap;
mod watch;

pub use layout::{Injection, Layout, Purpose, Slot, Tuning};
pub use term::{Node, Term, TermId, Terms};
pub use trap::{Problem, Site, SiteId, Subject, Trap};
pub use watch::{LOG_LENGTH, Watch};

use crate::foreign::{Link, Part};
use crate::model::{ExprId, InstanceId, SignalId};
use crate::{Arena, Word};
use rustc_hash::FxHashMap;

pub type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub enum Statement {
    Store(Slot, TermId),
    /// The index is evaluated first, and lies in `0..len`.
    StoreAt {
        first: Slot,
        len: u32,
        index: TermId,
        value: TermId,
    },
    If(TermId, Block, Block),
    /// Runs `cases[value - first]`, if there is one. There always is when the value is a signal, a machine's state.
    Switch {
        value: TermId,
        first: i64,
        cases: Vec<Block>,
    },
    Fault(Trap),
    /// Starts one of [`Step::links`], and traps at the site if that fails.
    Start(usize, SiteId),
    /// Steps one of them likewise.
    Call(usize, SiteId),
}

/// A case copies `image`, runs `derive` and `initialise`, and then `prepare` before its first tick.
/// After a parameter changes it runs `derive` and `prepare` again.
#[derive(Clone, Debug, Default)]
pub struct Step {
    pub layout: Layout,
    pub image: Vec<Word>,
    pub terms: Terms,
    pub sites: Arena<Site>,
    pub links: Vec<Link>,
    /// Works out the parameters that can vary.
    pub derive: Block,
    /// Gives every signal its initial value and enters the initial states.
    pub initialise: Block,
    /// Works out what a tick needs of the parameters alone.
    pub prepare: Block,
    /// A tick is `before` (time and stimuli), `system` and `after` (observers and stop conditions).
    pub before: Block,
    pub system: Block,
    pub after: Block,
    /// Puts a part back in its initial state, between two ticks.
    pub restarts: FxHashMap<InstanceId, Block>,
    pub tunings: FxHashMap<SignalId, Tuning>,
    pub injections: FxHashMap<SignalId, Injection>,
    /// The expressions that can be evaluated between ticks.
    pub probes: FxHashMap<ExprId, TermId>,
    /// What to put in [`Layout::condition`] to stop after the tick in which an expression has a value.
    pub stops: FxHashMap<(ExprId, bool), Word>,
    /// Present if it was demanded, and the model has a formal requirement.
    pub watch: Option<Watch>,
}

impl Step {
    /// The statements of one tick, in order.
    pub fn tick(&self) -> impl Iterator<Item = &Statement> + Clone {
        self.before.iter().chain(&self.system).chain(&self.after)
    }
}

impl Statement {
    /// Visits this statement and all that are nested in it.
    pub fn visit<'a>(&'a self, visit: &mut dyn FnMut(&'a Statement)) {
        visit(self);
        match self {
            Statement::If(_, then, otherwise) => then.iter().chain(otherwise).for_each(|inner| inner.visit(visit)),
            Statement::Switch { cases, .. } => cases.iter().flatten().for_each(|inner| inner.visit(visit)),
            _ => {}
        }
    }

    /// The terms that it evaluates itself.
    pub fn operands(&self) -> impl Iterator<Item = TermId> + use<> {
        match *self {
            Statement::Store(_, value) | Statement::If(value, ..) | Statement::Switch { value, .. } => {
                [Some(value), None]
            }
            Statement::StoreAt { index, value, .. } => [Some(index), Some(value)],
            Statement::Fault(_) | Statement::Start(..) | Statement::Call(..) => [None, None],
        }
        .into_iter()
        .flatten()
    }
}

/// The loaded foreign parts, in the order of [`Step::links`].
pub type Parts = [Box<dyn Part>];

/// Something that runs a step's ticks.
pub trait Engine: Send + Sync {
    /// Runs `ticks` ticks, or fewer if one traps or sets [`Layout::stop`]. The time slot tells how many began.
    fn advance(&self, memory: &mut [Word], parts: &mut Parts, ticks: u64) -> Result<(), Trap>;
}
