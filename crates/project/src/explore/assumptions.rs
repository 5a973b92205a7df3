//! Has a case tell whether it kept to the system's `assume` conditions.

use ironbird_ir::model::{Assignment, Expr, ExprKind, Model, Role, Signal, Task, Type, Work};
use ironbird_ir::op::{Binary, Unary};
use ironbird_ir::{Id, Value};

/// Makes the model's only mark one that is set once an assumption has been false.
pub(super) fn mark_breaches(model: &mut Model) {
    model.marks.clear();
    let Some(&first) = model.assumptions.first() else { return };
    let (span, instance, ty) = (model.exprs[first].span, Id::new(0), Type::Bool);
    let mut node = |kind| model.exprs.push(Expr { kind, ty, span });
    let initial = Some(node(ExprKind::Const(Value::Bool(false))));
    let signal =
        Signal { name: String::new(), instance, role: Role::Probe, ty, unit: None, range: None, initial, span };
    let target = model.signals.push(signal);
    let mut value = node(ExprKind::Prev(target));
    for &assumption in &model.assumptions {
        let broken = node(ExprKind::Unary(Unary::Not, assumption));
        value = node(ExprKind::Binary(Binary::Or, value, broken));
    }
    model.tasks.push(Task { instance, work: Work::Equation(Assignment { target, index: None, value, span }) });
    model.marks.push(target);
}
