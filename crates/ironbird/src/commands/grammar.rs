use crate::{Console, Exit};
use ironbird_project::Refusal;
use std::sync::atomic::AtomicBool;

/// Print a TextMate grammar, with which an editor highlights .ib files
#[derive(clap::Args)]
pub struct Arguments {}

pub fn execute(_: Arguments, console: &Console, _: &AtomicBool) -> Result<Exit, Refusal> {
    Ok(console.print(include_str!("../../ironbird.tmLanguage.json").into()))
}
