//! Files that appear whole or not at all.

use crate::codes;
use crate::snapshot::shown;
use ironbird_diagnostic::Diagnostic;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Leads the name of whatever is still being written.
pub(crate) const DRAFT_PREFIX: &str = ".ironbird-";

/// A file that takes its place on [`commit`](Self::commit). Until the first write, a kill leaves nothing behind.
pub(crate) enum OutputFile {
    Replace {
        path: PathBuf,
        permissions: Option<Permissions>,
        draft: Option<NamedTempFile>,
    },
    /// A device or a pipe, which must be written to and never replaced.
    Stream(File),
}

impl OutputFile {
    /// Makes the file's folder, and fails now if the file evidently cannot be written.
    pub fn open(path: &Path) -> io::Result<Self> {
        let (path, permissions) = match fs::metadata(path) {
            Ok(found) if !found.is_file() => return File::options().write(true).open(path).map(Self::Stream),
            Ok(found) if found.permissions().readonly() => return Err(io::Error::other("the file is read-only")),
            Ok(found) => (fs::canonicalize(path)?, Some(found.permissions())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => (std::path::absolute(path)?, None),
            Err(error) => return Err(error),
        };
        prepare_folder(folder_of(&path))?;
        Ok(Self::Replace { path, permissions, draft: None })
    }

    /// A nameless file for work in progress. It is beside the output, since the temporary folder may be in memory.
    pub fn spool(&self) -> io::Result<File> {
        match self {
            Self::Replace { path, .. } => tempfile::tempfile_in(folder_of(path)),
            Self::Stream(_) => tempfile::tempfile(),
        }
    }

    pub fn commit(&mut self) -> io::Result<()> {
        self.put_in_place(File::sync_all)
    }

    /// Does not wait for the disk. That suits a large file which can be made again.
    pub fn commit_unsynced(&mut self) -> io::Result<()> {
        self.put_in_place(|_| Ok(()))
    }

    fn put_in_place(&mut self, sync: fn(&File) -> io::Result<()>) -> io::Result<()> {
        let Self::Replace { path, permissions, draft } = self else { return Ok(()) };
        let draft = draft.take().map_or_else(|| draft_in(folder_of(path)), Ok)?;
        if let Some(permissions) = permissions.take() {
            draft.as_file().set_permissions(permissions)?;
        }
        sync(draft.as_file())?;
        draft.persist(path).map(drop).map_err(|failure| failure.error)
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Replace { draft: Some(draft), .. } => draft.as_file().write(bytes),
            Self::Replace { path, draft, .. } => draft.insert(draft_in(folder_of(path))?).as_file().write(bytes),
            Self::Stream(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let write = || {
        let mut file = OutputFile::open(path)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|error| unwritable(path, &error))
}

/// Makes a folder, and tries writing in it.
pub(crate) fn prepare_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    draft_in(folder).map(drop)
}

pub(crate) fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(codes::UNWRITABLE, format!("cannot write `{}`: {error}", shown(path)))
}

/// Has the permissions of any new file, where a temporary file's would keep others from reading a report.
pub(crate) fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, |path| File::create_new(path))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
