//! The sections of a run's report. Each is made from the record alone, so that merged and past runs get it too.

use super::{Html, Section};
use crate::record::{Provenance, Record, ScenarioRecord};
use crate::{Counts, verdict_word};
use serde_json::Value;

/// In the order of the page.
pub(super) const OF_RUN: &[fn(&Record) -> Option<Section>] = &[
    diagnostics,
    scenarios,
    crate::chart::charts,
    crate::requirement::triggers,
    super::coverage::section,
    super::objectives::section,
    cases,
    what_ran,
];

pub(super) fn lead(record: &Record) -> Html {
    let counts = &record.result.counts;
    let tile = |class: &str, count: u64, label: &str| {
        let content = [Html::element("b", "", count), Html::element("span", "", label)];
        Html::element("div", &format!("tile {class}"), Html::from_iter(content))
    };
    let shown = counts.by_verdict().into_iter().enumerate().filter(|&(place, (_, count))| place < 2 || count > 0);
    let tiles = shown.map(|(_, (verdict, count))| {
        let word = verdict_word(verdict);
        tile(&if count > 0 { word.replace(' ', "_") } else { String::new() }, count, word)
    });
    let total = tile("", counts.total(), if counts.total() == 1 { "case" } else { "cases" });
    let started = record.started.replace('T', " ").replace('Z', " UTC");
    let line = format!("{} · {started} · {:.2} s", record.result.profile.to_uppercase(), record.seconds);
    let tiles = Html::element("div", "tiles", std::iter::once(total).chain(tiles).collect::<Html>());
    Html::from_iter([Html::element("p", "quiet", line), tiles, bar(counts)])
}

/// Each verdict's share. Even one case in a million shows.
fn bar(counts: &Counts) -> Html {
    let shares = counts.by_verdict().into_iter().filter(|&(_, count)| count > 0).map(|(verdict, count)| {
        let class = verdict_word(verdict).replace(' ', "_");
        Html::trusted(format!("<i class=\"{class}\" style=\"flex-grow:{count}\"></i>"))
    });
    Html::element("div", "bar", shares.collect::<Html>())
}

fn diagnostics(record: &Record) -> Option<Section> {
    let all = record.result.rest.get("diagnostics")?.as_array().filter(|all| !all.is_empty())?;
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let row = |found: &Value| {
        let place = found.get("place").map(|place| format!("{}:{}", text(&place["file"]), place["line"]));
        let code = Html::code(&text(&found["code"]));
        vec![
            Html::badge(&text(&found["severity"])),
            code,
            text(&found["message"]).into(),
            place.unwrap_or_default().into(),
        ]
    };
    Some(Section {
        title: "Diagnostics",
        body: Html::table(&["Severity", "Code", "Message", "Place"], all.iter().map(row)),
    })
}

fn scenarios(record: &Record) -> Option<Section> {
    let row = |ScenarioRecord { name, doc, verifies, counts, .. }: &ScenarioRecord| {
        let name = Html::from_iter([name.as_str().into(), Html::element("div", "quiet", doc.as_str())]);
        let ids = verifies.iter().map(|id| Html::element("code", "tag", id.as_str())).collect();
        let passed = Html::trusted(format!("{} / {}", Html::from(counts.passed), Html::from(counts.total())));
        vec![Html::badge(counts.verdict().word()), name, ids, Html::element("span", "number", passed), bar(counts)]
    };
    let body = Html::table(&["Verdict", "Scenario", "Verifies", "Passed", ""], record.scenarios.iter().map(row));
    (!record.scenarios.is_empty()).then_some(Section { title: "Scenarios", body })
}

fn cases(_: &Record) -> Option<Section> {
    let body =
        "<div id=\"cases\"><noscript>Showing cases takes JavaScript. They are also in cases.jsonl.</noscript></div>";
    Some(Section { title: "Cases", body: Html::trusted(body.into()) })
}

fn what_ran(record: &Record) -> Option<Section> {
    let facts = vec![
        ("Profile", record.result.profile.to_uppercase().into()),
        ("Seed", record.result.seed.to_string().into()),
        ("To run it again", Html::code("ironbird run PROJECT --request request.json")),
    ];
    Some(provenance_section(&record.provenance, facts))
}

/// What ran, with further `facts` that the command knows.
pub fn provenance_section(provenance: &Provenance, facts: Vec<(&str, Html)>) -> Section {
    let revision = provenance.git.as_ref().map_or("none".into(), |git| {
        Html::from_iter([Html::code(&git.revision), if git.modified { ", with uncommitted inputs" } else { "" }.into()])
    });
    let common = [
        ("Tool", format!("ironbird {} on {}", provenance.version, provenance.platform).into()),
        ("Execution", "Logical time, with no physical outputs".into()),
        ("Git revision", revision),
    ];
    let inputs = provenance.inputs.iter().map(|input| {
        vec![
            input.kind.word().into(),
            input.path.as_str().into(),
            Html::element("code", "quiet", input.sha256.as_str()),
        ]
    });
    let body = [Html::facts(common.into_iter().chain(facts)), Html::table(&["Kind", "Input", "SHA-256"], inputs)];
    Section { title: "What ran", body: Html::from_iter(body) }
}
