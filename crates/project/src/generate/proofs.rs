//! The folder of `--proofs`.

use super::Searched;
use crate::output::{unwritable, write_atomically};
use crate::snapshot::shown;
use ironbird_diagnostic::Diagnostic;
use ironbird_prove::PROOF_HEADING;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

/// Gives the file of each proof. The system's earlier proofs go, since they may be of another model. Other files stay.
pub(super) fn export(searched: &Searched, folder: &Path) -> Result<Vec<String>, Diagnostic> {
    let system: String = searched.job.model.name.chars().filter(|c| c.is_alphanumeric() || *c == '_').collect();
    let is_numbered = |name: &str| {
        let number = name.strip_prefix(&system).and_then(|rest| rest.strip_prefix('-')?.strip_suffix(".smt2"));
        number.is_some_and(|number| number.parse::<u64>().is_ok())
    };
    for entry in fs::read_dir(folder).map_err(|error| unwritable(folder, &error))?.flatten() {
        if entry.file_name().to_str().is_some_and(is_numbered) && is_proof(&entry.path()) {
            fs::remove_file(entry.path()).map_err(|error| unwritable(&entry.path(), &error))?;
        }
    }
    let paths = (1..).map(|number| folder.join(format!("{system}-{number}.smt2")));
    let export = |(proof, path): (&ironbird_generate::Proof, std::path::PathBuf)| {
        write_atomically(&path, proof.smtlib.as_deref().unwrap_or_default().as_bytes()).map(|()| shown(&path))
    };
    searched.harvest.proofs.iter().zip(paths.filter(|path| path.symlink_metadata().is_err())).map(export).collect()
}

fn is_proof(path: &Path) -> bool {
    let mut start = [0; PROOF_HEADING.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == PROOF_HEADING.as_bytes()
}
