use super::missions::{Destination, conclude};
use crate::arguments::wall_time;
use crate::{Console, Exit};
use ironbird_project::{Refusal, RunOptions};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Write each case's inputs as CSV, for a rig to play
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    destination: Destination,
    /// The wall time that one case may take
    #[arg(long, value_name = "TIME", default_value = "10min", value_parser = wall_time)]
    timeout: Duration,
    /// The seed from which each case gets its own
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub fn execute(arguments: Arguments, console: &Console, cancel: &AtomicBool) -> Result<Exit, Refusal> {
    let Arguments { destination: Destination { cases, out }, timeout, seed } = arguments;
    let (suite, running) = (cases.load()?, RunOptions::new(crate::commands::worker::command(), timeout));
    let files = suite.export_stimuli(&out, &RunOptions { seed, ..running }, cancel)?;
    let exit = conclude(&suite, files, "case", console);
    Ok(if cancel.load(Ordering::Relaxed) { Exit::Cancelled } else { exit })
}
