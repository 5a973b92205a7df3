//! `setup` and `teardown`.

use super::Draft;
use super::codes::BAD_PHASE;
use super::heading::is_heading;
use crate::builder::Builder;
use crate::report::{duplicate, error};
use ironbird_diagnostic::Span;
use ironbird_ir::scenario::Phase;
use ironbird_syntax::ast::{Step, StepKind};

/// The phase to which a step of a scenario belongs, and its own steps if it is a block.
fn phase_of(step: &Step) -> (Phase, Option<&[Step]>) {
    match &step.kind {
        StepKind::Setup(steps) => (Phase::Setup, Some(steps)),
        StepKind::Teardown(steps) => (Phase::Teardown, Some(steps)),
        _ => (Phase::Body, None),
    }
}

impl<'a> Builder<'a> {
    /// All the steps of a scenario, whether it is the draft's own or a called one.
    pub(super) fn phases(&mut self, steps: &[&'a Step], draft: &mut Draft<'a>) {
        let mut latest: Option<(Phase, Span)> = None;
        for &step in steps {
            let (phase, block) = phase_of(step);
            if !is_heading(step) {
                self.check_order(latest, phase, step.span);
                latest = Some((phase, step.span));
            }
            draft.position.phase = phase;
            match block {
                Some(block) => self.phase_block(block, draft),
                None => self.add_step(step, draft),
            }
        }
    }

    fn check_order(&mut self, latest: Option<(Phase, Span)>, phase: Phase, span: Span) {
        let diagnostic = match latest {
            Some((before, first)) if before == phase && phase != Phase::Body => {
                duplicate(format_args!("`{}`", phase.name()), span, first)
            }
            Some((Phase::Teardown, teardown)) => error(BAD_PHASE, span, "nothing runs after the teardown")
                .related(teardown, "move this to the end of the scenario"),
            Some((_, earlier)) if phase == Phase::Setup => {
                error(BAD_PHASE, span, "the setup comes first").related(earlier, "this step stands before it")
            }
            _ => return,
        };
        self.complain(diagnostic);
    }

    fn phase_block(&mut self, steps: &'a [Step], draft: &mut Draft<'a>) {
        draft.scenario.is_structured = true;
        for step in steps {
            if is_heading(step) || phase_of(step).1.is_some() {
                let message = format!("this cannot stand in a `{}`", draft.position.phase.name());
                self.complain(error(BAD_PHASE, step.span, message).hint("write it directly in the scenario"));
                draft.incomplete = true;
            } else {
                self.add_step(step, draft);
            }
        }
    }
}
