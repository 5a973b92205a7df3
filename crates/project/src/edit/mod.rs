//! Drafts of source files: compiled without being saved, and saved only if valid and in no conflict.

pub mod codes;

use crate::inputs::{project_folder, sha256};
use crate::output::write_atomically;
use crate::snapshot::{ProjectFile, find_sources, is_source, read_file, shown};
use crate::{Refusal, Selection, Snapshot};
use ironbird_diagnostic::{Diagnostic, Sources};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Draft {
    /// From the project's folder, with `/`.
    pub path: String,
    pub text: String,
    /// The hash of the file that it started from. None for a new file.
    pub base: Option<String>,
}

#[derive(Serialize)]
pub struct SourceText {
    /// From the project's folder, with `/`.
    pub path: String,
    /// As diagnostics name it.
    pub shown: String,
    /// The draft's, if there is one.
    pub text: String,
    /// Of what is on disk. None for a new file.
    pub hash: Option<String>,
}

impl Snapshot {
    /// The project as it would be with these drafts saved, and its files. It is for checks, and never for evidence.
    pub fn with_drafts(mut self, drafts: &[Draft]) -> Result<(Self, Vec<SourceText>), Diagnostic> {
        let mut texts: BTreeMap<PathBuf, (Option<String>, &str)> = BTreeMap::new();
        for file in &self.files {
            let text = self.sources.file(file.id).text.as_str();
            texts.insert(file.path.clone(), (Some(sha256(text.as_bytes())), text));
        }
        for draft in drafts {
            texts.entry(locate(self.inputs.project(), &draft.path)?).or_default().1 = &draft.text;
        }
        let (mut sources, mut files, mut listed) = (Sources::default(), Vec::new(), Vec::new());
        for (path, (hash, text)) in texts {
            let inside = path.strip_prefix(self.inputs.folder()).unwrap_or(&path);
            let names: Vec<_> = inside.iter().map(|name| name.to_string_lossy()).collect();
            listed.push(SourceText { path: names.join("/"), shown: shown(&path), text: text.into(), hash });
            files.push(ProjectFile { id: sources.add(shown(&path), text), path });
        }
        (self.sources, self.files) = (sources, files);
        Ok((self, listed))
    }
}

/// Writes the drafts, unless one is in conflict or the project would be invalid. Returns their hashes by path.
pub fn save(project: &Path, drafts: &[Draft]) -> Result<BTreeMap<String, String>, Refusal> {
    let check_bases = || drafts.iter().try_for_each(|draft| check_base(project, draft));
    check_bases()?;
    Snapshot::read(project)?.with_drafts(drafts)?.0.prepare(&Selection::default())?;
    // Compiling takes time, in which an editor may have saved.
    check_bases()?;
    for draft in drafts {
        write_atomically(&locate(project, &draft.path)?, draft.text.as_bytes())?;
    }
    Ok(drafts.iter().map(|draft| (draft.path.clone(), sha256(draft.text.as_bytes()))).collect())
}

/// Changes whenever a source file is written, added or removed. It reads none of them.
pub fn fingerprint(project: &Path) -> String {
    let stamp = |path: PathBuf| (fs::metadata(&path).ok().map(|found| (found.len(), found.modified().ok())), path);
    let stamps: Vec<_> = find_sources(project).unwrap_or_default().into_iter().map(stamp).collect();
    sha256(format!("{stamps:?}").as_bytes())
}

fn check_base(project: &Path, draft: &Draft) -> Result<(), Diagnostic> {
    let path = locate(project, &draft.path)?;
    let bytes = path.exists().then(|| read_file(&path, ironbird_syntax::MAX_FILE_SIZE as u64)).transpose()?;
    if bytes.map(|bytes| sha256(&bytes)) == draft.base {
        return Ok(());
    }
    Err(Diagnostic::error(codes::CONFLICT, format!("`{}` has changed on disk, so nothing was saved", draft.path)))
}

/// Where a source file of the project is, or would be.
fn locate(project: &Path, name: &str) -> Result<PathBuf, Diagnostic> {
    let folder = project_folder(project);
    let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':', '\0']);
    let path = if project.is_file() { project.with_file_name(name) } else { folder.join(name) };
    let is_member = !project.is_file() || path == project;
    let stays_inside = || {
        let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok())?;
        Some(existing.canonicalize().ok()?.starts_with(folder.canonicalize().ok()?))
    };
    if name.split('/').all(is_plain) && is_source(&path) && is_member && stays_inside() == Some(true) {
        return Ok(path);
    }
    Err(Diagnostic::error(codes::OUTSIDE_PROJECT, format!("`{name}` is not a `.ib` file inside the project")))
}
