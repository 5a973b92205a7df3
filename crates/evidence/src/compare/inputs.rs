//! Which sources and implementations differ.

use crate::record::{Input, InputKind};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt;

#[derive(Debug, Serialize, JsonSchema)]
pub struct InputChange {
    pub kind: InputKind,
    pub path: String,
    /// Its SHA-256, or null if it was not read.
    pub before: Option<String>,
    pub after: Option<String>,
}

pub fn changed_inputs(before: &[Input], after: &[Input]) -> Vec<InputChange> {
    let mut hashes = BTreeMap::<_, [Option<String>; 2]>::new();
    for (side, inputs) in [before, after].into_iter().enumerate() {
        for input in inputs {
            hashes.entry((input.kind, &input.path)).or_default()[side] = Some(input.sha256.clone());
        }
    }
    let changed = hashes.into_iter().filter(|(_, [before, after])| before != after);
    changed.map(|((kind, path), [before, after])| InputChange { kind, path: path.clone(), before, after }).collect()
}

impl fmt::Display for InputChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match (&self.before, &self.after) {
            (None, _) => "is new",
            (_, None) => "is gone",
            _ => "has changed",
        };
        write!(f, "{} `{}` {what}", self.kind.word(), self.path)
    }
}
