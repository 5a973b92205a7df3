//! Each case's inputs as CSV, for a rig to play. A case is run to get them, since they may wait on the system.

use crate::explore::codes::NOT_EXPORTABLE;
use crate::output::{OutputFile, unwritable};
use crate::refusal::aborted;
use crate::run::{protect_sources, runner_options};
use crate::scratch::Scratch;
use crate::snapshot::shown;
use crate::{Refusal, RunOptions, Suite};
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::lower::Demands;
use ironbird_ir::outcome::{Outcome, StepStatus, Verdict};
use ironbird_ir::scenario::{Action, Instruction, Scenario};
use ironbird_runner::{Options, TraceFormat, run_again, trace_name};
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

/// A system is compiled once for so many cases, whose traces then wait in the temporary folder.
const CASES_AT_ONCE: u64 = 64;

impl Suite {
    /// Writes a file for each case until `cancel` is set, and gives their paths.
    pub fn export_stimuli(
        &self,
        folder: &Path,
        running: &RunOptions,
        cancel: &AtomicBool,
    ) -> Result<Vec<String>, Refusal> {
        self.require_no_draft()?;
        self.require_few_cases()?;
        let refuse = |scenario: &Scenario, why: &str| {
            let message = format!("the stimuli of `{}` cannot be exported: {why}", scenario.name);
            self.refusal(vec![Diagnostic::error(NOT_EXPORTABLE, message).at(scenario.span)])
        };
        let injects = |one: &&Scenario| {
            let demands = Demands::of(&self.plan.models[one.model], [*one]);
            !(demands.injected.is_empty() && demands.faults.is_empty())
        };
        if let Some(scenario) = self.plan.scenarios.iter().find(injects) {
            return Err(refuse(scenario, "it injects a value or a fault"));
        }
        let halts = |step: &Instruction| matches!(step.action, Action::Stop { .. } | Action::Reset { .. });
        if let Some(scenario) = self.plan.scenarios.iter().find(|one| one.instructions.iter().any(halts)) {
            return Err(refuse(scenario, "it stops or resets a part"));
        }
        let (scratch, cases, mut files) = (Scratch::new().map_err(aborted)?, self.plan.cases(), Vec::new());
        let (traces, trace_format) = (Some(scratch.path().into()), TraceFormat::Stimuli);
        let options = Options { traces, trace_format, ..runner_options(running) };
        let mut outcomes = Vec::new().into_iter();
        for index in 0..cases.count() {
            if outcomes.len() == 0 {
                let batch = Vec::from_iter(index..cases.count().min(index + CASES_AT_ONCE));
                let ran = run_again(&self.plan, &batch, &options, &|| cancel.load(Ordering::Relaxed));
                outcomes = ran.map_err(aborted)?.into_iter();
            }
            let Some(outcome) = outcomes.next() else { break };
            let (case, scenario) = (cases.get(index), &self.plan.scenarios[cases.get(index).scenario]);
            let model = &self.plan.models[scenario.model];
            let name = scenario.case_name(model, case.number);
            if is_cut_short(&outcome) {
                return Err(refuse(scenario, &format!("`{name}` stops early; `ironbird run` shows why")));
            }
            let name = trace_name(index, &name);
            let (trace, path) = (scratch.path().join(&name), folder.join(&name));
            protect_sources(&path, self.input_paths())?;
            let copied = copy(&trace, &path).and_then(|()| fs::remove_file(trace));
            copied.map_err(|error| unwritable(&path, &error))?;
            files.push(shown(&path));
        }
        Ok(files)
    }
}

fn is_cut_short(outcome: &Outcome) -> bool {
    matches!(outcome.verdict, Verdict::Error | Verdict::Cancelled | Verdict::NotRun)
        || outcome.flight.iter().any(|log| log.is_overdue())
        || outcome
            .steps
            .iter()
            .any(|step| matches!(step.status, StepStatus::TimedOut | StepStatus::Unmet | StepStatus::Skipped))
}

fn copy(trace: &Path, path: &Path) -> io::Result<()> {
    let mut file = OutputFile::open(path)?;
    io::copy(&mut File::open(trace)?, &mut file)?;
    file.commit()
}
