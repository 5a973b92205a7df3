//! The command line: a thin layer over `ironbird-project`.

mod arguments;
mod commands;
mod console;
mod exit;
mod interrupt;
mod prompt;
mod purposes;
mod report;
mod seeding;

use clap::Parser;
use clap::error::ErrorKind;
use commands::Command;
use console::Console;
use exit::Exit;
use ironbird_diagnostic::Diagnostic;
use ironbird_project::codes;
use std::process::ExitCode;

/// Runs scenarios against models of control systems and FMUs, and judges them.
#[derive(Parser)]
#[command(name = "ironbird", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON document on standard output
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

fn main() -> ExitCode {
    ironbird_project::keep_freed_memory();
    let exit = match Cli::try_parse() {
        Ok(Cli { command, json }) => {
            let is_worker = matches!(command, Command::Worker(_));
            interrupt::supervise(!is_worker, move |cancel| {
                let console = Console::new(json);
                command.execute(&console, cancel).unwrap_or_else(|refusal| console.refuse(&refusal))
            })
        }
        Err(error) => answer_usage(&error),
    };
    ExitCode::from(exit as u8)
}

/// Prints help, or gives a mistake in the command line its code.
fn answer_usage(error: &clap::Error) -> Exit {
    if !error.use_stderr() || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        let _ = error.print();
        return if error.use_stderr() { Exit::Invalid } else { Exit::Passed };
    }
    let text = error.to_string();
    let text = text.trim_start_matches("error: ").trim_end();
    let (message, advice) = text.split_once("\n\n").unwrap_or((text, "try `--help`"));
    let advice = advice.trim_start().trim_start_matches("tip: ").replace("\n\n", "\n");
    let json = std::env::args_os().any(|argument| argument == "--json");
    Console::new(json).refuse(&Diagnostic::error(codes::USAGE, message).hint(advice).into())
}
