//! Built libraries, by the hash of all that went into them.
//!
//! A library is built in a folder of its own and then renamed into place, so runs need no lock.

use crate::platform;
use sha2::{Digest, Sha256};
use std::env::{self, consts::DLL_SUFFIX};
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};
use tempfile::TempDir;

/// What has not been used for so long is removed.
const LIFETIME: Duration = Duration::from_secs(30 * 86_400);
/// The cache's own folder. Its name gives the format's version.
const FOLDER: &str = "c-v1";

#[derive(Clone, Default)]
pub struct Key(Sha256);

impl Key {
    pub fn add(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.update((bytes.as_ref().len() as u64).to_le_bytes());
        self.0.update(bytes);
    }

    pub fn file_name(&self) -> String {
        format!("{:x}{DLL_SUFFIX}", self.0.clone().finalize())
    }
}

pub struct Cache(PathBuf);

pub struct Draft(TempDir);

impl Draft {
    pub fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn library(&self) -> PathBuf {
        self.file(&format!("ironbird-library{DLL_SUFFIX}"))
    }
}

impl Cache {
    /// In `IRONBIRD_CACHE`, or else the user's folder for caches, or else the temporary folder.
    pub fn open() -> io::Result<Cache> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        if let Some(chosen) = variable("IRONBIRD_CACHE") {
            return Self::within(chosen);
        }
        let usual = variable("XDG_CACHE_HOME")
            .or(variable("LOCALAPPDATA"))
            .or(variable("HOME").map(|home| home.join(".cache")));
        match usual.map(|folder| Self::within(folder.join("ironbird"))) {
            Some(Ok(cache)) => Ok(cache),
            _ => Self::within(platform::private_temporary_folder("ironbird-cache")?),
        }
    }

    fn within(folder: PathBuf) -> io::Result<Cache> {
        let folder = std::path::absolute(folder)?.join(FOLDER);
        let usable = fs::create_dir_all(&folder).and_then(|()| tempfile::tempfile_in(&folder));
        usable.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", folder.display())))?;
        Ok(Cache(folder))
    }

    pub fn find(&self, key: &Key) -> Option<PathBuf> {
        let path = self.0.join(key.file_name());
        // Failing to note the use only makes the library go sooner.
        let _ = File::open(&path).ok()?.set_modified(SystemTime::now());
        Some(path)
    }

    pub fn draft(&self) -> io::Result<Draft> {
        TempDir::with_prefix_in("draft-", &self.0).map(Draft)
    }

    pub fn keep(&self, draft: Draft, key: &Key) -> io::Result<PathBuf> {
        let path = self.0.join(key.file_name());
        File::options().append(true).open(draft.library())?.sync_all()?;
        // Another run may have put the same library there, and have it open.
        fs::rename(draft.library(), &path).or_else(|error| if path.is_file() { Ok(()) } else { Err(error) })?;
        self.prune();
        Ok(path)
    }

    fn prune(&self) {
        for entry in fs::read_dir(&self.0).into_iter().flatten().flatten() {
            let age = entry.metadata().and_then(|found| found.modified()).ok().and_then(|time| time.elapsed().ok());
            if age.is_some_and(|age| age > LIFETIME) {
                let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
            }
        }
    }
}
