use crate::arguments::Project;
use crate::console::{Answer, Console};
use crate::exit::Exit;
use ironbird_evidence::document::Formatted;
use ironbird_evidence::printable;
use ironbird_project::{Refusal, Snapshot};
use std::sync::atomic::AtomicBool;

/// Put a project's files in the standard layout
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    project: Project,
    /// Change nothing, and exit with 1 if a file is not formatted
    #[arg(long)]
    check: bool,
}

pub fn execute(arguments: Arguments, console: &Console, _: &AtomicBool) -> Result<Exit, Refusal> {
    let snapshot = Snapshot::read(&arguments.project.path)?;
    let (changed, lead) =
        if arguments.check { (snapshot.unformatted()?, "Not formatted:") } else { (snapshot.format()?, "Formatted") };
    Ok(console.answer(Answer {
        lines: changed.iter().map(|file| format!("{lead} {}", printable(file))).collect(),
        exit: if arguments.check && !changed.is_empty() { Exit::Failed } else { Exit::Passed },
        body: Formatted { changed },
        sources: snapshot.sources(),
        diagnostics: &[],
    }))
}
