//! The built-in oracle: a system as bits. It is exact for ints inside their windows, and knows nothing of reals.

use super::gates::Gates;
use super::words::Word;
use super::{Answer, Encoder, Limit, Lit, Oracle, Origin, Reading};
use crate::fact::Atom;
use crate::graph::{NodeId, Number, Op};
use crate::system::{Bounds, System};
use ironbird_ir::Kind;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The values of an int variable that are told apart. At an end that is not open, no value lies beyond.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub min: Number,
    pub max: Number,
    pub open_below: bool,
    pub open_above: bool,
}

/// One for each int latch and input.
pub(crate) type Windows = FxHashMap<NodeId, Window>;

const MAX_UNARY: Number = 50;
const MAX_CHOICES: u32 = 400;
const UNBOUNDED: Bounds = (Number::MIN, Number::MAX);

pub(crate) struct Bits<'a> {
    system: &'a System,
    origin: Origin<'a>,
    windows: Windows,
    gates: Gates<'a>,
    atoms: FxHashMap<(Atom, usize), Lit>,
    words: FxHashMap<(NodeId, usize), Rc<Word>>,
    spans: FxHashMap<(NodeId, usize), Bounds>,
    divisions: FxHashMap<(NodeId, NodeId, usize), (Word, Word)>,
    /// Keeps every variable off the open ends of its window.
    inside: Lit,
}

impl<'a> Bits<'a> {
    pub fn new(system: &'a System, origin: Origin<'a>, windows: Windows, limit: Limit<'a>) -> Self {
        let mut gates = Gates::new(limit);
        let (inside, (atoms, words, spans, divisions)) = (gates.fresh(), Default::default());
        Bits { system, origin, windows, gates, atoms, words, spans, divisions, inside }
    }

    fn bool(&mut self, node: NodeId, frame: usize) -> Lit {
        let system = self.system;
        match system.graph[node].op {
            Op::Const(value) => Lit::constant(value != 0),
            Op::Latch(latch) if frame > 0 => self.node(system.latches[latch].next, frame - 1),
            Op::Latch(latch) => {
                self.origin.map_or_else(|| self.gates.fresh(), |state| Lit::constant(state[latch] != 0))
            }
            Op::Not(a) => !self.node(a, frame),
            Op::And(a, b) => match self.node(a, frame) {
                Lit::FALSE => Lit::FALSE,
                a => {
                    let b = self.node(b, frame);
                    self.gates.and(a, b)
                }
            },
            Op::Ite(test, a, b) => self.choice(test, frame, Atom::Holds(a), Atom::Holds(b)),
            Op::AtMost(a, bound) => self.atom(Atom::AtMost(a, bound), frame),
            Op::Same(a, b) if system.graph[a].kind == Kind::Int => self.same(a, b, frame),
            _ => self.gates.fresh(),
        }
    }

    /// Ints of few values are equal if they fall on the same side of each, which propagates better than bits do.
    fn same(&mut self, a: NodeId, b: NodeId, frame: usize) -> Lit {
        let spans = [self.span(a, frame), self.span(b, frame)];
        let (min, max) = (spans[0].0.max(spans[1].0), spans[0].1.min(spans[1].1));
        if max.saturating_sub(min) > MAX_UNARY {
            let (a, b) = (self.word(a, frame), self.word(b, frame));
            return self.gates.same(&a, &b);
        }
        (min - 1..=max).fold(Lit::constant(min <= max), |lower, bound| {
            let [a, b] = [a, b].map(|node| self.atom(Atom::AtMost(node, bound), frame));
            let differ = self.gates.xor(a, b);
            self.gates.and(lower, !differ)
        })
    }

    fn choice(&mut self, test: NodeId, frame: usize, then: Atom, otherwise: Atom) -> Lit {
        match self.node(test, frame) {
            Lit::TRUE => self.atom(then, frame),
            Lit::FALSE => self.atom(otherwise, frame),
            test => {
                let (then, otherwise) = (self.atom(then, frame), self.atom(otherwise, frame));
                self.gates.mux(test, then, otherwise)
            }
        }
    }

    /// Moves a comparison down through choices, so that the numbers of states need no bits.
    fn at_most(&mut self, node: NodeId, bound: Number, frame: usize) -> Lit {
        let (system, (min, max)) = (self.system, self.span(node, frame));
        match system.graph[node].op {
            _ if bound >= max || bound < min => Lit::constant(bound >= max),
            Op::Latch(latch) if frame > 0 => self.atom(Atom::AtMost(system.latches[latch].next, bound), frame - 1),
            Op::Ite(test, a, b) => self.choice(test, frame, Atom::AtMost(a, bound), Atom::AtMost(b, bound)),
            Op::Sum(ref terms, offset) if terms.len() == 1 => match terms[0] {
                (term, times @ 1..) => self.atom(Atom::AtMost(term, (bound - offset).div_euclid(times)), frame),
                (term, times) => !self.atom(Atom::AtMost(term, (offset - bound - 1).div_euclid(-times)), frame),
            },
            Op::Sum(ref terms, offset) if matches!(terms[..], [(_, 1), (_, -1)]) => {
                self.atom(Atom::Gap(terms[0].0, terms[1].0, bound - offset), frame)
            }
            _ => {
                let word = self.word(node, frame);
                self.gates.at_most(&word, bound)
            }
        }
    }

    /// Moves a gap down through small choices and shared terms, so that two clocks that advance together keep
    /// their very literal, even beyond their windows.
    fn gap(&mut self, a: NodeId, b: NodeId, bound: Number, frame: usize) -> Lit {
        let system = self.system;
        let (terms, offset) = system.graph.difference(a, b);
        let (a, b, bound) = match terms[..] {
            [] => return Lit::constant(offset <= bound),
            [(a, 1)] => return self.atom(Atom::AtMost(a, bound - offset), frame),
            [(b, -1)] => return !self.atom(Atom::AtMost(b, offset - bound - 1), frame),
            [(b, -1), (a, 1)] => return !self.atom(Atom::Gap(b, a, offset - bound - 1), frame),
            [(x, 1), (y, -1)] if (x, y) != (a, b) => return self.atom(Atom::Gap(x, y, bound - offset), frame),
            _ => (a, b, bound),
        };
        let is_small = self.origin.is_none() && system.graph[a].choices * system.graph[b].choices <= MAX_CHOICES;
        let spans = [self.span(a, frame), self.span(b, frame)];
        let (min, max) =
            (spans[0].0.max(spans[1].0.saturating_add(bound)), spans[0].1.min(spans[1].1.saturating_add(bound)));
        match (&system.graph[a].op, &system.graph[b].op) {
            _ if spans.iter().all(|span| span.1.saturating_sub(span.0) <= MAX_UNARY) => {
                // Whatever `b + bound` does not exceed, `a` does not.
                (min - 1..=max.max(min)).fold(Lit::TRUE, |lower, value| {
                    let (a, b) =
                        (self.atom(Atom::AtMost(a, value), frame), self.atom(Atom::AtMost(b, value - bound), frame));
                    let follows = self.gates.or(a, !b);
                    self.gates.and(lower, follows)
                })
            }
            (&Op::Latch(a), &Op::Latch(b)) if frame > 0 && is_small => {
                self.atom(Atom::Gap(system.latches[a].next, system.latches[b].next, bound), frame - 1)
            }
            (&Op::Ite(test, x, y), _) if is_small => {
                self.choice(test, frame, Atom::Gap(x, b, bound), Atom::Gap(y, b, bound))
            }
            (_, &Op::Ite(test, x, y)) if is_small => {
                self.choice(test, frame, Atom::Gap(a, x, bound), Atom::Gap(a, y, bound))
            }
            _ => {
                let (a, b) = (self.word(a, frame), self.word(b, frame));
                let gap = self.gates.add(&a, &b, true);
                self.gates.at_most(&gap, bound)
            }
        }
    }

    /// Bounds on an int that take no gates to find.
    fn span(&mut self, node: NodeId, frame: usize) -> Bounds {
        if let Some(&span) = self.spans.get(&(node, frame)) {
            return span;
        }
        let span = match (&self.system.graph[node].op, self.origin) {
            (&Op::Const(value), _) => (value, value),
            (&Op::Latch(latch), _) if frame > 0 => self.span(self.system.latches[latch].next, frame - 1),
            (&Op::Latch(latch), Some(state)) => (state[latch], state[latch]),
            (Op::Latch(_) | Op::Input(_), _) => {
                let Window { min, max, open_below, open_above } = self.windows[&node];
                (if open_below { UNBOUNDED.0 } else { min }, if open_above { UNBOUNDED.1 } else { max })
            }
            (&Op::Ite(_, a, b), _) => {
                let (a, b) = (self.span(a, frame), self.span(b, frame));
                (a.0.min(b.0), a.1.max(b.1))
            }
            (&Op::Sum(ref terms, offset), _) if matches!(terms[..], [(_, 1)]) => {
                let (min, max) = self.span(terms[0].0, frame);
                let shifted = |end: Number| if end == UNBOUNDED.0 || end == UNBOUNDED.1 { end } else { end + offset };
                (shifted(min), shifted(max))
            }
            _ => UNBOUNDED,
        };
        self.spans.insert((node, frame), span);
        span
    }

    fn word(&mut self, node: NodeId, frame: usize) -> Rc<Word> {
        if let Some(word) = self.words.get(&(node, frame)) {
            return word.clone();
        }
        let word = match (&self.system.graph[node].op, self.origin) {
            (&Op::Const(value), _) => Word::constant(value).into(),
            (&Op::Latch(latch), _) if frame > 0 => self.word(self.system.latches[latch].next, frame - 1),
            (&Op::Latch(latch), Some(state)) => Word::constant(state[latch]).into(),
            (Op::Latch(_) | Op::Input(_), _) => self.variable(node).into(),
            (&Op::Ite(test, a, b), _) => match self.node(test, frame) {
                Lit::TRUE => self.word(a, frame),
                Lit::FALSE => self.word(b, frame),
                test => {
                    let (a, b) = (self.word(a, frame), self.word(b, frame));
                    self.gates.choose(test, &a, &b).into()
                }
            },
            (&Op::Sum(ref terms, offset), _) => self.sum(terms, offset, frame).into(),
            (&Op::Mul(a, b), _) => {
                let (a, b) = (self.word(a, frame), self.word(b, frame));
                self.gates.multiply(&a, &b).into()
            }
            (&Op::Div(a, b), _) => self.division(a, b, frame).0.into(),
            (&Op::Mod(a, b), _) => self.division(a, b, frame).1.into(),
            _ => Word::unknown().into(),
        };
        self.words.insert((node, frame), Rc::clone(&word));
        word
    }

    fn variable(&mut self, node: NodeId) -> Word {
        let word = self.gates.variable(self.windows[&node]);
        self.gates.clause(&[!self.inside, !word.less]);
        self.gates.clause(&[!self.inside, !word.more]);
        word
    }

    fn sum(&mut self, terms: &[(NodeId, Number)], offset: Number, frame: usize) -> Word {
        terms.iter().fold(Word::constant(offset), |sum, &(term, times)| {
            let term = self.word(term, frame);
            let term = self.gates.multiply(&term, &Word::constant(times.abs()));
            self.gates.add(&sum, &term, times < 0)
        })
    }

    fn division(&mut self, a: NodeId, b: NodeId, frame: usize) -> (Word, Word) {
        let (dividend, divisor) = (self.word(a, frame), self.word(b, frame));
        let divide = || self.gates.divide(&dividend, &divisor).unwrap_or_else(|| (Word::unknown(), Word::unknown()));
        self.divisions.entry((a, b, frame)).or_insert_with(divide).clone()
    }

    fn reading(&self, node: NodeId, frame: usize) -> Option<Reading> {
        let truth = |lit| self.gates.truth(lit);
        if let Some(&lit) = self.atoms.get(&(Atom::Holds(node), frame)) {
            return Some(Reading { value: truth(lit).into(), or_less: false, or_more: false });
        }
        let word = self.words.get(&(node, frame))?;
        let (&sign, bits) = word.bits.split_last()?;
        let value =
            bits.iter().rev().fold(-Number::from(truth(sign)), |high, &bit| high * 2 + Number::from(truth(bit)));
        Some(Reading { value, or_less: truth(word.less), or_more: truth(word.more) })
    }
}

impl Encoder for Bits<'_> {
    fn atom(&mut self, atom: Atom, frame: usize) -> Lit {
        if let Some(&lit) = self.atoms.get(&(atom, frame)) {
            return lit;
        }
        let lit = match atom {
            Atom::Holds(node) => self.bool(node, frame),
            Atom::AtMost(node, bound) if self.system.graph[node].kind == Kind::Int => self.at_most(node, bound, frame),
            Atom::AtMost(..) | Atom::Below(..) => self.gates.fresh(),
            Atom::Gap(a, b, bound) => self.gap(a, b, bound, frame),
        };
        self.atoms.insert((atom, frame), lit);
        lit
    }

    fn fresh(&mut self) -> Lit {
        self.gates.fresh()
    }

    fn clause(&mut self, lits: &[Lit]) {
        self.gates.clause(lits);
    }
}

impl Oracle for Bits<'_> {
    fn solve(&mut self, assumptions: &[Lit]) -> Answer<bool> {
        self.gates.solve(assumptions)
    }

    fn truths(&mut self, lits: &[Lit]) -> Answer<Vec<bool>> {
        Ok(lits.iter().map(|&lit| self.gates.truth(lit)).collect())
    }

    fn readings(&mut self, variables: &[(NodeId, usize)]) -> Answer<Vec<Option<Reading>>> {
        Ok(variables.iter().map(|&(node, frame)| self.reading(node, frame)).collect())
    }

    fn core(&mut self, assumptions: &[Lit]) -> Answer<Vec<bool>> {
        Ok(assumptions.iter().map(|&lit| self.gates.in_core(lit)).collect())
    }

    fn preferences(&self) -> Vec<Lit> {
        vec![self.inside]
    }
}
