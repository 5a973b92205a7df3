//! Starts a project.

mod bench;
mod probe;

use crate::fmus::MAX_FMU_SIZE;
use crate::output::{prepare_folder, unwritable, write_atomically};
use crate::snapshot::{find_sources, read_file, shown};
use crate::{Refusal, Worker, codes};
use bench::Bench;
use ironbird_diagnostic::Diagnostic;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

const SOURCE_NAME: &str = "main.ib";

/// What starting a project did.
#[derive(Default)]
pub struct Scaffold {
    pub created: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

/// Starts a project around a small native model.
pub fn create(folder: &Path) -> Result<Scaffold, Refusal> {
    check_vacant(folder)?;
    let created = write_files(folder, &[(SOURCE_NAME, include_bytes!("starter.ib"))])?;
    Ok(Scaffold { created, warnings: Vec::new() })
}

/// Starts a project around a copy of an FMU, which runs once so that the scenario can check what it does.
///
/// Nothing is written once `cancel` is set.
pub fn create_around_fmu(folder: &Path, fmu: &Path, worker: Worker, cancel: &AtomicBool) -> Result<Scaffold, Refusal> {
    check_vacant(folder)?;
    let archive = read_file(fmu, MAX_FMU_SIZE)?;
    let interface = ironbird_foreign::describe_fmu(&archive)
        .map_err(|error| Diagnostic { message: format!("`{}`: {}", shown(fmu), error.message), ..error })?;
    let name = fmu.file_name().and_then(|name| name.to_str()).filter(|name| is_plain(name)).unwrap_or("model.fmu");
    let copy = folder.join(name);
    let is_there = read_file(&copy, MAX_FMU_SIZE).is_ok_and(|found| found == archive);
    if !is_there {
        check_absent(&copy)?;
    }
    let (source, warning) = probe::record(Bench::new(name, &interface), &archive, worker, cancel)?;
    if cancel.load(Ordering::Relaxed) {
        return Ok(Scaffold::default());
    }
    let files = [(SOURCE_NAME, source.as_bytes()), (name, &archive)];
    let created = write_files(folder, &files[..if is_there { 1 } else { 2 }])?;
    Ok(Scaffold { created, warnings: warning.into_iter().collect() })
}

/// Whether a file's name can stand in a string as it is, and is clearly an FMU's.
fn is_plain(name: &str) -> bool {
    crate::snapshot::has_extension(Path::new(name), "fmu")
        && !name.contains(|c: char| c.is_control() || "\"\\".contains(c))
}

fn check_vacant(folder: &Path) -> Result<(), Diagnostic> {
    if !folder.is_dir() {
        return check_absent(folder);
    }
    match find_sources(folder)?.first() {
        Some(source) => check_absent(source),
        None => check_absent(&folder.join(SOURCE_NAME)),
    }
}

fn check_absent(path: &Path) -> Result<(), Diagnostic> {
    if fs::symlink_metadata(path).is_err() {
        return Ok(());
    }
    let message = format!("`{}` already exists", shown(path));
    Err(Diagnostic::error(codes::ALREADY_EXISTS, message).hint("start the project in another folder"))
}

fn write_files(folder: &Path, files: &[(&str, &[u8])]) -> Result<Vec<String>, Diagnostic> {
    prepare_folder(folder).map_err(|error| unwritable(folder, &error))?;
    let write = |(name, bytes): &(&str, &[u8])| {
        let path = folder.join(name);
        write_atomically(&path, bytes).map(|()| shown(&path))
    };
    files.iter().map(write).collect()
}
