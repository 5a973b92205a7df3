//! Reads an FMU's zip archive, which may come from anyone.

use super::{DESCRIPTION_FILE, sources};
use crate::{codes, platform};
use ironbird_diagnostic::Diagnostic;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Write};
use std::path::Path;
use zip::ZipArchive;

const MAX_ENTRIES: usize = 100_000;
const MAX_UNPACKED: u64 = 2 << 30;
const MAX_DESCRIPTION: u64 = 256 << 20;
/// Folders that the standard reserves for what no running FMU reads.
const NOT_NEEDED: [&str; 3] = ["documentation", "extra", "terminalsAndIcons"];

pub struct Archive<'a> {
    pub bytes: &'a [u8],
    zip: ZipArchive<Cursor<&'a [u8]>>,
    entries: Vec<Entry>,
}

struct Entry {
    index: usize,
    /// Relative, with `/` between plain names.
    path: String,
    is_folder: bool,
    executable: bool,
    /// As declared. Limits are checked against it, and `inflate` holds the entry to it.
    size: u64,
}

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Diagnostic> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
        if zip.len() > MAX_ENTRIES {
            let message = format!("the FMU has {} entries, and the limit is {MAX_ENTRIES}", zip.len());
            return Err(Diagnostic::error(codes::TOO_LARGE, message));
        }
        let mut entries = Vec::with_capacity(zip.len());
        for index in 0..zip.len() {
            let file = zip.by_index_raw(index).map_err(broken)?;
            let name = file.name().map_err(broken)?;
            let path = plain_path(&name)?;
            let is_folder = name.ends_with(['/', '\\']) || path.is_empty();
            let executable = file.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
            entries.push(Entry { index, path, is_folder, executable, size: file.size() });
        }
        let mut seen = BTreeSet::new();
        // Of two entries with one path the later counts, both for describing and for unpacking.
        entries.reverse();
        entries.retain(|entry| seen.insert(entry.path.clone()));
        entries.reverse();
        Ok(Archive { bytes, zip, entries })
    }

    pub fn read_description(&mut self) -> Result<Vec<u8>, Diagnostic> {
        self.read(DESCRIPTION_FILE)?.ok_or_else(|| {
            let refusal = Diagnostic::error(codes::BROKEN_ARCHIVE, format!("the FMU has no `{DESCRIPTION_FILE}`"));
            match self.entries.iter().find(|entry| entry.path.ends_with(DESCRIPTION_FILE)) {
                Some(entry) => refusal.hint(format!("it has `{}`: zip the folder's contents instead", entry.path)),
                None => refusal,
            }
        })
    }

    /// One of the files that describe the FMU, if it has that.
    pub fn read(&mut self, path: &str) -> Result<Option<Vec<u8>>, Diagnostic> {
        let Some(entry) = self.entries.iter().find(|entry| entry.path == path) else { return Ok(None) };
        within(entry.size, MAX_DESCRIPTION, &format!("the FMU's `{path}`"))?;
        let mut text = Vec::new();
        inflate(&mut self.zip, entry, &mut text)?;
        Ok(Some(text))
    }

    /// The folder under `binaries` that holds this library for this platform.
    pub fn platform_with(&self, library: &str) -> Result<&'static str, Diagnostic> {
        let files = || self.entries.iter().filter(|entry| !entry.is_folder);
        let ours = platform::fmi_platforms();
        let holds = |platform: &&&str| {
            let path = format!("binaries/{platform}/{library}");
            files().any(|entry| entry.path == path)
        };
        if let Some(platform) = ours.iter().find(holds) {
            return Ok(platform);
        }
        let theirs: BTreeSet<&str> = files().filter_map(Entry::platform).collect();
        let message = match ours.iter().find(|platform| theirs.contains(*platform)) {
            Some(platform) => format!("the FMU lacks its library `binaries/{platform}/{library}`"),
            None => {
                let has = if theirs.is_empty() { "none at all".into() } else { Vec::from_iter(theirs).join(", ") };
                format!("the FMU has no binary for this platform ({}); it has {has}", ours.join(" or "))
            }
        };
        let mut refusal = Diagnostic::error(codes::NO_BINARY, message);
        if files().any(|entry| entry.path.starts_with("sources/") && entry.path.ends_with(".c")) {
            refusal = refusal.hint("it holds C sources, but does not list those to build for this platform");
        }
        Err(refusal)
    }

    pub fn unpack(&mut self, platform: &str, folder: &Path, with_sources: bool) -> Result<(), Diagnostic> {
        let needed = || self.entries.iter().filter(|entry| entry.is_needed_on(platform, with_sources));
        within(needed().map(|entry| entry.size).fold(0, u64::saturating_add), MAX_UNPACKED, "the FMU")?;
        fs::create_dir_all(folder.join("resources")).map_err(|error| unwritable("resources", &error))?;
        for entry in needed() {
            if let Some(mut file) = entry.create_in(folder).map_err(|error| unwritable(&entry.path, &error))? {
                inflate(&mut self.zip, entry, &mut file)?;
            }
        }
        Ok(())
    }
}

impl Entry {
    fn platform(&self) -> Option<&str> {
        Some(self.path.strip_prefix("binaries/")?.split_once('/')?.0)
    }

    fn is_needed_on(&self, platform: &str, with_sources: bool) -> bool {
        let top = self.path.split('/').next().unwrap_or_default();
        if top == sources::FOLDER {
            return with_sources
                && !sources::HEADERS.iter().any(|(name, _)| self.path.rsplit('/').next() == Some(name));
        }
        !NOT_NEEDED.contains(&top) && self.platform().is_none_or(|theirs| theirs == platform)
    }

    /// A symbolic link becomes a plain file, so that no later entry can be written through it.
    fn create_in(&self, folder: &Path) -> io::Result<Option<File>> {
        let path = folder.join(&self.path);
        if self.is_folder {
            return fs::create_dir_all(path).map(|()| None);
        }
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        platform::create_file(&path, self.executable).map(Some)
    }
}

pub fn plain_path(name: &str) -> Result<String, Diagnostic> {
    let parts: Vec<&str> = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let has_drive = |part: &str| part.as_bytes().get(1) == Some(&b':');
    // Windows drops trailing dots and spaces from a name, so it would read ".. " as "..".
    let climbs = |part: &str| part.trim_end_matches(['.', ' ']).is_empty();
    if name.starts_with(['/', '\\']) || parts.iter().any(|part| climbs(part) || has_drive(part)) {
        let message = format!("the FMU's entry `{name}` leads outside its folder");
        return Err(Diagnostic::error(codes::ESCAPING_ENTRY, message));
    }
    Ok(parts.join("/"))
}

fn inflate(zip: &mut ZipArchive<Cursor<&[u8]>>, entry: &Entry, out: &mut impl Write) -> Result<(), Diagnostic> {
    let damaged = |error: &dyn Display| broken(format!("`{}`: {error}", entry.path));
    let mut file = zip.by_index(entry.index).map_err(|error| damaged(&error))?;
    let mut left = entry.size;
    let mut chunk = [0; 1 << 16];
    loop {
        let length = file.read(&mut chunk).map_err(|error| damaged(&error))?;
        if length == 0 {
            return Ok(());
        }
        left = left.checked_sub(length as u64).ok_or_else(|| damaged(&"it inflates beyond its declared size"))?;
        out.write_all(&chunk[..length]).map_err(|error| unwritable(&entry.path, &error))?;
    }
}

fn within(size: u64, limit: u64, what: &str) -> Result<(), Diagnostic> {
    if size <= limit {
        return Ok(());
    }
    let message = format!("{what} inflates to {} MiB, and the limit is {} MiB", size.div_ceil(1 << 20), limit >> 20);
    Err(Diagnostic::error(codes::TOO_LARGE, message))
}

fn broken(error: impl Display) -> Diagnostic {
    Diagnostic::error(codes::BROKEN_ARCHIVE, format!("the FMU is not a sound zip archive: {error}"))
}

fn unwritable(path: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::error(codes::CANNOT_UNPACK, format!("cannot unpack the FMU's entry `{path}`: {error}"))
}
