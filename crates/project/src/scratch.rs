//! Temporary folders that last no longer than the process.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};
use tempfile::TempDir;

static LIVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn live() -> MutexGuard<'static, Vec<PathBuf>> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removed when dropped.
pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let folder = TempDir::with_prefix("ironbird-")?;
        live().push(folder.path().into());
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        live().retain(|path| path != self.path());
    }
}

/// For a process that is about to exit without dropping what it holds.
pub fn remove_all() {
    for path in live().drain(..) {
        let _ = fs::remove_dir_all(path);
    }
}
