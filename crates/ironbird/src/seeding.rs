//! The arguments of the commands that seed faults.

use crate::arguments::{Project, wall_time};
use crate::console::{Answer, Console};
use crate::exit::Exit;
use ironbird_evidence::RunVerdict;
use ironbird_project::{FaultOptions, Findings, Worker};
use serde::Serialize;
use std::num::NonZeroUsize;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Seeding {
    #[command(flatten)]
    pub project: Project,
    /// Seed this many faults, drawn at random [default: all]
    #[arg(long, value_name = "N")]
    sample: Option<NonZeroUsize>,
    /// The seed of the sample and of search
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(clap::Args)]
pub struct Proofs {
    /// The wall time for proving survivors equivalent, or finding inputs that show them
    #[arg(long, value_name = "TIME", default_value = "2min", value_parser = wall_time)]
    budget: Duration,
    /// Leave the survivors as they are
    #[arg(long, conflicts_with = "budget")]
    no_proofs: bool,
}

impl Seeding {
    pub fn options(&self, proofs: Option<Proofs>, worker: Worker) -> FaultOptions {
        let budget = proofs.filter(|proofs| !proofs.no_proofs).map(|proofs| proofs.budget);
        FaultOptions { sample: self.sample, seed: self.seed, budget, worker }
    }
}

pub fn answer(console: &Console, findings: Findings<impl Serialize>, verdict: RunVerdict, text: &str) -> Exit {
    let (Findings { report, sources, diagnostics }, lines) = (findings, text.lines().map(String::from).collect());
    console.answer(Answer { body: report, lines, sources: &sources, diagnostics: &diagnostics, exit: verdict.into() })
}
