//! What `generate` found, for people to read.

use super::label::{Label, indented};
use crate::console::takes_colour;
use ironbird_evidence::generation::{Finding, Generated, Status};
use ironbird_evidence::{counted, printable};
use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

/// How many obligations of one status are listed. Goals always are.
const MOST_LISTED: usize = 40;
const MOST_FAULTS: usize = 8;

pub fn lines(report: &Generated, spent: Duration) -> Vec<String> {
    let colour = takes_colour(&io::stdout());
    let mut text = String::new();
    for stage in &report.stages {
        let (states, transitions) = (counted(stage.states, "state"), counted(stage.transitions, "transition"));
        let detail =
            stage.granularity.map_or_else(|| counted(stage.clocks, "clock"), |step| format!("a step of {step} s"));
        let line = format!("{} {}: {states}, {transitions}, {detail}", printable(&stage.purpose), stage.stage);
        text += &Label::good("Built").line(colour, &line);
    }
    let is_written = |found: &Finding| matches!(found.kind, "goal" | "procedure" | "property");
    let mut all: Vec<_> = report.obligations.iter().collect();
    all.sort_by_key(|&(_, found)| &found.excerpt);
    all.iter().filter(|(_, found)| is_written(found)).for_each(|(id, found)| text += &describe(id, found, colour));
    for status in [Status::Unreachable, Status::Unknown] {
        let mut listed = all.iter().filter(|(_, found)| !is_written(found) && found.status == status);
        listed.by_ref().take(MOST_LISTED).for_each(|(id, found)| text += &describe(id, found, colour));
        if let more @ 1.. = listed.count() {
            text += &indented(&format!("and {more} more, which `--json` lists"));
        }
    }
    report.requirements.iter().for_each(|(id, found)| text += &describe(id, found, colour));
    let is_ideal = |found: &&Finding| !is_written(found) && found.status == Status::Covered && found.remark.is_some();
    if let count @ 1.. = report.obligations.values().filter(is_ideal).count() as u64 {
        let line = format!("{} for ideal numbers alone; tests in doubles may differ", counted(count, "obligation"));
        text += &Label::doubtful("Confirmed").line(colour, &line);
    }
    text.extend(assumed(report).map(|line| Label::good("Assumed").line(colour, &printable(&line))));
    text += &faults(&report.faults, colour);
    report.removed.iter().for_each(|file| text += &Label::good("Removed").line(colour, &printable(file)));
    let mut files: Vec<&String> = report.tests.iter().map(|test| &test.file).collect();
    files.sort_unstable();
    for same in files.chunk_by(|a, b| a == b) {
        text += &Label::good("Wrote")
            .line(colour, &format!("{} ({})", printable(same[0]), counted(same.len() as u64, "test")));
    }
    let (counts, total) = (report.counts, counted(report.obligations.len() as u64, "obligation"));
    let mut counts =
        format!("{} covered, {} unreachable, {} unknown", counts.covered, counts.unreachable, counts.unknown);
    for (status, word) in [(Status::Violated, "violated"), (Status::Unknown, "undecided")] {
        let count = report.requirements.values().filter(|found| found.status == status).count();
        counts.extend((count > 0).then(|| format!("; {} {word}", counted(count as u64, "requirement"))));
    }
    if let count @ 1.. = report.faults.iter().filter(|found| found.status == Status::Unknown).count() as u64 {
        counts += &format!("; {} undecided", counted(count, "possible fault"));
    }
    text += &Label::of_run(report.verdict).line(colour, &format!("{total} in {:.2} s: {counts}", spent.as_secs_f64()));
    text.lines().map(String::from).collect()
}

/// None if nothing is proved, or a Lustre program's proofs have no limits.
fn assumed(report: &Generated) -> Option<String> {
    report.obligations.values().chain(report.requirements.values()).find(|found| found.proof.is_some())?;
    let is_lustre = report.obligations.values().any(|found| found.kind == "property");
    let usual = (!is_lustre).then_some("the declared parameters, nothing injected, every `assume` kept");
    let may_fault = report.faults.iter().any(|found| found.status != Status::Unreachable);
    let limits = report.limits.iter().map(String::as_str);
    let all: Vec<&str> = usual.into_iter().chain(limits).chain(may_fault.then_some("no fault so far")).collect();
    (!all.is_empty()).then(|| format!("in proofs: {}", all.join(", ")))
}

fn faults(faults: &[Finding], colour: bool) -> String {
    let (mut text, with) = (String::new(), |status| faults.iter().filter(move |found| found.status == status));
    for found in with(Status::Faults) {
        text +=
            &describe(found.remark.as_deref().unwrap_or_default(), &Finding { remark: None, ..found.clone() }, colour);
    }
    // The parts of one component share their places.
    let places: BTreeMap<_, _> = with(Status::Unknown).map(|found| (&found.excerpt, found)).collect();
    for (place, found) in places.iter().take(MOST_FAULTS) {
        text += &describe(&format!("whether this faults: {}", place.source.trim()), found, colour);
    }
    if let more @ 1.. = places.len().saturating_sub(MOST_FAULTS) {
        text += &indented(&format!("and {more} more, which `--json` lists"));
    }
    if !faults.is_empty() {
        let count = |status| with(status).count();
        let (places, safe) = (counted(faults.len() as u64, "place"), count(Status::Unreachable));
        let (found, unknown) = (count(Status::Faults) + count(Status::FaultsAtExtremes), count(Status::Unknown));
        let line = format!("{places} that could fault: {safe} cannot, {found} can, {unknown} unknown");
        text += &Label::good("Checked").line(colour, &line);
    }
    text
}

fn describe(id: &str, found: &Finding, colour: bool) -> String {
    let label = match found.status {
        Status::Covered if found.is_failure() => Label::bad("VIOLATED"),
        Status::Unreachable if found.kind == "property" => Label::good("PROVED"),
        Status::Covered => Label::good("COVERED"),
        Status::Proved => Label::good("PROVED"),
        Status::Unreachable if found.is_failure() => Label::bad("UNREACHABLE"),
        Status::Unreachable => Label::doubtful("UNREACHABLE"),
        Status::Unknown => Label::doubtful("UNKNOWN"),
        Status::Violated => Label::bad("VIOLATED"),
        Status::Faults | Status::FaultsAtExtremes => Label::bad("FAULT"),
    };
    let mut details: Vec<String> = found.tests.iter().map(|test| format!("shown by \"{test}\"")).collect();
    details.extend(found.proof.iter().map(|method| format!("by {method}")));
    details
        .extend(found.depth.filter(|&depth| depth > 0).map(|depth| format!("not within {}", counted(depth, "tick"))));
    details.extend(found.remark.clone());
    details.extend(found.justification.iter().map(|reason| format!("justified: {reason}")));
    details.insert(0, format!("{}:{}", found.excerpt.file, found.excerpt.line));
    label.line(colour, &printable(id)) + &indented(&printable(&details.join("; ")))
}
