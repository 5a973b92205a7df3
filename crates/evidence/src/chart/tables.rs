//! A chart on a page: its drawing, and each path as a table of states and one of transitions.

use super::{ChartPath, ChartRecord, ChartTransition, drawing};
use crate::html::{Html, Page, Section};
use crate::record::Record;

/// A section of a run's report.
pub(crate) fn charts(record: &Record) -> Option<Section> {
    let titled = |chart: &ChartRecord| {
        [Html::element("h3", "", chart.name.as_str()), Html::element("p", "quiet", chart.doc.as_str()), body(chart)]
    };
    let body = record.charts.iter().flat_map(titled).collect();
    (!record.charts.is_empty()).then_some(Section { title: "Missions", body })
}

/// A page with one chart, and no run.
pub fn chart_page(chart: &ChartRecord) -> Page {
    let lacks =
        Html::element("ul", "", chart.lacks.iter().map(|it| Html::element("li", "", it.as_str())).collect::<Html>());
    let lacks = (!chart.lacks.is_empty()).then_some(Section { title: "What it lacks", body: lacks });
    Page {
        title: chart.name.clone(),
        verdict: if lacks.is_some() { "draft" } else { "not_run" }.into(),
        lead: Html::element("p", "quiet", chart.doc.as_str()),
        sections: [Section { title: "Chart", body: body(chart) }].into_iter().chain(lacks).collect(),
        data: Vec::new(),
    }
}

fn body(chart: &ChartRecord) -> Html {
    let paths: Html = chart.paths.iter().map(|path| tables(chart, path)).collect();
    let style = Html::trusted(format!("<style>{}</style>", include_str!("../../web/chart.css")));
    Html::from_iter([style, Html::element("div", "chart", drawing::draw(chart)), Html::element("div", "rows", paths)])
}

fn tables(chart: &ChartRecord, path: &ChartPath) -> Html {
    let name = |phase: usize| chart.phases.get(phase).map_or("", |phase| phase.name.as_str());
    let states = path.legs.iter().flatten().filter_map(|&phase| chart.phases.get(phase)).map(|phase| {
        let (points, groups) = (u64::from(phase.points).into(), phase.groups.join(", ").into());
        vec![phase.name.as_str().into(), Html::code(&phase.ending), points, groups, phase.doc.as_str().into()]
    });
    let transitions = path.transitions.iter().map(|ChartTransition { from, to, event, when }| {
        let to = to.map_or(if event.is_some() { "(stays)" } else { "(end)" }, name);
        let event = event.and_then(|event| chart.events.get(event)).map_or("", String::as_str);
        vec![name(*from).into(), event.into(), Html::code(when), to.into()]
    });
    let title = Html::from_iter([path.name.as_str().into(), Html::element("span", "quiet", path.doc.as_str())]);
    let summary = Html::from_iter([Html::badge(&path.class), Html::element("span", "name", title)]);
    let detail = Html::from_iter([
        Html::table(&["State", "Lasts", "Test points", "Groups", "Description"], states),
        Html::table(&["From", "Event", "When", "To"], transitions),
    ]);
    let both = [Html::element("summary", "", summary), Html::element("div", "detail", detail)];
    Html::element("details", "route", Html::from_iter(both))
}
