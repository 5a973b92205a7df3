//! Past runs and their evidence.

use super::{number, run_options, trace_format, traced, unknown_route};
use crate::Workbench;
use crate::http::{Body, Head, Response};
use crate::reply::{Failure, Reply, answer, damaged, document, malformed, refuse};
use ironbird_diagnostic::Sources;
use ironbird_evidence::answers::{PastRun, PastRuns, RunEntry};
use ironbird_evidence::traceability::Matrix;
use ironbird_evidence::{Counts, verdict_word};
use ironbird_ir::outcome::Verdict;
use ironbird_project::edit::codes;
use ironbird_project::{History, HistoryEntry, Selection, StoredCase, StoredRun, Suite, TraceFormat};
use serde_json::{Value, json};
use std::io;

const PAGE: u64 = 100;
const LARGEST_PAGE: u64 = 1000;

fn page(head: &Head) -> Result<(u64, usize), Failure> {
    let read = |name, default| head.parameter(name).map_or(Ok(default), |text| number(&text));
    match read("limit", PAGE)? {
        limit @ ..=LARGEST_PAGE => Ok((read("skip", 0)?, limit as usize)),
        _ => Err(malformed(format!("`limit` is at most {LARGEST_PAGE}"))),
    }
}

pub fn list(bench: &Workbench, head: &Head) -> Reply {
    let (history, (skip, limit)) = (History::of(&bench.options.project)?, page(head)?);
    let (mut runs, mut diagnostics) = (Vec::new(), Vec::new());
    for HistoryEntry { id, bytes, record } in history.entries()?.skip(skip as usize).take(limit) {
        match record {
            Ok(record) => runs.push(PastRun { id, bytes, run: RunEntry::new(&record) }),
            Err(error) => diagnostics.push(error),
        }
    }
    Ok(answer(document(PastRuns { runs, pruned: Vec::new() }, &Sources::default(), &diagnostics)))
}

pub fn of_run(bench: &Workbench, head: &Head, name: &str, route: &[&str]) -> Reply {
    let history = History::of(&bench.options.project)?;
    let open = |name: &str| history.find(name).and_then(|id| history.open(id));
    let run = open(name)?;
    match route {
        [] => Ok(answer(&run.record)),
        ["cases"] => cases(&run, head),
        ["cases", case, "trace"] => trace(bench, &run, number(case)?, trace_format(head)?),
        ["fault-events"] => fault_events(&run, head),
        ["matrix"] => matrix(&run),
        ["changes", earlier] => Ok(answer(open(earlier)?.compare(&run, PAGE as usize)?)),
        ["files", .., name] => Ok(Response::of(name, Body::File(run.download(&route[1..].join("/"))?))),
        _ => Err(unknown_route(head)),
    }
}

fn cases(run: &StoredRun, head: &Head) -> Reply {
    let words = head.parameter("verdict").unwrap_or_default();
    let verdicts = words.split(',').filter(|word| !word.is_empty()).map(verdict).collect::<Result<Vec<_>, _>>()?;
    let (skip, limit) = page(head)?;
    let Some(name) = head.parameter("name").filter(|name| !name.is_empty()) else {
        let cases = numbered(run.find(&verdicts, skip).take(limit))?;
        return Ok(answer(json!({ "total": run.record.result.counts.among(&verdicts), "cases": cases })));
    };
    // Counting all that match would read the whole run, so the search stops at the first beyond the page.
    let (mut found, mut passed) = (run.search(&verdicts, &name), 0);
    for case in found.by_ref().take(skip as usize) {
        passed += case.map(|_| 1).map_err(damaged)?;
    }
    let cases = numbered(found.by_ref().take(limit))?;
    let total = found.next().is_none().then_some(passed + cases.len());
    Ok(answer(json!({ "total": total, "cases": cases })))
}

fn numbered(cases: impl Iterator<Item = io::Result<StoredCase>>) -> Result<Vec<Value>, Failure> {
    let entry = |(index, document): StoredCase| Ok(json!({ "index": index, "case": parse_case(&document)? }));
    cases.map(|case| entry(case.map_err(damaged)?)).collect()
}

fn fault_events(run: &StoredRun, head: &Head) -> Reply {
    let ((mut skip, limit), mut events) = (page(head)?, Vec::new());
    for case in run.cases() {
        let (index, document) = case.map_err(damaged)?;
        // Most cases have none, and need not be parsed.
        if !String::from_utf8_lossy(&document).contains("\"fault_events\"") {
            continue;
        }
        let case = parse_case(&document)?;
        let own = case["fault_events"].as_array().map_or(&[][..], Vec::as_slice);
        let wanted = own.iter().skip(skip as usize).take(limit - events.len());
        events.extend(wanted.map(|event| json!({ "index": index, "case": case["name"], "event": event })));
        skip = skip.saturating_sub(own.len() as u64);
        if events.len() == limit {
            break;
        }
    }
    Ok(answer(json!({ "events": events })))
}

fn parse_case(document: &[u8]) -> Result<Value, Failure> {
    serde_json::from_slice(document).map_err(|error| damaged(error.into()))
}

fn verdict(word: &str) -> Result<Verdict, Failure> {
    let all = Counts::default().by_verdict().map(|(verdict, _)| verdict);
    let found = all.into_iter().find(|&verdict| verdict_word(verdict).replace(' ', "_") == word);
    found.ok_or_else(|| malformed(format!("`{word}` is not a verdict")))
}

fn matrix(run: &StoredRun) -> Reply {
    let Some(mut matrix) = Matrix::new(&run.record) else { return Ok(answer(json!({ "columns": [], "rows": [] }))) };
    run.cases().try_for_each(|case| matrix.case(&case?.1)).map_err(damaged)?;
    Ok(answer(matrix.document()))
}

/// The trace that was kept, which is CSV, or else that of running the case again on the very same files.
fn trace(bench: &Workbench, run: &StoredRun, case: u64, format: TraceFormat) -> Reply {
    if let Some(csv) = run.trace(case).map_err(damaged)? {
        return Ok(Response::of("csv", Body::Bytes(csv)));
    }
    let stored = case.checked_sub(run.record.first_case).and_then(|skip| run.find(&[], skip).next());
    let stored = stored.ok_or_else(|| refuse(codes::NOT_FOUND, format!("the run has no case {case}")))?;
    let stored = parse_case(&stored.map_err(damaged)?.1)?;
    let selection: Selection =
        serde_json::from_value(json!(run.record.settings.selection)).map_err(|error| damaged(error.into()))?;
    let suite = Suite::load(&bench.options.project, &selection).ok();
    let suite = suite.filter(|suite| suite.inputs.list() == run.record.provenance.inputs);
    let suite = suite.filter(|suite| case < suite.plan.cases().count());
    let suite = suite.ok_or_else(|| refuse(codes::NO_TRACE, "no trace was kept, and the project has changed since"))?;
    let (outcome, file) = suite.trace(case, format, &run_options(bench, run.record.settings.seed))?;
    // A comparison has a say in the verdict, and is not made again.
    let is_same_verdict = stored.get("comparison").is_some() || stored["verdict"] == verdict_word(outcome.verdict);
    if stored["ticks"] != outcome.ticks || !is_same_verdict {
        return Err(refuse(codes::NO_TRACE, "no trace was kept, and the case ended differently when it ran again"));
    }
    Ok(traced(format, file))
}
