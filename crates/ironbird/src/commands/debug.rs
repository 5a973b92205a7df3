use crate::arguments::{Project, wall_time};
use crate::console::Console;
use crate::exit::Exit;
use ironbird_project::debug::Debugger;
use ironbird_project::{Backend, Refusal, RunOptions, Selection, Snapshot};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Step through one case, with commands from the terminal or a pipe
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    project: Project,
    /// The case's name as `list` shows it, or its number from 1 [default: the only one]
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Choose among this scenario's cases
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// Choose among this campaign's cases
    #[arg(long, value_name = "NAME")]
    campaign: Option<String>,
    /// Choose among this mission's cases
    #[arg(long, value_name = "NAME")]
    mission: Option<String>,
    /// How the system's parts run: mil or sil [default: mil]
    #[arg(long)]
    profile: Option<String>,
    /// The seed of the run that is to be repeated
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The wall time after which foreign code counts as hung
    #[arg(long, value_name = "TIME", default_value = "10min", value_parser = wall_time)]
    timeout: Duration,
    /// Use the reference interpreter, which is slow, in place of native code
    #[arg(long)]
    interpret: bool,
}

pub fn execute(arguments: Arguments, console: &Console, cancel: &AtomicBool) -> Result<Exit, Refusal> {
    let Arguments { project, case, scenario, campaign, mission, profile, seed, timeout, interpret } = arguments;
    let [scenarios, campaigns, missions] = [scenario, campaign, mission].map(Vec::from_iter);
    let selection = Selection { scenarios, campaigns, missions, profile, ..Selection::default() };
    let backend = if interpret { Backend::Interpreter } else { Backend::Jit };
    let options = RunOptions { backend, seed, ..RunOptions::new(super::worker::command(), timeout) };
    let (snapshot, should_stop) = (Snapshot::read(&project.path)?, || cancel.load(Ordering::Relaxed));
    let debugger = Debugger::start(snapshot, &selection, &case.unwrap_or_default(), &options, &should_stop)?;
    Ok(crate::prompt::converse(debugger, console, cancel))
}
