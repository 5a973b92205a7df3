//! Checks what it can of the named formulas that nothing uses.

use super::codes::UNUSED_FORMULA;
use super::expand::{expanded, operands};
use crate::namespace::{Layer, Namespace};
use crate::report::{Report, warning};
use ironbird_syntax::ast::{Expr, ExprKind, Item, Name, NamedFormula};

/// Comes after all that could use one.
pub fn check_unused_formulas(namespace: &Namespace, report: &mut Report) {
    let used = namespace.used_formulas.take();
    for item in &namespace.items {
        if let Item::Formula(formula) = item
            && !used.contains(&formula.span)
        {
            check(formula, namespace, report);
        }
    }
}

fn check(formula: &NamedFormula, namespace: &Namespace, report: &mut Report) {
    let mut body = match expanded(namespace, &formula.body) {
        Ok(body) => body,
        Err(diagnostic) => return report.add(diagnostic),
    };
    let is_declared = |name: &str| {
        formula.params.iter().any(|param| param.text == name)
            || ["time", "dt", "pi"].contains(&name)
            || namespace.get(Layer::Project, name).is_some()
            || namespace.templates().any(|template| template.ast.is_system && template.members.contains_key(name))
    };
    let message = format!("nothing uses formula `{}`, so it judges nothing", formula.name.text);
    let remark = warning(UNUSED_FORMULA, formula.name.span, message);
    // An observer or a mission could still declare the name, so it is no error yet.
    report.remark(match undeclared(&mut body, &is_declared) {
        Some(name) => remark.related(name.span, format!("no system has `{}`", name.text)),
        None => remark,
    });
}

fn undeclared(expr: &mut Expr, is_declared: &dyn Fn(&str) -> bool) -> Option<Name> {
    if let ExprKind::Path(path) = &expr.kind {
        return path.segments.first().filter(|name| !is_declared(&name.text)).cloned();
    }
    operands(expr).into_iter().find_map(|operand| undeclared(operand, is_declared))
}
