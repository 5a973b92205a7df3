//! Diagnostics as documents show them.

use crate::place::Place;
use ironbird_diagnostic::{Diagnostic, Severity, Sources};
use schemars::JsonSchema;
use serde::Serialize;

/// Something wrong with the project, an input file or the command line, or with writing the evidence.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Diagnostic")]
pub(crate) struct DiagnosticRecord<'a> {
    #[serde(with = "SeverityRecord")]
    severity: Severity,
    /// `ironbird explain CODE` says more.
    code: &'a str,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<Place<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related: Vec<Related<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
#[serde(remote = "Severity", rename = "Severity", rename_all = "snake_case")]
enum SeverityRecord {
    Warning,
    Error,
}

/// Another place that bears on the problem.
#[derive(Serialize, JsonSchema)]
struct Related<'a> {
    label: &'a str,
    place: Place<'a>,
}

pub(crate) fn records<'a>(
    sources: &'a Sources,
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
) -> Vec<DiagnosticRecord<'a>> {
    let related = |(span, label): &'a (_, String)| Related { label, place: Place::new(sources, *span) };
    let record = |diagnostic: &'a Diagnostic| DiagnosticRecord {
        severity: diagnostic.severity,
        code: diagnostic.code.id,
        message: &diagnostic.message,
        place: diagnostic.span.map(|span| Place::new(sources, span)),
        related: diagnostic.related.iter().map(related).collect(),
        hint: diagnostic.hint.as_deref(),
    };
    diagnostics.into_iter().map(record).collect()
}
