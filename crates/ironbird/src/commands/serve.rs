use crate::arguments::Project;
use crate::console::{Answer, Console};
use crate::exit::Exit;
use ironbird_evidence::answers::Served;
use ironbird_project::Refusal;
use ironbird_workbench::{Options, Server};
use std::sync::atomic::AtomicBool;

/// Open the workbench for a browser, and the automation API
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    project: Project,
    /// The port on loopback; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 8642)]
    port: u16,
}

pub fn execute(arguments: Arguments, console: &Console, cancel: &AtomicBool) -> Result<Exit, Refusal> {
    let (worker, searcher) = (super::worker::command(), super::worker::search_command());
    // Not an option, since other users can read a command line.
    let token = std::env::var_os("IRONBIRD_TOKEN").map(|token| token.to_string_lossy().into());
    let server =
        Server::start(Options { project: arguments.project.path, port: arguments.port, token, worker, searcher })?;
    let (origin, token) = (server.origin(), server.token());
    let url = format!("{origin}/#token={token}");
    let exit = console.answer(Answer {
        lines: vec![format!("The workbench is at {url}"), "Ctrl-C stops it.".into()],
        body: Served { url, origin, token: token.into() },
        sources: &Default::default(),
        diagnostics: &[],
        exit: Exit::Passed,
    });
    if exit == Exit::Passed {
        server.wait(cancel);
    }
    Ok(exit)
}
