//! A compiled system, as pickers, diagrams and charts need it.

use crate::catalogue;
use ironbird_diagnostic::Sources;
use ironbird_ir::Id;
use ironbird_ir::model::{
    ExprId, InstanceId, Machine, MachineId, Model, Role, Signal, SignalId, StateId, Transition, Type, Work,
};
use ironbird_project::Suite;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

pub fn describe(suite: &Suite, model: &Model) -> Value {
    let (written, wires) = wiring(model);
    let named = model.signals.iter().filter(|(_, signal)| is_named(signal));
    let signals: Vec<_> = named.map(|(id, _)| signal(model, id, written.contains(&id))).collect();
    let parts: Vec<_> = model.instances.iter().map(|(id, _)| part(model, id)).collect();
    // Missions and faults are compiled to machines too.
    let is_written = |machine: &Machine| model.signals[machine.active].role == Role::ActiveState;
    let outermost = model.machines.iter().filter(|(_, machine)| machine.parent.is_none() && is_written(machine));
    let machines: Vec<_> = outermost.map(|(id, _)| machine(model, &suite.sources, id)).collect();
    let buses: Vec<_> = model.buses.iter().map(|one| catalogue::bus(suite, model, one, &written)).collect();
    let calibrated = model.calibration.files.keys();
    let calibrations: Vec<_> = calibrated.filter_map(|&part| catalogue::calibration(suite, model, part)).collect();
    let channels: Vec<_> = model.channels.keys().map(|&label| channel(model, label, &written)).collect();
    json!({
        "name": model.name, "tick_ns": model.tick, "signals": signals, "parts": parts, "wires": wires,
        "machines": machines, "missions": model.charts, "buses": buses, "channels": channels,
        "calibrations": calibrations,
    })
}

fn part(model: &Model, id: InstanceId) -> Value {
    let part = &model.instances[id];
    let kind = match () {
        _ if model.faults.iter().any(|fault| fault.instance == id) => "fault",
        _ if model.is_bus(id) => "bus",
        _ if model.calibration.files.contains_key(&id) => "calibration",
        _ => "model",
    };
    json!({ "path": part.path, "component": part.component, "parent": part.parent.map(Id::index), "kind": kind })
}

/// It is as the signal behind it, under its own name.
fn channel(model: &Model, label: SignalId, written: &BTreeSet<SignalId>) -> Value {
    let behind = model.behind(label);
    let mut described = signal(model, behind, written.contains(&behind));
    described["behind"] = std::mem::replace(&mut described["name"], json!(model.signals[label].name));
    described
}

fn is_named(signal: &Signal) -> bool {
    matches!(signal.role, Role::Input | Role::Output | Role::Var | Role::Param | Role::ActiveState)
}

/// What the system writes, and each pair of a signal and one that a wire between parts works out from it.
fn wiring(model: &Model) -> (BTreeSet<SignalId>, BTreeSet<[usize; 2]>) {
    let flows: Vec<_> = model.tasks.iter().map(|task| (task.instance, flow(model, &task.work))).collect();
    // A follower, as of `rising(x)`, stands for what it follows.
    let is_follower = |signal: &&SignalId| model.signals[**signal].role == Role::Follower;
    let followed: BTreeMap<_, _> = flows
        .iter()
        .flat_map(|(_, [reads, writes])| writes.iter().filter(is_follower).map(move |&follower| (follower, reads)))
        .collect();
    let (mut written, mut wires) = (BTreeSet::new(), BTreeSet::new());
    for (owner, [reads, writes]) in &flows {
        let behind = reads.iter().filter_map(|read| followed.get(read).copied()).flatten();
        let reads: Vec<&SignalId> = reads.iter().chain(behind).collect();
        if reads.iter().copied().chain(writes).any(|&signal| model.signals[signal].instance != *owner) {
            wires.extend(reads.iter().flat_map(|from| writes.iter().map(move |to| [from.index(), to.index()])));
        }
        written.extend(writes.iter().copied());
    }
    (written, wires)
}

/// What a task reads, and what it writes.
fn flow(model: &Model, work: &Work) -> [BTreeSet<SignalId>; 2] {
    let (mut reads, mut writes) = (BTreeSet::new(), BTreeSet::new());
    model.visit_task_reads(work, &mut |signal, _| reads.extend([signal]));
    model.visit_writes(work, &mut |signal| writes.extend([signal]));
    [reads, writes]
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
        "id": id.index(), "name": signal.name, "part": signal.instance.index(),
        "role": format!("{:?}", signal.role).to_lowercase(),
        "free": signal.role == Role::Input && !is_written, "type": ty, "unit": signal.unit, "values": values,
    })
}

fn machine(model: &Model, sources: &Sources, id: MachineId) -> Value {
    let machine = &model.machines[id];
    let states: Vec<_> = machine.states.iter().map(|&id| state(model, sources, id)).collect();
    json!({ "name": machine.name, "part": model.signals[machine.active].instance.index(), "states": states })
}

fn state(model: &Model, sources: &Sources, id: StateId) -> Value {
    let text = |expr: Option<ExprId>| expr.map(|expr| sources.text(model.exprs[expr].span));
    let transition = |transition: &Transition| {
        let targets: Vec<_> = model.ancestry(transition.target).map(Id::index).collect();
        let name = &model.states[transition.target].name;
        json!({ "after": text(transition.after), "when": text(transition.guard), "target": name, "within": targets })
    };
    let state = &model.states[id];
    let transitions: Vec<_> = state.transitions.iter().map(transition).collect();
    let machines: Vec<_> = state.children.iter().map(|&child| machine(model, sources, child)).collect();
    json!({ "id": id.index(), "name": state.name, "transitions": transitions, "machines": machines })
}
