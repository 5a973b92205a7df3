//! The five test objectives of DO-178, each with the evidence that one run gives for it.

use super::{Html, Section};
use crate::coverage::CoverageReport;
use crate::record::Record;
use serde::Deserialize;

const CAVEAT: &str = "The requirements stand for the high-level requirements, and the model for the low-level ones. \
    Coverage of code is that of the C parts, without generated code and FMUs. \
    This lists what this run shows. It is no claim of certification, and ironbird is not a qualified tool.";

#[derive(PartialEq, Eq)]
enum Subject {
    Requirements,
    Model,
    Code,
}

impl Subject {
    fn of(criterion: &str) -> Self {
        match criterion {
            "antecedent" | "ufc" => Subject::Requirements,
            _ if criterion.starts_with("buchi-") => Subject::Requirements,
            _ if criterion.starts_with("code-") => Subject::Code,
            _ => Subject::Model,
        }
    }
}

pub(super) fn section(record: &Record) -> Option<Section> {
    let objectives = [
        ("The code complies with the high-level requirements", compliance(record)),
        ("The code complies with the low-level requirements", conformance(record)),
        (
            "The high-level requirements are covered",
            coverage(record, Subject::Requirements).ok_or("Run with `--coverage ufc`."),
        ),
        (
            "The low-level requirements are covered",
            coverage(record, Subject::Model).ok_or("Run with `--coverage mcdc`."),
        ),
        ("The code is covered", coverage(record, Subject::Code).ok_or("Run with `--coverage code`.")),
    ];
    let row = |(objective, evidence): (&str, Result<String, &str>)| {
        let shown =
            evidence.map_or_else(|why| Html::element("span", "quiet", format!("No evidence. {why}")), Html::from);
        vec![objective.into(), shown]
    };
    let body = [Html::element("p", "quiet", CAVEAT), Html::table(&["Objective", "Evidence"], objectives.map(row))];
    (!record.requirements.is_empty()).then(|| Section { title: "Test objectives", body: Html::from_iter(body) })
}

fn compliance(record: &Record) -> Result<String, &'static str> {
    if record.result.profile != "sil" {
        return Err("Run with `--profile sil`, where the requirements judge the code alone.");
    }
    let all = record.result.standings().requirements;
    if all.is_empty() {
        return Err("No requirement is formal.");
    }
    let failed = all.iter().filter(|standing| standing.counts.failed > 0).count();
    let passed = all.iter().filter(|standing| standing.counts.failed == 0 && standing.counts.passed > 0).count();
    let informal = record.requirements.iter().filter(|declared| !declared.formal).count();
    let (total, unshown) = (all.len(), all.len() - passed - failed);
    Ok(format!(
        "Of {total} formal requirements, {passed} passed on the code, {failed} failed and {unshown} were not shown. \
         {informal} informal ones were not judged. {}.",
        cases(record)
    ))
}

fn conformance(record: &Record) -> Result<String, &'static str> {
    let is_compared = record.result.profile.contains(',');
    is_compared
        .then(|| format!("{} with the code compared to the model.", cases(record)))
        .ok_or("Run with `--profile mil,sil`.")
}

fn cases(record: &Record) -> String {
    format!("{} of {} cases passed", record.result.counts.passed, record.result.counts.total())
}

fn coverage(record: &Record, subject: Subject) -> Option<String> {
    let report = CoverageReport::deserialize(record.result.rest.get("coverage")?).ok()?;
    let scores = report.criteria.iter().filter(|(name, _)| Subject::of(name) == subject);
    let scores: Vec<_> = scores.map(|(name, score)| format!("{name}: {score}")).collect();
    (!scores.is_empty()).then(|| scores.join("; "))
}
