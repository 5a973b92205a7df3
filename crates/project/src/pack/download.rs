//! A run's pack, or a file of it, as one file to send.

use super::verify::files_in;
use crate::edit::codes::NOT_FOUND;
use crate::output::unwritable;
use crate::scratch::Scratch;
use crate::{PackPlace, StoredRun};
use ironbird_diagnostic::Diagnostic;
use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const WHOLE: &str = "pack.zip";

impl StoredRun {
    /// `name` is `pack.zip`, or a file in the pack.
    pub fn download(&self, name: &str) -> Result<File, Diagnostic> {
        let failed = |error| unwritable(Path::new(name), &error);
        let scratch = Scratch::new().map_err(failed)?;
        let folder = scratch.path().join("pack");
        self.write_pack(&PackPlace::open(&folder)?).map_err(failed)?;
        let names = files_in(&folder).collect::<Result<Vec<String>, _>>().map_err(failed)?;
        match name {
            WHOLE => compress(&folder, &names).map_err(failed),
            _ if names.iter().any(|found| found == name) => File::open(folder.join(name)).map_err(failed),
            _ => Err(Diagnostic::error(NOT_FOUND, format!("the run's pack has no `{name}`"))),
        }
    }
}

fn compress(folder: &Path, names: &[String]) -> io::Result<File> {
    let mut zip = ZipWriter::new(tempfile::tempfile()?);
    for name in names {
        let mut file = File::open(folder.join(name))?;
        let is_large = file.metadata()?.len() > u64::from(u32::MAX / 2);
        zip.start_file(name, SimpleFileOptions::default().compression_level(Some(2)).large_file(is_large))?;
        io::copy(&mut file, &mut zip)?;
    }
    let mut file = zip.finish()?;
    file.rewind()?;
    Ok(file)
}
