use crate::arguments::Project;
use crate::console::{Answer, Console};
use crate::exit::Exit;
use crate::purposes::Purposes;
use ironbird_evidence::document::Exported;
use ironbird_project::{Generation, Refusal, generate_for_purposes};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

/// Write the tests of message sequence charts as TTCN-3
#[derive(clap::Args)]
#[command(mut_arg("purpose", |purpose| purpose.required(true)))]
pub struct Arguments {
    #[command(flatten)]
    project: Project,
    #[command(flatten)]
    purposes: Purposes,
    /// The folder that gets a module for each chart
    #[arg(long, value_name = "DIR", default_value = "ttcn3")]
    out: PathBuf,
}

pub fn execute(arguments: Arguments, console: &Console, _: &AtomicBool) -> Result<Exit, Refusal> {
    let options = arguments.purposes.options(Some(arguments.out), true);
    let Generation { report, sources, diagnostics } = generate_for_purposes(&arguments.project.path, &options)?;
    let mut files: Vec<String> = report.tests.into_iter().map(|test| test.file).collect();
    files.dedup();
    let (lines, exit) = (files.iter().map(|file| format!("Wrote {file}")).collect(), report.verdict.into());
    Ok(console.answer(Answer { body: Exported { files }, lines, sources: &sources, diagnostics: &diagnostics, exit }))
}
