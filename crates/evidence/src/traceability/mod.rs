//! Requirements against the cases that test them. It is made from documents alone, so that merged runs have it too.

mod document;
mod section;
mod workbook;

use crate::record::Record;
use ironbird_ir::plan::Plan;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;

/// With more cases than this, a column is a scenario.
const MOST_CASES: u64 = 2000;

/// Worst first. A requirement's verdict is the first that one of its cases has.
const VERDICTS: [&str; 8] = ["failed", "error", "cancelled", "not_run", "inconclusive", "passed", "waived", "vacuous"];

/// A requirement of the project.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Declared {
    pub id: String,
    pub wording: String,
    pub formal: bool,
}

pub struct Matrix<'a> {
    rows: Vec<Row<'a>>,
    by_id: HashMap<&'a str, usize>,
    /// The names of cases, or of scenarios.
    columns: Vec<String>,
    by_case: bool,
}

struct Row<'a> {
    id: &'a str,
    /// None for an ID that scenarios link and no requirement has.
    declared: Option<&'a Declared>,
    cells: BTreeMap<usize, Cell>,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    /// One for each of [`VERDICTS`].
    counts: [u64; VERDICTS.len()],
    /// The scenario `verifies` the requirement.
    linked: bool,
}

/// The fields of a case's document that bear on it.
#[derive(Deserialize)]
struct Case {
    name: String,
    scenario: String,
    verdict: String,
    verifies: Vec<String>,
    requirements: HashMap<String, Judged>,
}

#[derive(Deserialize)]
struct Judged {
    verdict: String,
}

impl Declared {
    /// Each once, though an informal one belongs to every system.
    pub fn all(plan: &Plan) -> Vec<Self> {
        let mut seen = HashSet::new();
        let all =
            plan.models.iter().flat_map(|model| &model.requirements).filter(|requirement| seen.insert(&requirement.id));
        all.map(|one| Self {
            id: one.id.clone(),
            wording: one.wording.clone().unwrap_or_default(),
            formal: one.formula.is_some(),
        })
        .collect()
    }
}

impl<'a> Matrix<'a> {
    /// None if the run has neither requirements nor links.
    pub fn new(record: &'a Record) -> Option<Self> {
        let (mut rows, mut by_id) = (Vec::new(), HashMap::new());
        let declared = record.requirements.iter().map(|declared| (&declared.id, Some(declared)));
        let linked = record.scenarios.iter().flat_map(|scenario| &scenario.verifies).map(|id| (id, None));
        for (id, declared) in declared.chain(linked) {
            if *by_id.entry(id.as_str()).or_insert(rows.len()) == rows.len() {
                rows.push(Row { id, declared, cells: BTreeMap::new() });
            }
        }
        let by_case = record.result.counts.total() <= MOST_CASES;
        (!rows.is_empty()).then_some(Self { rows, by_id, columns: Vec::new(), by_case })
    }

    /// A formal requirement has its own verdict in a case. Any other has that of the cases that link it.
    pub fn case(&mut self, document: &[u8]) -> io::Result<()> {
        let case: Case = serde_json::from_slice(document)?;
        if self.by_case || self.columns.last() != Some(&case.scenario) {
            self.columns.push(if self.by_case { case.name } else { case.scenario });
        }
        let linked: HashSet<_> = case.verifies.iter().collect();
        let judged = case.requirements.iter().map(|(id, judged)| (id, &judged.verdict));
        let inherited = linked.iter().filter(|id| !case.requirements.contains_key(**id)).map(|&id| (id, &case.verdict));
        for (id, verdict) in judged.chain(inherited) {
            let Some(&row) = self.by_id.get(id.as_str()) else { continue };
            let cell = self.rows[row].cells.entry(self.columns.len() - 1).or_default();
            let unknown = || io::Error::other(format!("`{verdict}` is no verdict"));
            cell.counts[VERDICTS.iter().position(|known| known == verdict).ok_or_else(unknown)?] += 1;
            cell.linked |= linked.contains(id);
        }
        Ok(())
    }

    fn untested(&self) -> impl Iterator<Item = &Row<'a>> {
        self.rows.iter().filter(|row| row.declared.is_some() && row.verdict() == UNTESTED)
    }

    fn undeclared(&self) -> impl Iterator<Item = &Row<'a>> {
        self.rows.iter().filter(|row| row.declared.is_none())
    }
}

const UNTESTED: &str = "untested";

impl Row<'_> {
    fn total(&self) -> Cell {
        let add = |mut total: Cell, cell: &Cell| {
            total.counts.iter_mut().zip(cell.counts).for_each(|(total, count)| *total += count);
            total
        };
        self.cells.values().fold(Cell::default(), add)
    }

    /// A case that never puts a requirement to the test, or waives it, does not test it.
    fn verdict(&self) -> &'static str {
        self.total()
            .verdicts()
            .map(|(verdict, _)| verdict)
            .find(|verdict| !["waived", "vacuous"].contains(verdict))
            .unwrap_or(UNTESTED)
    }

    fn kind(&self) -> &'static str {
        self.declared.map_or("undeclared", |declared| if declared.formal { "formal" } else { "informal" })
    }

    fn wording(&self) -> &str {
        self.declared.map_or("", |declared| &declared.wording)
    }
}

impl Cell {
    fn verdicts(self) -> impl Iterator<Item = (&'static str, u64)> {
        VERDICTS.into_iter().zip(self.counts).filter(|&(_, count)| count > 0)
    }

    fn worst(self) -> &'static str {
        self.verdicts().next().map_or(UNTESTED, |(verdict, _)| verdict)
    }

    /// As in `1 failed, 3 passed`.
    fn tally(self) -> String {
        let parts: Vec<_> =
            self.verdicts().map(|(verdict, count)| format!("{count} {}", verdict.replace('_', " "))).collect();
        parts.join(", ")
    }

    fn text(self) -> String {
        let text = if self.counts.iter().sum::<u64>() == 1 { self.worst().replace('_', " ") } else { self.tally() };
        if self.linked { text + " *" } else { text }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_requirement_has_the_worst_verdict_of_the_cases_that_test_it() {
        for (cases, expected) in [
            (["passed", "passed"], "passed"),
            (["passed", "failed"], "failed"),
            (["inconclusive", "passed"], "inconclusive"),
            (["vacuous", "passed"], "passed"),
            (["vacuous", "waived"], UNTESTED),
        ] {
            let cell = |verdict| Cell { counts: VERDICTS.map(|known| u64::from(known == verdict)), linked: false };
            let row = Row { id: "R", declared: None, cells: cases.map(cell).into_iter().enumerate().collect() };
            assert_eq!(row.verdict(), expected, "{cases:?}");
        }
    }
}
