//! Symbolic execution of a step's statements.

use super::bitwise::possible_bits;
use super::view::number;
use crate::graph::{Graph, NodeId};
use ironbird_ir::op::{Binary, Undefined};
use ironbird_ir::step::{Node, Problem, SiteId, Slot, Statement, TermId, Terms, Trap};
use std::collections::BTreeMap;

/// A trap, and when the tick meets it unless an earlier one has ended the tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fault {
    pub trap: Trap,
    pub when: NodeId,
}

pub(super) struct Execution<'a> {
    pub graph: &'a mut Graph,
    terms: &'a Terms,
    pub memory: Vec<NodeId>,
    pub faults: Vec<Fault>,
    /// When the present statement runs.
    path: NodeId,
    /// What each store replaced.
    journal: Vec<(Slot, NodeId)>,
}

type Writes = BTreeMap<Slot, NodeId>;

impl<'a> Execution<'a> {
    pub fn new(graph: &'a mut Graph, terms: &'a Terms, memory: Vec<NodeId>) -> Self {
        let path = graph.bool(true);
        Execution { graph, terms, memory, faults: Vec::new(), path, journal: Vec::new() }
    }

    pub fn statement(&mut self, statement: &Statement) {
        match *statement {
            Statement::Store(slot, value) => {
                let value = self.term(value);
                self.store(slot, value);
            }
            Statement::StoreAt { first, len, index, value } => {
                let (index, value) = (self.term(index), self.term(value));
                for element in 0..len as usize {
                    let chosen = self.graph.within(index, element as i128, element as i128);
                    let stored = self.graph.ite(chosen, value, self.memory[first + element]);
                    self.store(first + element, stored);
                }
            }
            Statement::If(test, ref then, ref otherwise) => {
                let test = self.term(test);
                let opposite = self.graph.not(test);
                let (then, otherwise) = (self.branch(test, then), self.branch(opposite, otherwise));
                let merged = self.merge(test, &then, otherwise);
                merged.into_iter().for_each(|(slot, value)| self.store(slot, value));
            }
            Statement::Switch { value, first, ref cases } => {
                let value = self.term(value);
                let mut merged = Writes::new();
                for (case, block) in (i128::from(first)..).zip(cases) {
                    let test = self.graph.within(value, case, case);
                    // The cases exclude each other, so one need not undo what another wrote.
                    for (slot, written) in self.branch(test, block) {
                        let others = merged.get(&slot).copied().unwrap_or(self.memory[slot]);
                        merged.insert(slot, self.graph.ite(test, written, others));
                    }
                }
                merged.into_iter().for_each(|(slot, value)| self.store(slot, value));
            }
            Statement::Fault(trap) => self.faults.push(Fault { trap, when: self.path }),
            Statement::Start(..) | Statement::Call(..) => unreachable!("a step with foreign parts is not encoded"),
        }
    }

    fn store(&mut self, slot: Slot, value: NodeId) {
        self.journal.push((slot, std::mem::replace(&mut self.memory[slot], value)));
    }

    /// What a block would write. The memory is left as it was.
    fn branch(&mut self, test: NodeId, block: &[Statement]) -> Writes {
        let (start, mut writes) = (self.journal.len(), Writes::new());
        self.under(test, |this| block.iter().for_each(|statement| this.statement(statement)));
        for (slot, old) in self.journal.drain(start..).rev() {
            let written = std::mem::replace(&mut self.memory[slot], old);
            writes.entry(slot).or_insert(written);
        }
        writes
    }

    fn merge(&mut self, test: NodeId, then: &Writes, mut otherwise: Writes) -> Writes {
        for &slot in then.keys() {
            otherwise.entry(slot).or_insert(self.memory[slot]);
        }
        for (&slot, value) in &mut otherwise {
            *value = self.graph.ite(test, then.get(&slot).copied().unwrap_or(self.memory[slot]), *value);
        }
        otherwise
    }

    /// Runs `work` on the paths on which `test` holds, unless there are none.
    fn under<T>(&mut self, test: NodeId, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.graph.as_const(test) == Some(0) {
            return None;
        }
        let outer = self.path;
        self.path = self.graph.and(outer, test);
        let result = work(self);
        self.path = outer;
        Some(result)
    }

    pub fn require(&mut self, condition: NodeId, site: SiteId, problem: Problem) {
        let broken = self.graph.not(condition);
        let when = self.graph.and(self.path, broken);
        if self.graph.as_const(when) != Some(0) {
            self.faults.push(Fault { trap: Trap { site, problem }, when });
        }
    }

    fn term(&mut self, id: TermId) -> NodeId {
        let term = self.terms[id];
        match term.node {
            Node::Const(word) => self.graph.constant(term.kind, number(term.kind, word)),
            Node::Load(slot) => self.memory[slot],
            Node::LoadAt { first, len, index } => {
                let index = self.term(index);
                let last = self.memory[first + len as usize - 1];
                (0..len as usize - 1).rev().fold(last, |later, element| {
                    let chosen = self.graph.at_most(index, element as i128);
                    self.graph.ite(chosen, self.memory[first + element], later)
                })
            }
            Node::Unary(op, a, site) => {
                let a = self.term(a);
                self.unary(op, a, site)
            }
            Node::Binary(Binary::Xor, a, b, _) => {
                let shared = possible_bits(self.terms, a) & possible_bits(self.terms, b);
                let (a, b) = (self.term(a), self.term(b));
                self.xor(a, b, shared)
            }
            Node::Binary(op, a, b, site) => {
                let (a, b) = (self.term(a), self.term(b));
                self.binary(op, a, b, site)
            }
            Node::If(test, then, otherwise) => {
                let test = self.term(test);
                let opposite = self.graph.not(test);
                let (then, otherwise) =
                    (self.under(test, |this| this.term(then)), self.under(opposite, |this| this.term(otherwise)));
                match (then, otherwise) {
                    (Some(then), Some(otherwise)) => self.graph.ite(test, then, otherwise),
                    _ => then.or(otherwise).expect("a test or its opposite can hold"),
                }
            }
            Node::Finite(a, site) => {
                let value = self.term(a);
                if !self.graph.ideal {
                    let finite = self.finite(a);
                    self.require(finite, site, Problem::Undefined(Undefined::NotFinite));
                }
                value
            }
            Node::Bounded(a, len, site) => {
                let index = self.term(a);
                let inside = self.graph.within(index, 0, i128::from(len) - 1);
                self.require(inside, site, Problem::IndexOutOfBounds);
                index
            }
        }
    }

    /// Whether a term is finite: NaN and infinity pass through all that leaves them unchecked.
    fn finite(&mut self, id: TermId) -> NodeId {
        let term = self.terms[id];
        if !term.unchecked {
            return self.graph.bool(true);
        }
        // The term has been evaluated, and its faults are on record.
        let recorded = self.faults.len();
        let finite = if let Node::If(test, then, otherwise) = term.node {
            let (test, then, otherwise) = (self.term(test), self.finite(then), self.finite(otherwise));
            self.graph.ite(test, then, otherwise)
        } else {
            let value = self.term(id);
            let mut parts = vec![self.graph.fits(value)];
            parts.extend(term.node.operands().map(|operand| self.finite(operand)));
            self.graph.all(parts)
        };
        self.faults.truncate(recorded);
        finite
    }
}
