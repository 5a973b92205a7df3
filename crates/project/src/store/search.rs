//! Finds a run's cases by their names.

use super::{StoredCase, StoredRun};
use ironbird_evidence::record::CaseHead;
use ironbird_ir::outcome::Verdict;
use serde::Deserialize;
use std::io;

impl StoredRun {
    /// Those that [`Self::find`] gives and whose names hold `text`, in any letter case.
    pub fn search(&self, verdicts: &[Verdict], text: &str) -> impl Iterator<Item = io::Result<StoredCase>> {
        let sought = text.to_lowercase();
        self.find(verdicts, 0).filter_map(move |case| {
            let matching = case.and_then(|case| Ok(name(&case.1)?.to_lowercase().contains(&sought).then_some(case)));
            matching.transpose()
        })
    }
}

/// A document starts with its name, so the rest need not be parsed.
fn name(document: &[u8]) -> io::Result<String> {
    match document.strip_prefix(b"{\"name\":") {
        Some(rest) => Ok(String::deserialize(&mut serde_json::Deserializer::from_slice(rest))?),
        None => Ok(CaseHead::parse(document)?.name),
    }
}
