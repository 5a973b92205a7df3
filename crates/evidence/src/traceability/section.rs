//! The matrix in a report.

use super::{Matrix, Row};
use crate::counted;
use crate::html::{Html, Section};

/// A browser is slow to lay out a larger table.
const MOST_CELLS: usize = 40_000;

impl Matrix<'_> {
    pub fn section(&self) -> Section {
        let fits = self.rows.len().saturating_mul(self.columns.len()) <= MOST_CELLS;
        let columns = if fits { self.columns.as_slice() } else { &[] };
        let headings = ["Verdict", "Requirement", "Cases"].into_iter().chain(columns.iter().map(String::as_str));
        let table = Html::table(&Vec::from_iter(headings), self.rows.iter().map(|row| cells(row, columns.len())));
        let note = match fits {
            true => "A star marks a requirement that the scenario verifies. This table is also in traceability.xlsx.",
            false => "The verdict of each requirement in each case is in traceability.xlsx.",
        };
        let body = [
            list(self.untested().collect(), "requirement", "that no case of this run tests"),
            list(self.undeclared().collect(), "ID", "that no requirement has"),
            Html::element("div", "matrix", table),
            Html::element("p", "quiet", note),
        ];
        Section { title: "Traceability", body: Html::from_iter(body) }
    }
}

fn cells(row: &Row, columns: usize) -> Vec<Html> {
    let name = [
        Html::code(row.id),
        Html::element("span", "quiet", format!(" {}", row.kind())),
        Html::element("div", "quiet", row.wording()),
    ];
    let cell = |column| {
        let badge = |cell: &super::Cell| Html::element("span", &format!("badge {}", cell.worst()), cell.text());
        row.cells.get(&column).map(badge).unwrap_or_default()
    };
    [Html::badge(row.verdict()), Html::from_iter(name), row.total().tally().into()]
        .into_iter()
        .chain((0..columns).map(cell))
        .collect()
}

fn list(rows: Vec<&Row>, noun: &str, clause: &str) -> Html {
    if rows.is_empty() {
        return Html::default();
    }
    let lead = Html::element("b", "", format!("{} {clause}: ", counted(rows.len() as u64, noun)));
    let ids = rows.iter().flat_map(|row| [Html::element("code", "tag", row.id), " ".into()]);
    Html::element("p", "", std::iter::once(lead).chain(ids).collect::<Html>())
}
