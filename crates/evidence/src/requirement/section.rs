//! The section of a run's report on how its formal requirements stand.

use super::{Implication, Standing};
use crate::html::{Html, Section};
use crate::record::Record;

pub(crate) fn triggers(record: &Record) -> Option<Section> {
    let standings = record.result.standings();
    let has_row = |standing: &&Standing| !standing.implications.is_empty() || standing.robustness.is_some();
    let rows: Vec<_> = standings.requirements.iter().filter(has_row).map(row).collect();
    let unshown: Vec<_> =
        standings.unshown().map(|standing| Html::element("p", "", standing.shortfall().as_str())).collect();
    let table = (!rows.is_empty()).then(|| Html::table(&["Requirement", "Ticks at which each => was triggered"], rows));
    let parts: Vec<Html> = unshown.into_iter().chain(table).collect();
    (!parts.is_empty()).then(|| Section { title: "What was exercised", body: parts.into_iter().collect() })
}

fn row(standing: &Standing) -> Vec<Html> {
    let margin = standing.robustness.map(|margin| Html::element("div", "quiet", format!("robustness {margin}")));
    let line = |Implication { text, triggered, .. }: &Implication| {
        let count = if *triggered == 0 { Html::element("b", "", "never") } else { Html::from(*triggered) };
        Html::element("div", "", Html::from_iter([count, ": ".into(), Html::code(text)]))
    };
    vec![
        [Html::code(&standing.id)].into_iter().chain(margin).collect(),
        standing.implications.iter().map(line).collect(),
    ]
}
