use crate::console::{Answer, Console};
use crate::exit::Exit;
use ironbird_diagnostic::Sources;
use ironbird_evidence::imported::ImportedRequirements;
use ironbird_evidence::printable;
use ironbird_project::Refusal;
use ironbird_project::import::Import;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

/// Bring another tool's file into a project: requirements from ReqIF, CSV, TSV or xlsx, or a mission from XML
#[derive(clap::Args)]
pub struct Arguments {
    /// Its extension tells its format
    file: PathBuf,
    /// The project: a folder, or one .ib file
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The .ib file that gets what is new [default for requirements: requirements/NAME.ib]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Change nothing, and exit with 1 if something would change
    #[arg(long)]
    check: bool,
    /// The column or attribute that holds each requirement's ID
    #[arg(long, value_name = "NAME")]
    id: Option<String>,
    /// The column or attribute that holds each requirement's wording
    #[arg(long, value_name = "NAME")]
    text: Option<String>,
    /// Put this before each requirement's ID
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    prefix: String,
}

pub fn execute(arguments: Arguments, console: &Console, _: &AtomicBool) -> Result<Exit, Refusal> {
    let Arguments { file, path: project, out, check, id, text, prefix } = arguments;
    let (imported, warnings) = Import { file, project, out, check, id, text, prefix }.carry_out()?;
    let lead = if check { "Out of date:" } else { "Wrote" };
    let mut lines: Vec<_> = imported.changed.iter().map(|file| format!("{lead} {}", printable(file))).collect();
    lines.extend(imported.requirements.iter().flat_map(summary));
    let exit = if check && !imported.changed.is_empty() { Exit::Failed } else { Exit::Passed };
    Ok(console.answer(Answer { lines, exit, body: imported, sources: &Sources::default(), diagnostics: &warnings }))
}

fn summary(requirements: &ImportedRequirements) -> Vec<String> {
    let ImportedRequirements { added, updated, to_review, gone, unchanged, skipped } = requirements;
    let review =
        to_review.iter().map(|id| format!("{}: the wording has changed, so review its formula", printable(id)));
    let gone = gone.iter().map(|id| format!("{}: no longer in the imported file, and kept", printable(id)));
    let (added, updated) = (added.len(), updated.len());
    let counts = format!("Requirements: {added} added, {updated} updated, {unchanged} unchanged, {skipped} skipped");
    review.chain(gone).chain([counts]).collect()
}
