//! The coverage of a run: its scores, and the source lines that hold obligations.

use super::{Html, Section};
use crate::coverage::{CoverageReport, Item, Score};
use crate::record::Record;
use serde::Deserialize;

type Entry<'a> = (&'a String, &'a Item);

/// From the worst.
const STANDINGS: [&str; 3] = ["uncovered", "justified", "covered"];

pub(super) fn section(record: &Record) -> Option<Section> {
    let report = CoverageReport::deserialize(record.result.rest.get("coverage")?).ok()?;
    let row = |(name, score): (&String, &Score)| vec![Html::code(name), score.to_string().into(), bar(score)];
    let scores = Html::table(&["Criterion", "Covered", ""], report.criteria.iter().map(row));
    let all = report.in_source_order();
    let files = all.chunk_by(|a, b| a.1.excerpt.file == b.1.excerpt.file).map(file);
    Some(Section { title: "Coverage", body: std::iter::once(scores).chain(files).collect() })
}

fn bar(score: &Score) -> Html {
    let shares = [score.total - score.covered - score.justified, score.justified, score.covered];
    let shares = STANDINGS.into_iter().zip(shares).rev().filter(|&(_, count)| count > 0);
    let share = |(class, count)| Html::trusted(format!("<i class=\"{class}\" style=\"flex-grow:{count}\"></i>"));
    Html::element("div", "bar", shares.map(share).collect::<Html>())
}

fn worst<'a>(entries: impl Iterator<Item = &'a Entry<'a>> + Clone) -> &'static str {
    STANDINGS.into_iter().find(|&one| entries.clone().any(|(_, item)| item.standing() == one)).unwrap_or_default()
}

fn file(entries: &[Entry]) -> Html {
    let lines = entries.chunk_by(|a, b| a.1.excerpt.line == b.1.excerpt.line).map(line);
    let heading = Html::element("h3", "", Html::code(&entries[0].1.excerpt.file));
    Html::from_iter([heading, Html::element("div", "rows listing", lines.collect::<Html>())])
}

/// Opens to the line's obligations.
fn line(entries: &[Entry]) -> Html {
    let excerpt = &entries[0].1.excerpt;
    let covered = entries.iter().filter(|(_, item)| item.standing() == "covered").count();
    let summary = [
        Html::element("span", "number quiet", excerpt.line.to_string()),
        Html::element("span", "number score", format!("{covered}/{}", entries.len())),
        Html::element("code", "", marked(&excerpt.source, entries)),
    ];
    let items = entries.iter().map(|(id, item)| {
        let note = item.justification.as_deref().or(item.remark.as_deref()).unwrap_or_default();
        let parts = [Html::badge(item.standing()), Html::code(id), Html::element("span", "quiet", note)];
        Html::element("li", "", Html::from_iter(parts))
    });
    let body =
        [Html::element("summary", "", Html::from_iter(summary)), Html::element("ul", "", items.collect::<Html>())];
    Html::element("details", worst(entries.iter()), Html::from_iter(body))
}

/// The text, with what is not covered marked.
fn marked(source: &str, entries: &[Entry]) -> Html {
    let standing = |column: usize| {
        let holds =
            |(_, item): &&Entry| (item.excerpt.column..item.excerpt.column + item.excerpt.length).contains(&column);
        worst(entries.iter().filter(holds))
    };
    let characters: Vec<(char, &str)> = source.chars().zip((1..).map(standing)).collect();
    let piece = |run: &[(char, &str)]| {
        let text: String = run.iter().map(|&(character, _)| character).collect();
        if STANDINGS[..2].contains(&run[0].1) { Html::element("mark", run[0].1, text) } else { text.into() }
    };
    characters.chunk_by(|a, b| a.1 == b.1).map(piece).collect()
}
