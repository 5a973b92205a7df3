//! From a model's formula to a future formula over signals, and on to the signal that tells of a witness.

use super::automaton::Automaton;
use super::nnf::{Limit, Nnf, Node, NodeId};
use crate::MarkId;
use crate::probes::Probes;
use ironbird_diagnostic::Span;
use ironbird_ir::formula::{FormulaId, FormulaKind, Window};
use ironbird_ir::model::{ExprId, ExprKind, Model, Type};
use ironbird_ir::op::Unary;
use rustc_hash::FxHashMap;

/// An `Err` says why a formula cannot be followed.
pub(super) type Followed<T> = Result<T, String>;

/// Something that is known in each tick.
pub(super) struct Proposition {
    pub value: ExprId,
    /// Where it is written, and whether that text is its negation.
    pub written: Option<(Span, bool)>,
}

/// Whether something has a witness by this tick.
#[derive(Clone, Copy)]
pub(super) struct Watch {
    pub surely: ExprId,
    /// Only where `surely` can miss one.
    pub possibly: Option<ExprId>,
}

pub(super) struct Translator<'a, 'b> {
    pub probes: &'a mut Probes<'b>,
    pub nnf: Nnf,
    pub propositions: Vec<Proposition>,
    /// Whether a past operator has run out of memory, after which the propositions may be wrong.
    pub spoilt: ExprId,
    /// Whether `f until g` needs a tick of f, as in a goal.
    pub needs_left: bool,
    /// Whether the plain formula at hand is evaluated in this tick.
    pub reached: ExprId,
    present: FxHashMap<FormulaId, (usize, bool)>,
    by_structure: FxHashMap<String, usize>,
}

impl<'a, 'b> Translator<'a, 'b> {
    pub fn new(probes: &'a mut Probes<'b>) -> Self {
        let (spoilt, nnf, propositions) = (probes.bool(false), Nnf::default(), Vec::new());
        let (present, by_structure) = (FxHashMap::default(), FxHashMap::default());
        let reached = probes.bool(true);
        Translator { probes, nnf, propositions, spoilt, needs_left: false, reached, present, by_structure }
    }

    pub fn kind(&self, formula: FormulaId) -> FormulaKind {
        self.probes.model.formulas[formula].kind
    }

    fn looks_ahead(&self, formula: FormulaId) -> bool {
        let kind = self.kind(formula);
        kind.is_future() || kind.operands().any(|operand| self.looks_ahead(operand))
    }

    /// A node that says that an expression holds.
    pub fn holds(&mut self, value: ExprId) -> NodeId {
        let proposition = self.propose(value, None);
        self.literal(proposition, true)
    }

    fn propose(&mut self, value: ExprId, written: Option<(Span, bool)>) -> usize {
        let value = self.probes.at_end(|probes, out| probes.share(value, out));
        self.propositions.push(Proposition { value, written });
        self.propositions.len() - 1
    }

    fn literal(&mut self, proposition: usize, wanted: bool) -> NodeId {
        let constant = self.probes.constant(self.propositions[proposition].value);
        self.nnf.add(constant.map_or(Node::Literal(proposition, wanted), |value| Node::Const(value == wanted)))
    }

    /// The value in this tick of a node that does not look ahead.
    pub fn value(&mut self, node: NodeId) -> Followed<ExprId> {
        Ok(match self.nnf[node] {
            Node::Const(value) => self.probes.bool(value),
            Node::Literal(proposition, wanted) => self.probes.is(self.propositions[proposition].value, wanted),
            kind @ (Node::And(a, b) | Node::Or(a, b)) => {
                let (a, b) = (self.value(a)?, self.value(b)?);
                self.probes.join(matches!(kind, Node::And(..)), a, b)
            }
            _ => return Err("a future operator stands inside a past one, which no observer here follows".into()),
        })
    }

    pub fn value_of(&mut self, formula: FormulaId, wanted: bool) -> Followed<ExprId> {
        let node = self.node(formula, wanted)?;
        self.value(node)
    }

    /// A formula without temporal operators as one expression, which skips what the formula skips.
    pub fn plain(&mut self, formula: FormulaId) -> ExprId {
        let (neutral, negates, f, g) = match self.kind(formula) {
            FormulaKind::Atom(atom) => return atom,
            FormulaKind::And(f, g) => (true, false, f, g),
            FormulaKind::Or(f, g) => (false, false, f, g),
            FormulaKind::Implies(f, g) => (false, true, f, g),
            kind => {
                let operand = self.plain(kind.operands().next().expect("only an atom has no operand"));
                return self.probes.is(operand, !matches!(kind, FormulaKind::Not(_)));
            }
        };
        let (left, right) = (self.plain(f), self.plain(g));
        let left = self.probes.is(left, !negates);
        self.probes.join(neutral, left, right)
    }

    /// The node that says that a formula has a value.
    pub fn node(&mut self, formula: FormulaId, wanted: bool) -> Followed<NodeId> {
        if let Some(&(proposition, same)) = self.present.get(&formula) {
            return Ok(self.literal(proposition, wanted == same));
        }
        if self.looks_ahead(formula) {
            return self.compose(formula, wanted);
        }
        let span = self.probes.model.formulas[formula].span;
        let found = if self.probes.model.is_plain(formula) {
            let value = self.plain(formula);
            self.plain_proposition(value, span)
        } else {
            let node = self.compose(formula, true)?;
            let value = self.value(node)?;
            (self.propose(value, Some((span, false))), true)
        };
        self.present.insert(formula, found);
        self.node(formula, wanted)
    }

    /// Equal conditions share a proposition, so that no edge asks for one and its opposite.
    fn plain_proposition(&mut self, value: ExprId, span: Span) -> (usize, bool) {
        let (value, same) = match self.probes.model.exprs[value].kind {
            ExprKind::Unary(Unary::Not, inner) => (inner, false),
            _ => (value, true),
        };
        let key = structure(self.probes.model, value);
        if !self.by_structure.contains_key(&key) {
            let proposition = self.propose(value, Some((span, !same)));
            self.by_structure.insert(key.clone(), proposition);
        }
        (self.by_structure[&key], same)
    }

    fn compose(&mut self, formula: FormulaId, wanted: bool) -> Followed<NodeId> {
        use FormulaKind::*;
        let kind = self.kind(formula);
        let past = match kind {
            Atom(atom) => atom,
            Not(f) => return self.node(f, !wanted),
            Initially(f) => return self.node(f, wanted),
            And(f, g) | Or(f, g) | Implies(f, g) => {
                let (a, b) = (self.node(f, wanted != matches!(kind, Implies(..)))?, self.node(g, wanted)?);
                return Ok(self.nnf.join(wanted == matches!(kind, And(..)), a, b));
            }
            Next(f) => return self.node(f, wanted).map(|operand| self.nnf.add(Node::Next(operand))),
            Always(window, f) | Eventually(window, f) => {
                let is_until = wanted == matches!(kind, Eventually(..));
                let (left, right) = (self.nnf.add(Node::Const(is_until)), self.node(f, wanted)?);
                return Ok(self.nnf.wait(is_until, window, left, right));
            }
            Until(window, f, g) | Release(window, f, g) => {
                let (left, right) = (self.node(f, wanted)?, self.node(g, wanted)?);
                if self.needs_left && wanted && matches!(kind, Until(..)) && window.low == 0 {
                    return Ok(self.strict_until(window.high, left, right));
                }
                return Ok(self.nnf.wait(wanted == matches!(kind, Until(..)), window, left, right));
            }
            Previously(f) => self.value_of(f, true).map(|value| self.previously(value))?,
            Once(window, f) => self.value_of(f, true).map(|value| self.once(window, value))?,
            Historically(window, f) => {
                let broken = self.value_of(f, false).map(|value| self.once(window, value))?;
                self.probes.not(broken)
            }
            Since(window, f, g) => {
                let (left, right) = (self.value_of(f, true)?, self.value_of(g, true)?);
                self.since(window, left, right)
            }
        };
        let value = self.probes.is(past, wanted);
        Ok(self.holds(value))
    }

    fn strict_until(&mut self, high: Option<i64>, left: NodeId, right: NodeId) -> NodeId {
        if high == Some(0) {
            return self.nnf.add(Node::Const(false));
        }
        let rest = Window { low: 0, high: high.map(|high| high - self.probes.model.tick) };
        let rest = self.nnf.wait(true, rest, left, right);
        let rest = self.nnf.add(Node::Next(rest));
        self.nnf.and(left, rest)
    }

    /// Watches for a node to be met from a tick in which `start` holds. With `lenient`, an unbounded `always` or
    /// `release` asks nothing beyond the end of the trace. Without it, nothing that follows can undo a witness.
    pub fn watch(&mut self, root: NodeId, start: Watch, lenient: bool) -> Followed<Watch> {
        let automaton = Automaton::new(&self.nnf, root)?;
        let (met, dropped) = self.accepts(&automaton, start.surely, lenient);
        let sound = self.probes.not(self.spoilt);
        let surely = self.probes.and(met, sound);
        let unsure = self.probes.or(dropped, self.spoilt);
        if self.probes.measures || (self.probes.constant(unsure) == Some(false) && start.possibly.is_none()) {
            return Ok(Watch { surely, possibly: None });
        }
        let picked = self.pick(start.possibly.unwrap_or(start.surely));
        let (met, dropped) = self.accepts(&automaton, picked, lenient);
        Ok(Watch { surely, possibly: Some(self.probes.any([met, dropped, self.spoilt])) })
    }

    /// One of the ticks in which `start` holds, at the solver's choice. A lone run is seldom dropped.
    fn pick(&mut self, start: ExprId) -> ExprId {
        self.probes.at_end(|probes, out| {
            let (choice, done) = (probes.signal(Type::Bool), probes.signal(Type::Bool));
            probes.coverage.choices.push(choice);
            let (chosen, before) = (probes.read(choice), probes.read(done));
            let is_first = probes.not(before);
            let picked = probes.all([start, chosen, is_first]);
            let picked = probes.bind(picked, out);
            probes.raise(done, picked, out);
            picked
        })
    }

    fn accepts(&mut self, automaton: &Automaton, start: ExprId, lenient: bool) -> (ExprId, ExprId) {
        let tokens = self.follow(automaton, start);
        let asks_nothing = |&(node, _): &(NodeId, bool)| matches!(self.nnf[node], Node::Release(Limit::None, ..));
        let edges = automaton.edges.iter().zip(tokens.taken).filter(|(edge, _)| {
            !edge.effect.needs_tick && automaton.states[edge.to].iter().all(|owed| lenient && asks_nothing(owed))
        });
        let accepting: Vec<ExprId> = edges.map(|(_, taken)| taken).collect();
        let met = self.probes.any(accepting);
        (self.probes.at_end(|probes, out| probes.share(met, out)), tokens.dropped)
    }

    pub fn mark(&mut self, watch: Watch, unless_violated: Option<usize>) -> MarkId {
        self.probes.at_end(|probes, out| {
            let mark = probes.mark(watch.surely, out);
            probes.coverage.marks[mark].unless_violated = unless_violated;
            if let Some(possibly) = watch.possibly.filter(|_| !probes.measures) {
                let bound = probes.signal(Type::Bool);
                probes.assign(bound, possibly, out);
                probes.coverage.marks[mark].bound = bound;
            }
            mark
        })
    }
}

impl Watch {
    pub fn exact(surely: ExprId) -> Self {
        Watch { surely, possibly: None }
    }
}

/// A text that is the same for equal expressions.
fn structure(model: &Model, expr: ExprId) -> String {
    let kind = model.exprs[expr].kind;
    let head = match kind {
        ExprKind::Unary(op, _) => format!("{op:?}"),
        ExprKind::Binary(op, ..) => format!("{op:?}"),
        ExprKind::If(..) => "If".into(),
        other => format!("{other:?}"),
    };
    kind.operands().fold(head + "(", |text, operand| text + &structure(model, operand)) + ")"
}
