//! Evidence packs: folders that appear whole, with a SHA-256 manifest.

mod download;
mod export;
mod verify;

pub use verify::verify;

use crate::output::{DRAFT_PREFIX, prepare_folder, unwritable};
use crate::snapshot::shown;
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::codes;
use ironbird_evidence::record::FORMAT;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
use tempfile::TempDir;

/// In the format of `sha256sum`.
const MANIFEST: &str = "manifest.sha256";
const CONTENTS: &str = "pack.json";
/// How often another run may take the pack's place while this one is put there.
const ATTEMPTS: usize = 100;

/// Names the files once more, so that none can go together with its line of the manifest.
#[derive(Serialize, Deserialize)]
struct Contents {
    format: u32,
    /// The command whose evidence this is.
    kind: String,
    files: Vec<String>,
}

/// Where a pack may be written.
#[derive(Clone)]
pub struct PackPlace(PathBuf);

/// A pack that is being written, in a hidden folder beside its place.
pub struct Pack {
    place: PathBuf,
    draft: TempDir,
    hashes: BTreeMap<String, String>,
}

/// A file of a pack, which counts once it is given to [`Pack::close`].
pub struct PackFile {
    name: String,
    file: File,
    hash: Sha256,
}

impl PackPlace {
    /// Fails now, ahead of the work, unless the folder is new, empty or an earlier pack, and can be written.
    pub fn open(folder: &Path) -> Result<Self, Diagnostic> {
        let place = fs::canonicalize(folder).or_else(|_| std::path::absolute(folder));
        let place = place.map_err(|error| unwritable(folder, &error))?;
        let refuse = |why: String| {
            Diagnostic::error(codes::OCCUPIED, format!("a pack cannot be written to `{}`: {why}", shown(folder)))
                .hint("name a new folder")
        };
        if std::env::current_dir().and_then(fs::canonicalize).is_ok_and(|current| current.starts_with(&place)) {
            return Err(refuse("it holds the current folder".into()));
        }
        check_replaceable(&place).map_err(|error| refuse(error.to_string()))?;
        match fs::remove_dir(&place) {
            Err(error) if error.kind() == ErrorKind::ResourceBusy => Err(refuse("it is a mount point".into())),
            _ => prepare_folder(place.parent().unwrap_or(&place)).map_err(|error| unwritable(folder, &error)),
        }?;
        Ok(Self(place))
    }

    /// A nameless file for work in progress.
    pub fn spool(&self) -> io::Result<File> {
        tempfile::tempfile_in(self.0.parent().unwrap_or(&self.0))
    }

    pub fn begin(&self) -> io::Result<Pack> {
        let draft = hidden_folder_beside(&self.0)?;
        fs::create_dir(draft.path().join("new"))?;
        Ok(Pack { place: self.0.clone(), draft, hashes: BTreeMap::new() })
    }
}

impl Pack {
    /// `name` may lead through folders, with `/`.
    pub fn create(&self, name: &str) -> io::Result<BufWriter<PackFile>> {
        if !is_plain(name) {
            return Err(io::Error::other(format!("`{name}` cannot name a file of a pack")));
        }
        let path = self.draft.path().join("new").join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let file = PackFile { name: name.into(), file: File::create_new(path)?, hash: Sha256::new() };
        Ok(BufWriter::with_capacity(1 << 16, file))
    }

    pub fn close(&mut self, file: BufWriter<PackFile>) -> io::Result<()> {
        let PackFile { name, file, hash } = file.into_inner().map_err(io::IntoInnerError::into_error)?;
        file.sync_all()?;
        self.hashes.insert(name, format!("{:x}", hash.finalize()));
        Ok(())
    }

    pub fn add(&mut self, name: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let mut file = self.create(name)?;
        write(&mut file)?;
        self.close(file)
    }

    pub fn add_json(&mut self, name: &str, document: &impl Serialize) -> io::Result<()> {
        self.add(name, |out| writeln!(out, "{}", serde_json::to_string_pretty(document)?))
    }

    /// Writes the manifest, and puts the pack in its place. `kind` is the command whose evidence it is.
    pub fn publish(mut self, kind: &str) -> io::Result<()> {
        let files = self.hashes.keys().cloned().collect();
        self.add_json(CONTENTS, &Contents { format: FORMAT, kind: kind.into(), files })?;
        let manifest: String = self.hashes.iter().map(|(name, hash)| format!("{hash}  {name}\n")).collect();
        self.add(MANIFEST, |out| out.write_all(manifest.as_bytes()))?;
        let mut attempt = 0;
        loop {
            attempt += 1;
            match self.take_place(attempt) {
                Err(_) if attempt < ATTEMPTS => {}
                result => return result,
            }
        }
    }

    /// The earlier pack goes when the draft's folder does.
    fn take_place(&self, attempt: usize) -> io::Result<()> {
        check_replaceable(&self.place)?;
        match fs::rename(&self.place, self.draft.path().join(format!("old{attempt}"))) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => fs::rename(self.draft.path().join("new"), &self.place),
        }
    }
}

impl Write for PackFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.hash.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A pack holds its own files alone, so a further output there would be lost or would keep the pack from its place.
pub(crate) fn keep_out_of_pack(output: &Path, pack: Option<&Path>) -> Result<(), Diagnostic> {
    let holds = |pack: &&Path| {
        std::path::absolute(output)
            .is_ok_and(|output| std::path::absolute(pack).is_ok_and(|pack| output.starts_with(pack)))
    };
    let Some(pack) = pack.filter(holds) else { return Ok(()) };
    let message =
        format!("`{}` would lie in the pack `{}`, which holds only its own files", shown(output), shown(pack));
    Err(Diagnostic::error(codes::OCCUPIED, message).hint("name a place outside it; the pack has a `junit.xml` too"))
}

fn hidden_folder_beside(place: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(place.parent().unwrap_or(place))
}

/// Nothing may be lost but the files of an earlier pack.
fn check_replaceable(place: &Path) -> io::Result<()> {
    let check = || {
        if !place.exists() {
            return Ok(());
        }
        if !place.is_dir() {
            return Err(io::Error::other("it is a file"));
        }
        let listed = verify::read_contents(place).map(|contents| contents.files).ok();
        let is_ours = |name: &String| {
            listed.as_ref().is_some_and(|listed| listed.contains(name) || name == MANIFEST || name == CONTENTS)
        };
        match verify::files_in(place).find(|name| !name.as_ref().is_ok_and(is_ours)).transpose()? {
            Some(name) => Err(io::Error::other(format!("it holds `{name}`, which is not part of a pack"))),
            None => Ok(()),
        }
    };
    // Another run may be putting its pack there just now.
    check().or_else(|_| check()).or_else(|_| check())
}

/// Whether a name stays inside its pack, and fits a line of the manifest.
fn is_plain(name: &str) -> bool {
    let is_odd = |c: char| c.is_control() || c == '\\';
    !name.is_empty()
        && !name.contains(is_odd)
        && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}
