//! Reading, checking and editing the project.

use super::{run_options, traced};
use crate::jobs::lock;
use crate::outline::{Piece, outline};
use crate::reply::{Reply, answer, document, refuse};
use crate::{Workbench, system};
use ironbird_evidence::document::Checked;
use ironbird_evidence::traceability::Declared;
use ironbird_project::edit::{self, Draft, SourceText, codes};
use ironbird_project::{History, Refusal, Selection, Snapshot, Suite, TraceFormat};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Drafts {
    drafts: Vec<Draft>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preview {
    #[serde(default)]
    drafts: Vec<Draft>,
    scenario: String,
    #[serde(default)]
    case: u64,
}

#[derive(Serialize)]
struct Outlined {
    #[serde(flatten)]
    file: SourceText,
    outline: Vec<Piece>,
}

#[derive(Serialize)]
struct Project {
    path: String,
    files: Vec<Outlined>,
    #[serde(flatten)]
    compiled: Value,
}

/// Cheap enough to ask several times a second.
pub fn status(bench: &Workbench) -> Reply {
    let project = &bench.options.project;
    let job = bench.jobs.latest().map(|job| job.progress());
    let last_run = History::of(project).and_then(|history| history.find("last")).ok();
    Ok(answer(json!({ "sources": edit::fingerprint(project), "last_run": last_run, "job": job })))
}

pub fn describe(bench: &Workbench, Drafts { drafts }: &Drafts) -> Reply {
    let project = &bench.options.project;
    let (snapshot, files) = Snapshot::read(project)?.with_drafts(drafts)?;
    let files = files.into_iter().map(|file| Outlined { outline: outline(&file.text), file }).collect();
    let compiled = match snapshot.prepare(&Selection::default()) {
        Ok(suite) => compiled(suite),
        Err(Refusal { sources, diagnostics }) => document(json!({ "valid": false }), &sources, &diagnostics),
    };
    let path = project.canonicalize().unwrap_or_else(|_| project.clone()).display().to_string();
    Ok(answer(Project { path, files, compiled }))
}

fn compiled(suite: Suite) -> Value {
    let (plan, lacks) = (&suite.plan, suite.lacks());
    let systems: Vec<_> = plan.models.iter().map(|model| system::describe(&suite, model)).collect();
    let scenarios = plan.scenarios.iter().map(|scenario| {
        let mission = scenario.flight.as_ref().map(|flight| &plan.models[scenario.model].charts[flight.chart].name);
        json!({
            "name": scenario.name, "system": scenario.model, "mission": mission,
            "cases": scenario.case_count(), "verifies": scenario.verifies,
        })
    });
    let body = json!({
        "valid": true, "systems": systems, "scenarios": scenarios.collect::<Vec<_>>(),
        "campaigns": suite.campaigns, "requirements": Declared::all(plan),
    });
    document(body, &suite.sources, &[suite.warnings, suite.remarks, lacks].concat())
}

pub fn save(bench: &Workbench, Drafts { drafts }: &Drafts) -> Reply {
    let _turn = lock(&bench.saving);
    Ok(answer(json!({ "hashes": edit::save(&bench.options.project, drafts)? })))
}

pub fn check(bench: &Workbench, selection: &Selection) -> Reply {
    let suite = Suite::load(&bench.options.project, selection)?;
    let (scenario_count, case_count) = (suite.plan.scenarios.len() as u64, suite.plan.cases().count());
    let lacks = suite.lacks();
    let checked = Checked { ready: lacks.is_empty(), scenario_count, case_count };
    Ok(answer(document(checked, &suite.sources, &[suite.warnings, suite.remarks, lacks].concat())))
}

/// The trace of one case of the drafts. It gives no verdict, and leaves nothing in history.
pub fn preview(bench: &Workbench, format: TraceFormat, Preview { drafts, scenario, case }: &Preview) -> Reply {
    let (snapshot, _) = Snapshot::read(&bench.options.project)?.with_drafts(drafts)?;
    let suite = snapshot.prepare(&Selection { scenarios: vec![scenario.clone()], ..Selection::default() })?;
    if *case >= suite.plan.cases().count() {
        return Err(refuse(codes::NOT_FOUND, format!("`{scenario}` has no case {case}")));
    }
    Ok(traced(format, suite.trace(*case, format, &run_options(bench, 0))?.1))
}
