//! Starting runs and generations, always of the saved files.

use super::run_options;
use crate::Workbench;
use crate::http::Response;
use crate::jobs::{Job, Kind};
use crate::reply::{Reply, answer, document, malformed};
use ironbird_evidence::record::Record;
use ironbird_evidence::{Sink, Summary};
use ironbird_project::{GenerateOptions, History, Refusal, RunOptions, Selection, Suite, parse_criteria};
use serde::Deserialize;
use serde_json::json;
use std::time::Duration;

const BUDGET_SECONDS: f64 = 30.0;
const MOST_BUDGET_SECONDS: f64 = 86_400.0;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RunRequest {
    selection: Selection,
    seed: u64,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GenerateRequest {
    cover: Vec<String>,
    /// In seconds.
    budget: Option<f64>,
    seed: u64,
}

pub fn run(bench: &Workbench, request: RunRequest) -> Reply {
    let suite = Suite::load(&bench.options.project, &request.selection)?;
    let lacks = suite.lacks();
    if !lacks.is_empty() {
        return Err(Refusal { sources: suite.sources, diagnostics: lacks }.into());
    }
    let history = History::of(&bench.options.project)?;
    let options = RunOptions { history: true, ..run_options(bench, request.seed) };
    let job = bench.jobs.start(Kind::Run(suite.plan.cases().count()), move |job| {
        let (before, mut progress) = (history.find("last").unwrap_or(0), job);
        let summary = suite.run(&options, &job.cancel, &mut [("progress", &mut progress as &mut dyn Sink)])?;
        let mut newer = history.entries()?.take_while(|entry| entry.id > before);
        let kept = newer.find(|entry| entry.record.as_ref().is_ok_and(|run| is_same(run, &request, &suite, &summary)));
        let body = json!({ "verdict": summary.verdict(), "counts": summary.counts, "run": kept.map(|entry| entry.id) });
        Ok(document(body, &suite.sources, &[summary.warnings, summary.errors].concat()))
    })?;
    Ok(accepted(&job))
}

/// Another process may have added to history meanwhile.
fn is_same(record: &Record, request: &RunRequest, suite: &Suite, summary: &Summary) -> bool {
    json!(record.settings.selection) == json!(request.selection)
        && record.provenance.inputs == suite.inputs.list()
        && (record.result.seed, record.result.counts) == (request.seed, summary.counts)
}

pub fn generate(bench: &Workbench, GenerateRequest { cover, budget, seed }: GenerateRequest) -> Reply {
    let seconds = budget.unwrap_or(BUDGET_SECONDS);
    if !(1e-3..=MOST_BUDGET_SECONDS).contains(&seconds) {
        return Err(malformed("`budget` must be between a millisecond and a day, in seconds"));
    }
    parse_criteria(&cover)?;
    let (worker, searcher) = (bench.options.worker.clone(), bench.options.searcher.clone());
    let (project, budget) = (bench.options.project.clone(), Duration::from_secs_f64(seconds));
    let (out, dwells, rates, fresh, proofs, progress) = Default::default();
    let options = GenerateOptions {
        criteria: cover,
        out,
        budget,
        seed,
        dwells,
        rates,
        fresh,
        proofs,
        worker,
        searcher,
        progress,
    };
    let job = bench.jobs.start(Kind::Generation(options.progress.clone()), move |job| {
        let generation = ironbird_project::generate(&project, &options, &job.cancel)?;
        Ok(document(generation.report, &generation.sources, &generation.diagnostics))
    })?;
    Ok(accepted(&job))
}

fn accepted(job: &Job) -> Response {
    Response { status: 202, ..answer(job.document()) }
}
