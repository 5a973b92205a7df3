//! The files that a stored run is written to.

use super::{ArchiveWriter, Draft, StoredRun};
use crate::PackPlace;
use crate::output::{OutputFile, unwritable};
use crate::pack::keep_out_of_pack;
use crate::run::protect_sources;
use crate::run::recorder::commit;
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::record::CaseHead;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Places that have been found writable, ahead of the work.
pub struct Reports {
    junit: Option<(PathBuf, OutputFile)>,
    pack: Option<(PathBuf, PackPlace)>,
}

impl Reports {
    pub fn open(junit: Option<&Path>, evidence: Option<&Path>) -> Result<Self, Diagnostic> {
        if let Some(path) = junit {
            // The project is not at hand, so any file but an earlier report may be one of its inputs.
            protect_sources(path, fs::canonicalize(path).into_iter().filter(|path| is_other_than_junit(path)))?;
            keep_out_of_pack(path, evidence)?;
        }
        let open_junit = |path: &Path| {
            Ok::<_, Diagnostic>((path.into(), OutputFile::open(path).map_err(|error| unwritable(path, &error))?))
        };
        let pack = evidence.map(|folder| PackPlace::open(folder).map(|place| (folder.into(), place)));
        Ok(Self { pack: pack.transpose()?, junit: junit.map(open_junit).transpose()? })
    }

    pub fn write(self, run: &StoredRun) -> Result<(), Diagnostic> {
        if let Some((path, file)) = self.junit {
            run.write_junit(file).map_err(|error| unwritable(&path, &error))?;
        }
        self.pack.map_or(Ok(()), |(folder, place)| run.write_pack(&place).map_err(|error| unwritable(&folder, &error)))
    }
}

fn is_other_than_junit(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_read = path.is_file() && File::open(path).and_then(|file| file.take(200).read_to_end(&mut start)).is_ok();
    is_read && !start.is_empty() && !String::from_utf8_lossy(&start).contains("<testsuite")
}

impl StoredRun {
    /// Copies the run into history, and returns its number there.
    pub(crate) fn keep(&self, draft: Draft) -> io::Result<u64> {
        let mut archive = ArchiveWriter::new(draft.file()?)?;
        for case in self.cases() {
            let (_, document) = case?;
            archive.case(CaseHead::parse(&document)?.verdict, |out| io::Write::write_all(out, &document))?;
        }
        for file in self.record.traces.iter().filter_map(|trace| trace.file()) {
            archive.file(file, self.files.read(file)?)?;
        }
        commit(draft, &archive.finish(&self.record)?, &self.record)
    }
}
