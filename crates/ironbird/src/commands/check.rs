use crate::arguments::Cases;
use crate::console::{Answer, Console};
use crate::exit::Exit;
use ironbird_evidence::counted;
use ironbird_evidence::document::Checked;
use ironbird_project::Refusal;
use std::sync::atomic::AtomicBool;

/// Say whether a project is ready to run, without running it
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    cases: Cases,
}

pub fn execute(arguments: Arguments, console: &Console, _: &AtomicBool) -> Result<Exit, Refusal> {
    let suite = match arguments.cases.load() {
        Ok(suite) => suite,
        Err(refusal) => {
            let (Refusal { sources, diagnostics }, exit) = (&refusal, refusal.obstacle().into());
            return Ok(console.answer(Answer { body: Checked::default(), lines: vec![], sources, diagnostics, exit }));
        }
    };
    let (scenario_count, case_count) = (suite.plan.scenarios.len() as u64, suite.plan.cases().count());
    let (scenarios, cases) = (counted(scenario_count, "scenario"), counted(case_count, "case"));
    let lacks = suite.lacks();
    let ready = lacks.is_empty();
    Ok(console.answer(Answer {
        body: Checked { ready, scenario_count, case_count },
        lines: vec![format!("{}: {cases} in {scenarios}. Nothing was run.", if ready { "Ready" } else { "Draft" })],
        sources: &suite.sources,
        diagnostics: &[suite.warnings, suite.remarks, lacks].concat(),
        exit: if ready { Exit::Passed } else { Exit::Invalid },
    }))
}
