use crate::arguments::Outputs;
use crate::console::Console;
use crate::exit::Exit;
use crate::report::stored;
use ironbird_project::{Refusal, StoredRun};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

/// Join the packs of a run's shards, and judge the whole
#[derive(clap::Args)]
pub struct Arguments {
    /// The pack of each shard, in any order
    #[arg(value_name = "PACK", required = true)]
    packs: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn execute(arguments: Arguments, console: &Console, _: &AtomicBool) -> Result<Exit, Refusal> {
    let run = StoredRun::merge(&arguments.packs, &[])?;
    arguments.outputs.open(&arguments.packs)?.write(&run)?;
    Ok(stored::conclude(console, &run, run.record.result.verdict.into()))
}
