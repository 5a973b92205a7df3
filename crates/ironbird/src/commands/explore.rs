use crate::arguments::{Cases, wall_time};
use crate::console::{Answer, Console};
use crate::exit::Exit;
use ironbird_evidence::explored::Exploration;
use ironbird_evidence::{counted, printable};
use ironbird_project::explore::{Explore, Method, Strategy};
use ironbird_project::{Refusal, RunOptions};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// Search open parameters for a violation, and save it as a scenario
#[derive(clap::Args)]
#[command(mut_arg("coverage", |coverage| coverage.hide(true)))]
#[command(mut_arg("profile", |profile| profile.help("How the system's parts run: mil or sil [default: mil]")))]
pub struct Arguments {
    #[command(flatten)]
    cases: Cases,
    /// How values are chosen
    #[arg(long, value_enum, default_value_t = Choice::Search)]
    method: Choice,
    /// The most simulations for each case
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    simulations: u64,
    /// How many values each parameter takes [default: 5 for pairwise; for a grid, as many as fit]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=1_000_000))]
    levels: Option<u32>,
    /// The seed of the search
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The wall time that one simulation may take
    #[arg(long, value_name = "TIME", default_value = "10min", value_parser = wall_time)]
    timeout: Duration,
    /// Show what is found, and write nothing
    #[arg(long)]
    no_save: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Choice {
    /// Coarse and extreme values, then CMA-ES on the requirements' margins
    Search,
    /// Every combination of evenly spaced values
    Grid,
    /// One value in each of as many equal parts of a range as there are simulations
    LatinHypercube,
    /// Every pair of evenly spaced values of two parameters
    Pairwise,
    /// Independent random values
    Uniform,
}

pub fn execute(arguments: Arguments, console: &Console, cancel: &AtomicBool) -> Result<Exit, Refusal> {
    let Arguments { cases, method, simulations: budget, levels, seed, timeout, no_save } = arguments;
    let method = match method {
        Choice::Search => Method::Search,
        Choice::Grid => Method::Grid,
        Choice::LatinHypercube => Method::LatinHypercube,
        Choice::Pairwise => Method::Pairwise,
        Choice::Uniform => Method::Uniform,
    };
    let (suite, running) = (cases.load()?, RunOptions::new(super::worker::command(), timeout));
    let strategy = Strategy { method, budget, levels, seed };
    let body = suite.explore(&Explore { strategy, saves: !no_save, running, cancel })?;
    let mut lines: Vec<String> = body.scenarios.iter().flat_map(describe).collect();
    if lines.is_empty() {
        lines.push("No selected scenario has an `open` parameter, so nothing was explored.".into());
    }
    lines.extend(body.untested.iter().map(|id| format!("No scenario tested \"{id}\".")));
    let exit = body.verdict.into();
    Ok(console.answer(Answer { body, lines, sources: &suite.sources, diagnostics: &suite.warnings, exit }))
}

fn describe(explored: &Exploration) -> Vec<String> {
    let (word, count) = (explored.verdict.word(), counted(explored.simulations, "simulation"));
    let mut details: Vec<String> = explored.reason.iter().flat_map(|reason| reason.lines()).map(Into::into).collect();
    if explored.rejected > 0 {
        details.push(format!("{} rejected by the system's `require` or `assume`", explored.rejected));
    }
    if let Some(finding) = &explored.finding {
        details.extend(finding.values.iter().map(|(name, value)| format!("{name} = {value}")));
        details.extend(finding.explanation.iter().cloned());
        details.extend(finding.file.iter().map(|file| format!("saved as \"{}\" in {file}", finding.scenario)));
    } else {
        details.extend(explored.margins.iter().map(|(id, margin)| format!("least margin of \"{id}\": {margin}")));
        details.extend(explored.untested.iter().map(|id| format!("no simulation tested \"{id}\"")));
    }
    let head = format!("{}: {word} after {count}", explored.name);
    let lines = [head].into_iter().chain(details.iter().map(|line| format!("  {line}")));
    lines.map(|line| printable(&line).into_owned()).collect()
}
