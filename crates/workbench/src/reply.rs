//! Answers and refusals as documents.

use crate::http::{Body, Response};
use ironbird_diagnostic::{Code, Diagnostic, Sources};
use ironbird_evidence::codes::{DAMAGED_RUN, UNKNOWN_RUN};
use ironbird_evidence::document::Obstacle;
use ironbird_evidence::write_document;
use ironbird_project::Refusal;
use ironbird_project::edit::codes;
use serde::Serialize;
use serde_json::{Value, json};
use std::fmt::Display;
use std::io;

const STATUSES: [(&Code, u16); 10] = [
    (codes::BAD_REQUEST, 400),
    (codes::NO_TOKEN, 401),
    (codes::FOREIGN_REQUEST, 403),
    (codes::OUTSIDE_PROJECT, 403),
    (codes::NOT_FOUND, 404),
    (UNKNOWN_RUN, 404),
    (codes::NOT_DEBUGGING, 404),
    (codes::CONFLICT, 409),
    (codes::BUSY, 409),
    (DAMAGED_RUN, 500),
];

pub struct Failure(pub Refusal);

pub type Reply = Result<Response, Failure>;

pub fn refuse(code: &'static Code, message: impl Into<String>) -> Failure {
    Diagnostic::error(code, message).into()
}

pub fn malformed(error: impl Display) -> Failure {
    refuse(codes::BAD_REQUEST, format!("cannot read the request: {error}"))
}

pub fn damaged(error: io::Error) -> Failure {
    refuse(DAMAGED_RUN, format!("cannot read the run: {error}"))
}

pub fn answer(body: impl Serialize) -> Response {
    Response::of("json", Body::Bytes(serde_json::to_vec(&body).expect("a document has text for its keys")))
}

/// As `--json` prints it: `format`, the body's fields and `diagnostics`.
pub fn document(body: impl Serialize, sources: &Sources, diagnostics: &[Diagnostic]) -> Value {
    let mut bytes = Vec::new();
    write_document(&mut bytes, body, sources, diagnostics).expect("a body is an object");
    serde_json::from_slice(&bytes).expect("a document is JSON")
}

impl Failure {
    pub fn document(&self) -> Value {
        document(json!({ "verdict": self.0.obstacle() }), &self.0.sources, &self.0.diagnostics)
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self(refusal)
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(diagnostic.into())
    }
}

impl From<Failure> for Response {
    fn from(failure: Failure) -> Self {
        let has = |code: &Code| failure.0.diagnostics.iter().any(|diagnostic| diagnostic.code == code);
        let otherwise = if failure.0.obstacle() == Obstacle::Error { 500 } else { 422 };
        let status = STATUSES.iter().find(|(code, _)| has(code)).map_or(otherwise, |&(_, status)| status);
        Response { status, ..answer(failure.document()) }
    }
}
