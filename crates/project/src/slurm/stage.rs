//! A copy of everything that a run reads, since its jobs may start hours after the project was edited.

use crate::Inputs;
use crate::inputs::sha256;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

/// Returns the project's path in the copy. A file that the source names by its full path is not copied, and the
/// jobs check its hash as they do every other.
pub(super) fn copy_project(inputs: &Inputs, into: &Path) -> io::Result<PathBuf> {
    // The folders above the project are kept, for paths that lead out of it.
    let above: PathBuf = fs::canonicalize(inputs.folder())?.components().filter(is_name).collect();
    for (input, original) in inputs.files() {
        let relative = above.join(&input.path);
        if !stays_inside(&relative) {
            continue;
        }
        let bytes = fs::read(original)?;
        if sha256(&bytes) != input.sha256 {
            return Err(io::Error::other(format!("`{}` changed while the run began", input.path)));
        }
        let copy = into.join(relative);
        copy.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(copy, bytes)?;
    }
    for folder in inputs.folders().into_iter().map(|folder| above.join(folder)).filter(|folder| stays_inside(folder)) {
        fs::create_dir_all(into.join(folder))?;
    }
    let mut project = into.join(above);
    project.extend(inputs.project().file_name().filter(|_| inputs.project() != inputs.folder()));
    Ok(project)
}

fn is_name(part: &Component) -> bool {
    matches!(part, Component::Normal(_))
}

fn stays_inside(path: &Path) -> bool {
    let step = |depth: usize, part| match part {
        Component::Normal(_) => Some(depth + 1),
        Component::ParentDir => depth.checked_sub(1),
        Component::CurDir => Some(depth),
        Component::RootDir | Component::Prefix(_) => None,
    };
    path.components().try_fold(0, step).is_some()
}
