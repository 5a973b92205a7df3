//! The routes under `/api`, which `web/openapi.json` describes.

pub mod debugger;
mod history;
mod project;
mod work;

use crate::http::{Body, Head, Response};
use crate::reply::{self, Failure, Reply, malformed, refuse};
use crate::{Workbench, page};
use ironbird_project::edit::codes;
use ironbird_project::{RunOptions, TraceFormat};
use serde::de::DeserializeOwned;
use std::fs::File;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

/// As on the command line.
const CASE_TIMEOUT: Duration = Duration::from_secs(600);

pub fn answer(bench: &Arc<Workbench>, head: &Head, route: &[&str], body: &[u8]) -> Reply {
    match (head.method.as_str(), route) {
        ("GET", ["openapi.json"]) => page::file("/workbench/web/openapi.json"),
        ("GET", ["status"]) => project::status(bench),
        ("GET", ["project"]) => project::describe(bench, &Default::default()),
        ("POST", ["project"]) => project::describe(bench, &parse(body)?),
        ("PUT", ["files"]) => project::save(bench, &parse(body)?),
        ("POST", ["check"]) => project::check(bench, &parse(body)?),
        ("POST", ["preview"]) => project::preview(bench, trace_format(head)?, &parse(body)?),
        ("POST", ["runs"]) => work::run(bench, parse(body)?),
        ("POST", ["generations"]) => work::generate(bench, parse(body)?),
        (method @ ("GET" | "DELETE"), [kind @ ("runs" | "generations"), id]) => {
            let job = bench.jobs.find(kind, number(id)?)?;
            job.cancel.fetch_or(method == "DELETE", Ordering::Relaxed);
            Ok(reply::answer(job.document()))
        }
        ("POST", ["debugger"]) => debugger::start(bench, parse(body)?),
        ("GET", ["debugger"]) => debugger::look(bench),
        ("DELETE", ["debugger"]) => debugger::stop(bench),
        ("POST", ["debugger", "commands"]) => debugger::execute(bench, &parse(body)?),
        ("DELETE", ["debugger", "commands"]) => debugger::pause(bench),
        ("GET", ["history"]) => history::list(bench, head),
        ("GET", ["history", run, rest @ ..]) => history::of_run(bench, head, run, rest),
        _ => Err(unknown_route(head)),
    }
}

fn unknown_route(head: &Head) -> Failure {
    refuse(codes::NOT_FOUND, format!("the API has no `{} {}`", head.method, head.path))
}

/// No body is as good as `{}`.
fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Failure> {
    serde_json::from_slice(if body.is_empty() { b"{}" } else { body }).map_err(malformed)
}

fn number(text: &str) -> Result<u64, Failure> {
    text.parse().map_err(|_| malformed(format!("`{text}` is not a whole number")))
}

fn trace_format(head: &Head) -> Result<TraceFormat, Failure> {
    match head.parameter("format").as_deref() {
        None | Some("csv") => Ok(TraceFormat::Csv),
        Some("packed") => Ok(TraceFormat::Packed),
        Some(other) => Err(malformed(format!("`format` is `csv` or `packed`, and not `{other}`"))),
    }
}

fn traced(format: TraceFormat, file: File) -> Response {
    Response::of(if matches!(format, TraceFormat::Csv) { "csv" } else { "packed" }, Body::File(file))
}

fn run_options(bench: &Workbench, seed: u64) -> RunOptions {
    RunOptions { seed, ..RunOptions::new(bench.options.worker.clone(), CASE_TIMEOUT) }
}
