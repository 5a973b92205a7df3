use crate::report::faults;
use crate::seeding::{Proofs, Seeding, answer};
use crate::{Console, Exit};
use ironbird_project::{Refusal, mutate};
use std::sync::atomic::AtomicBool;

/// Seed faults in the model, and see which the tests find
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    seeding: Seeding,
    #[command(flatten)]
    proofs: Proofs,
    /// Add tests that kill the survivors, in `generated` in the project
    #[arg(long, conflicts_with = "no_proofs")]
    generate: bool,
}

pub fn execute(arguments: Arguments, console: &Console, cancel: &AtomicBool) -> Result<Exit, Refusal> {
    let Arguments { seeding, proofs, generate } = arguments;
    let options = seeding.options(Some(proofs), super::worker::command());
    let findings = mutate(&seeding.project.path, &options, generate, cancel)?;
    let (verdict, text) = (findings.report.verdict, faults::mutated(&findings.report));
    Ok(answer(console, findings, verdict, &text))
}
