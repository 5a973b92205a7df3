//! A run's coverage, for people to read.

use super::label::{Label, indented};
use ironbird_evidence::coverage::CoverageReport;
use ironbird_evidence::printable;

/// How many uncovered obligations of one criterion are listed.
const MOST_LISTED: usize = 10;

pub fn text(report: &CoverageReport, colour: bool) -> String {
    let (all, mut text) = (report.in_source_order(), String::new());
    for (criterion, score) in &report.criteria {
        let label = if score.covered == score.total && score.total > 0 { Label::good } else { Label::doubtful };
        text += &label("Coverage").line(colour, &format!("{}: {score}", printable(criterion)));
        let mut missing = all.iter().filter(|(_, item)| item.criterion == *criterion && item.standing() == "uncovered");
        for (id, item) in missing.by_ref().take(MOST_LISTED) {
            let remark = item.remark.as_ref().map(|remark| format!(" ({remark})")).unwrap_or_default();
            text += &indented(&printable(&format!("{}:{}: {id}{remark}", item.excerpt.file, item.excerpt.line)));
        }
        if let more @ 1.. = missing.count() {
            text += &indented(&format!("and {more} more, which `--json` and `--evidence` list"));
        }
    }
    text
}
