//! Writes documents as JSON. Lists of cases are streamed.

use crate::case::{CaseEntry, CaseResult};
use crate::document::{CampaignEntry, Document, Listed, Ran};
use crate::{CaseRun, Run, Sink, Summary};
use ironbird_diagnostic::{Diagnostic, Sources};
use ironbird_ir::plan::Plan;
use serde::Serialize;
use std::io::{self, BufWriter, Write};

/// Writes a whole document around one of the bodies in [`crate::document`].
pub fn write_document(
    out: impl Write,
    body: impl Serialize,
    sources: &Sources,
    diagnostics: &[Diagnostic],
) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    serde_json::to_writer_pretty(&mut out, &Document::new(body, sources, diagnostics))?;
    writeln!(out)?;
    out.flush()
}

/// Writes the document of `list`, given the indices of the cases.
pub fn write_listing(
    out: impl Write,
    plan: &Plan,
    indices: impl Iterator<Item = u64>,
    campaigns: &[CampaignEntry],
    sources: &Sources,
    diagnostics: &[Diagnostic],
) -> io::Result<()> {
    let mut stream = CaseStream::new(out);
    let cases = plan.cases();
    for index in indices {
        stream.push(&CaseEntry::new(plan, cases.get(index)))?;
    }
    stream.finish(&Document::new(Listed::new(plan, campaigns, sources), sources, diagnostics))
}

/// Writes the document of `run`.
pub struct JsonSink<W: Write>(CaseStream<W>);

impl<W: Write> JsonSink<W> {
    pub fn new(out: W) -> Self {
        Self(CaseStream::new(out))
    }
}

impl<W: Write> Sink for JsonSink<W> {
    fn case(&mut self, case: &CaseRun) -> io::Result<()> {
        self.0.push(&CaseResult::new(case))
    }

    fn finish(&mut self, run: &Run, summary: &Summary) -> io::Result<()> {
        self.0.finish(&Ran::document(run, summary))
    }
}

/// An object that opens with `cases`, one to a line.
pub struct CaseStream<W: Write> {
    out: BufWriter<W>,
    is_empty: bool,
}

impl<W: Write> CaseStream<W> {
    pub fn new(out: W) -> Self {
        Self { out: BufWriter::with_capacity(1 << 16, out), is_empty: true }
    }

    fn push(&mut self, case: &impl Serialize) -> io::Result<()> {
        self.push_document(b"")?;
        Ok(serde_json::to_writer(&mut self.out, case)?)
    }

    /// Takes a case that is JSON already.
    pub fn push_document(&mut self, document: &[u8]) -> io::Result<()> {
        let lead: &[u8] = if std::mem::take(&mut self.is_empty) { b"{\"cases\":[\n" } else { b",\n" };
        self.out.write_all(lead)?;
        self.out.write_all(document)
    }

    /// Ends the list, and adds the members of `rest`.
    pub fn finish(&mut self, rest: &impl Serialize) -> io::Result<()> {
        let lead = if self.is_empty { "{\"cases\":[" } else { "\n" };
        writeln!(self.out, "{lead}],\n{}", &serde_json::to_string(rest)?[1..])?;
        self.out.flush()
    }
}
