//! The report of a run.

use super::{Html, Page, embed, sections};
use crate::record::{CaseHead, Record};
use crate::traceability::Matrix;
use crate::verdict_word;
use ironbird_ir::outcome::Verdict;
use serde_json::json;
use std::io::{self, Write};

/// The page unpacks one block of cases at a time.
const BLOCK_BYTES: usize = 1 << 19;
/// How many passed cases the page holds, and how many others. Beyond that, it holds each scenario's first.
const MOST_CASES: u64 = 100_000;
const MOST_CASE_BYTES: u64 = 400 << 20;

/// Takes a run's cases in order, and then its traces.
pub struct RunReport<'a> {
    record: &'a Record,
    data: Vec<Html>,
    block: Vec<u8>,
    /// For each block, a letter for each case's verdict.
    verdicts: Vec<String>,
    /// The cases and bytes taken, of those that did not pass and of those that did.
    taken: [(u64, u64); 2],
    scenario: Option<String>,
}

impl<'a> RunReport<'a> {
    pub fn new(record: &'a Record) -> Self {
        let verdicts = vec![String::new()];
        Self { record, data: Vec::new(), block: Vec::new(), verdicts, taken: [(0, 0); 2], scenario: None }
    }

    pub fn case(&mut self, index: u64, head: &CaseHead, document: &[u8]) -> io::Result<()> {
        let is_first = self.scenario.replace(head.scenario.clone()).is_none_or(|last| last != head.scenario);
        let (cases, bytes) = &mut self.taken[usize::from(head.verdict == Verdict::Passed)];
        let is_traced = || self.record.traces.binary_search_by_key(&index, |trace| trace.case).is_ok();
        if (*cases >= MOST_CASES || *bytes >= MOST_CASE_BYTES) && !is_first && !is_traced() {
            return Ok(());
        }
        (*cases, *bytes) = (*cases + 1, *bytes + document.len() as u64);
        let last = self.verdicts.len() - 1;
        self.verdicts[last].push_str(&verdict_word(head.verdict)[..1]);
        write!(self.block, "[{index},")?;
        self.block.extend([document, b"]\n"].concat());
        if self.block.len() >= BLOCK_BYTES { self.end_block() } else { Ok(()) }
    }

    pub fn trace(&mut self, case: u64, csv: &[u8]) -> io::Result<()> {
        self.data.push(embed(&format!("trace-{case}"), csv)?);
        Ok(())
    }

    pub fn write(mut self, matrix: Option<&Matrix>, out: &mut dyn Write) -> io::Result<()> {
        self.end_block()?;
        let record = self.record;
        let index = json!({ "blocks": self.verdicts, "counts": record.result.counts, "traces": record.traces });
        self.data.push(embed("index", index.to_string().as_bytes())?);
        let mut sections: Vec<_> = sections::OF_RUN.iter().filter_map(|section| section(record)).collect();
        // The last section says what ran.
        matrix.into_iter().for_each(|matrix| sections.insert(sections.len() - 1, matrix.section()));
        let page = Page {
            title: record.title(),
            verdict: record.result.verdict.word().into(),
            lead: sections::lead(record),
            sections,
            data: self.data,
        };
        page.write(out)
    }

    fn end_block(&mut self) -> io::Result<()> {
        self.data.push(embed(&format!("cases-{}", self.verdicts.len() - 1), &self.block)?);
        self.block.clear();
        self.verdicts.push(String::new());
        Ok(())
    }
}

impl Record {
    /// The project's name, and which shard this is.
    pub fn title(&self) -> String {
        self.settings.shard.map_or_else(|| self.name.clone(), |shard| format!("{}, shard {shard}", self.name))
    }
}
