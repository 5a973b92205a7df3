//! Temporal formulas over a model's expressions, and the requirements that they state.

use crate::Id;
use crate::model::{ExprId, Model, SignalId};
use ironbird_diagnostic::Span;
use serde::{Deserialize, Serialize};

pub type FormulaId = Id<Formula>;

/// One occurrence of an operator. Formulas are trees, and an operand's id is below its operator's.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Formula {
    pub kind: FormulaKind,
    pub span: Span,
}

/// Where no temporal operator stands below `And`, `Or` or `Implies`, the right side is evaluated, and so can
/// fault, only if the left does not decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FormulaKind {
    /// A bool expression, as large as it can be without holding a temporal operator or an `=>` of the formula.
    Atom(ExprId),
    Not(FormulaId),
    And(FormulaId, FormulaId),
    Or(FormulaId, FormulaId),
    Implies(FormulaId, FormulaId),
    /// Means its operand. It stands outside every other temporal operator, and so speaks of tick 1.
    Initially(FormulaId),
    Next(FormulaId),
    Always(Window, FormulaId),
    Eventually(Window, FormulaId),
    Until(Window, FormulaId, FormulaId),
    Release(Window, FormulaId, FormulaId),
    Previously(FormulaId),
    Historically(Window, FormulaId),
    Once(Window, FormulaId),
    Since(Window, FormulaId, FormulaId),
}

/// Closed bounds in nanoseconds, each a multiple of the tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Window {
    pub low: i64,
    /// None if the operator is unbounded, and then `low` is 0.
    pub high: Option<i64>,
}

impl Window {
    pub const UNBOUNDED: Window = Window { low: 0, high: None };
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Requirement {
    pub id: String,
    /// Its `///` comment.
    pub wording: Option<String>,
    /// None if it is informal.
    pub formula: Option<FormulaId>,
    /// The formulas of a body that has several. `formula` is their conjunction, and each has to be decided.
    pub statements: Vec<FormulaId>,
    /// The signals that its atoms read, whose values explain a failure.
    pub observed: Vec<SignalId>,
    /// Its formula stands for an observer's `violated when` and its like, so the user wrote none of its `=>`.
    pub is_observer: bool,
    pub span: Span,
}

impl FormulaKind {
    pub fn operands(self) -> impl Iterator<Item = FormulaId> {
        use FormulaKind::*;
        match self {
            Atom(_) => [None, None],
            Not(f) | Initially(f) | Next(f) | Previously(f) => [Some(f), None],
            Always(_, f) | Eventually(_, f) | Historically(_, f) | Once(_, f) => [Some(f), None],
            And(f, g) | Or(f, g) | Implies(f, g) | Until(_, f, g) | Release(_, f, g) | Since(_, f, g) => {
                [Some(f), Some(g)]
            }
        }
        .into_iter()
        .flatten()
    }

    pub fn is_future(self) -> bool {
        use FormulaKind::*;
        matches!(self, Next(_) | Always(..) | Eventually(..) | Until(..) | Release(..))
    }

    pub fn is_past(self) -> bool {
        use FormulaKind::*;
        matches!(self, Previously(_) | Historically(..) | Once(..) | Since(..))
    }
}

impl Model {
    /// Visits a formula's operands, left to right, and then the formula.
    pub fn visit_formula(&self, id: FormulaId, visit: &mut dyn FnMut(FormulaId, FormulaKind)) {
        let kind = self.formulas[id].kind;
        kind.operands().for_each(|operand| self.visit_formula(operand, visit));
        visit(id, kind);
    }

    /// The `=>` that the user wrote in a requirement, by rising id.
    pub fn implications(&self, requirement: &Requirement) -> Vec<FormulaId> {
        let mut found = Vec::new();
        if let Some(formula) = requirement.formula.filter(|_| !requirement.is_observer) {
            self.visit_formula(formula, &mut |id, kind| {
                found.extend(matches!(kind, FormulaKind::Implies(..)).then_some(id))
            });
        }
        found.sort_unstable();
        found
    }

    /// Whether no temporal operator stands in a formula.
    pub fn is_plain(&self, id: FormulaId) -> bool {
        let kind = self.formulas[id].kind;
        !kind.is_future() && !kind.is_past() && kind.operands().all(|operand| self.is_plain(operand))
    }
}
