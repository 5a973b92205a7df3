use crate::console::{Answer, Console};
use crate::exit::Exit;
use ironbird_evidence::counted;
use ironbird_project::Refusal;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

/// Check that an evidence pack is whole and unchanged
#[derive(clap::Args)]
pub struct Arguments {
    /// A folder that `--evidence` wrote
    pack: PathBuf,
}

pub fn execute(arguments: Arguments, console: &Console, _: &AtomicBool) -> Result<Exit, Refusal> {
    let (body, diagnostics) = ironbird_project::verify(&arguments.pack)?;
    let (line, exit) = if body.intact {
        let files = counted(body.files, "file");
        (format!("The pack is intact: {files}. The manifest's SHA-256 is {}.", body.manifest_sha256), Exit::Passed)
    } else {
        (format!("The pack is not intact: {}.", counted(diagnostics.len() as u64, "problem")), Exit::Failed)
    };
    Ok(console.answer(Answer {
        body,
        lines: vec![line],
        sources: &Default::default(),
        diagnostics: &diagnostics,
        exit,
    }))
}
