use crate::arguments::Cases;
use crate::console::{Console, write_lines};
use crate::exit::Exit;
use ironbird_evidence::{printable, write_listing};
use ironbird_project::{Refusal, Suite};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

/// Show the cases that `run` would run
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    cases: Cases,
}

pub fn execute(arguments: Arguments, console: &Console, cancel: &AtomicBool) -> Result<Exit, Refusal> {
    let Suite { plan, campaigns, sources, warnings, .. } = &arguments.cases.load()?;
    console.diagnose(sources, warnings);
    let cases = plan.cases();
    let indices = (0..cases.count()).take_while(|_| !cancel.load(Ordering::Relaxed));
    let written = if console.json {
        write_listing(io::stdout().lock(), plan, indices, campaigns, sources, warnings)
    } else {
        write_lines(indices.map(|index| {
            let case = cases.get(index);
            let scenario = &plan.scenarios[case.scenario];
            printable(&scenario.case_name(&plan.models[scenario.model], case.number)).into_owned()
        }))
    };
    Ok(console.conclude(written, if cancel.load(Ordering::Relaxed) { Exit::Cancelled } else { Exit::Passed }))
}
