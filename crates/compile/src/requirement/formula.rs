//! Elaborates temporal formulas.

use super::codes::{BAD_BOUNDS, TEMPORAL_VALUE};
use super::expand::find;
use crate::builder::Builder;
use crate::codes;
use crate::expr::TEMPORAL;
use crate::report::{Checked, error};
use ironbird_diagnostic::Span;
use ironbird_ir::formula::{Formula, FormulaId, FormulaKind, Window};
use ironbird_ir::model::Type;
use ironbird_syntax::ast::{BinaryOp, Expr, ExprKind, Name, Range, TemporalOp, UnaryOp};

impl Builder<'_> {
    /// A formula at the present site, whose timing is between ticks. The caller adopts its followers.
    pub fn formula(&mut self, written: &Expr) -> Checked<FormulaId> {
        let mut expanded = self.expand(written)?;
        self.subformula(&mut expanded, false)
    }

    pub fn add_formula(&mut self, kind: FormulaKind, span: Span) -> FormulaId {
        self.model.formulas.push(Formula { kind, span })
    }

    /// `nested` is whether a temporal operator stands around it.
    fn subformula(&mut self, written: &mut Expr, nested: bool) -> Checked<FormulaId> {
        let span = written.span;
        if !has_structure(written) {
            return self.atom(written);
        }
        let kind = match &mut written.kind {
            ExprKind::Unary { operand, .. } => FormulaKind::Not(self.subformula(operand, nested)?),
            ExprKind::Binary { op, left, right } => {
                let (f, g) = (self.subformula(left, nested), self.subformula(right, nested));
                match op {
                    BinaryOp::And => FormulaKind::And(f?, g?),
                    BinaryOp::Or => FormulaKind::Or(f?, g?),
                    _ => FormulaKind::Implies(f?, g?),
                }
            }
            ExprKind::Temporal { op, bounds, left, right } => {
                let window = self.window(bounds.as_deref());
                let (f, g) = (self.subformula(left, true), self.subformula(right, true));
                match op {
                    TemporalOp::Until => FormulaKind::Until(window?, f?, g?),
                    TemporalOp::Release => FormulaKind::Release(window?, f?, g?),
                    TemporalOp::Since => FormulaKind::Since(window?, f?, g?),
                }
            }
            ExprKind::If { condition, then, otherwise } => {
                let first = self.branch(condition, true, then, nested);
                let second = self.branch(condition, false, otherwise, nested);
                FormulaKind::And(first?, second?)
            }
            ExprKind::Call { function, bounds, args } => self.operator(function, bounds.as_deref(), args, nested)?,
            _ => unreachable!("nothing else has structure"),
        };
        self.make_room(0, self.model.formulas.len(), span)?;
        Ok(self.add_formula(kind, span))
    }

    fn atom(&mut self, written: &mut Expr) -> Checked<FormulaId> {
        if let Some(inner) = find(written, is_temporal) {
            let diagnostic = error(TEMPORAL_VALUE, inner, "a temporal formula cannot stand inside a value");
            return self.refuse(diagnostic.hint("combine formulas with `not`, `and`, `or` and `=>`"));
        }
        let condition = self.typed(written, Type::Bool)?;
        Ok(self.add_formula(FormulaKind::Atom(condition), written.span))
    }

    /// One side of an `if`, as an implication.
    fn branch(&mut self, condition: &mut Expr, taken: bool, side: &mut Expr, nested: bool) -> Checked<FormulaId> {
        let mut premise = self.subformula(condition, nested)?;
        if !taken {
            premise = self.add_formula(FormulaKind::Not(premise), condition.span);
        }
        let conclusion = self.subformula(side, nested)?;
        Ok(self.add_formula(FormulaKind::Implies(premise, conclusion), side.span))
    }

    fn operator(
        &mut self,
        name: &Name,
        bounds: Option<&Range>,
        args: &mut [Expr],
        nested: bool,
    ) -> Checked<FormulaKind> {
        let [operand] = args else {
            return self.refuse(error(codes::BAD_ARGUMENT, name.span, format!("`{}` takes one formula", name.text)));
        };
        let (window, f) = (self.window(bounds), self.subformula(operand, name.text != "initially"));
        Ok(match (name.text.as_str(), bounds) {
            ("always", _) => FormulaKind::Always(window?, f?),
            ("eventually", _) => FormulaKind::Eventually(window?, f?),
            ("historically", _) => FormulaKind::Historically(window?, f?),
            ("once", _) => FormulaKind::Once(window?, f?),
            (_, Some(bounds)) => {
                return self.refuse(error(BAD_BOUNDS, bounds.span, format!("`{}` takes no bounds", name.text)));
            }
            ("next", _) => FormulaKind::Next(f?),
            ("previously", _) => FormulaKind::Previously(f?),
            _ if nested => {
                let diagnostic = error(TEMPORAL_VALUE, name.span, "`initially` stands inside a temporal operator");
                return self.refuse(diagnostic.hint("move it outside, as in `initially(a) => always(b)`"));
            }
            _ => FormulaKind::Initially(f?),
        })
    }

    fn window(&mut self, bounds: Option<&Range>) -> Checked<Window> {
        let Some(bounds) = bounds else { return Ok(Window::UNBOUNDED) };
        let (low, high) = (self.bound(&bounds.low), self.bound(&bounds.high));
        if low? > high? {
            let span = bounds.low.span.to(bounds.high.span);
            return self.refuse(error(BAD_BOUNDS, span, "this window ends before it begins"));
        }
        Ok(Window { low: low?, high: Some(high?) })
    }

    fn bound(&mut self, written: &Expr) -> Checked<i64> {
        let length = self.fixed(written, Type::Duration, "a temporal bound")? as i64;
        self.check_on_grid(length, self.model.tick, written.span).map(|()| length)
    }
}

fn is_temporal(kind: &ExprKind) -> bool {
    match kind {
        ExprKind::Call { function, .. } => TEMPORAL.contains(&function.text.as_str()),
        _ => matches!(kind, ExprKind::Temporal { .. }),
    }
}

/// Whether the connectives at the top of an expression lead to a temporal operator or an `=>`.
fn has_structure(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Binary { op: BinaryOp::Implies, .. } => true,
        ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, left, right } => {
            has_structure(right) || has_structure(left)
        }
        ExprKind::Unary { op: UnaryOp::Not, operand } => has_structure(operand),
        ExprKind::If { condition, then, otherwise } => [condition, then, otherwise].iter().any(|e| has_structure(e)),
        kind => is_temporal(kind),
    }
}
