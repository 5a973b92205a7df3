use crate::arguments::{Cases, Outputs, wall_time};
use crate::console::Console;
use crate::exit::Exit;
use crate::report::{Report, stored};
use ironbird_evidence::record::Shard;
use ironbird_evidence::{JsonSink, Sink};
use ironbird_project::{Backend, Baseline, FrameLogs, Refusal, RunOptions, SlurmOptions, Suite};
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// Run scenarios and judge them
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    cases: Cases,
    #[command(flatten)]
    outputs: Outputs,
    /// Write a CSV trace of each case into this folder
    #[arg(long, value_name = "DIR")]
    trace: Option<PathBuf>,
    /// Write each case's CAN frames into this folder, a log for each bus
    #[arg(long, value_name = "DIR")]
    frames: Option<PathBuf>,
    /// How those logs are written
    #[arg(long, value_name = "FORMAT", requires = "frames", default_value = "candump", value_parser = ["candump", "asc"])]
    frames_format: String,
    /// Keep each case's outputs in this folder, to hold later runs against
    #[arg(long, value_name = "DIR", conflicts_with = "baseline")]
    record_baseline: Option<PathBuf>,
    /// Fail a case whose outputs differ from those recorded in this folder
    #[arg(long, value_name = "DIR")]
    baseline: Option<PathBuf>,
    /// Do not keep this run in the project's history
    #[arg(long)]
    no_history: bool,
    /// Run the I-th of N equal parts of the cases; `merge` joins their packs
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run the cases as a Slurm job array, and wait for it
    #[arg(long, conflicts_with = "shard")]
    slurm: bool,
    /// How many tasks the array has [default: one for each case, and at most 100]
    #[arg(long, value_name = "N", requires = "slurm", value_parser = clap::value_parser!(u32).range(1..=Shard::MOST.into()))]
    shards: Option<u32>,
    /// Give sbatch this option, as in --sbatch=--time=2:00:00; may be repeated
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// Run again what a pack's request.json describes, on the same files
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scenarios", "campaigns",
        "missions", "classes", "categories", "min_frequency", "verifies", "order",
        "coverage", "profile", "timeout", "seed", "interpret", "robustness"])]
    request: Option<PathBuf>,
    /// How many cases run at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
    /// The wall time that one case may take
    #[arg(long, value_name = "TIME", default_value = "10min", value_parser = wall_time)]
    timeout: Duration,
    /// The seed from which each case gets its own
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Work out each requirement's margin, which never decides a verdict
    #[arg(long)]
    robustness: bool,
    /// Use the reference interpreter, which is slow, in place of native code
    #[arg(long)]
    interpret: bool,
}

pub fn execute(arguments: Arguments, console: &Console, cancel: &AtomicBool) -> Result<Exit, Refusal> {
    let mut report = Report::new(console);
    let mut options = RunOptions {
        backend: if arguments.interpret { Backend::Interpreter } else { Backend::Jit },
        jobs: arguments.jobs.and_then(|jobs| NonZeroUsize::new(jobs.into())),
        timeout: arguments.timeout,
        seed: arguments.seed,
        junit: arguments.outputs.junit,
        traces: arguments.trace,
        frames: arguments.frames.map(|folder| FrameLogs { folder, is_asc: arguments.frames_format == "asc" }),
        evidence: arguments.outputs.evidence,
        history: !arguments.no_history,
        shard: arguments.shard,
        robustness: arguments.robustness,
        baseline: arguments.baseline.map(Baseline::Check).or(arguments.record_baseline.map(Baseline::Record)),
        worker: super::worker::command(),
    };
    let suite = match &arguments.request {
        Some(request) => Suite::load_request(request, arguments.cases.path.as_deref(), &mut options)?,
        None => arguments.cases.load_with_buses(options.frames.is_some())?,
    };
    console.diagnose(&suite.sources, &suite.warnings);
    if arguments.slurm {
        let slurm = SlurmOptions { shards: arguments.shards, sbatch: arguments.sbatch };
        return run_on_slurm(&suite, &options, &slurm, console, cancel);
    }
    let mut json = console.json.then(|| JsonSink::new(io::stdout()));
    let mut sinks: Vec<(&str, &mut dyn Sink)> = vec![("standard output", &mut report)];
    sinks.extend(json.as_mut().map(|json| ("standard output", json as &mut dyn Sink)));
    let summary = suite.run(&options, cancel, &mut sinks)?;
    console.diagnose(&suite.sources, &summary.warnings);
    console.diagnose(&suite.sources, &summary.errors);
    Ok(summary.verdict().into())
}

fn run_on_slurm(
    suite: &Suite,
    options: &RunOptions,
    slurm: &SlurmOptions,
    console: &Console,
    cancel: &AtomicBool,
) -> Result<Exit, Refusal> {
    let done =
        suite.run_on_slurm(options, slurm, cancel, &|what| drop(writeln!(io::stderr(), "   Submitted {what}")))?;
    let exit = stored::conclude(console, &done.run, done.run.record.result.verdict.into());
    console.diagnose(&suite.sources, &done.diagnostics);
    Ok(exit)
}
