//! Signals' values in JSON.

use ironbird_ir::formula::Requirement;
use ironbird_ir::judgement::Moment;
use ironbird_ir::model::{Model, SignalId, Type};
use ironbird_ir::{Value, Word};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};
use std::borrow::Cow;

/// Signals and their values, written as an object in this order.
pub(crate) struct Values<'a> {
    model: &'a Model,
    values: Vec<(SignalId, Word)>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Scalar {
    Bool(bool),
    Int(i64),
    Real(f64),
    Text(String),
}

pub(crate) fn seconds(nanoseconds: i128) -> f64 {
    nanoseconds as f64 / 1e9
}

impl<'a> Values<'a> {
    pub fn new(model: &'a Model, values: impl Iterator<Item = (SignalId, Word)>) -> Self {
        Self { model, values: values.collect() }
    }

    /// A requirement's signals at a moment, without those that are missing.
    pub fn at(model: &'a Model, requirement: &Requirement, moment: &Moment) -> Self {
        let all = requirement.observed.iter().zip(&moment.values);
        Self::new(model, all.filter_map(|(&signal, &word)| Some((signal, word?))))
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }
}

impl Scalar {
    pub fn new(model: &Model, ty: Type, word: Word) -> Scalar {
        match (ty, Value::from_word(ty.kind(), word)) {
            (_, Value::Bool(value)) => Scalar::Bool(value),
            (Type::Int, Value::Int(value)) => Scalar::Int(value),
            (Type::Duration, Value::Int(value)) => Scalar::Real(seconds(value.into())),
            (_, Value::Real(value)) if value.is_finite() => Scalar::Real(value),
            _ => Scalar::Text(model.show(ty, word)),
        }
    }
}

impl Serialize for Values<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.values.iter().map(|&(signal, word)| {
            let signal = &self.model.signals[signal];
            (&signal.name, Scalar::new(self.model, signal.ty, word))
        }))
    }
}

impl JsonSchema for Values<'_> {
    fn schema_name() -> Cow<'static, str> {
        "Values".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "Values by signal name. A duration is in seconds, and a variant is text: `Lever.Left`.",
            "type": "object",
            "additionalProperties": { "type": ["boolean", "number", "string"] },
        })
    }
}
