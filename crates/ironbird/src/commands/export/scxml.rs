use super::missions::Destination;
use crate::{Console, Exit};
use ironbird_project::{MissionFormat, Refusal};
use std::sync::atomic::AtomicBool;

/// Write each mission as an SCXML statechart
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    destination: Destination,
    /// Write a file for each case
    #[arg(long)]
    each: bool,
}

pub fn execute(arguments: Arguments, console: &Console, _: &AtomicBool) -> Result<Exit, Refusal> {
    arguments.destination.export(if arguments.each { MissionFormat::ScxmlCases } else { MissionFormat::Scxml }, console)
}
