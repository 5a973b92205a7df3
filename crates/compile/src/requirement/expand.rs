//! Writes out the named formulas in an expression.

use super::codes::{BAD_BOUNDS, FORMULA_TOO_LARGE};
use crate::builder::Builder;
use crate::codes;
use crate::namespace::{Global, Layer, Namespace};
use crate::report::{Checked, error};
use ironbird_diagnostic::{Diagnostic, Span};
use ironbird_syntax::ast::{Expr, ExprKind, Name, NamedFormula, Range};

const SIZE_LIMIT: usize = 20_000;
const DEPTH_LIMIT: usize = 500;

/// One use of a named formula. Its arguments are read in the call around it.
struct Call<'c> {
    formula: &'c NamedFormula,
    layer: Layer,
    args: &'c [Expr],
    /// Where the project's own text makes it.
    span: Span,
    outer: Option<&'c Call<'c>>,
}

struct Expansion<'n> {
    namespace: &'n Namespace<'n>,
    whole: Span,
    size: usize,
}

impl Builder<'_> {
    pub(super) fn expand(&mut self, written: &Expr) -> Checked<Expr> {
        expanded(self.namespace, written).or_else(|diagnostic| self.refuse(diagnostic))
    }
}

pub(super) fn expanded<'n>(namespace: &'n Namespace<'n>, written: &Expr) -> Result<Expr, Diagnostic> {
    let mut expr = written.clone();
    Expansion { namespace, whole: written.span, size: 0 }.rewrite(&mut expr, None, 0).map(|()| expr)
}

impl Expansion<'_> {
    fn rewrite(&mut self, expr: &mut Expr, call: Option<&Call>, depth: usize) -> Result<(), Diagnostic> {
        self.size += 1;
        if self.size > SIZE_LIMIT || depth > DEPTH_LIMIT {
            return Err(error(FORMULA_TOO_LARGE, self.whole, "this formula is too large").hint("split it"));
        }
        let layer = call.map_or(Layer::Project, |call| call.layer);
        // Messages and evidence point at what the user wrote.
        if let Some(call) = call.filter(|_| layer == Layer::Library) {
            expr.span = call.span;
        }
        if let Some((call, argument, members)) = argument(expr, call) {
            *expr = argument.clone();
            self.rewrite(expr, call.outer, depth + 1)?;
            return select(expr, members);
        }
        if let ExprKind::Call { function, bounds, args } = &expr.kind
            && let Some(&Global::Formula(formula, layer)) = self.namespace.get(layer, &function.text)
        {
            let call = Call { formula, layer, args, span: expr.span, outer: call };
            self.namespace.used_formulas.borrow_mut().insert(formula.span);
            check(&call, bounds.as_deref())?;
            let mut body = formula.body.clone();
            self.rewrite(&mut body, Some(&call), depth + 1)?;
            *expr = body;
            return Ok(());
        }
        operands(expr).into_iter().try_for_each(|operand| self.rewrite(operand, call, depth + 1))
    }
}

/// If a path starts with a parameter: the call that it belongs to, its argument, and the rest of the path.
fn argument<'c>(expr: &Expr, call: Option<&'c Call<'c>>) -> Option<(&'c Call<'c>, &'c Expr, Vec<Name>)> {
    let (ExprKind::Path(path), Some(call)) = (&expr.kind, call) else { return None };
    let position = call.formula.params.iter().position(|param| param.text == path.segments[0].text)?;
    Some((call, &call.args[position], path.segments[1..].to_vec()))
}

fn select(owner: &mut Expr, members: Vec<Name>) -> Result<(), Diagnostic> {
    match (&mut owner.kind, members.first()) {
        (ExprKind::Path(path), _) => path.segments.extend(members),
        (_, Some(member)) => {
            let message = format!("the formula reads `{}` of this, so it must be a name", member.text);
            return Err(error(codes::WRONG_KIND, owner.span, message).related(member.span, "here"));
        }
        (_, None) => {}
    }
    Ok(())
}

fn check(call: &Call, bounds: Option<&Range>) -> Result<(), Diagnostic> {
    let NamedFormula { name, params, .. } = call.formula;
    let mut around = std::iter::successors(call.outer, |call| call.outer);
    if around.any(|outer| std::ptr::eq(outer.formula, call.formula)) {
        return Err(error(codes::CIRCULAR, call.span, format!("formula `{}` uses itself", name.text)));
    }
    if let Some(bounds) = bounds {
        return Err(error(BAD_BOUNDS, bounds.span, format!("`{}` takes no bounds", name.text)));
    }
    if call.args.len() != params.len() {
        let params: Vec<_> = params.iter().map(|param| param.text.as_str()).collect();
        let diagnostic = error(codes::BAD_ARGUMENT, call.span, "the number of arguments is wrong");
        return Err(diagnostic.hint(format!("write `{}({})`", name.text, params.join(", "))));
    }
    Ok(())
}

pub(crate) fn operands(expr: &mut Expr) -> Vec<&mut Expr> {
    fn ends(bounds: &mut Option<Box<Range>>) -> impl Iterator<Item = &mut Expr> {
        bounds.iter_mut().flat_map(|range| [&mut range.low, &mut range.high])
    }
    use ExprKind::*;
    match &mut expr.kind {
        Bool(_) | Int(_) | Real(_) | Duration(_) | Text(_) | Path(_) => Vec::new(),
        Ticks(a) | Unary { operand: a, .. } => vec![a],
        Repeat { value: a, count: b } | Index { array: a, index: b } | Binary { left: a, right: b, .. } => vec![a, b],
        Near { left: a, right: b, tolerance: c, .. } | If { condition: a, then: b, otherwise: c } => vec![a, b, c],
        Temporal { bounds, left, right, .. } => ends(bounds).chain([&mut **left, &mut **right]).collect(),
        Call { bounds, args, .. } => ends(bounds).chain(args).collect(),
        Array(items) => items.iter_mut().collect(),
    }
}

/// Whether a part of an expression passes a test.
pub(super) fn find(expr: &mut Expr, test: fn(&ExprKind) -> bool) -> Option<Span> {
    if test(&expr.kind) { Some(expr.span) } else { operands(expr).into_iter().find_map(|operand| find(operand, test)) }
}
