//! A selftest, for people to read.

use super::label::{Label, indented};
use crate::console::takes_colour;
use ironbird_evidence::printable;
use ironbird_evidence::selftest::{Selftest, engine_names};
use ironbird_ir::outcome::Verdict;
use std::io;

/// How many characters of a rule's wording fit its line.
const WORDING: usize = 60;

pub fn text(result: &Selftest) -> String {
    let colour = takes_colour(&io::stdout());
    let line = |label: Label, text: &str| label.line(colour, printable(text).trim_end());
    let mut text = line(Label::good("Testing"), &format!("ironbird {} on {}", result.version, result.platform));
    text += &indented(&format!("SHA-256 {}", result.binary_sha256));
    text.extend(result.compiler.iter().map(|compiler| indented(&printable(compiler))));
    for rule in &result.rules {
        let cut = rule.text.char_indices().nth(WORDING).and_then(|(end, _)| rule.text[..end].rsplit_once(' '));
        let wording = cut.map_or(rule.text.into(), |(start, _)| format!("{start}…"));
        let row = format!("{:6} {wording:WORDING$}  {}", rule.id, engine_names(&rule.engines));
        text += &line(Label::of_case(rule.verdict), &row);
    }
    text += &problems(result, colour);
    text + &line(Label::of_run(result.verdict), &result.summary())
}

/// The cases that did not pass.
pub fn problems(result: &Selftest, colour: bool) -> String {
    let mut text = String::new();
    for case in result.cases.iter().filter(|case| !matches!(case.verdict, Verdict::Passed | Verdict::Cancelled)) {
        text += &Label::of_case(case.verdict).line(colour, &printable(&case.name));
        text.extend(case.problems.iter().flat_map(|problem| problem.lines()).map(|row| indented(&printable(row))));
        text.extend((case.verdict == Verdict::Inconclusive).then(|| indented("it needs a C compiler")));
    }
    text
}
