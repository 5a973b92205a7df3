use crate::report::faults;
use crate::seeding::{Seeding, answer};
use crate::{Console, Exit};
use ironbird_project::{Refusal, reduce};
use std::sync::atomic::AtomicBool;

/// Write a campaign of few scenarios that covers and kills what all do
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    seeding: Seeding,
    /// The coverage to keep
    #[arg(long, value_name = "CRITERIA", default_value = "state,transition,decision,mcdc,ufc")]
    cover: Vec<String>,
    /// Keep the coverage alone, even if fewer faults are killed
    #[arg(long)]
    coverage_only: bool,
}

pub fn execute(arguments: Arguments, console: &Console, cancel: &AtomicBool) -> Result<Exit, Refusal> {
    let Arguments { seeding, cover, coverage_only } = arguments;
    let options = seeding.options(None, super::worker::command());
    let findings = reduce(&seeding.project.path, &options, (&cover, !coverage_only), cancel)?;
    let (verdict, text) = (findings.report.verdict, faults::reduced(&findings.report));
    Ok(answer(console, findings, verdict, &text))
}
