//! Faults in words.

use crate::System;
use ironbird_ir::model::{Model, SignalId};
use ironbird_ir::outcome::{Cause, Fault};
use ironbird_ir::step::{Parts, Problem, Subject, Trap};
use ironbird_ir::{Word, format_duration};
use std::time::Duration;

pub(crate) fn explain(system: &System, trap: Trap, memory: &[Word], tick: u64, parts: &mut Parts) -> Fault {
    let (model, site) = (system.model, system.step.sites[trap.site]);
    let place = match &model.instances[site.instance].path[..] {
        "" => String::new(),
        path => format!(" in `{path}`"),
    };
    let (cause, message) = match (site.subject, trap.problem) {
        (Subject::Part(part), _) => return of_part(system, part, tick, parts),
        (Subject::Signal(signal, slot), _) => (Cause::Range, out_of_range(model, signal, memory[slot])),
        (Subject::Constraint(index), _) => (Cause::Constraint, model.constraints[index].message.clone()),
        (Subject::Delay(slot), _) => {
            let [length, tick] = [memory[slot] as i64, model.instances[site.instance].period].map(format_duration);
            let rule = format!("it must be a multiple of the tick, {tick}, and not negative");
            (Cause::Constraint, format!("`after` was given {length}{place}; {rule}"))
        }
        (Subject::Expression, Problem::Undefined(undefined)) => (Cause::Arithmetic, format!("{undefined}{place}")),
        (Subject::Expression, _) => (Cause::Arithmetic, format!("the index is outside the array{place}")),
    };
    Fault { cause, message, span: site.span, tick: Some(tick) }
}

/// Why a value is outside a signal's range, if it is.
pub(crate) fn outside_range(model: &Model, id: SignalId, word: Word) -> Option<String> {
    let signal = &model.signals[id];
    let is_inside = signal.range?.contains(ironbird_ir::Value::from_word(signal.ty.kind(), word));
    (!is_inside).then(|| out_of_range(model, id, word))
}

fn out_of_range(model: &Model, signal: SignalId, word: Word) -> String {
    let signal = &model.signals[signal];
    let range = signal.range.expect("only a range can be left");
    let [value, min, max] = [word, range.min.word(), range.max.word()].map(|word| model.show(signal.ty, word));
    format!("`{}` is {value}, outside its range {min}..{max}", signal.name)
}

pub(crate) fn of_part(system: &System, part: usize, tick: u64, parts: &mut Parts) -> Fault {
    Fault { tick: Some(tick), ..in_part(system.model, part, &parts[part].take_failure()) }
}

pub(crate) fn in_part(model: &Model, part: usize, failure: &str) -> Fault {
    let instance = &model.instances[model.foreign[ironbird_ir::Id::new(part)].instance];
    Fault { cause: Cause::Foreign, message: format!("`{}`: {failure}", instance.path), span: instance.span, tick: None }
}

pub(crate) fn too_slow(timeout: Duration) -> String {
    let limit = format_duration(i64::try_from(timeout.as_nanos()).unwrap_or(i64::MAX));
    format!("the case did not end within {limit} of wall time; --timeout sets this limit")
}
