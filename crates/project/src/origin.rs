//! Ties timed tests to their automaton and chart, so that they cannot pass a system that those no longer allow.

use crate::generate::is_unedited;
use crate::inputs::{relative, sha256};
use crate::snapshot::read_file;
use crate::{Suite, codes};
use ironbird_diagnostic::Diagnostic;
use ironbird_timed::Specification;
use std::collections::BTreeMap;
use std::path::Path;

const LEAD: &str = "// Derived from the automaton ";
const CHART_LEAD: &str = "// and from the chart ";
pub(crate) const CHART_LIMIT: u64 = 16 << 20;

/// The line after a file's seal.
pub(crate) fn origin(specification: &Specification) -> String {
    format!("{LEAD}{}, SHA-256 {:.16}", specification.name, sha256(specification.essence().as_bytes()))
}

/// The line after that. None unless the chart lies in the project's folder, and so moves with the tests.
pub(crate) fn chart_origin(chart: &Path, folder: &Path) -> Option<String> {
    let name = relative(chart, folder);
    let is_inside =
        Path::new(&name).is_relative() && folder.join(&name).canonicalize().ok()? == chart.canonicalize().ok()?;
    let bytes = read_file(chart, CHART_LIMIT).ok().filter(|_| is_inside && !name.contains(char::is_control))?;
    let words: Vec<&[u8]> = bytes.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect();
    Some(format!("{CHART_LEAD}{name}, SHA-256 {:.16}", sha256(&words.join(&b' '))))
}

impl Suite {
    /// An error for each file of selected tests whose origin has changed. An edited file is the user's own.
    pub(crate) fn stale_tests(&self) -> impl Iterator<Item = Diagnostic> {
        let firsts: BTreeMap<_, _> = self.plan.scenarios.iter().rev().map(|one| (one.span.file, one.span)).collect();
        firsts.into_iter().filter_map(|(file, span)| {
            let text = &self.sources.file(file).text;
            let name = text.lines().skip(1).take(2).find(|line| self.has_changed(line)).and_then(named);
            name.filter(|_| is_unedited(text)).map(|name| {
                Diagnostic::error(codes::STALE_TESTS, format!("`{name}` has changed since these tests were derived"))
                    .at(span)
                    .hint("derive them again with `ironbird generate --purpose`")
            })
        })
    }

    /// What is gone has not changed.
    fn has_changed(&self, line: &str) -> bool {
        let Some(name) = named(line) else { return false };
        let now = if line.starts_with(LEAD) {
            self.automata.iter().find(|specification| specification.name == name).map(origin)
        } else {
            chart_origin(&self.inputs.folder().join(name), self.inputs.folder())
        };
        now.is_some_and(|now| now != line)
    }
}

fn named(line: &str) -> Option<&str> {
    Some(line.strip_prefix(LEAD).or(line.strip_prefix(CHART_LEAD))?.rsplit_once(", ")?.0)
}
