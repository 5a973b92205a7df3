//! What a command must print.

use serde_json::Value;
use std::process::ExitStatus;

/// How far a real may be from the one that a case writes.
const TOLERANCE: f64 = 1e-9;

pub struct Output {
    pub status: ExitStatus,
    /// Null if standard output is not JSON.
    pub document: Value,
    pub stderr: String,
}

#[derive(Clone)]
pub enum Expectation {
    Stderr(String),
    /// A field is there, and has this value or, if `differs`, another.
    Field {
        path: String,
        value: Value,
        differs: bool,
    },
}

impl Expectation {
    pub fn read(field: &str, written: &str) -> Result<Self, String> {
        if field == "stderr" {
            return Ok(Self::Stderr(written.into()));
        }
        let negated = written.strip_prefix("not ");
        let value = serde_json::from_str(negated.unwrap_or(written));
        let value =
            value.map_err(|_| format!("the value of `{field}` is not JSON; text goes between double quotes"))?;
        Ok(Self::Field { path: field.into(), value, differs: negated.is_some() })
    }

    pub fn mismatch(&self, output: &Output) -> Option<String> {
        match self {
            Self::Stderr(text) => (!output.stderr.contains(text)).then(|| format!("standard error lacks {text:?}")),
            Self::Field { path, value, differs } => {
                let wanted = if *differs { "should not be" } else { "should be" };
                match look_up(&output.document, path) {
                    Some(found) if is_same(found, value) != *differs => None,
                    Some(found) => Some(format!("{path} is {found}, and {wanted} {value}")),
                    None => Some(format!("there is no {path}")),
                }
            }
        }
    }
}

fn look_up<'a>(document: &'a Value, path: &str) -> Option<&'a Value> {
    path.split('.').try_fold(document, |value, part| match value {
        Value::Array(list) => list.get(part.parse::<usize>().ok()?),
        _ => value.get(part),
    })
}

fn is_same(found: &Value, written: &Value) -> bool {
    match (found, written) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => {
            a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| (a - b).abs() < TOLERANCE)
        }
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_same(a, b)))
        }
        _ => found == written,
    }
}
