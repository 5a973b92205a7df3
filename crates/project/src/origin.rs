//! Ties timed tests to the automaton that they come from, so that they cannot pass a system that it no longer allows.

use crate::generate::is_unedited;
use crate::inputs::sha256;
use crate::{Suite, codes};
use ironbird_diagnostic::Diagnostic;
use ironbird_timed::Specification;
use std::collections::BTreeMap;

const LEAD: &str = "// Derived from the automaton ";

/// The line after a file's seal.
pub(crate) fn origin(specification: &Specification) -> String {
    format!("{LEAD}{}, SHA-256 {:.16}", specification.name, sha256(specification.essence().as_bytes()))
}

impl Suite {
    /// An error for each file of selected tests whose automaton has changed. An edited file is the user's own.
    pub(crate) fn stale_tests(&self) -> impl Iterator<Item = Diagnostic> {
        let firsts: BTreeMap<_, _> = self.plan.scenarios.iter().rev().map(|one| (one.span.file, one.span)).collect();
        firsts.into_iter().filter_map(|(file, span)| {
            let text = &self.sources.file(file).text;
            let line = text.lines().nth(1)?;
            let name = line.strip_prefix(LEAD)?.rsplit_once(", ")?.0;
            let specification = self.automata.iter().find(|specification| specification.name == name)?;
            (origin(specification) != line && is_unedited(text)).then(|| {
                Diagnostic::error(codes::STALE_TESTS, format!("`{name}` has changed since these tests were derived"))
                    .at(span)
                    .hint("derive them again with `ironbird generate --purpose`")
            })
        })
    }
}
