//! A run that has ended, for people to read.

use super::label::{Label, indented};
use crate::console::{Console, takes_colour};
use crate::exit::Exit;
use ironbird_evidence::record::CaseHead;
use ironbird_evidence::{counted, printable};
use ironbird_ir::outcome::Verdict;
use ironbird_project::{StoredCase, StoredRun};
use serde::Deserialize;
use serde_json::Value;
use std::io::{self, BufWriter, Write};

/// Prints the document, or explains the first cases that did not pass and gives each scenario a line.
pub fn conclude(console: &Console, run: &StoredRun, exit: Exit) -> Exit {
    let written = if console.json { run.write_json(io::stdout().lock(), run.cases()) } else { write_outline(run) };
    console.conclude(written, exit)
}

fn write_outline(run: &StoredRun) -> io::Result<()> {
    let (mut out, colour) = (BufWriter::new(io::stdout().lock()), takes_colour(&io::stdout()));
    let explicable = [Verdict::Failed, Verdict::Error, Verdict::Inconclusive];
    for case in run.find(&explicable, 0).take(super::EXPLAINED_IN_RUN as usize) {
        out.write_all(explain(&CaseHead::parse(&case?.1)?, &[], colour).as_bytes())?;
    }
    for scenario in &run.record.scenarios {
        let (name, counts) = (printable(&scenario.name), scenario.counts);
        let text = format!("{name} ({}: {counts})", counted(counts.total(), "case"));
        out.write_all(Label::of_scenario(counts.verdict()).line(colour, &text).as_bytes())?;
    }
    write_verdict(out, run, colour)
}

/// Each case with every step's observed values.
pub fn write_cases(run: &StoredRun, cases: impl Iterator<Item = io::Result<StoredCase>>) -> io::Result<()> {
    let (mut out, colour) = (BufWriter::new(io::stdout().lock()), takes_colour(&io::stdout()));
    let mut shown = 0;
    for case in cases {
        let (_, document) = case?;
        let whole: Value = serde_json::from_slice(&document)?;
        let steps = whole["steps"].as_array().map_or(&[][..], Vec::as_slice);
        out.write_all(explain(&CaseHead::parse(&document)?, steps, colour).as_bytes())?;
        shown += 1;
    }
    if shown < run.record.result.counts.total() {
        let text = format!("{} shown; `--verdict`, `--skip` and `--limit` choose others", counted(shown, "case"));
        out.write_all(indented(&text).as_bytes())?;
    }
    write_verdict(out, run, colour)
}

fn explain(case: &CaseHead, steps: &[Value], colour: bool) -> String {
    let lines = steps.iter().map(step_line).chain(case.explanation.iter().cloned());
    let title = Label::of_case(case.verdict).line(colour, &printable(&case.name));
    lines.fold(title, |text, line| text + &indented(&printable(&line)))
}

fn step_line(step: &Value) -> String {
    let bare = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let observed = step["observed"].as_object().into_iter().flatten();
    let values: Vec<_> = observed.map(|(name, value)| format!("{name} = {}", bare(value))).collect();
    let values = if values.is_empty() { String::new() } else { format!("  [{}]", values.join(", ")) };
    format!("{:9} tick {:<6} {}{values}", bare(&step["status"]), bare(&step["tick"]), bare(&step["source"]))
}

fn write_verdict(mut out: impl Write, run: &StoredRun, colour: bool) -> io::Result<()> {
    let result = &run.record.result;
    if let Some(report) = result.rest.get("coverage").and_then(|report| Deserialize::deserialize(report).ok()) {
        out.write_all(super::coverage::text(&report, colour).as_bytes())?;
    }
    result.standings().notes().iter().try_for_each(|note| out.write_all(indented(note).as_bytes()))?;
    let text =
        format!("{} ({}): {}", counted(result.counts.total(), "case"), printable(&result.profile), result.counts);
    out.write_all(Label::of_run(result.verdict).line(colour, &text).as_bytes())?;
    out.flush()
}
