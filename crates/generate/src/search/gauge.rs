//! How far each comparison of a tick is from turning. Two readings tell when it will, even where nothing can leap.

use ironbird_ir::interpret::{evaluate, execute};
use ironbird_ir::step::{Node, Statement, Step, TermId, Terms};
use ironbird_ir::{Kind, Word};

#[derive(Clone, Copy)]
pub(super) struct Gauge {
    pub comparison: TermId,
    /// The left side less the right.
    pub gap: f64,
    holds: bool,
}

impl Gauge {
    pub fn has_turned(self, earlier: Gauge) -> bool {
        self.holds != earlier.holds || self.gap * earlier.gap < 0.0
    }

    /// In how many ticks it turns, if it goes on as it has since a reading so many ticks ago.
    pub fn turns_in(self, earlier: Gauge, ticks: u64) -> Option<u64> {
        let gained = earlier.gap.abs() - self.gap.abs();
        (gained > 0.0 && !self.has_turned(earlier)).then(|| ((self.gap.abs() / gained * ticks as f64) as u64).max(1))
    }
}

/// The gauges of one tick, in the order of their comparisons.
pub(super) struct Reading(Vec<Gauge>);

impl Reading {
    /// Of the tick that would follow a memory, as far as it gets without a fault.
    pub fn new(step: &Step, memory: &[Word]) -> Self {
        let mut reader = Reader { terms: &step.terms, memory: memory.to_vec(), gauges: Vec::new() };
        step.tick().try_for_each(|statement| reader.statement(statement));
        reader.gauges.sort_by_key(|gauge| gauge.comparison);
        reader.gauges.dedup_by_key(|gauge| gauge.comparison);
        Reading(reader.gauges)
    }

    pub fn get(&self, comparison: TermId) -> Option<Gauge> {
        self.0.binary_search_by_key(&comparison, |gauge| gauge.comparison).ok().map(|at| self.0[at])
    }

    /// The comparisons that have come nearer to turning since an earlier reading, each with the ticks that it needs.
    pub fn forecast(&self, earlier: &Reading, ticks: u64) -> Vec<(TermId, u64)> {
        let turning = |gauge: &Gauge| Some((gauge.comparison, gauge.turns_in(earlier.get(gauge.comparison)?, ticks)?));
        self.0.iter().filter_map(turning).collect()
    }
}

struct Reader<'a> {
    terms: &'a Terms,
    memory: Vec<Word>,
    gauges: Vec<Gauge>,
}

impl Reader<'_> {
    fn statement(&mut self, statement: &Statement) -> Option<()> {
        statement.operands().for_each(|term| self.term(term, true));
        let block = match *statement {
            Statement::If(test, ref then, ref otherwise) => [otherwise, then][usize::from(self.value(test)? != 0)],
            Statement::Switch { value, first, ref cases } => {
                match cases.get(self.value(value)?.wrapping_sub(first as Word) as usize) {
                    Some(case) => case,
                    None => return Some(()),
                }
            }
            _ => return execute(self.terms, std::slice::from_ref(statement), &mut self.memory, &mut []).ok(),
        };
        block.iter().try_for_each(|statement| self.statement(statement))
    }

    fn value(&self, term: TermId) -> Option<Word> {
        evaluate(self.terms, term, &self.memory).ok()
    }

    /// In a branch that the tick skips, only what needs no working out is safe to read.
    fn term(&mut self, id: TermId, is_reached: bool) {
        let terms = self.terms;
        let is_plain = |term: TermId| matches!(terms[term].node, Node::Const(_) | Node::Load(_));
        match terms[id].node {
            Node::If(test, then, otherwise) => {
                let taken = is_reached.then(|| self.value(test)).flatten().map(|truth| truth != 0);
                self.term(test, is_reached);
                self.term(then, taken == Some(true));
                return self.term(otherwise, taken == Some(false));
            }
            Node::Binary(op, a, b, _) if op.is_comparison() && (is_reached || (is_plain(a) && is_plain(b))) => {
                let gauge = self.value(a).zip(self.value(b)).and_then(|(x, y)| {
                    let gap = match terms[a].kind {
                        Kind::Bool => return None,
                        Kind::Int => (i128::from(x as i64) - i128::from(y as i64)) as f64,
                        Kind::Real => f64::from_bits(x) - f64::from_bits(y),
                    };
                    Some(Gauge { comparison: id, gap, holds: op.apply(terms[a].kind, x, y).ok()? != 0 })
                });
                self.gauges.extend(gauge);
            }
            _ => {}
        }
        terms[id].node.operands().for_each(|operand| self.term(operand, is_reached));
    }
}
