//! One file for each format, with its `Arguments` and its `execute`.

mod c;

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
}

pub fn execute(arguments: Arguments, console: &Console, cancel: &AtomicBool) -> Result<Exit, Refusal> {
    arguments.format.execute(console, cancel)
}
