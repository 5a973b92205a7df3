//! The cases of a formula that antecedent and unique-first-cause coverage ask for.

use super::nnf::{Node, NodeId};
use super::translate::{Followed, Translator};
use ironbird_diagnostic::Span;
use ironbird_ir::formula::{FormulaId, FormulaKind, Window};
use ironbird_ir::model::ExprId;

/// One way for a trace to exercise a formula, through a condition that has a value.
pub(super) struct Case {
    pub node: NodeId,
    pub span: Span,
    pub value: bool,
}

type Cases = Followed<Vec<Case>>;
/// A formula, and the value that it is to have.
type Signed = (FormulaId, bool);

impl Translator<'_, '_> {
    fn map(&mut self, cases: Vec<Case>, mut wrap: impl FnMut(&mut Self, NodeId) -> Followed<NodeId>) -> Cases {
        cases.into_iter().map(|case| Ok(Case { node: wrap(self, case.node)?, ..case })).collect()
    }

    fn in_past(&mut self, node: NodeId, operator: impl FnOnce(&mut Self, ExprId) -> ExprId) -> Followed<NodeId> {
        let value = self.value(node)?;
        let value = operator(self, value);
        Ok(self.holds(value))
    }

    /// A case for each condition, in which that condition alone gives the formula a value.
    pub(super) fn causes(&mut self, formula: FormulaId, wanted: bool) -> Cases {
        use FormulaKind::*;
        if self.probes.model.is_plain(formula) {
            return Ok(self.plain_causes(formula, wanted));
        }
        let (kind, whole) = (self.kind(formula), self.node(formula, wanted)?);
        match kind {
            Atom(_) => Ok(Vec::new()),
            Not(f) => self.causes(f, !wanted),
            Initially(f) => self.causes(f, wanted),
            And(f, g) => self.joint_causes(wanted, (f, wanted), (g, wanted)),
            Or(f, g) => self.joint_causes(!wanted, (f, wanted), (g, wanted)),
            Implies(f, g) => self.joint_causes(!wanted, (f, !wanted), (g, wanted)),
            Next(f) => {
                let cases = self.causes(f, wanted)?;
                self.map(cases, |this, case| Ok(this.nnf.add(Node::Next(case))))
            }
            Eventually(window, f) | Always(window, f) => {
                let (cases, not_yet) = (self.causes(f, wanted)?, self.node(f, !wanted)?);
                self.map(cases, |this, case| {
                    if wanted == matches!(kind, Eventually(..)) {
                        let always = this.nnf.add(Node::Const(true));
                        return Ok(this.first_in(window, always, not_yet, case));
                    }
                    let occurs = this.nnf.eventually(window, case);
                    Ok(this.nnf.and(whole, occurs))
                })
            }
            Until(window, f, g) => self.until_causes(whole, wanted, window, (f, true), (g, true)),
            Release(window, f, g) => self.until_causes(whole, !wanted, window, (f, false), (g, false)),
            Previously(f) => {
                let cases = self.causes(f, wanted)?;
                self.map(cases, |this, case| this.in_past(case, Self::previously))
            }
            Once(window, f) | Historically(window, f) => {
                let cases = self.causes(f, wanted)?;
                self.map(cases, |this, case| {
                    let occurred = this.in_past(case, |this, value| this.once(window, value))?;
                    Ok(this.nnf.and(whole, occurred))
                })
            }
            Since(window, f, g) => self.since_causes(whole, wanted, window, f, g),
        }
    }

    fn plain_causes(&mut self, formula: FormulaId, wanted: bool) -> Vec<Case> {
        let (expr, always) = (self.plain(formula), self.probes.bool(true));
        let (conditions, _) = self.probes.at_end(|probes, out| {
            let tree = probes.capture(expr, always, &|_| None, out);
            probes.conditions(&tree, always, out)
        });
        let cases = conditions.into_iter().map(|condition| {
            let value = wanted != condition.negated;
            let has_value = self.probes.is(condition.value, value);
            let event = self.probes.and(condition.unmasked, has_value);
            Case { node: self.holds(event), span: condition.span, value }
        });
        cases.collect()
    }

    /// Where both sides are needed the other holds too, and otherwise it does not.
    fn joint_causes(&mut self, needs_both: bool, a: Signed, b: Signed) -> Cases {
        let mut all = Vec::new();
        for (side, other) in [(a, b), (b, a)] {
            let (cases, other) = (self.causes(side.0, side.1)?, self.node(other.0, other.1 == needs_both)?);
            all.extend(self.map(cases, |this, case| Ok(this.nnf.and(case, other)))?);
        }
        Ok(all)
    }

    /// `left` holds up to the case, which comes in the window, and inside the window so does `not_yet`.
    fn first_in(&mut self, window: Window, left: NodeId, not_yet: NodeId, case: NodeId) -> NodeId {
        let waiting = self.nnf.and(left, not_yet);
        let inside = Window { low: 0, high: window.high.map(|high| high - window.low) };
        let inside = self.nnf.wait(true, inside, waiting, case);
        self.nnf.wait(true, Window { low: window.low, high: Some(window.low) }, left, inside)
    }

    /// The causes for `f until g` to hold, or to fail.
    fn until_causes(&mut self, whole: NodeId, holds: bool, window: Window, f: Signed, g: Signed) -> Cases {
        let (left, not_right) = (self.node(f.0, f.1)?, self.node(g.0, !g.1)?);
        let cases = self.causes(f.0, f.1 == holds)?;
        let mut all = self.map(cases, |this, case| {
            let case = if window.low == 0 { this.nnf.and(case, not_right) } else { case };
            let matters = match window.low {
                0 => this.first_in(window, left, not_right, case),
                low if holds => this.nnf.eventually(Window { low: 0, high: Some(low - this.probes.model.tick) }, case),
                _ => this.nnf.wait(true, Window { low: 0, ..window }, left, case),
            };
            Ok(this.nnf.and(whole, matters))
        })?;
        let cases = self.causes(g.0, g.1 == holds)?;
        all.extend(self.map(cases, |this, case| {
            let first = this.first_in(window, left, not_right, case);
            Ok(if holds { first } else { this.nnf.and(whole, first) })
        })?);
        Ok(all)
    }

    fn since_causes(&mut self, whole: NodeId, holds: bool, window: Window, f: FormulaId, g: FormulaId) -> Cases {
        let (left, not_right) = (self.value_of(f, true)?, self.value_of(g, false)?);
        let cases = self.causes(f, holds)?;
        let mut all = self.map(cases, |this, case| {
            let after_right = this.in_past(case, |this, value| {
                let value = this.probes.and(value, not_right);
                this.since(Window { low: 0, ..window }, not_right, value)
            })?;
            Ok(this.nnf.and(whole, after_right))
        })?;
        let cases = self.causes(g, holds)?;
        all.extend(self.map(cases, |this, case| {
            let in_reach = this.in_past(case, |this, value| this.since(window, left, value))?;
            Ok(this.nnf.and(whole, in_reach))
        })?);
        Ok(all)
    }

    /// A case for each `=>`, in which its premise holds where the formula looks at it, as do the premises around it.
    pub(super) fn antecedents(&mut self, formula: FormulaId) -> Cases {
        use FormulaKind::*;
        let kind = self.kind(formula);
        if let Implies(f, g) = kind {
            return self.premises(f, g);
        }
        let mut all = Vec::new();
        for (position, operand) in kind.operands().enumerate() {
            let mut cases = self.skipping(formula, position, |this| this.antecedents(operand))?;
            cases = self.map(cases, |this, case| match kind {
                Next(_) => Ok(this.nnf.add(Node::Next(case))),
                Previously(_) => this.in_past(case, Self::previously),
                Until(window, ..) | Release(window, ..) if position == 0 => {
                    Ok(this.nnf.eventually(Window { low: 0, ..window }, case))
                }
                Always(window, _) | Eventually(window, _) | Until(window, ..) | Release(window, ..) => {
                    Ok(this.nnf.eventually(window, case))
                }
                Once(window, _) | Historically(window, _) | Since(window, ..) => {
                    this.in_past(case, |this, value| this.once(window, value))
                }
                _ => Ok(case),
            })?;
            all.extend(cases);
        }
        Ok(all)
    }

    fn premises(&mut self, f: FormulaId, g: FormulaId) -> Cases {
        let (premise, span) = (self.plain_or_node(f)?, self.probes.model.formulas[f].span);
        // The premise of `f => false` is the violation itself.
        let forbids = matches!(self.kind(g), FormulaKind::Atom(atom) if self.probes.constant(atom) == Some(false));
        let mut all = Vec::from_iter((!forbids).then_some(Case { node: premise, span, value: true }));
        all.extend(self.antecedents(f)?);
        let inner = if self.probes.model.is_plain(f) && self.probes.model.is_plain(g) {
            let reached = self.value(premise)?;
            self.under(reached, |this| this.antecedents(g))?
        } else {
            self.antecedents(g)?
        };
        all.extend(self.map(inner, |this, case| Ok(this.nnf.and(premise, case)))?);
        Ok(all)
    }

    /// A plain premise is evaluated only where the requirement evaluates it, so that it adds no fault.
    fn plain_or_node(&mut self, formula: FormulaId) -> Followed<NodeId> {
        if !self.probes.model.is_plain(formula) {
            return self.node(formula, true);
        }
        let value = self.plain(formula);
        let value = self.probes.and(self.reached, value);
        Ok(self.holds(value))
    }

    /// Works on an operand, which a plain `and` or `or` may skip.
    fn skipping(&mut self, formula: FormulaId, position: usize, work: impl FnOnce(&mut Self) -> Cases) -> Cases {
        match self.kind(formula) {
            kind @ (FormulaKind::And(f, _) | FormulaKind::Or(f, _))
                if position == 1 && self.probes.model.is_plain(formula) =>
            {
                let left = self.plain(f);
                let goes_on = self.probes.is(left, matches!(kind, FormulaKind::And(..)));
                let reached = self.probes.and(self.reached, goes_on);
                self.under(reached, work)
            }
            _ => work(self),
        }
    }

    fn under(&mut self, reached: ExprId, work: impl FnOnce(&mut Self) -> Cases) -> Cases {
        let outer = std::mem::replace(&mut self.reached, reached);
        let cases = work(self);
        self.reached = outer;
        cases
    }
}
