use crate::arguments::wall_time;
use crate::report::faults;
use crate::seeding::{Proofs, Seeding, answer};
use crate::{Console, Exit};
use ironbird_project::{Refusal, StudyOptions, study};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// Compare the faults that each criterion's tests find with those that random tests find
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    seeding: Seeding,
    #[command(flatten)]
    proofs: Proofs,
    /// Study a suite for these criteria; may be repeated [default: one for each criterion]
    #[arg(long, value_name = "CRITERIA")]
    cover: Vec<String>,
    /// How many suites of each kind, each with its own seed
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=1000))]
    seeds: u64,
    /// The wall time for generating one suite
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = wall_time)]
    suite_budget: Duration,
    /// Also run each generated suite in SIL, for the coverage of the C parts
    #[arg(long)]
    code: bool,
    /// Plot faults found against suite size, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

pub fn execute(arguments: Arguments, console: &Console, cancel: &AtomicBool) -> Result<Exit, Refusal> {
    let Arguments { seeding, proofs, cover, seeds, suite_budget, code, plot } = arguments;
    let options = seeding.options(Some(proofs), super::worker::command());
    let design = StudyOptions { suites: cover, seeds, generation: suite_budget, covers_code: code, plot };
    let findings = study(&seeding.project.path, &options, &design, cancel)?;
    let (verdict, text) = (findings.report.verdict, faults::studied(&findings.report));
    Ok(answer(console, findings, verdict, &text))
}
