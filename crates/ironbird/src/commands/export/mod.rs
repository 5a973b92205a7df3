//! One file for each format, with its `Arguments` and its `execute`.

mod c;
mod chart;
mod missions;
mod scxml;
mod stimuli;
mod ttcn3;
mod xml;

use crate::{Console, Exit};
use ironbird_project::Refusal;
use std::sync::atomic::AtomicBool;

/// Write a project in another tool's format
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    format: Command,
}

commands! {
    C => c,
    Chart => chart,
    Scxml => scxml,
    Stimuli => stimuli,
    Xml => xml,
    Ttcn3 => ttcn3,
}

pub fn execute(arguments: Arguments, console: &Console, cancel: &AtomicBool) -> Result<Exit, Refusal> {
    arguments.format.execute(console, cancel)
}
