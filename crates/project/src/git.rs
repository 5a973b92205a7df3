//! Which revision the inputs belong to.

use crate::Inputs;
use ironbird_evidence::record::{Git, Provenance};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread::{self, JoinHandle};

/// More than this may not fit a command line.
const PATHS_AT_ONCE: usize = 200;

/// Asks `git` while the run goes on.
pub struct Inquiry {
    inputs: Inputs,
    answer: Option<JoinHandle<Option<Git>>>,
}

impl Inquiry {
    pub fn start(inputs: &Inputs) -> Self {
        let asked = inputs.clone();
        Self { inputs: inputs.clone(), answer: thread::Builder::new().spawn(move || ask(&asked)).ok() }
    }

    pub fn provenance(&mut self) -> Provenance {
        Provenance::new(self.inputs.list(), self.answer.take().and_then(|answer| answer.join().ok()?))
    }
}

fn ask(inputs: &Inputs) -> Option<Git> {
    let folder = fs::canonicalize(inputs.folder()).ok()?;
    let repository = folder.ancestors().find(|folder| folder.join(".git").exists())?;
    let mut paths: Vec<_> = inputs.files().into_iter().map(|(_, path)| path).collect();
    paths.retain(|path| path.starts_with(repository));
    // Without a path, `git` would speak of every file.
    let Some(first) = paths.chunks(PATHS_AT_ONCE).next() else {
        return Some(Git { modified: true, ..status(&folder, &[repository.join(".git")])? });
    };
    let mut git = status(&folder, first)?;
    for paths in paths.chunks(PATHS_AT_ONCE).skip(1) {
        git.modified = git.modified || status(&folder, paths)?.modified;
    }
    Some(git)
}

/// A file that is ignored belongs to the revision no more than one that is untracked.
fn status(folder: &Path, paths: &[PathBuf]) -> Option<Git> {
    let output = Command::new("git")
        .args(["--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false", "status"])
        .args(["--porcelain=v2", "--branch", "--no-ahead-behind", "--untracked-files=all", "--ignored", "--"])
        .args(paths)
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    let revision = text.lines().find_map(|line| line.strip_prefix("# branch.oid "))?;
    let modified = text.lines().any(|line| !line.starts_with('#'));
    (output.status.success() && revision != "(initial)").then(|| Git { revision: revision.into(), modified })
}
