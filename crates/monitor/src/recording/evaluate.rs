//! Evaluates expressions on a block of instants at once. What depends on a missing value is missing.

use super::column::{Column, add_beyond, zip};
use crate::bits::{self, masks, pack};
use crate::robustness::{certain, max, min};
use ironbird_diagnostic::Span;
use ironbird_ir::model::{Expr, ExprId, ExprKind, Index, Model, SignalId};
use ironbird_ir::op::{Binary, Unary, Undefined};
use ironbird_ir::{Kind, Word};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub type Columns = FxHashMap<SignalId, Arc<Column>>;

const OUTSIDE: &str = "the index is outside the array";

pub struct Block<'a> {
    pub model: &'a Model,
    pub times: &'a [i64],
    pub columns: Columns,
    /// What `prev` reads at the first instant. Without an entry, `prev x` is x.
    pub earlier: &'a FxHashMap<SignalId, Option<Word>>,
    /// The earliest instant at which something has no result.
    pub fault: Option<(usize, Span, String)>,
}

impl Block<'_> {
    /// A mask of all instants.
    pub fn everywhere(&self) -> Vec<u64> {
        masks(0..self.times.len()).map(|(_, mask)| mask).collect()
    }

    /// `reached` is where the expression is evaluated for certain, and so can fault.
    pub fn evaluate(&mut self, id: ExprId, reached: &[u64]) -> Arc<Column> {
        let (expr, len) = (self.model.exprs[id], self.times.len());
        let kind = expr.ty.kind();
        Arc::new(match expr.kind {
            ExprKind::Signal(signal) => return self.columns[&signal].clone(),
            ExprKind::Const(value) => Column::constant(kind, Some(value.word()), len),
            ExprKind::Time => Column::new(kind, &self.times.iter().map(|&time| time as Word).collect::<Vec<_>>(), &[]),
            ExprKind::Prev(signal) => self.prev(signal),
            ExprKind::Bounded(index) => self.position(index, reached),
            ExprKind::Element { first, index, prev } => self.element(first, index, prev, reached),
            ExprKind::Unary(Unary::Not, a) => negation(&self.evaluate(a, reached)),
            ExprKind::Unary(op, a) => {
                let a = self.evaluate(a, reached);
                self.apply(expr, &a, &a, reached, |x, _| op.apply(a.kind, x))
            }
            ExprKind::Binary(op @ (Binary::And | Binary::Or), a, b) => {
                let (decisive, a) = (op == Binary::Or, self.evaluate(a, reached));
                connective(decisive, &a, &self.evaluate(b, &narrowed(reached, &a, !decisive)))
            }
            ExprKind::Binary(op, a, b) => {
                let (a, b) = (self.evaluate(a, reached), self.evaluate(b, reached));
                self.binary(expr, op, &a, &b, reached)
            }
            ExprKind::If(condition, then, otherwise) => {
                let test = self.evaluate(condition, reached);
                let sides = [(otherwise, false), (then, true)]
                    .map(|(side, taken)| self.evaluate(side, &narrowed(reached, &test, taken)));
                Column::collect(kind, (0..len).map(|at| sides[test.get(at)? as usize].get(at)))
            }
        })
    }

    fn prev(&self, signal: SignalId) -> Column {
        let column = &self.columns[&signal];
        column.delayed(self.earlier.get(&signal).copied().unwrap_or_else(|| column.get(0)))
    }

    pub fn complain(&mut self, instant: usize, span: Span, why: impl ToString) {
        if self.fault.as_ref().is_none_or(|&(earliest, ..)| instant < earliest) {
            self.fault = Some((instant, span, why.to_string()));
        }
    }

    fn position(&mut self, index: Index, reached: &[u64]) -> Column {
        let (position, span) = (self.evaluate(index.position, reached), self.model.exprs[index.position].span);
        let checked = (0..self.times.len()).map(|at| {
            let inside = position.get(at)? < index.len.into();
            if !inside && bits::get(reached, at) {
                self.complain(at, span, OUTSIDE);
            }
            position.get(at).filter(|_| inside)
        });
        Column::collect(Kind::Int, checked)
    }

    fn element(&mut self, first: SignalId, index: Index, prev: bool, reached: &[u64]) -> Column {
        let position = self.position(index, reached);
        let value = |at: usize| {
            let signal = first.offset(position.get(at)? as u32);
            match (prev, at, self.earlier.get(&signal)) {
                (true, 0, Some(&earlier)) => earlier,
                _ => self.columns[&signal].get(at.saturating_sub(prev.into())),
            }
        };
        Column::collect(self.model.signals[first].ty.kind(), (0..self.times.len()).map(value))
    }

    fn binary(&mut self, expr: Expr, op: Binary, a: &Column, b: &Column, reached: &[u64]) -> Column {
        // Each arm gets a loop of its own, without a test of the operator inside.
        macro_rules! specialised {
            ($($op:ident)*) => {
                match (op, a.kind) {
                    (_, Kind::Bool) => {
                        let words = zip(&a.words, &b.words, |a, b| a ^ b ^ bits::all(op == Binary::Eq));
                        Column { kind: Kind::Bool, words, missing: zip(&a.missing, &b.missing, |a, b| a | b) }
                    }
                    $((Binary::$op, Kind::Real) => self.apply(expr, a, b, reached, |x, y| Binary::$op.apply(Kind::Real, x, y)),
                    (Binary::$op, Kind::Int) => self.apply(expr, a, b, reached, |x, y| Binary::$op.apply(Kind::Int, x, y)),)*
                    _ => self.apply(expr, a, b, reached, |x, y| op.apply(a.kind, x, y)),
                }
            };
        }
        specialised!(Eq Ne Lt Le Gt Ge Add Sub Mul)
    }

    fn apply(
        &mut self,
        expr: Expr,
        a: &Column,
        b: &Column,
        reached: &[u64],
        op: impl Fn(Word, Word) -> Result<Word, Undefined>,
    ) -> Column {
        let (kind, mut failed) = (expr.ty.kind(), false);
        let results = a.words.iter().zip(&b.words).map(|(&x, &y)| op(x, y).inspect_err(|_| failed = true));
        let words: Vec<Word> = results.map(Result::unwrap_or_default).collect();
        let mut undefined = vec![0; reached.len()];
        if failed {
            undefined = pack(&zip(&a.words, &b.words, &op), Result::is_err);
        }
        if kind == Kind::Real {
            add_beyond(f64::MAX, &words, &mut undefined);
        }
        let missing = zip(&a.missing, &b.missing, |a, b| a | b);
        let faults = zip(&undefined, &missing, |undefined, missing| undefined & !missing);
        if let Some((index, word)) = zip(&faults, reached, |a, b| a & b).into_iter().enumerate().find(|(_, w)| *w != 0)
        {
            let at = index * 64 + word.trailing_zeros() as usize;
            self.complain(at, expr.span, op(a.words[at], b.words[at]).err().unwrap_or(Undefined::NotFinite));
        }
        let words = if kind == Kind::Bool { pack(&words, |&word| word & 1 != 0) } else { words };
        Column { kind, words, missing: zip(&missing, &undefined, |a, b| a | b) }
    }

    /// How far a condition is from changing: positive where it holds. A bool is infinitely far.
    pub fn margins(&mut self, id: ExprId) -> Vec<f64> {
        let nowhere = vec![0; self.times.len().div_ceil(64)];
        match self.model.exprs[id].kind {
            ExprKind::Unary(Unary::Not, a) => self.margins(a).into_iter().map(|margin| -margin).collect(),
            ExprKind::Binary(op @ (Binary::And | Binary::Or), a, b) => {
                let pairs = self.margins(a).into_iter().zip(self.margins(b));
                pairs.map(|(a, b)| if op == Binary::And { min(a, b) } else { max(a, b) }).collect()
            }
            ExprKind::If(condition, then, otherwise) => {
                let arms = self.margins(then).into_iter().zip(self.margins(otherwise));
                self.margins(condition).into_iter().zip(arms).map(|(c, (a, b))| max(min(c, a), min(-c, b))).collect()
            }
            ExprKind::Binary(op, a, b) if let Some(scale) = unit_size(self.model, op, a) => {
                let (a, b) = (self.evaluate(a, &nowhere), self.evaluate(b, &nowhere));
                let mut margins = match a.kind {
                    // Equal infinities have no difference.
                    Kind::Real => {
                        zip(&a.words, &b.words, |a, b| if a == b { 0.0 } else { f64::from_bits(a) - f64::from_bits(b) })
                    }
                    _ => zip(&a.words, &b.words, |a, b| (a as i64).saturating_sub(b as i64) as f64 / scale),
                };
                match op {
                    Binary::Lt | Binary::Le => margins.iter_mut().for_each(|margin| *margin = -*margin),
                    Binary::Eq => margins.iter_mut().for_each(|margin| *margin = -margin.abs()),
                    Binary::Ne => margins.iter_mut().for_each(|margin| *margin = margin.abs()),
                    _ => {}
                }
                for (margins, missing) in margins.chunks_mut(64).zip(zip(&a.missing, &b.missing, |a, b| a | b)) {
                    if missing != 0 {
                        let unknown = margins.iter_mut().enumerate().filter(|(bit, _)| missing >> bit & 1 != 0);
                        unknown.for_each(|(_, margin)| *margin = 0.0);
                    }
                }
                margins
            }
            _ => certainties(&self.evaluate(id, &nowhere).words, self.times.len()),
        }
    }
}

/// How many of its operands' words make a unit of margin, if a comparison has a margin. A duration's is in seconds.
fn unit_size(model: &Model, op: Binary, operand: ExprId) -> Option<f64> {
    use ironbird_ir::model::Type;
    match model.exprs[operand].ty {
        Type::Duration if op.is_comparison() => Some(1e9),
        Type::Int | Type::Real if op.is_comparison() => Some(1.0),
        _ => None,
    }
}

pub fn certainties(packed: &[u64], len: usize) -> Vec<f64> {
    if packed.iter().all(|&word| word == 0) {
        return vec![certain(false); len];
    }
    (0..len).map(|at| certain(bits::get(packed, at))).collect()
}

/// The part of `reached` where a condition is known to have a value.
pub fn narrowed(reached: &[u64], condition: &Column, value: bool) -> Vec<u64> {
    zip(reached, &condition.is(value), |reached, known| reached & known)
}

pub fn negation(a: &Column) -> Column {
    Column { kind: Kind::Bool, words: a.words.iter().map(|word| !word).collect(), missing: a.missing.clone() }
}

/// `or` if true is the `decisive` value, and otherwise `and`. Either side decides, even if the other is missing.
pub fn connective(decisive: bool, a: &Column, b: &Column) -> Column {
    let decided = zip(&a.is(decisive), &b.is(decisive), |a, b| a | b);
    let missing = zip(&zip(&a.missing, &b.missing, |a, b| a | b), &decided, |missing, decided| missing & !decided);
    Column { kind: Kind::Bool, words: decided.iter().map(|word| word ^ bits::all(!decisive)).collect(), missing }
}
