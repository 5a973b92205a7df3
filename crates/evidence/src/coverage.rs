//! The coverage of a run.

use ironbird_diagnostic::{Sources, Span};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fmt;

/// The most of a source line that is kept.
const LONGEST_LINE: usize = 240;

/// Cases that faulted or were cancelled add nothing to it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Coverage")]
pub struct CoverageReport {
    pub criteria: BTreeMap<String, Score>,
    /// By id. With several systems, an id starts with its system's name.
    pub obligations: BTreeMap<String, Item>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Score {
    /// Justified obligations stay in it.
    pub total: u64,
    pub covered: u64,
    /// Those that are not covered, and have a justification.
    pub justified: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CoverageItem")]
pub struct Item {
    pub criterion: String,
    pub status: Status,
    #[serde(flatten)]
    pub excerpt: Excerpt,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub justification: Option<String>,
    /// Why it cannot be measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
    /// For MC/DC that is not covered: each pair that would do, with whether its true and its false half were seen.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pairs: Vec<Vec<bool>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "CoverageStatus")]
pub enum Status {
    Covered,
    Uncovered,
}

/// A piece of a source line.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Excerpt {
    pub file: String,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// In characters, as far as the line goes.
    pub length: usize,
    /// The line, with its indentation.
    pub source: String,
}

impl Excerpt {
    /// A whole line of a file that is not among the sources.
    pub fn of_line(file: &str, line: usize, text: &str) -> Self {
        let source: String = text.chars().take(LONGEST_LINE).collect();
        let indent = source.chars().take_while(|character| character.is_whitespace()).count();
        Excerpt { file: file.into(), line, column: indent + 1, length: source.chars().count() - indent, source }
    }

    pub fn new(sources: &Sources, span: Span) -> Self {
        let (location, text) = (sources.locate(span), sources.text(span));
        Excerpt {
            file: location.path.into(),
            line: location.line,
            column: location.column,
            length: text.lines().next().unwrap_or_default().chars().count(),
            source: location.line_text.chars().take(LONGEST_LINE).collect(),
        }
    }
}

impl Item {
    /// `covered`, `justified` or `uncovered`.
    pub fn standing(&self) -> &'static str {
        match self.status {
            Status::Covered => "covered",
            Status::Uncovered if self.justification.is_some() => "justified",
            Status::Uncovered => "uncovered",
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Rounded down, so that only all of them make 100%.
        let Some(permille) = (1000 * self.covered).checked_div(self.total) else {
            return f.write_str("no obligations");
        };
        write!(f, "{} of {} ({}.{}%)", self.covered, self.total, permille / 10, permille % 10)?;
        if self.justified > 0 { write!(f, ", {} justified", self.justified) } else { Ok(()) }
    }
}

impl CoverageReport {
    /// Works the scores out from the obligations.
    pub fn count(&mut self) {
        self.criteria.values_mut().for_each(|score| *score = Score::default());
        for item in self.obligations.values() {
            let score = self.criteria.entry(item.criterion.clone()).or_default();
            score.total += 1;
            score.covered += u64::from(item.status == Status::Covered);
            score.justified += u64::from(item.standing() == "justified");
        }
    }

    /// The obligations in the order of the source.
    pub fn in_source_order(&self) -> Vec<(&String, &Item)> {
        let mut all: Vec<_> = self.obligations.iter().collect();
        all.sort_by_key(|&(_, item)| &item.excerpt);
        all
    }

    /// Adds a shard's coverage to that of others. The halves of a pair may come from different ones.
    pub(crate) fn merge(merged: &mut Value, shard: &Value) -> Option<()> {
        let [mut report, mut shard] = [Self::deserialize(&*merged).ok()?, Self::deserialize(shard).ok()?];
        for (id, item) in &mut report.obligations {
            let other = shard.obligations.remove(id)?;
            let halves = item.pairs.iter_mut().flatten().zip(other.pairs.iter().flatten());
            halves.for_each(|(half, &seen)| *half |= seen);
            if other.status == Status::Covered || item.pairs.iter().any(|pair| !pair.contains(&false)) {
                (item.status, item.pairs) = (Status::Covered, Vec::new());
            }
        }
        report.count();
        *merged = serde_json::to_value(report).ok()?;
        shard.obligations.is_empty().then_some(())
    }
}
