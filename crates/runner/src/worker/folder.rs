//! A worker's own folder: its journal, what foreign code prints and logs, and the place where that code runs.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{self, Path};
use std::process::Command;

/// How much of the end of a case's output is kept, in bytes.
const TAIL: u64 = 4096;
/// Output is cut back to its tail whenever it is found to be longer than this.
const LONGEST: u64 = 1 << 20;
const SEARCH_PATHS: [&str; 3] = ["PATH", "PYTHONPATH", "LD_LIBRARY_PATH"];

/// Both processes have these open for appending.
pub(super) struct Files {
    pub journal: File,
    pub printed: Output,
    pub logged: Output,
}

/// A file of lines, of which only the last are of interest.
pub(super) struct Output(pub File);

impl Files {
    pub fn open(folder: &Path) -> io::Result<Files> {
        let open = |name| File::options().read(true).append(true).create(true).open(folder.join(name));
        Ok(Files { journal: open("journal")?, printed: Output(open("printed")?), logged: Output(open("logged")?) })
    }

    /// Empties the file of what was printed, and gives its last lines as a case's log has them.
    pub fn take_printed(&self) -> io::Result<Vec<String>> {
        Ok(self.printed.take()?.into_iter().map(|line| format!("printed: {line}")).collect())
    }
}

impl Output {
    /// Empties it, and gives its last lines.
    pub fn take(&self) -> io::Result<Vec<String>> {
        let Some((tail, is_cut)) = self.cut(0)? else { return Ok(Vec::new()) };
        let text = String::from_utf8_lossy(&tail);
        let whole = text.split_once('\n').filter(|(_, rest)| is_cut && !rest.is_empty()).map_or(&*text, |it| it.1);
        Ok(is_cut.then_some("(earlier lines left out)").into_iter().chain(whole.lines()).map(String::from).collect())
    }

    /// Keeps code that prints without end from filling the disk.
    pub fn trim(&self) -> io::Result<()> {
        // The byte ahead of the tail shows later that something was left out.
        self.cut(LONGEST)?.map_or(Ok(()), |(tail, _)| (&self.0).write_all(&[b" ", &tail[..]].concat()))
    }

    /// Empties it if it is longer than `limit`, and gives its tail and whether there was more.
    fn cut(&self, limit: u64) -> io::Result<Option<(Vec<u8>, bool)>> {
        let mut file = &self.0;
        let length = file.seek(SeekFrom::End(0))?;
        if length <= limit {
            return Ok(None);
        }
        let mut tail = Vec::new();
        file.seek(SeekFrom::Start(length.saturating_sub(TAIL)))?;
        file.take(TAIL).read_to_end(&mut tail)?;
        file.set_len(0)?;
        Ok(Some((tail, length > TAIL)))
    }
}

/// Makes a command run in an empty folder inside this one, and still find the programs that it would find here.
pub(super) fn run_inside(command: &mut Command, folder: &Path) -> io::Result<()> {
    let current = folder.join("current");
    fs::create_dir(&current)?;
    command.current_dir(&current).env("PWD", &current);
    for name in SEARCH_PATHS {
        let Some(list) = env::var_os(name) else { continue };
        let entries = env::split_paths(&list).map(|entry| path::absolute(&entry).unwrap_or(entry));
        command.env(name, env::join_paths(entries).unwrap_or(list.clone()));
    }
    command.envs(ironbird_foreign::toolchain::environment());
    if let Some(python) = env::var_os(ironbird_foreign::PYTHON_VARIABLE) {
        command.env(ironbird_foreign::PYTHON_VARIABLE, program(python.as_ref())?);
    }
    Ok(())
}

/// A program's name as it holds in any folder. A bare name is looked up in `PATH`, and stays as it is.
pub(super) fn program(name: &Path) -> io::Result<OsString> {
    Ok(if name.components().count() > 1 { path::absolute(name)? } else { name.into() }.into())
}
