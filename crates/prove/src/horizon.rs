//! How long a system goes on with nothing changing but its clocks and counters.
//!
//! One tick is interpreted with each int as `value + k * slope`. It stands for every k up to the first at which a
//! comparison would change or a sum overflow. If it leaves each slot one slope further on, all those ticks can be
//! skipped, exactly.

use ironbird_ir::op::{self, Binary, Unary};
use ironbird_ir::step::{Node, Statement, Step, TermId, Terms};
use ironbird_ir::{Kind, Word};

#[derive(Clone, Copy, PartialEq)]
struct Line {
    value: Word,
    slope: i64,
}

struct Run<'a> {
    terms: &'a Terms,
    memory: Vec<Line>,
    /// How many values of k, from 0, all that was evaluated holds for.
    ticks: u64,
}

fn slope(now: Word, before: Word) -> i64 {
    now.wrapping_sub(before) as i64
}

/// How many ticks will each change the memory just as the last one did, which took it from `before` to `now`.
pub fn horizon(step: &Step, before: &[Word], now: &[Word]) -> u64 {
    let lines = now.iter().zip(before).map(|(&value, &before)| Line { value, slope: slope(value, before) });
    let mut run = Run { terms: &step.terms, memory: lines.clone().collect(), ticks: u64::MAX };
    let ran = step.tick().try_for_each(|statement| run.execute(statement)).is_some();
    let further = lines.map(|line| Line { value: line.value.wrapping_add(line.slope as Word), ..line });
    if ran && further.eq(run.memory) { run.ticks } else { 0 }
}

/// Skips ticks that lie within the horizon.
pub fn leap(before: &[Word], now: &mut [Word], ticks: u64) {
    for (now, &before) in now.iter_mut().zip(before) {
        *now = now.wrapping_add(now.wrapping_sub(before).wrapping_mul(ticks));
    }
}

fn flat(value: Word) -> Line {
    Line { value, slope: 0 }
}

impl Run<'_> {
    fn block(&mut self, block: &[Statement]) -> Option<()> {
        block.iter().try_for_each(|statement| self.execute(statement))
    }

    fn execute(&mut self, statement: &Statement) -> Option<()> {
        match *statement {
            Statement::Store(slot, value) => self.memory[slot] = self.line(value)?,
            Statement::StoreAt { first, index, value, .. } => {
                let slot = first + self.fixed(index)? as usize;
                self.memory[slot] = self.line(value)?;
            }
            Statement::If(condition, ref then, ref otherwise) => {
                let taken = if self.fixed(condition)? != 0 { then } else { otherwise };
                self.block(taken)?;
            }
            Statement::Switch { value, first, ref cases } => {
                let case = cases.get(self.fixed(value)?.wrapping_sub(first as Word) as usize);
                case.map_or(Some(()), |case| self.block(case))?;
            }
            _ => return None,
        }
        Some(())
    }

    fn fixed(&mut self, term: TermId) -> Option<Word> {
        self.line(term).filter(|line| line.slope == 0).map(|line| line.value)
    }

    /// Only an int can move along a line.
    fn load(&self, slot: usize, term: TermId) -> Option<Line> {
        Some(self.memory[slot]).filter(|line| line.slope == 0 || self.terms[term].kind == Kind::Int)
    }

    fn line(&mut self, term: TermId) -> Option<Line> {
        match self.terms[term].node {
            Node::Const(word) => Some(flat(word)),
            Node::Load(slot) => self.load(slot, term),
            Node::LoadAt { first, index, .. } => {
                self.fixed(index).and_then(|index| self.load(first + index as usize, term))
            }
            Node::If(condition, then, otherwise) => {
                let taken = if self.fixed(condition)? != 0 { then } else { otherwise };
                self.line(taken)
            }
            Node::Finite(a, _) => op::finite(Kind::Real, self.fixed(a)?).ok().map(flat),
            Node::Bounded(a, len, _) => self.fixed(a).filter(|&index| index < len.into()).map(flat),
            Node::Unary(op, a, _) => {
                let line = self.line(a)?;
                match op {
                    _ if line.slope == 0 => op.apply(self.terms[a].kind, line.value).ok().map(flat),
                    Unary::Neg => self.moving(Binary::Sub, flat(0), line),
                    Unary::Abs => {
                        self.moving(Binary::Sub, flat(0), line).and_then(|neg| self.moving(Binary::Max, line, neg))
                    }
                    _ => None,
                }
            }
            Node::Binary(op, a, b, _) => match (self.line(a)?, self.line(b)?) {
                (x, y) if x.slope == 0 && y.slope == 0 => op.apply(self.terms[a].kind, x.value, y.value).ok().map(flat),
                (x, y) => self.moving(op, x, y),
            },
        }
    }

    /// An operation on ints, of which one has a slope.
    fn moving(&mut self, op: Binary, a: Line, b: Line) -> Option<Line> {
        let value = op.apply(Kind::Int, a.value, b.value).ok()?;
        let (x, y) = (i128::from(a.value as i64), i128::from(b.value as i64));
        let slope = match op {
            Binary::Add => a.slope.checked_add(b.slope)?,
            Binary::Sub => a.slope.checked_sub(b.slope)?,
            Binary::Mul if b.slope == 0 => a.slope.checked_mul(b.value as i64)?,
            Binary::Mul if a.slope == 0 => b.slope.checked_mul(a.value as i64)?,
            Binary::Div | Binary::Rem if b.slope == 0 && x >= 0 && y > 0 => {
                self.keep_within(x % y, a.slope.into(), 0, y - 1);
                if op == Binary::Rem { a.slope } else { 0 }
            }
            _ if op.is_comparison() || matches!(op, Binary::Min | Binary::Max) => {
                self.keep_order(op, x - y, i128::from(a.slope) - i128::from(b.slope));
                let first = if op == Binary::Min { x < y } else { x > y };
                if op.is_comparison() { 0 } else { [b.slope, a.slope][usize::from(first)] }
            }
            _ => return None,
        };
        self.keep_within((value as i64).into(), slope.into(), i64::MIN.into(), i64::MAX.into());
        Some(Line { value, slope })
    }

    /// Keeps a difference on the side of zero that gives the operator its present result.
    fn keep_order(&mut self, op: Binary, difference: i128, slope: i128) {
        const FAR: i128 = i128::MAX / 2;
        let (low, high) = match (op, difference.signum()) {
            (Binary::Eq | Binary::Ne, 0) => (0, 0),
            (Binary::Le | Binary::Gt | Binary::Max, -1 | 0) => (-FAR, 0),
            (Binary::Lt | Binary::Ge | Binary::Min, 0 | 1) => (0, FAR),
            (_, -1) => (-FAR, -1),
            _ => (1, FAR),
        };
        self.keep_within(difference, slope, low, high);
    }

    fn keep_within(&mut self, value: i128, slope: i128, low: i128, high: i128) {
        if slope != 0 {
            let room = if slope > 0 { high - value } else { value - low };
            self.ticks = self.ticks.min(u64::try_from(room / slope.abs() + 1).unwrap_or(u64::MAX));
        }
    }
}
