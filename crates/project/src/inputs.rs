//! The one place where everything that a run reads is recorded, with its hash.

use crate::snapshot::{read_file, unreadable};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::record::{Input, InputKind};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Clones share one list.
#[derive(Clone, Default)]
pub struct Inputs {
    /// The project, as it was given.
    project: PathBuf,
    /// With the path of each file, with links resolved.
    recorded: Arc<Mutex<BTreeMap<Input, Option<PathBuf>>>>,
}

impl Inputs {
    pub fn new(project: &Path) -> Self {
        Self { project: project.into(), recorded: Arc::default() }
    }

    /// Reads a regular file of at most `limit` bytes, and records it.
    pub fn read(&self, kind: InputKind, path: &Path, limit: u64) -> Result<Vec<u8>, Diagnostic> {
        let bytes = read_file(path, limit)?;
        self.record(kind, path, sha256(&bytes))?;
        Ok(bytes)
    }

    /// For a file that was read some other way.
    pub fn record(&self, kind: InputKind, path: &Path, sha256: String) -> Result<(), Diagnostic> {
        let real_path = fs::canonicalize(path).map_err(|error| unreadable(path, &error))?;
        self.recorded().insert(Input { kind, path: relative(path, self.folder()), sha256 }, Some(real_path));
        Ok(())
    }

    pub fn record_compiler(&self, name_and_version: String, sha256: String) {
        self.recorded().insert(Input { kind: InputKind::Compiler, path: name_and_version, sha256 }, None);
    }

    /// By kind, then by path.
    pub fn list(&self) -> Vec<Input> {
        self.recorded().keys().cloned().collect()
    }

    /// Those that are files, each with where it really is.
    pub(crate) fn files(&self) -> Vec<(Input, PathBuf)> {
        self.recorded().iter().filter_map(|(input, path)| Some((input.clone(), path.clone()?))).collect()
    }

    pub(crate) fn project(&self) -> &Path {
        &self.project
    }

    pub(crate) fn folder(&self) -> &Path {
        project_folder(&self.project)
    }

    fn recorded(&self) -> MutexGuard<'_, BTreeMap<Input, Option<PathBuf>>> {
        self.recorded.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A project of one file belongs to the folder that holds it.
pub(crate) fn project_folder(project: &Path) -> &Path {
    match project.parent().filter(|_| project.is_file()) {
        Some(parent) if parent.as_os_str().is_empty() => Path::new("."),
        parent => parent.unwrap_or(project),
    }
}

pub fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// The same wherever the project is, and on every platform. A path that the source gives in full stays so.
fn relative(path: &Path, folder: &Path) -> String {
    let real = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let (real_path, real_folder) = (real(path), real(folder));
    let inside = path.strip_prefix(folder).or_else(|_| real_path.strip_prefix(real_folder)).unwrap_or(path);
    if inside.is_absolute() {
        return inside.display().to_string();
    }
    let parts = inside.components().filter(|part| *part != Component::CurDir);
    parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}
