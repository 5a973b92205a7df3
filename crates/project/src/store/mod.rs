//! Runs that have ended, read from history or from packs without the project's sources.

mod archive;
mod history;
mod join;
mod reports;
mod search;

pub(crate) use archive::ArchiveWriter;
pub(crate) use history::{Draft, own_folder};
pub use history::{History, HistoryEntry};
pub use reports::Reports;

use ironbird_evidence::Counts;
use ironbird_evidence::record::{CaseHead, Record, parse_versioned};
use ironbird_ir::outcome::Verdict;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use zip::ZipArchive;

pub(crate) const RECORD: &str = "record.json";
const CHUNKS: &str = "chunks.json";

/// Consecutive cases, a document to a line.
#[derive(Serialize, Deserialize)]
pub(crate) struct Chunk {
    pub file: String,
    pub counts: Counts,
}

pub(crate) enum Files {
    Archive(Mutex<ZipArchive<BufReader<File>>>),
    /// Where each file is, by name.
    Loose(HashMap<String, PathBuf>),
}

pub struct StoredRun {
    pub record: Record,
    pub(crate) chunks: Vec<Chunk>,
    pub(crate) files: Files,
}

/// A case's index among those selected, and its JSON document.
pub type StoredCase = (u64, Vec<u8>);

impl Files {
    fn open(&self, name: &str) -> io::Result<Box<dyn BufRead>> {
        match self {
            Self::Archive(archive) => {
                let mut bytes = Vec::new();
                archive.lock().unwrap_or_else(PoisonError::into_inner).by_name(name)?.read_to_end(&mut bytes)?;
                Ok(Box::new(Cursor::new(bytes)))
            }
            Self::Loose(paths) => {
                let path = paths.get(name).ok_or_else(|| io::Error::other(format!("`{name}` is missing")))?;
                Ok(Box::new(BufReader::with_capacity(1 << 16, File::open(path)?)))
            }
        }
    }

    pub fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(name)?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn record(&self) -> io::Result<Record> {
        parse_versioned(&self.read(RECORD)?)
    }

    fn of_archive(file: File) -> io::Result<Self> {
        Ok(Self::Archive(Mutex::new(ZipArchive::new(BufReader::new(file))?)))
    }
}

impl StoredRun {
    pub(crate) fn of_archive(file: File) -> io::Result<Self> {
        let files = Files::of_archive(file)?;
        Ok(Self { record: files.record()?, chunks: serde_json::from_slice(&files.read(CHUNKS)?)?, files })
    }

    /// Every case, in order.
    pub fn cases(&self) -> impl Iterator<Item = io::Result<StoredCase>> {
        self.find(&[], 0)
    }

    /// The cases with one of these verdicts, or all if none is given, after the first `skip` of them.
    ///
    /// Only the chunks that hold one are read, so any page of a long run comes at once.
    pub fn find(&self, verdicts: &[Verdict], mut skip: u64) -> impl Iterator<Item = io::Result<StoredCase>> {
        let mut next = self.record.first_case;
        self.chunks.iter().flat_map(move |chunk| {
            let (first, total, matching) = (next, chunk.counts.total(), chunk.counts.among(verdicts));
            let skipped = skip.min(matching);
            (next, skip) = (next + total, skip - skipped);
            let is_wanted = move |document: &[u8]| {
                Ok::<_, io::Error>(matching == total || verdicts.contains(&CaseHead::parse(document)?.verdict))
            };
            let mut passed_over = 0;
            let cases = (skipped < matching).then(|| self.read_chunk(chunk, first)).into_iter().flatten();
            cases.filter_map(move |case| {
                let wanted = case.and_then(|case| Ok(is_wanted(&case.1)?.then_some(case))).transpose()?;
                passed_over += 1;
                (wanted.is_err() || passed_over > skipped).then_some(wanted)
            })
        })
    }

    /// The CSV of a case's trace, if it was kept.
    pub fn trace(&self, case: u64) -> io::Result<Option<Vec<u8>>> {
        let file = self.record.traces.iter().find(|trace| trace.case == case).and_then(|trace| trace.file());
        file.map(|file| self.files.read(file)).transpose()
    }

    fn read_chunk(&self, chunk: &Chunk, first: u64) -> impl Iterator<Item = io::Result<StoredCase>> + use<> {
        let mut lines = self.files.open(&chunk.file).map(|reader| reader.split(b'\n'));
        (first..first + chunk.counts.total()).map(move |index| {
            let lines = lines.as_mut().map_err(|error| io::Error::other(error.to_string()))?;
            Ok((index, lines.next().ok_or_else(|| io::Error::other("cases are missing"))??))
        })
    }
}
