//! Evaluates the requirements' atoms in each tick, and logs them when one changes.

use super::Lowering;
use super::expr::Phase;
use crate::Kind;
use crate::formula::{FormulaId, FormulaKind};
use crate::model::InstanceId;
use crate::op::{Binary, Unary};
use crate::step::{Block, LOG_LENGTH, Purpose, Slot, Statement, TermId, Watch};
use rustc_hash::FxHashMap;

impl Lowering<'_> {
    /// Comes last in a tick.
    pub(super) fn watch(&mut self, out: &mut Block) {
        (self.instance, self.phase) = (InstanceId::new(0), Phase::Sometimes);
        let mut atoms = Vec::new();
        for formula in self.model.requirements.iter().filter_map(|requirement| requirement.formula) {
            let reached = self.bool(true);
            self.atoms(formula, reached, &mut atoms);
        }
        if atoms.is_empty() {
            return;
        }
        let (mut watch, mut bits, mut terms) = (Watch::default(), FxHashMap::default(), Vec::new());
        for (atom, term) in atoms {
            let bit = *bits.entry(term).or_insert_with(|| {
                terms.push(term);
                terms.len() - 1
            });
            watch.bits.insert(atom, bit);
        }
        watch.count = terms.len();
        watch.logged = self.step.layout.add(Purpose::Control(Kind::Int));
        watch.paused = self.step.layout.add(Purpose::Control(Kind::Bool));
        watch.log = self.step.layout.size();
        (0..LOG_LENGTH * watch.entry_size()).for_each(|_| _ = self.step.layout.add(Purpose::Control(Kind::Int)));
        watch.changed = self.step.layout.add(Purpose::Control(Kind::Bool));
        let held: Vec<_> = terms.into_iter().map(|term| self.hold(term, watch.changed, out)).collect();
        let words: Vec<_> = held.chunks(64).map(|held| self.packed(held)).collect();
        let (changed, entry) = (self.load(watch.changed, Kind::Bool), self.log_entry(&watch, &words));
        self.branch(changed, entry, Vec::new(), out);
        self.step.watch = Some(watch);
    }

    /// Keeps an atom's value in a slot, and gives its load. A tick in which it stays the same only compares.
    fn hold(&mut self, atom: TermId, changed: Slot, out: &mut Block) -> TermId {
        let slot = self.step.layout.add(Purpose::Control(Kind::Bool));
        let held = self.load(slot, Kind::Bool);
        let flip = vec![Statement::Store(slot, self.negation(held, true)), Statement::Store(changed, self.bool(true))];
        let differs = self.total(Binary::Ne, atom, held);
        self.branch(differs, flip, Vec::new(), out);
        held
    }

    /// Adds a formula's atoms, and gives its value if it is plain. An atom that can fault is false unless `reached`.
    fn atoms(&mut self, id: FormulaId, reached: TermId, atoms: &mut Vec<(FormulaId, TermId)>) -> TermId {
        let kind = self.model.formulas[id].kind;
        match kind {
            FormulaKind::Atom(expr) => {
                let mut value = self.value(expr);
                if self.step.terms[value].can_trap {
                    value = self.total(Binary::And, reached, value);
                }
                atoms.push((id, value));
                value
            }
            FormulaKind::Not(f) => {
                let value = self.atoms(f, reached, atoms);
                self.negation(value, true)
            }
            FormulaKind::And(f, g) | FormulaKind::Or(f, g) | FormulaKind::Implies(f, g) if self.model.is_plain(id) => {
                let is_and = matches!(kind, FormulaKind::And(..));
                let left = self.atoms(f, reached, atoms);
                let left = self.negation(left, matches!(kind, FormulaKind::Implies(..)));
                let undecided = self.negation(left, !is_and);
                let reached = self.total(Binary::And, reached, undecided);
                let right = self.atoms(g, reached, atoms);
                self.total(if is_and { Binary::And } else { Binary::Or }, left, right)
            }
            _ => kind.operands().fold(reached, |_, operand| self.atoms(operand, reached, atoms)),
        }
    }

    fn negation(&mut self, term: TermId, negated: bool) -> TermId {
        if negated { self.step.terms.unary(Unary::Not, term, None) } else { term }
    }

    /// At most 64 bools as the bits of an int. The sum cannot overflow, since only the last bit is negative.
    fn packed(&mut self, terms: &[TermId]) -> TermId {
        let zero = self.int(0);
        terms.iter().enumerate().fold(zero, |sum, (bit, &term)| {
            let weight = self.int(1 << bit);
            let part = self.step.terms.choose(term, weight, zero);
            if bit == 0 { part } else { self.total(Binary::Add, sum, part) }
        })
    }

    fn log_entry(&mut self, watch: &Watch, words: &[TermId]) -> Block {
        let layout = self.step.layout.clone();
        let (index, time) = (self.load(watch.logged, Kind::Int), self.load(layout.time, Kind::Int));
        let size = LOG_LENGTH * watch.entry_size();
        let values = [time].into_iter().chain(words.iter().copied()).enumerate();
        let mut out: Block = values
            .map(|(at, value)| Statement::StoreAt { first: watch.log + at, len: (size - at) as u32, index, value })
            .collect();
        out.push(Statement::Store(watch.changed, self.bool(false)));
        let (entry, size, stopped) =
            (self.int(watch.entry_size() as i64), self.int(size as i64), self.load(layout.stop, Kind::Bool));
        out.push(Statement::Store(watch.logged, self.total(Binary::Add, index, entry)));
        let pause = vec![
            Statement::Store(watch.paused, self.negation(stopped, true)),
            Statement::Store(layout.stop, self.bool(true)),
        ];
        out.push(Statement::If(self.total(Binary::Eq, index, size), pause, Vec::new()));
        out
    }
}
