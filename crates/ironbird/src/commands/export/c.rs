use crate::arguments::Cases;
use crate::console::{Answer, Console};
use crate::exit::Exit;
use ironbird_evidence::document::Exported;
use ironbird_project::Refusal;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

/// Write each system as C99: the code that SIL runs
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    cases: Cases,
    /// The folder that gets a header and a source file for each system
    #[arg(long, value_name = "DIR", default_value = "c")]
    out: PathBuf,
    /// Leave out the means to tune parameters and inject faults
    #[arg(long)]
    without_tests: bool,
}

pub fn execute(arguments: Arguments, console: &Console, _: &AtomicBool) -> Result<Exit, Refusal> {
    let suite = arguments.cases.load()?;
    let files = suite.export_c(&arguments.out, !arguments.without_tests)?;
    let (lines, exit) = match files.len() {
        0 => (vec!["The project has no system, so nothing was written.".into()], Exit::Inconclusive),
        _ => (files.iter().map(|file| format!("Wrote {file}")).collect(), Exit::Passed),
    };
    Ok(console.answer(Answer { body: Exported { files }, lines, sources: &suite.sources, diagnostics: &[], exit }))
}
