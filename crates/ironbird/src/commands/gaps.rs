use crate::report::faults;
use crate::seeding::{Proofs, Seeding, answer};
use crate::{Console, Exit};
use ironbird_project::{Refusal, gaps};
use std::sync::atomic::AtomicBool;

/// List what the model does that no requirement asks for
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    seeding: Seeding,
    #[command(flatten)]
    proofs: Proofs,
}

pub fn execute(arguments: Arguments, console: &Console, cancel: &AtomicBool) -> Result<Exit, Refusal> {
    let Arguments { seeding, proofs } = arguments;
    let findings = gaps(&seeding.project.path, &seeding.options(Some(proofs), super::worker::command()), cancel)?;
    let (verdict, text) = (findings.report.verdict, faults::gaps(&findings.report));
    Ok(answer(console, findings, verdict, &text))
}
