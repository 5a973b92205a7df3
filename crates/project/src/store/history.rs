//! A project's past runs: a file for each, which appears whole and never changes.
//!
//! Runs share no file, so they need no lock and cannot harm one another, also on a network drive.

use super::{Files, StoredRun};
use crate::inputs::project_folder;
use crate::output::{DRAFT_PREFIX, draft_in, unwritable};
use crate::snapshot::{shown, unreadable};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::codes;
use ironbird_evidence::record::Record;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::NamedTempFile;

const HISTORY: &str = "history";
const RUN: &str = "zip";
/// An empty file that keeps the number of a pruned run from being given again.
const PRUNED: &str = "pruned";
/// A draft is locked just after it is made, so a younger one may be in use without a lock.
const DRAFT_GRACE: Duration = Duration::from_secs(60);

pub struct History {
    folder: PathBuf,
    /// For a project of one file, its name. The files of a folder share its history.
    only: Option<String>,
}

pub struct HistoryEntry {
    pub id: u64,
    pub bytes: u64,
    pub record: Result<Record, Diagnostic>,
}

/// A run that is being written.
pub(crate) struct Draft {
    folder: PathBuf,
    file: NamedTempFile,
}

impl History {
    pub fn of(project: &Path) -> Result<Self, Diagnostic> {
        let is_file = fs::metadata(project).map_err(|error| unreadable(project, &error))?.is_file();
        let only = project.file_name().filter(|_| is_file).map(|name| name.to_string_lossy().into());
        Ok(Self { folder: folder_of(project, HISTORY), only })
    }

    /// Newest first. Each is read as it is asked for.
    pub fn entries(&self) -> Result<impl Iterator<Item = HistoryEntry>, Diagnostic> {
        let mut ids = numbers(&self.folder, &[RUN]).map_err(|error| unreadable(&self.folder, &error))?;
        ids.sort_unstable_by(|a, b| b.cmp(a));
        let entries = ids.into_iter().map(|id| {
            let path = path_of(&self.folder, id, RUN);
            let record = File::open(&path).and_then(Files::of_archive).and_then(|files| files.record());
            let bytes = fs::metadata(&path).map_or(0, |found| found.len());
            HistoryEntry { id, bytes, record: record.map_err(|error| damaged(&path, &error)) }
        });
        Ok(entries.filter(|entry| match (&self.only, &entry.record) {
            (Some(name), Ok(record)) => record.name == *name,
            _ => true,
        }))
    }

    /// The run that a number, `last` or `last~N` names.
    pub fn find(&self, name: &str) -> Result<u64, Diagnostic> {
        let back = if name == "last" { Some(0) } else { name.strip_prefix("last~").and_then(|n| n.parse().ok()) };
        let id = match back {
            Some(back) => self.entries()?.nth(back).map(|entry| entry.id),
            None => name.parse().ok().filter(|&id| path_of(&self.folder, id, RUN).exists()),
        };
        id.ok_or_else(|| {
            Diagnostic::error(codes::UNKNOWN_RUN, format!("there is no run `{name}` in `{}`", shown(&self.folder)))
                .hint("`ironbird history` lists the runs; `last` is the newest, and `last~1` the one before")
        })
    }

    pub fn open(&self, id: u64) -> Result<StoredRun, Diagnostic> {
        let path = path_of(&self.folder, id, RUN);
        File::open(&path).and_then(StoredRun::of_archive).map_err(|error| damaged(&path, &error))
    }

    /// Removes all but the newest runs, and returns those that went.
    pub fn prune(&self, keep: usize) -> Result<Vec<u64>, Diagnostic> {
        let ids: Vec<u64> = self.entries()?.skip(keep).map(|entry| entry.id).collect();
        let remove = || {
            let Some(&newest) = ids.first() else { return Ok(()) };
            File::create(path_of(&self.folder, newest, PRUNED))?;
            for older in numbers(&self.folder, &[PRUNED])?.into_iter().filter(|&marked| marked < newest) {
                fs::remove_file(path_of(&self.folder, older, PRUNED))?;
            }
            ids.iter().try_for_each(|&id| fs::remove_file(path_of(&self.folder, id, RUN)))
        };
        remove().map_err(|error| unwritable(&self.folder, &error))?;
        remove_abandoned_drafts(&self.folder);
        Ok(ids)
    }
}

impl Draft {
    pub fn new(project: &Path) -> io::Result<Self> {
        let folder = own_folder(project, HISTORY)?;
        let file = draft_in(&folder)?;
        // Where the drive has no locks, no draft is ever taken for abandoned.
        let _ = file.as_file().try_lock();
        Ok(Self { folder, file })
    }

    pub fn file(&self) -> io::Result<File> {
        self.file.as_file().try_clone()
    }

    /// Takes the next free number.
    pub fn commit(self) -> io::Result<u64> {
        let Self { folder, mut file } = self;
        remove_abandoned_drafts(&folder);
        let mut id = numbers(&folder, &[RUN, PRUNED])?.into_iter().max().unwrap_or(0);
        loop {
            id = id.checked_add(1).ok_or_else(|| io::Error::other("no number is left"))?;
            match file.persist_noclobber(path_of(&folder, id, RUN)) {
                Ok(_) => return Ok(id),
                Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => file = failure.file,
                Err(failure) => return Err(failure.error),
            }
        }
    }
}

fn damaged(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(codes::DAMAGED_RUN, format!("cannot read the run in `{}`: {error}", shown(path)))
}

/// Makes a folder in the project's `.ironbird`, which git is told to ignore.
pub(crate) fn own_folder(project: &Path, name: &str) -> io::Result<PathBuf> {
    let folder = folder_of(project, name);
    if !folder.is_dir() {
        fs::create_dir_all(&folder)?;
        fs::write(folder.with_file_name(".gitignore"), "*\n")?;
    }
    Ok(folder)
}

fn folder_of(project: &Path, name: &str) -> PathBuf {
    project_folder(project).join(".ironbird").join(name)
}

fn path_of(folder: &Path, id: u64, extension: &str) -> PathBuf {
    folder.join(format!("{id:06}.{extension}"))
}

fn numbers(folder: &Path, extensions: &[&str]) -> io::Result<Vec<u64>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let number = |name: &str| name.split_once('.').filter(|(_, end)| extensions.contains(end))?.0.parse().ok();
    entries.filter_map(|entry| entry.map(|entry| number(entry.file_name().to_str()?)).transpose()).collect()
}

/// What killed runs left behind. One that stays does no harm.
fn remove_abandoned_drafts(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for draft in entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes())) {
        let age = draft.metadata().and_then(|found| found.modified()).ok().and_then(|time| time.elapsed().ok());
        let is_free = || File::options().write(true).open(draft.path()).is_ok_and(|file| file.try_lock().is_ok());
        if age > Some(DRAFT_GRACE) && is_free() {
            let _ = fs::remove_file(draft.path());
        }
    }
}
