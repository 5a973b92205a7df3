//! Recordings kept in a folder, one file for each case.
//!
//! A file is the format's line, a header, the rows, and the SHA-256 of all those.

use super::recording::{Column, Recording};
use crate::worker::{receive, send};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

const FORMAT: &[u8] = b"ironbird baseline 1\n";
const DIGEST_SIZE: u64 = 32;

#[derive(Serialize, Deserialize)]
struct Header {
    /// In nanoseconds.
    tick: i64,
    ticks: u64,
    columns: Vec<Column>,
}

/// Depends on the case's name alone, so selecting or adding scenarios changes nothing.
pub fn path(folder: &Path, case_name: &str) -> PathBuf {
    let words: Vec<_> = case_name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let digest = format!("{:x}", Sha256::digest(case_name));
    folder.join(format!("{:.80}-{digest:.16}.baseline", words.join("-").to_ascii_lowercase()))
}

/// Replaces the file whole, or not at all.
pub fn write(path: &Path, tick: i64, mut recording: Recording) -> io::Result<()> {
    let mut write = || {
        let create = |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
        let draft = tempfile::Builder::new().prefix(".ironbird-").make_in(path.parent().unwrap_or(path), create)?;
        let mut file = draft.as_file();
        file.write_all(FORMAT)?;
        send(file, &Header { tick, ticks: recording.ticks, columns: recording.columns.to_vec() })?;
        io::copy(&mut recording.data, &mut file)?;
        file.rewind()?;
        let digest = digest(file)?;
        file.write_all(&digest)?;
        draft.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| io::Error::other(format!("cannot write {}: {error}", path.display())))
}

/// Also gives the tick that it was recorded with.
pub fn read(path: &Path) -> io::Result<(i64, Recording)> {
    let mut file = BufReader::new(File::open(path)?);
    let length = file.get_ref().metadata()?.len().saturating_sub(DIGEST_SIZE);
    let (found, mut stated, mut format) = (digest(file.by_ref().take(length))?, Vec::new(), [0; FORMAT.len()]);
    file.read_to_end(&mut stated)?;
    file.rewind()?;
    if found != stated || file.read_exact(&mut format).is_err() || format != FORMAT {
        return Err(io::Error::other("it is damaged, cut short or of another format"));
    }
    let Header { tick, ticks, columns } = receive(&mut file)?;
    Ok((tick, Recording::new(columns.into(), ticks, Box::new(file))))
}

fn digest(mut input: impl Read) -> io::Result<Vec<u8>> {
    let mut hasher = Sha256::new();
    io::copy(&mut input, &mut hasher)?;
    Ok(hasher.finalize().to_vec())
}
