//! In which phase and under which calls a step stood, and what a case left undone, in words.

use crate::place::Place;
use crate::{CaseRun, counted, printable};
use ironbird_ir::outcome::{Cause, StepOutcome, StepStatus};
use ironbird_ir::scenario::{Instruction, Phase};
use std::collections::BTreeSet;

impl CaseRun<'_> {
    pub(crate) fn instruction(&self, step: &StepOutcome) -> &Instruction {
        &self.scenario().instructions[step.instruction as usize]
    }

    /// What follows the moment in a headline, as in `check failed at tick 3 (30 ms), in the setup`.
    pub(crate) fn in_phase(&self, step: &StepOutcome) -> String {
        let (scenario, position) = (self.scenario(), self.instruction(step).position);
        if scenario.is_structured { format!(", in the {}", scenario.own_phase(position).name()) } else { String::new() }
    }

    /// A line for each call that led to a step, innermost first.
    pub(crate) fn explain_calls(&self, step: &StepOutcome, lines: &mut Vec<String>) {
        for (call, phase) in self.scenario().calls_to(self.instruction(step).position) {
            let Place { file, line, column, source } = Place::with_own_text(self.run.sources, call.span);
            let (phase, callee) = (phase.name(), &call.scenario);
            let text = format!("  in the {phase} of \"{callee}\", from {file}:{line}:{column}: {source}");
            lines.push(printable(&text).to_string());
        }
    }

    /// Says how many steps of each phase did not run. The teardown of a call that had begun counts as teardown.
    pub(crate) fn skipped_steps(&self) -> Option<String> {
        let scenario = self.scenario();
        let is_lost =
            self.outcome.fault.as_ref().is_some_and(|fault| matches!(fault.cause, Cause::Crash | Cause::Timeout));
        let has_teardown = || scenario.instructions.iter().any(|step| step.position.phase == Phase::Teardown);
        if is_lost && self.outcome.steps.is_empty() && has_teardown() {
            return Some(
                "the teardown did not run to its end: the case's process was lost, and its steps with it".into(),
            );
        }
        let mut counts = [Phase::Setup, Phase::Body, Phase::Teardown].map(|phase| (phase, 0));
        let positions = |is_skipped: bool| {
            let steps =
                self.outcome.steps.iter().filter(move |step| (step.status == StepStatus::Skipped) == is_skipped);
            steps.map(|step| self.instruction(step).position)
        };
        let begun: BTreeSet<_> = positions(false).flat_map(|at| scenario.outwards(at)).map(|at| at.call).collect();
        for position in positions(true) {
            let is_owed = scenario.outwards(position).any(|at| at.phase == Phase::Teardown && begun.contains(&at.call));
            counts[if is_owed { Phase::Teardown } else { scenario.own_phase(position) } as usize].1 += 1;
        }
        let skipped = counts.into_iter().filter(|&(_, count)| count > 0);
        let parts: Vec<_> = skipped.map(|(phase, count)| counted(count, &format!("{} step", phase.name()))).collect();
        (!parts.is_empty()).then(|| format!("not run: {}", parts.join(", ")))
    }
}
