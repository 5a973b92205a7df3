use crate::console::Console;
use crate::exit::Exit;
use ironbird_project::{Refusal, Worker, serve_search, serve_worker};
use std::io::{self, Write};
use std::sync::atomic::AtomicBool;

/// Run foreign code for another ironbird process
#[derive(clap::Args)]
pub struct Arguments {
    /// Search for tests, in place of running cases
    #[arg(long)]
    search: bool,
}

pub fn execute(arguments: Arguments, _: &Console, _: &AtomicBool) -> Result<Exit, Refusal> {
    let Err(error) = (if arguments.search { serve_search() } else { serve_worker() }) else { return Ok(Exit::Passed) };
    let _ = writeln!(io::stderr(), "ironbird worker: {error}");
    Ok(Exit::Error)
}

/// How to start this command.
pub fn command() -> Worker {
    (std::env::current_exe().unwrap_or_else(|_| "ironbird".into()), vec!["worker".into()])
}

pub fn search_command() -> Worker {
    (command().0, vec!["worker".into(), "--search".into()])
}
