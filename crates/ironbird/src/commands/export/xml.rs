use super::missions::Destination;
use crate::{Console, Exit};
use ironbird_project::{MissionFormat, Refusal};
use std::sync::atomic::AtomicBool;

/// Write each mission as XML, which `import` reads back
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    destination: Destination,
}

pub fn execute(arguments: Arguments, console: &Console, _: &AtomicBool) -> Result<Exit, Refusal> {
    arguments.destination.export(MissionFormat::Xml, console)
}
