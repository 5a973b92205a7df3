use crate::arguments::{Project, wall_time};
use crate::console::{Answer, Console};
use crate::exit::Exit;
use crate::purposes::Purposes;
use crate::report::generation;
use ironbird_project::{GenerateOptions, Generation, Refusal, generate, generate_for_purposes};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

/// Make tests for goals or coverage criteria, and prove the rest unreachable
#[derive(clap::Args)]
#[command(mut_group("Purposes", |group| group.conflicts_with_all(["cover", "fresh", "dwell", "rate", "proofs"])))]
pub struct Arguments {
    #[command(flatten)]
    project: Project,
    /// Cover these criteria, such as `transition,mcdc,ufc`, in place of the goals
    #[arg(long, value_name = "CRITERIA")]
    cover: Vec<String>,
    /// The wall time for finding tests and proofs
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = wall_time)]
    budget: Duration,
    /// The seed of the search
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The folder for the tests [default: `generated` in the project]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Discard the generated tests that nobody has edited, in place of adding to them
    #[arg(long)]
    fresh: bool,
    /// The least time between two changes of an input, or of any; may be repeated
    #[arg(long, value_name = "[INPUT=]TIME", value_parser = dwell)]
    dwell: Vec<(Option<String>, Duration)>,
    /// The most that an input changes in a second; may be repeated
    #[arg(long, value_name = "INPUT=NUMBER", value_parser = rate)]
    rate: Vec<(String, f64)>,
    /// Write each proof into this folder as SMT-LIB, for a second solver
    #[arg(long, value_name = "DIR")]
    proofs: Option<PathBuf>,
    #[command(flatten)]
    purposes: Purposes,
}

pub fn execute(arguments: Arguments, console: &Console, cancel: &AtomicBool) -> Result<Exit, Refusal> {
    let Arguments { project, cover, budget, seed, out, fresh, dwell, rate, proofs, purposes } = arguments;
    let (worker, searcher, began) = (super::worker::command(), super::worker::search_command(), Instant::now());
    let options = GenerateOptions {
        criteria: cover,
        out,
        budget,
        seed,
        dwells: dwell,
        rates: rate,
        fresh,
        proofs,
        worker,
        searcher,
        progress: Default::default(),
    };
    let Generation { report, sources, diagnostics } = match purposes.purpose[..] {
        [] => generate(&project.path, &options, cancel)?,
        _ => generate_for_purposes(&project.path, &purposes.options(options.out, false))?,
    };
    let (lines, exit) = (generation::lines(&report, began.elapsed()), report.verdict.into());
    Ok(console.answer(Answer { body: report, lines, sources: &sources, diagnostics: &diagnostics, exit }))
}

fn dwell(text: &str) -> Result<(Option<String>, Duration), &'static str> {
    let (input, time) = text.rsplit_once('=').map_or((None, text), |(input, time)| (Some(input.trim().into()), time));
    // To the microsecond, so that 0.1 s is not a nanosecond more than ten ticks of 10 ms.
    Ok((input, Duration::from_micros((wall_time(time)?.as_secs_f64() * 1e6).round() as u64)))
}

fn rate(text: &str) -> Result<(String, f64), &'static str> {
    match text.rsplit_once('=').map(|(input, rate)| (input.trim(), rate.trim().parse::<f64>())) {
        Some((input, Ok(rate))) if rate > 0.0 && rate.is_finite() => Ok((input.into(), rate)),
        _ => Err("write an input and a positive number, as in `speed=2.5`"),
    }
}
