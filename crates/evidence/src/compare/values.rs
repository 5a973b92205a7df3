//! Differences between documents, whatever fields they have.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};
use std::collections::{BTreeSet, HashMap};
use std::fmt;

/// Fields of a case that say where something is written, or that repeat others in words.
const INCIDENTAL: &[&str] = &["file", "line", "column", "time", "reason", "explanation", "trace", "log", "seed"];
/// Fields whose own fields the user names.
const NAMED_BY_USER: &[&str] = &["observed", "sweep", "requirements", "measures", "values", "arose_values", "outputs"];

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct ValueChange {
    /// The fields that lead to the value. A step goes by its source.
    pub path: Vec<String>,
    /// Null if there was none.
    pub before: Value,
    pub after: Value,
}

pub(super) fn differences(before: &Value, after: &Value) -> Vec<ValueChange> {
    let mut found = Vec::new();
    descend(&mut Vec::new(), before, after, &mut found);
    found
}

fn descend(path: &mut Vec<String>, before: &Value, after: &Value, found: &mut Vec<ValueChange>) {
    if let (Value::Object(old), Value::Object(new)) = (before, after) {
        for field in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
            path.push(field.clone());
            descend(path, &before[field], &after[field], found);
            path.pop();
        }
    } else if before != after {
        found.push(ValueChange { path: path.clone(), before: before.clone(), after: after.clone() });
    }
}

/// Leaves what a case did, so that moving or adding a line changes no other step.
pub(super) fn essence(mut case: Value) -> Value {
    strip(&mut case, false);
    if let Some(Value::Array(steps)) = case.get_mut("steps").map(Value::take) {
        let mut seen = HashMap::<String, u64>::new();
        let named = steps.into_iter().map(|mut step| {
            let source = step.as_object_mut().and_then(|step| step.remove("source")).unwrap_or_default();
            let source = source.as_str().unwrap_or_default();
            let count = seen.entry(source.into()).or_default();
            *count += 1;
            (if *count == 1 { source.into() } else { format!("{source} ({count})") }, step)
        });
        case["steps"] = Map::from_iter(named).into();
    }
    case
}

fn strip(value: &mut Value, named_by_user: bool) {
    match value {
        Value::Object(fields) => {
            fields.retain(|name, _| named_by_user || !INCIDENTAL.contains(&name.as_str()));
            fields
                .iter_mut()
                .for_each(|(name, field)| strip(field, !named_by_user && NAMED_BY_USER.contains(&name.as_str())));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| strip(item, false)),
        _ => {}
    }
}

impl fmt::Display for ValueChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = self.path.iter().map(String::as_str).filter(|part| !["steps", "observed"].contains(part));
        let path = parts.collect::<Vec<_>>().join(": ");
        let bare = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        match (&self.before, &self.after) {
            (Value::Null, Value::Object(_)) => write!(f, "{path}: is new"),
            (Value::Object(_), Value::Null) => write!(f, "{path}: is gone"),
            (before, after) => write!(f, "{path}: {} -> {}", bare(before), bare(after)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_moved_step_is_no_change_but_a_signal_named_line_is() {
        let case = |line, value| {
            essence(json!({ "steps": [{ "source": "check", "line": line, "observed": { "line": value } }] }))
        };
        assert_eq!(differences(&case(1, 5), &case(2, 5)), []);
        assert_eq!(differences(&case(1, 5), &case(2, 6))[0].to_string(), "check: line: 5 -> 6");
    }
}
