use crate::arguments::{Cases, wall_time};
use crate::console::Console;
use crate::exit::Exit;
use crate::report::Report;
use ironbird_evidence::{JsonSink, Sink};
use ironbird_project::{Backend, Refusal, RunOptions};
use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// Run scenarios and judge them
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    cases: Cases,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a CSV trace of each case into this folder
    #[arg(long, value_name = "DIR")]
    trace: Option<PathBuf>,
    /// How many cases run at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
    /// The wall time that one case may take
    #[arg(long, value_name = "TIME", default_value = "10min", value_parser = wall_time)]
    timeout: Duration,
    /// The seed from which each case gets its own
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Use the reference interpreter, which is slow, in place of native code
    #[arg(long)]
    interpret: bool,
}

pub fn execute(arguments: Arguments, console: &Console, cancel: &AtomicBool) -> Result<Exit, Refusal> {
    let mut report = Report::new(console);
    let options = RunOptions {
        backend: if arguments.interpret { Backend::Interpreter } else { Backend::Jit },
        jobs: arguments.jobs.and_then(|jobs| NonZeroUsize::new(jobs.into())),
        timeout: arguments.timeout,
        seed: arguments.seed,
        junit: arguments.junit,
        traces: arguments.trace,
        worker: super::worker::command(),
    };
    let suite = arguments.cases.load()?;
    console.diagnose(&suite.sources, &suite.warnings);
    let mut json = console.json.then(|| JsonSink::new(io::stdout()));
    let mut sinks: Vec<(&str, &mut dyn Sink)> = vec![("standard output", &mut report)];
    sinks.extend(json.as_mut().map(|json| ("standard output", json as &mut dyn Sink)));
    let summary = suite.run(&options, cancel, &mut sinks)?;
    console.diagnose(&suite.sources, &summary.errors);
    Ok(summary.verdict().into())
}
