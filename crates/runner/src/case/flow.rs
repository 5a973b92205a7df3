//! Which instruction comes next: the following one, or after a halt those of the teardowns that are owed.

use super::{Execution, Halt};
use ironbird_ir::outcome::{Cause, Fault, StepStatus};
use ironbird_ir::scenario::{Phase, Position, Scenario};
use std::collections::BTreeSet;

#[derive(Clone, Default)]
pub(super) struct Flow {
    /// The instruction being carried out.
    pub counter: usize,
    /// The calls that were under way at a halt, and None for the scenario itself. Only their teardowns still run.
    abandoned: BTreeSet<Option<u32>>,
    /// Nothing more can run.
    is_ended: bool,
    pub is_cancelled: bool,
    /// The first.
    pub fault: Option<Fault>,
}

impl Flow {
    pub fn is_cut_short(&self) -> bool {
        self.is_ended || !self.abandoned.is_empty()
    }

    pub fn end(&mut self) {
        self.is_ended = true;
    }

    pub fn fail_to_begin(&mut self, fault: Fault) {
        (self.is_ended, self.fault) = (true, Some(fault));
    }

    fn halt(&mut self, halt: Halt, scenario: &Scenario, at: Position) {
        self.abandoned.extend(scenario.outwards(at).map(|position| position.call));
        match halt {
            Halt::Fault(fault) => {
                // These can be the step's own, and then the system is as sound as before it.
                let is_of_step = matches!(fault.cause, Cause::Arithmetic | Cause::Range | Cause::Constraint);
                self.is_ended |= !is_of_step || self.fault.is_some();
                self.fault.get_or_insert(fault);
            }
            Halt::Cancelled => (self.is_ended, self.is_cancelled) = (true, true),
            Halt::GaveUp | Halt::Paused => {}
        }
    }

    /// A call that has not begun owes no teardown, so the nearest abandoned one decides.
    fn skips(&self, scenario: &Scenario, position: Position) -> bool {
        let nearest = || scenario.outwards(position).find(|at| self.abandoned.contains(&at.call));
        self.is_ended || nearest().is_some_and(|at| at.phase != Phase::Teardown)
    }
}

impl Execution<'_, '_> {
    /// Leaves the present instruction, which ended so.
    pub(super) fn move_on(&mut self, result: Result<(), Halt>) {
        let position = self.instruction().map(|instruction| instruction.position).unwrap_or_default();
        let halt = result.err().or_else(|| self.has_failed_setup(position).then_some(Halt::GaveUp));
        if let Some(halt) = halt {
            if self.scenario.is_structured && matches!(halt, Halt::Fault(_) | Halt::Cancelled) {
                self.record_with(StepStatus::Interrupted, Vec::new());
            }
            self.flow.halt(halt, self.scenario, position);
        }
        self.flow.counter += 1;
        self.pass_over_skipped();
    }

    fn has_failed_setup(&self, position: Position) -> bool {
        let own = self.steps.last().filter(|step| step.instruction as usize == self.flow.counter);
        own.is_some_and(|step| step.status.is_failure())
            && self.scenario.outwards(position).any(|at| at.phase == Phase::Setup)
    }

    pub(super) fn pass_over_skipped(&mut self) {
        while self.flow.is_cut_short()
            && self.instruction().is_some_and(|instruction| self.flow.skips(self.scenario, instruction.position))
        {
            if self.scenario.is_structured {
                self.record_with(StepStatus::Skipped, Vec::new());
            }
            self.flow.counter += 1;
        }
    }
}
