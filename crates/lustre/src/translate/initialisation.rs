//! Finds each `pre` whose missing first value can reach an output, a property or an assertion.

use super::builder::Builder;
use super::schedule::{equation, writers};
use crate::{Property, codes};
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::model::{ExprId, ExprKind, Role, SignalId};
use rustc_hash::FxHashSet;

/// Follows values backwards, in the first tick and in the later ones apart.
pub(super) fn check(builder: &Builder, properties: &[Property]) -> Vec<Diagnostic> {
    let (model, writers) = (&builder.model, writers(&builder.model));
    let value = |signal: SignalId| writers[signal.index()].map(|place| equation(&model.tasks[place]).value);
    let both = |expr: ExprId| [(expr, true), (expr, false)];
    let outputs = model.signals.iter().filter(|(_, signal)| signal.role == Role::Output).map(|(id, _)| id);
    let ends = outputs.chain(properties.iter().map(|property| property.holds)).filter_map(value);
    let mut pending: Vec<(ExprId, bool)> = ends.chain(model.assumptions.iter().copied()).flat_map(both).collect();
    let unset: FxHashSet<SignalId> = builder.unset.values().copied().collect();
    let (mut seen, mut warnings) = (FxHashSet::default(), Vec::new());
    while let Some((expr, is_first)) = pending.pop() {
        let is_arrow =
            |test: ExprId| matches!(model.exprs[test].kind, ExprKind::Prev(flag) if flag == builder.base.started);
        match model.exprs[expr].kind {
            _ if !seen.insert((expr, is_first)) => {}
            ExprKind::If(test, later, first) if is_arrow(test) => {
                pending.push((if is_first { first } else { later }, is_first))
            }
            ExprKind::Signal(signal) if unset.contains(&signal) => {
                let warning = Diagnostic::warning(
                    codes::UNINITIALISED,
                    "this `pre` has no value in the first tick, and that matters",
                );
                warnings.push(
                    warning
                        .at(model.exprs[expr].span)
                        .hint("it is taken as any value; write `first -> pre ...` to set one"),
                );
            }
            ExprKind::Signal(signal) => pending.extend(value(signal).map(|value| (value, is_first))),
            ExprKind::Prev(signal) => pending.extend(value(signal).filter(|_| !is_first).into_iter().flat_map(both)),
            kind => pending.extend(kind.operands().map(|operand| (operand, is_first))),
        }
    }
    warnings
}
