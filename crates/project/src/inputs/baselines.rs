//! A folder of baselines as one input, since there is a file for each case.

use crate::c::codes::BAD_BASELINE;
use crate::inputs::{sha256_of_file, stamp};
use crate::snapshot::{has_extension, shown, unreadable};
use ironbird_diagnostic::Diagnostic;
use sha2::{Digest, Sha256};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

#[derive(Clone)]
pub(crate) struct Baselines {
    pub folder: PathBuf,
    /// Of what `sha256sum` lists.
    pub sha256: String,
    /// Changes when a file is written, added or removed.
    stamp: u64,
}

impl Baselines {
    pub fn read(folder: &Path) -> Result<Self, Diagnostic> {
        let (paths, stamp) = survey(folder).map_err(|error| unreadable(folder, &error))?;
        let mut listing = Sha256::new();
        for path in paths {
            let hash = sha256_of_file(&path).map_err(|error| unreadable(&path, &error))?;
            listing.update(format!("{hash}  {}\n", path.file_name().unwrap_or_default().display()));
        }
        Ok(Self { folder: folder.into(), sha256: format!("{:x}", listing.finalize()), stamp })
    }

    /// Cases read their baselines as they run, so the hash is theirs only if nothing has been touched since.
    pub fn check_untouched(&self) -> Result<(), Diagnostic> {
        if survey(&self.folder).is_ok_and(|(_, stamp)| stamp == self.stamp) {
            return Ok(());
        }
        let message = format!("the baselines in `{}` changed during the run", shown(&self.folder));
        Err(Diagnostic::error(BAD_BASELINE, message).hint("run again once nothing writes there"))
    }
}

/// The files in order, and their stamp.
fn survey(folder: &Path) -> io::Result<(Vec<PathBuf>, u64)> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    paths.retain(|path| has_extension(path, "baseline") && path.is_file());
    paths.sort();
    let mut hasher = DefaultHasher::new();
    for path in &paths {
        (path, stamp(path)?).hash(&mut hasher);
    }
    Ok((paths, hasher.finish()))
}
