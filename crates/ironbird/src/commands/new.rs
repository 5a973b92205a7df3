use crate::console::{Answer, Console};
use crate::exit::Exit;
use ironbird_diagnostic::Sources;
use ironbird_evidence::document::Created;
use ironbird_evidence::printable;
use ironbird_project::{Refusal, Scaffold, create, create_around_fmu};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

/// Start a project that runs
#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder, which is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Start it around a copy of this FMU, which runs once to give the first checks their values
    #[arg(long, value_name = "FMU")]
    from: Option<PathBuf>,
}

pub fn execute(arguments: Arguments, console: &Console, cancel: &AtomicBool) -> Result<Exit, Refusal> {
    let Scaffold { created, warnings } = match &arguments.from {
        Some(fmu) => create_around_fmu(&arguments.folder, fmu, super::worker::command(), cancel)?,
        None => create(&arguments.folder)?,
    };
    Ok(console.answer(Answer {
        lines: created.iter().map(|file| format!("Created {}", printable(file))).collect(),
        exit: if created.is_empty() { Exit::Cancelled } else { Exit::Passed },
        body: Created { created },
        sources: &Sources::default(),
        diagnostics: &warnings,
    }))
}
