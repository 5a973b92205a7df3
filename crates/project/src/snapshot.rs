//! A project's source text, read once.

use crate::inputs::project_folder;
use crate::{Inputs, Refusal, codes};
use ironbird_diagnostic::{Diagnostic, FileId, Sources, Span};
use ironbird_evidence::record::InputKind;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// Whatever happens to the files afterwards, this is what is checked and run.
#[derive(Clone, Default)]
pub struct Snapshot {
    pub(crate) sources: Sources,
    /// Ordered by path, but for a lone file, which comes before its tests. A file's position is its id in `sources`.
    pub(crate) files: Vec<ProjectFile>,
    /// Whatever else the run reads goes through this too.
    pub(crate) inputs: Inputs,
    /// What stands for the project in the paths that are shown.
    pub(crate) shown_as: PathBuf,
    /// Whether systems without a scenario are made ready to run too.
    pub(crate) builds_all: bool,
    /// What has been typed into a debugger.
    pub(crate) prompt: Option<ironbird_compile::Prompt>,
    pub(crate) whole_buses: bool,
}

#[derive(Clone)]
pub(crate) struct ProjectFile {
    pub id: FileId,
    /// As it was found, which is what the paths in it are relative to.
    pub path: PathBuf,
}

impl Snapshot {
    /// Reads one `.ib` file with the tests generated for it, or all the files below a folder.
    pub fn read(project: &Path) -> Result<Self, Refusal> {
        Self::read_as(project, project)
    }

    /// Reads a copy of a project, whose evidence is to name the original.
    pub(crate) fn read_as(project: &Path, shown_as: &Path) -> Result<Self, Refusal> {
        let mut paths = find_sources(project)?;
        if paths.is_empty() {
            return Err(not_a_project(project).into());
        }
        let generated = generated_folder(project);
        if project.is_file() && generated.is_dir() {
            paths.extend(find_sources(&generated)?);
        }
        Self::of_files(project, shown_as, paths)
    }

    fn of_files(project: &Path, shown_as: &Path, paths: Vec<PathBuf>) -> Result<Self, Refusal> {
        let mut snapshot = Self { inputs: Inputs::new(project), shown_as: shown_as.into(), ..Self::default() };
        let mut seen = HashSet::new();
        let diagnostics: Vec<_> = paths.into_iter().filter_map(|path| snapshot.add(path, &mut seen).err()).collect();
        if diagnostics.is_empty() { Ok(snapshot) } else { Err(Refusal { sources: snapshot.sources, diagnostics }) }
    }

    /// Reads one file, whatever its language.
    pub(crate) fn of_file(path: &Path) -> Result<Self, Refusal> {
        Self::of_files(path, path, vec![path.into()])
    }

    /// Whether buses also send the cyclic messages that nothing names, as a log of their frames needs.
    pub fn with_whole_buses(self, whole_buses: bool) -> Self {
        Self { whole_buses, ..self }
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// A file that links reach twice is read once.
    fn add(&mut self, path: PathBuf, seen: &mut HashSet<PathBuf>) -> Result<(), Diagnostic> {
        let real_path = fs::canonicalize(&path).map_err(|error| unreadable(&path, &error))?;
        if !seen.insert(real_path) {
            return Ok(());
        }
        let bytes = self.inputs.read(InputKind::Source, &path, ironbird_syntax::MAX_FILE_SIZE as u64)?;
        let text = String::from_utf8(bytes).map_err(|error| {
            let file = self.sources.add(shown(&path), String::from_utf8_lossy(error.as_bytes()));
            let start = error.utf8_error().valid_up_to() as u32;
            Diagnostic::error(codes::NOT_UTF8, format!("`{}` is not UTF-8 text", shown(&path)))
                .at(Span { file, start, end: start })
                .hint("save it as UTF-8")
        })?;
        let (base, inside) = match path.strip_prefix(self.inputs.project()) {
            Ok(inside) => (&*self.shown_as, inside),
            // The tests of a project of one file lie beside it.
            Err(_) => (
                self.shown_as.parent().unwrap_or(&self.shown_as),
                path.strip_prefix(self.inputs.folder()).unwrap_or(&path),
            ),
        };
        let named: PathBuf = base.components().chain(inside.components()).collect();
        let id = self.sources.add(shown(&named), text);
        self.files.push(ProjectFile { id, path });
        Ok(())
    }
}

/// Projects of one file may share a folder, so each has its own below `generated`.
pub(crate) fn generated_folder(project: &Path) -> PathBuf {
    let own = project.file_stem().filter(|_| project.is_file() && is_source(project));
    let mut folder = project_folder(project).join("generated");
    folder.extend(own);
    folder
}

/// A warning if a file that has been written is none of a project's.
pub(crate) fn warn_if_outside(project: &Path, file: &Path) -> Option<Diagnostic> {
    let (real, mut own) = (fs::canonicalize(file).ok()?, find_sources(project).ok()?);
    own.extend(find_sources(&generated_folder(project)).into_iter().flatten().filter(|_| project.is_file()));
    let is_outside = !own.iter().any(|path| fs::canonicalize(path).is_ok_and(|path| path == real));
    let message = || format!("`{}` is not in the project `{}`, which will not read it", shown(file), shown(project));
    is_outside.then(|| Diagnostic::warning(codes::OUTSIDE_PROJECT, message()))
}

pub(crate) fn find_sources(project: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut paths = Vec::new();
    let walk = WalkDir::new(project).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| !is_hidden_folder(entry)) {
        match entry {
            Ok(entry) if !entry.file_type().is_dir() && is_source(entry.path()) => paths.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(project);
                // A loop hides no source, but an unreadable folder may, and so may a dangling link named like one.
                let is_folder = path.is_dir() || path.extension().is_none();
                let may_hide_source = error.depth() == 0 || is_source(path) || (is_folder && !is_hidden(path));
                if let Some(cause) = error.io_error().filter(|_| may_hide_source) {
                    return Err(unreadable(path, cause));
                }
            }
        }
    }
    Ok(paths)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn is_hidden_folder(entry: &DirEntry) -> bool {
    entry.depth() > 0 && entry.file_type().is_dir() && is_hidden(entry.path())
}

/// Emacs' locks and macOS' resource forks take the name of the file beside them, behind a prefix.
pub(crate) fn is_source(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    has_extension(path, "ib") && !name.starts_with(b".#") && !name.starts_with(b"._")
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Reads a regular file of at most `limit` bytes.
pub(crate) fn read_file(path: &Path, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    let read = || {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        if metadata.len() > limit {
            return Err(io::Error::other(format!("it is larger than {} MiB", limit >> 20)));
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        File::open(path)?.read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|error| unreadable(path, &error))
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(codes::UNREADABLE, format!("cannot read `{}`: {error}", shown(path)))
}

fn not_a_project(path: &Path) -> Diagnostic {
    let path_shown = shown(path);
    let (message, hint) = if path.is_dir() {
        (format!("there is no `.ib` file in or below `{path_shown}`"), "`ironbird new DIR` starts a project")
    } else if has_extension(path, "lus") {
        (format!("`{path_shown}` is not a project"), "`ironbird generate` reads Lustre, and writes a project that runs")
    } else if has_extension(path, "fmu") {
        (format!("`{path_shown}` is not a project"), "`ironbird new DIR --from FMU` starts one around an FMU")
    } else {
        (format!("`{path_shown}` is not a project"), "give a `.ib` file, or a folder of them")
    };
    Diagnostic::error(codes::NOT_A_PROJECT, message).hint(hint)
}

/// A path as the user gave it, without a leading `./`.
pub(crate) fn shown(path: &Path) -> String {
    path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path).display().to_string()
}
