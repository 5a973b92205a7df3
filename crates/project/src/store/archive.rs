//! Writes a run as one ZIP file: its record, its traces, and its cases' documents in chunks.

use super::{CHUNKS, Chunk, RECORD};
use ironbird_evidence::Counts;
use ironbird_evidence::record::Record;
use ironbird_ir::outcome::Verdict;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::mem;
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// Small enough that a page of cases is read at once, and large enough that a long run has few chunks.
const CHUNK_BYTES: usize = 1 << 20;

type Entry = (String, Vec<u8>);

/// Compresses on a thread of its own.
pub(crate) struct ArchiveWriter {
    entries: Option<SyncSender<Entry>>,
    compressor: Option<JoinHandle<io::Result<File>>>,
    chunks: Vec<Chunk>,
    lines: Vec<u8>,
    counts: Counts,
}

impl ArchiveWriter {
    pub fn new(file: File) -> io::Result<Self> {
        let (entries, received) = mpsc::sync_channel(1);
        let compressor = Some(thread::Builder::new().spawn(move || compress(file, received.into_iter()))?);
        Ok(Self {
            entries: Some(entries),
            compressor,
            chunks: Vec::new(),
            lines: Vec::new(),
            counts: Counts::default(),
        })
    }

    /// `write` appends the case's document.
    pub fn case(&mut self, verdict: Verdict, write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<()> {
        write(&mut self.lines)?;
        self.lines.push(b'\n');
        self.counts.add(verdict);
        if self.lines.len() >= CHUNK_BYTES {
            self.end_chunk()?;
            self.lines.reserve(CHUNK_BYTES + CHUNK_BYTES / 8);
        }
        Ok(())
    }

    pub fn file(&mut self, name: &str, bytes: Vec<u8>) -> io::Result<()> {
        match self.entries.as_ref().map(|entries| entries.send((name.into(), bytes))) {
            Some(Ok(())) => Ok(()),
            _ => self.close().map(drop),
        }
    }

    pub fn finish(&mut self, record: &Record) -> io::Result<File> {
        self.end_chunk()?;
        self.file(CHUNKS, serde_json::to_vec(&self.chunks)?)?;
        self.file(RECORD, serde_json::to_vec(record)?)?;
        self.close()
    }

    fn end_chunk(&mut self) -> io::Result<()> {
        let (file, lines) = (format!("cases/{:06}.jsonl", self.chunks.len() + 1), mem::take(&mut self.lines));
        self.file(&file, lines)?;
        self.chunks.push(Chunk { file, counts: mem::take(&mut self.counts) });
        Ok(())
    }

    fn close(&mut self) -> io::Result<File> {
        self.entries = None;
        let ended = self.compressor.take().and_then(|compressor| compressor.join().ok());
        ended.unwrap_or_else(|| Err(io::Error::other("the archive is closed")))
    }
}

fn compress(file: File, mut entries: impl Iterator<Item = Entry>) -> io::Result<File> {
    let mut zip = ZipWriter::new_stream(BufWriter::with_capacity(1 << 16, file));
    let written = entries.try_for_each(|(name, bytes)| {
        zip.start_file(name, SimpleFileOptions::default().compression_level(Some(2)))?;
        zip.write_all(&bytes)
    });
    if let Err(error) = written {
        // Dropped, it would try to finish and print its failure.
        mem::forget(zip);
        return Err(error);
    }
    zip.finish()?.into_inner().into_inner().map_err(io::IntoInnerError::into_error)
}
