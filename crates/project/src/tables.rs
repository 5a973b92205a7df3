//! The tables that a project names, each read once, and recordings, which are streamed.

use crate::Inputs;
use crate::snapshot::{shown, unreadable};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::record::InputKind;
use ironbird_formats::recording::{self, Receiver, Wanted};
use ironbird_formats::table::{Options, Table};
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_TABLE_SIZE: u64 = 1 << 30;

#[derive(Default)]
pub(crate) struct Tables {
    /// By real path and sheet.
    read: HashMap<(PathBuf, Option<String>), Result<Arc<Table>, Diagnostic>>,
}

impl Tables {
    pub fn get(&mut self, path: &Path, expected: &[&str], inputs: &Inputs) -> Result<Arc<Table>, Diagnostic> {
        let (file, sheet) = split_sheet(path);
        let real_path = fs::canonicalize(&file).map_err(|error| unreadable(&file, &error))?;
        let table =
            self.read.entry((real_path, sheet)).or_insert_with(|| read_table(path, expected, inputs).map(Arc::new));
        table.clone()
    }
}

pub(crate) fn read_table(path: &Path, expected: &[&str], inputs: &Inputs) -> Result<Table, Diagnostic> {
    let (file, sheet) = split_sheet(path);
    let options = Options { expected: expected.iter().map(|&name| name.into()).collect(), sheet, notation: None };
    Table::read(&shown(path), &inputs.read(InputKind::Data, &file, MAX_TABLE_SIZE)?, &options)
}

/// `book.xlsx#Inputs` names a sheet, unless a file has that very name.
pub(crate) fn split_sheet(path: &Path) -> (PathBuf, Option<String>) {
    match path.to_str().and_then(|text| text.rsplit_once('#')) {
        Some((file, sheet)) if !path.exists() && Path::new(file).is_file() => (file.into(), Some(sheet.into())),
        _ => (path.into(), None),
    }
}

/// Streams the wanted signals. `book.xlsx#Drive` names a sheet.
pub(crate) fn read_recording(
    path: &Path,
    wanted: &[Wanted],
    options: recording::Options,
    receiver: &mut dyn Receiver,
) -> Result<recording::Remarks, Diagnostic> {
    let (name, (path, sheet)) = (shown(path), split_sheet(path));
    let file = fs::File::open(&path).map_err(|error| unreadable(&path, &error))?;
    recording::read(&name, file, wanted, &recording::Options { sheet, ..options }, receiver)
}
