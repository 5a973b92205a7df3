//! The one place where everything that a run reads is recorded, with its hash.

mod baselines;

use crate::snapshot::{read_file, unreadable};
use baselines::Baselines;
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::record::{Input, InputKind};
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

/// Clones share one list.
#[derive(Clone, Default)]
pub struct Inputs {
    /// The project, as it was given.
    project: PathBuf,
    recorded: Arc<Mutex<Recorded>>,
}

#[derive(Default)]
struct Recorded {
    /// With the path of each file, with links resolved.
    inputs: BTreeMap<Input, Option<PathBuf>>,
    /// Those that must be there even if no file in them is read.
    folders: BTreeSet<String>,
    baselines: Option<Baselines>,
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

    /// Records a regular file of any size, which is about to be streamed.
    pub(crate) fn record_streamed(&self, kind: InputKind, path: &Path) -> Result<(), Diagnostic> {
        if !fs::metadata(path).map_err(|error| unreadable(path, &error))?.is_file() {
            return Err(unreadable(path, &io::Error::other("it is not a regular file")));
        }
        self.record(kind, path, sha256_of_file(path).map_err(|error| unreadable(path, &error))?)
    }

    /// For a file that was read some other way.
    pub fn record(&self, kind: InputKind, path: &Path, sha256: String) -> Result<(), Diagnostic> {
        let real_path = fs::canonicalize(path).map_err(|error| unreadable(path, &error))?;
        self.recorded().inputs.insert(Input { kind, path: relative(path, self.folder()), sha256 }, Some(real_path));
        Ok(())
    }

    /// Reads the program only the first time.
    pub fn record_compiler(&self, name_and_version: String, program: &Path) -> Result<(), Diagnostic> {
        if !self.recorded().inputs.keys().any(|input| input.kind == InputKind::Compiler) {
            let sha256 = sha256_of_file(program).map_err(|error| unreadable(program, &error))?;
            self.recorded().inputs.insert(Input { kind: InputKind::Compiler, path: name_and_version, sha256 }, None);
        }
        Ok(())
    }

    pub(crate) fn record_folder(&self, folder: &Path) {
        self.recorded().folders.insert(relative(folder, self.folder()));
    }

    /// Reads them only the first time.
    pub(crate) fn record_baselines(&self, folder: &Path) -> Result<(), Diagnostic> {
        let mut recorded = self.recorded();
        if recorded.baselines.as_ref().is_none_or(|known| !is_same_file(&known.folder, folder)) {
            let sha256 = recorded.baselines.insert(Baselines::read(folder)?).sha256.clone();
            recorded.inputs.insert(Input { kind: InputKind::Data, path: "*.baseline".into(), sha256 }, None);
        }
        Ok(())
    }

    /// Fails if what a run reads as it goes is no longer what was recorded.
    pub(crate) fn check_untouched(&self) -> Result<(), Diagnostic> {
        self.recorded().baselines.as_ref().map_or(Ok(()), Baselines::check_untouched)
    }

    /// By kind, then by path.
    pub fn list(&self) -> Vec<Input> {
        self.recorded().inputs.keys().cloned().collect()
    }

    /// Those that are files, each with where it really is.
    pub(crate) fn files(&self) -> Vec<(Input, PathBuf)> {
        self.recorded().inputs.iter().filter_map(|(input, path)| Some((input.clone(), path.clone()?))).collect()
    }

    /// From the project's folder.
    pub(crate) fn folders(&self) -> BTreeSet<String> {
        self.recorded().folders.clone()
    }

    pub(crate) fn project(&self) -> &Path {
        &self.project
    }

    pub(crate) fn folder(&self) -> &Path {
        project_folder(&self.project)
    }

    fn recorded(&self) -> MutexGuard<'_, Recorded> {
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

pub(crate) fn sha256_of_file(path: &Path) -> io::Result<String> {
    // Opening a pipe would wait for its writer.
    stamp(path)?;
    let mut hasher = Sha256::new();
    io::copy(&mut BufReader::with_capacity(1 << 16, File::open(path)?), &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}

/// Changes whenever a regular file is written. Fails for anything else.
pub(crate) fn stamp(path: &Path) -> io::Result<(u64, Option<SystemTime>)> {
    let found = fs::metadata(path)?;
    found
        .is_file()
        .then(|| (found.len(), found.modified().ok()))
        .ok_or_else(|| io::Error::other("it is not a regular file"))
}

/// The same wherever the project is, and on every platform. A path that the source gives in full stays so.
pub(crate) fn relative(path: &Path, folder: &Path) -> String {
    let inside_by = |resolve: fn(&Path) -> io::Result<PathBuf>| {
        Some(resolve(path).ok()?.strip_prefix(resolve(folder).ok()?).ok()?.to_owned())
    };
    let inside = inside_by(|path| std::path::absolute(path)).or_else(|| inside_by(|path| fs::canonicalize(path)));
    let inside = inside.unwrap_or_else(|| path.into());
    let short = without_detours(&inside);
    let inside = if short != inside && is_same_file(&folder.join(&short), path) { short } else { inside };
    if inside.is_absolute() {
        return inside.display().to_string();
    }
    let parts = inside.components().filter(|part| *part != Component::CurDir);
    parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// `a/../b` becomes `b`, which is the same place unless `a` is a link.
fn without_detours(path: &Path) -> PathBuf {
    let mut short = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir && short.file_name().is_some() {
            short.pop();
        } else {
            short.push(part);
        }
    }
    short
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    fs::canonicalize(one).is_ok_and(|one| fs::canonicalize(other).is_ok_and(|other| one == other))
}
