//! The pack of a run. A run that has just ended, a past run and merged shards all get theirs here.

use super::verify::read_contents;
use super::{Pack, PackPlace, verify};
use crate::Refusal;
use crate::output::OutputFile;
use crate::snapshot::shown;
use crate::store::{Chunk, Files, RECORD, StoredCase, StoredRun};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::codes;
use ironbird_evidence::html::RunReport;
use ironbird_evidence::record::{CaseHead, Record, Request};
use ironbird_evidence::traceability::Matrix;
use ironbird_evidence::{CaseStream, JunitSink, schemas};
use std::io::{self, Write};
use std::path::Path;

const KIND: &str = "run";
const CASES: &str = "cases.jsonl";

/// Each adds files that follow from the record alone.
const FROM_RECORD: &[fn(&mut Pack, &Record) -> io::Result<()>] = &[add_record, add_schemas];

impl StoredRun {
    /// Reads a pack, which must verify.
    pub fn of_pack(pack: &Path) -> Result<Self, Refusal> {
        let (_, diagnostics) = verify(pack)?;
        if !diagnostics.is_empty() {
            return Err(Refusal { sources: Default::default(), diagnostics });
        }
        let read = || {
            let contents = read_contents(pack)?;
            if contents.kind != KIND {
                return Err(io::Error::other(format!("it is the evidence of `{}`", contents.kind)));
            }
            let files = Files::Loose(contents.files.into_iter().map(|name| (name.clone(), pack.join(name))).collect());
            let record = files.record()?;
            Ok(Self { chunks: vec![Chunk { file: CASES.into(), counts: record.result.counts }], record, files })
        };
        let damaged = |error| format!("cannot read the run in `{}`: {error}", shown(pack));
        Ok(read().map_err(|error| Diagnostic::error(codes::DAMAGED_RUN, damaged(error)))?)
    }

    pub fn write_pack(&self, place: &PackPlace) -> io::Result<()> {
        let (record, mut pack) = (&self.record, place.begin()?);
        let (mut whole, mut lines, mut xml) =
            (pack.create("run.json")?, pack.create(CASES)?, pack.create("junit.xml")?);
        let (mut json, mut junit) = (CaseStream::new(&mut whole), JunitSink::new(place.spool()?, &mut xml));
        let (mut report, mut matrix) = (RunReport::new(record), Matrix::new(record));
        for case in self.cases() {
            let (index, document) = case?;
            let head = CaseHead::parse(&document)?;
            json.push_document(&document)?;
            lines.write_all(&document)?;
            lines.write_all(b"\n")?;
            junit.push_stored(&head, record)?;
            for recording in &head.recordings {
                pack.add(&recording.file, |out| out.write_all(&self.files.read(&recording.file)?))?;
            }
            report.case(index, &head, &document)?;
            matrix.iter_mut().try_for_each(|matrix| matrix.case(&document))?;
        }
        json.finish(&record.result)?;
        junit.write(&record.result)?;
        drop((json, junit));
        [whole, lines, xml].into_iter().try_for_each(|file| pack.close(file))?;
        for (case, file) in record.traces.iter().filter_map(|trace| Some((trace.case, trace.file()?))) {
            let csv = self.files.read(file)?;
            pack.add(file, |out| out.write_all(&csv))?;
            report.trace(case, &csv)?;
        }
        pack.add("report.html", |out| report.write(matrix.as_ref(), out))?;
        if let Some(matrix) = &matrix {
            pack.add("traceability.xlsx", |out| matrix.write_workbook(&record.started, out))?;
        }
        FROM_RECORD.iter().try_for_each(|add| add(&mut pack, record))?;
        pack.publish(KIND)
    }

    /// Writes the document that `run --json` printed, with these of its cases.
    pub fn write_json(
        &self,
        out: impl Write,
        mut cases: impl Iterator<Item = io::Result<StoredCase>>,
    ) -> io::Result<()> {
        let mut json = CaseStream::new(out);
        cases.try_for_each(|case| json.push_document(&case?.1))?;
        json.finish(&self.record.result)
    }

    pub(crate) fn write_junit(&self, file: OutputFile) -> io::Result<()> {
        let mut junit = JunitSink::new(file.spool()?, file);
        self.cases().try_for_each(|case| junit.push_stored(&CaseHead::parse(&case?.1)?, &self.record))?;
        junit.write(&self.record.result)?;
        junit.out().commit()
    }
}

fn add_record(pack: &mut Pack, record: &Record) -> io::Result<()> {
    pack.add_json(RECORD, record)?;
    pack.add_json("request.json", &Request::of(record))
}

fn add_schemas(pack: &mut Pack, _: &Record) -> io::Result<()> {
    let mut wanted = schemas().into_iter().filter(|(name, _)| ["run", "record", "request"].contains(name));
    wanted.try_for_each(|(name, schema)| pack.add_json(&format!("schemas/{name}.schema.json"), &schema))
}
