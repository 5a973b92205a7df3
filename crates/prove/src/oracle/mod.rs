//! Solvers, behind one interface. Each unrolls a system into frames, one for each tick, as far as it is asked about.
//!
//! An oracle may allow more than the system does, never less. So "no" is always right, and "yes" has to be replayed.

mod bits;
mod gates;
mod reals;
mod script;
mod sexp;
#[cfg(test)]
mod tests;
mod words;
mod z3;

pub(crate) use bits::{Bits, Window, Windows};
pub(crate) use script::Script;
pub(crate) use z3::Z3;

use crate::fact::{Atom, Fact};
use crate::graph::{NodeId, Number};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Instant;

/// A variable of the solver, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Lit(u32);

impl Lit {
    pub const TRUE: Lit = Lit(0);
    pub const FALSE: Lit = Lit(1);

    fn of(variable: u32) -> Lit {
        Lit(variable * 2)
    }

    fn constant(truth: bool) -> Lit {
        if truth { Lit::TRUE } else { Lit::FALSE }
    }

    fn variable(self) -> u32 {
        self.0 / 2
    }

    fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }
}

impl std::ops::Not for Lit {
    type Output = Lit;

    fn not(self) -> Lit {
        Lit(self.0 ^ 1)
    }
}

/// Why there is no answer. The oracle is of no further use.
#[derive(Clone, Debug)]
pub(crate) enum Stopped {
    OutOfTime,
    Failed(String),
}

pub(crate) type Answer<T> = Result<T, Stopped>;

#[derive(Clone, Copy)]
pub(crate) struct Limit<'a> {
    pub until: Instant,
    pub over: &'a AtomicBool,
    /// What is left of it, where the result must not depend on the machine's speed.
    pub effort: Option<&'a AtomicU64>,
}

impl Limit<'_> {
    pub fn check(&self) -> Answer<()> {
        let is_over = self.over.load(Ordering::Relaxed) || self.effort_left() == Some(0);
        if is_over || Instant::now() >= self.until { Err(Stopped::OutOfTime) } else { Ok(()) }
    }

    pub fn effort_left(&self) -> Option<u64> {
        self.effort.map(|effort| effort.load(Ordering::Relaxed))
    }

    /// A unit is about one propagation of the SAT solver.
    pub fn spend(&self, units: u64) {
        if let Some((effort, left)) = self.effort.zip(self.effort_left()) {
            effort.store(left.saturating_sub(units), Ordering::Relaxed);
        }
    }
}

/// A variable in a solution. With `or_less` or `or_more` it stands for all the values beyond.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reading {
    pub value: Number,
    pub or_less: bool,
    pub or_more: bool,
}

/// The latches in frame 0: these values, or any.
pub(crate) type Origin<'a> = Option<&'a [Number]>;

pub(crate) trait Encoder {
    fn atom(&mut self, atom: Atom, frame: usize) -> Lit;
    fn fresh(&mut self) -> Lit;
    fn clause(&mut self, lits: &[Lit]);

    fn node(&mut self, node: NodeId, frame: usize) -> Lit {
        self.atom(Atom::Holds(node), frame)
    }

    fn facts(&mut self, facts: &[Fact], frame: usize) -> Vec<Lit> {
        facts
            .iter()
            .map(|fact| if fact.truth { self.atom(fact.atom, frame) } else { !self.atom(fact.atom, frame) })
            .collect()
    }

    fn assert_lemma(&mut self, lemma: &[Fact], frame: usize) {
        let lits = self.facts(lemma, frame);
        self.clause(&lits);
    }

    /// A new literal that demands one of these.
    fn any(&mut self, lits: &[Lit]) -> Lit {
        let any = self.fresh();
        self.clause(&[lits, &[!any]].concat());
        any
    }

    /// A new literal that forbids all of these.
    fn none(&mut self, lits: &[Lit]) -> Lit {
        let none = self.fresh();
        lits.iter().for_each(|&lit| self.clause(&[!none, !lit]));
        none
    }
}

/// `truths`, `readings` and `core` tell of the last `solve`, and come before anything more is encoded.
pub(crate) trait Oracle: Encoder {
    fn solve(&mut self, assumptions: &[Lit]) -> Answer<bool>;
    fn truths(&mut self, lits: &[Lit]) -> Answer<Vec<bool>>;
    /// Of inputs, and of latches in frame 0. One that nothing has asked about has none.
    fn readings(&mut self, variables: &[(NodeId, usize)]) -> Answer<Vec<Option<Reading>>>;
    /// Which of these assumptions the refusal rests on.
    fn core(&mut self, assumptions: &[Lit]) -> Answer<Vec<bool>>;
    /// Assumptions that make a solution likelier to replay. Each narrows the one before.
    fn preferences(&self) -> Vec<Lit>;
}
