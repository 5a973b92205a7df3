use super::missions::Destination;
use crate::{Console, Exit};
use ironbird_project::{MissionFormat, Refusal};
use std::sync::atomic::AtomicBool;

/// Draw each mission's chart on a page, with its paths as tables
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    destination: Destination,
}

pub fn execute(arguments: Arguments, console: &Console, _: &AtomicBool) -> Result<Exit, Refusal> {
    arguments.destination.export(MissionFormat::Chart, console)
}
