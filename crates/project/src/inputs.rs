//! The one place where everything that a run reads is recorded, with its hash.

use crate::snapshot::{has_extension, read_file, unreadable};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::record::{Input, InputKind};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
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

    /// Reads the program only the first time.
    pub fn record_compiler(&self, name_and_version: String, program: &Path) -> Result<(), Diagnostic> {
        if !self.recorded().keys().any(|input| input.kind == InputKind::Compiler) {
            let input = Input { kind: InputKind::Compiler, path: name_and_version, sha256: sha256_of_file(program)? };
            self.recorded().insert(input, None);
        }
        Ok(())
    }

    /// One input stands for them all, since there is a file for each case. Its hash is that of what `sha256sum` lists.
    pub(crate) fn record_baselines(&self, folder: &Path) -> Result<(), Diagnostic> {
        let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> = paths.map_err(|error| unreadable(folder, &error))?;
        paths.retain(|path| has_extension(path, "baseline") && path.is_file());
        paths.sort();
        let mut listing = Sha256::new();
        for path in paths {
            let hash = sha256_of_file(&path)?;
            listing.update(format!("{hash}  {}\n", path.file_name().unwrap_or_default().display()));
        }
        let sha256 = format!("{:x}", listing.finalize());
        self.recorded().insert(Input { kind: InputKind::Data, path: "*.baseline".into(), sha256 }, None);
        Ok(())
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

fn sha256_of_file(path: &Path) -> Result<String, Diagnostic> {
    let mut hasher = Sha256::new();
    File::open(path).and_then(|mut file| io::copy(&mut file, &mut hasher)).map_err(|error| unreadable(path, &error))?;
    Ok(format!("{:x}", hasher.finalize()))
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
