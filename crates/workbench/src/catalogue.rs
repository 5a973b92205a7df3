//! All that DBC and A2L files name, for pickers. The model has only what the project already uses.

use ironbird_ir::model::{Bus, InstanceId, Model, Role, SignalId};
use ironbird_project::Suite;
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// Objects that cannot be read are left out.
pub fn calibration(suite: &Suite, model: &Model, part: InstanceId) -> Option<Value> {
    let description = suite.description(model, part)?;
    let objects = description.objects.iter().filter_map(|object| {
        let variable = description.variable(object).ok()?;
        let labels: Vec<_> = variable.conversion.labels.iter().map(|(label, ..)| label).collect();
        Some(json!({
            "name": object.name, "tunable": !object.is_measurement && !variable.is_read_only, "shape": variable.shape,
            "unit": variable.conversion.unit, "limits": variable.limits, "labels": labels,
        }))
    });
    Some(json!({ "part": part.index(), "objects": objects.collect::<Vec<_>>() }))
}

/// `written` are the signals that the system writes.
pub fn bus(suite: &Suite, model: &Model, bus: &Bus, written: &BTreeSet<SignalId>) -> Value {
    let (database, path) = (suite.database(bus), &model.instances[bus.instance].path);
    let inputs = written.iter().map(|&id| &model.signals[id]).filter(|signal| signal.role == Role::Input);
    let wired: Vec<&str> = inputs.filter(|signal| signal.instance == bus.instance).map(|it| &*it.name).collect();
    let messages = database.messages.iter().map(|message| {
        let prefix = format!("{path}.{}.", message.name);
        let ports = wired.iter().filter_map(|name| name.strip_prefix(&prefix)?.split(['.', '[']).next());
        let ports: BTreeSet<&str> = ports.collect();
        let signals = message.signals.iter().map(|signal| {
            let labels: BTreeSet<&str> = signal.labels.iter().map(|(_, label)| label.trim()).collect();
            json!({
                "name": signal.name, "unit": signal.unit, "labels": labels, "is_flag": signal.layout.bits == 1,
                "free": !ports.contains(&*signal.name) && !ports.contains("bytes"),
            })
        });
        json!({ "name": message.name, "signals": signals.collect::<Vec<_>>() })
    });
    let nodes: Vec<_> = database.nodes.iter().map(|name| json!({ "name": name })).collect();
    json!({ "part": bus.instance.index(), "nodes": nodes, "messages": messages.collect::<Vec<_>>() })
}
