//! A compiled system, as pickers, diagrams and charts need it.

use ironbird_diagnostic::Sources;
use ironbird_ir::model::{ExprId, MachineId, Model, Role, Signal, SignalId, StateId, Transition, Type};
use serde_json::{Value, json};
use std::collections::BTreeSet;

pub fn describe(model: &Model, sources: &Sources) -> Value {
    let (written, wires) = wiring(model);
    let named = model.signals.iter().filter(|(_, signal)| is_named(signal));
    let signals: Vec<_> = named.map(|(id, _)| signal(model, id, written.contains(&id))).collect();
    let instances = model.instances.values();
    let parts: Vec<_> = instances
        .map(|part| json!({ "path": part.path, "component": part.component, "parent": part.parent }))
        .collect();
    let outermost = model.machines.iter().filter(|(_, machine)| machine.parent.is_none());
    let machines: Vec<_> = outermost.map(|(id, _)| machine(model, sources, id)).collect();
    json!({
        "name": model.name, "tick_ns": model.tick, "signals": signals, "parts": parts, "wires": wires,
        "machines": machines, "missions": model.charts,
    })
}

fn is_named(signal: &Signal) -> bool {
    matches!(signal.role, Role::Input | Role::Output | Role::Var | Role::Param | Role::ActiveState)
}

/// What the system writes, and each pair of a signal and one of another part that is worked out from it.
fn wiring(model: &Model) -> (BTreeSet<SignalId>, BTreeSet<(SignalId, SignalId)>) {
    let (mut written, mut wires) = (BTreeSet::new(), BTreeSet::new());
    for task in &model.tasks {
        let (mut reads, mut writes) = (BTreeSet::new(), BTreeSet::new());
        model.visit_task_reads(&task.work, &mut |signal, _| reads.extend([signal]));
        model.visit_writes(&task.work, &mut |signal| writes.extend([signal]));
        let owner = |signal: SignalId| model.signals[signal].instance;
        if reads.iter().chain(&writes).any(|&signal| owner(signal) != task.instance) {
            wires.extend(reads.iter().flat_map(|&from| writes.iter().map(move |&to| (from, to))));
        }
        written.extend(writes);
    }
    (written, wires)
}

fn signal(model: &Model, id: SignalId, is_written: bool) -> Value {
    let signal = &model.signals[id];
    let (ty, values) = match signal.ty {
        Type::Enum(id) => {
            let variants = 0..model.enums[id].variants.len();
            (model.enums[id].name.clone(), variants.map(|variant| model.enums[id].show(variant)).collect())
        }
        Type::Bool => ("bool".into(), vec!["true".to_owned(), "false".to_owned()]),
        other => (format!("{other:?}").to_lowercase(), Vec::new()),
    };
    json!({
        "id": id, "name": signal.name, "part": signal.instance, "role": format!("{:?}", signal.role).to_lowercase(),
        "free": signal.role == Role::Input && !is_written, "type": ty, "unit": signal.unit, "values": values,
    })
}

fn machine(model: &Model, sources: &Sources, id: MachineId) -> Value {
    let machine = &model.machines[id];
    let states: Vec<_> = machine.states.iter().map(|&id| state(model, sources, id)).collect();
    json!({ "name": machine.name, "part": model.signals[machine.active].instance, "states": states })
}

fn state(model: &Model, sources: &Sources, id: StateId) -> Value {
    let text = |expr: Option<ExprId>| expr.map(|expr| sources.text(model.exprs[expr].span));
    let transition = |transition: &Transition| {
        let targets: Vec<_> = model.ancestry(transition.target).collect();
        let name = &model.states[transition.target].name;
        json!({ "after": text(transition.after), "when": text(transition.guard), "target": name, "within": targets })
    };
    let state = &model.states[id];
    let transitions: Vec<_> = state.transitions.iter().map(transition).collect();
    let machines: Vec<_> = state.children.iter().map(|&child| machine(model, sources, child)).collect();
    json!({ "id": id, "name": state.name, "transitions": transitions, "machines": machines })
}
