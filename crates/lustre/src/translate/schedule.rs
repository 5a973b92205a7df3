//! Puts each equation after those that it reads.

use super::builder::Builder;
use super::types::Cell;
use crate::codes;
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::model::{Assignment, Model, Signal, Task, Work};
use ironbird_ir::op::Binary;
use std::collections::BTreeSet;

pub(super) fn equation(task: &Task) -> &Assignment {
    let Work::Equation(assignment) = &task.work else { unreachable!("Lustre has only equations") };
    assignment
}

/// The place of each signal's equation.
pub(super) fn writers(model: &Model) -> Vec<Option<usize>> {
    let mut writers = vec![None; model.signals.len()];
    model.tasks.iter().enumerate().for_each(|(place, task)| writers[equation(task).target.index()] = Some(place));
    writers
}

/// Gives a warning for each loop.
pub(super) fn order(builder: &mut Builder) -> Vec<Diagnostic> {
    let warnings = sorted(&builder.model).1.into_iter().map(|place| cut(builder, place)).collect();
    let model = &mut builder.model;
    model.tasks = sorted(model).0.into_iter().map(|place| model.tasks[place].clone()).collect();
    warnings
}

/// The places of the equations in order, and of those at which a loop closes.
fn sorted(model: &Model) -> (Vec<usize>, BTreeSet<usize>) {
    let (writers, count) = (writers(model), model.tasks.len());
    let (mut begun, mut done, mut ordered, mut loops) =
        (vec![false; count], vec![false; count], Vec::new(), BTreeSet::new());
    // A stack of its own, since a chain of equations can be as long as the program.
    let mut pending: Vec<(usize, bool)> = (0..count).rev().map(|place| (place, false)).collect();
    while let Some((place, is_ready)) = pending.pop() {
        if is_ready {
            done[place] = true;
            ordered.push(place);
        } else if std::mem::replace(&mut begun[place], true) {
            loops.extend((!done[place]).then_some(place));
        } else {
            pending.push((place, true));
            model.visit_task_reads(&model.tasks[place].work, &mut |signal, prev| {
                pending.extend(writers[signal.index()].filter(|_| !prev).map(|writer| (writer, false)));
            });
        }
    }
    (ordered, loops)
}

/// As in JKind, an equation in a loop is a constraint: an input guesses its value, and is assumed to be right.
fn cut(builder: &mut Builder, place: usize) -> Diagnostic {
    let assignment = *equation(&builder.model.tasks[place]);
    let Assignment { target, value, span, .. } = assignment;
    let (&Signal { ref name, ty, .. }, range) = (&builder.model.signals[target], builder.ranges[target.index()]);
    let warning = Diagnostic::warning(codes::LOOP, "this equation depends on itself within one tick").at(span);
    let guess = builder.free(Cell { name: format!("solution of {name}"), ty, range }, span);
    let guess = builder.read(guess, span);
    builder.model.tasks[place].work = Work::Equation(Assignment { value: builder.push(guess), ..assignment });
    let right = builder.binary(Binary::Eq, guess, builder.model.exprs[value], span);
    builder.assume(right);
    warning.hint("it is taken as a constraint, and a run ends where it has no solution; `pre` breaks a loop")
}
