use crate::{Cli, Console, Exit};
use clap::CommandFactory;
use ironbird_project::Refusal;
use std::sync::atomic::AtomicBool;

/// Print a script that completes ironbird's commands and options in a shell
#[derive(clap::Args)]
pub struct Arguments {
    shell: clap_complete::Shell,
}

pub fn execute(arguments: Arguments, console: &Console, _: &AtomicBool) -> Result<Exit, Refusal> {
    // The generators would offer hidden commands too.
    let whole = Cli::command();
    let shown = whole.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let command = clap::Command::new("ironbird").version(env!("CARGO_PKG_VERSION"));
    let mut script = Vec::new();
    let mut command = command.args(whole.get_arguments().cloned()).subcommands(shown);
    clap_complete::generate(arguments.shell, &mut command, "ironbird", &mut script);
    Ok(console.print(String::from_utf8_lossy(&script).into()))
}
