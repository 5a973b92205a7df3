//! The steps that speak of a whole scenario, wherever they stand.

use super::Draft;
use super::codes::NO_REASON;
use crate::builder::Builder;
use crate::codes::BAD_SWEEP;
use crate::report::{Checked, duplicate, error};
use ironbird_diagnostic::Sources;
use ironbird_ir::model::Type;
use ironbird_ir::scenario::Waiver;
use ironbird_syntax::ast::{self, Step, StepKind};

pub(super) fn is_heading(step: &Step) -> bool {
    use StepKind::{Fly, Helper, Measure, Open, Repeat, Sweep, SweepRows, Verifies, Waives};
    matches!(
        step.kind,
        Sweep { .. }
            | SweepRows(_)
            | Open { .. }
            | Fly(_)
            | Helper
            | Repeat(_)
            | Verifies(_)
            | Waives { .. }
            | Measure { .. }
    )
}

/// What a `sweep` or an `open` gives values.
pub(super) fn swept(step: &Step) -> Option<&ast::Target> {
    if let StepKind::Sweep { target, .. } | StepKind::Open { target, .. } = &step.kind { Some(target) } else { None }
}

/// The `given` sweeps and repeat, and then those of the `own` steps that they do not replace.
pub fn overridden<'a>(given: &[&'a Step], own: &'a [Step], sources: &Sources) -> Vec<&'a Step> {
    let subject = |step: &Step| match step.kind {
        StepKind::Repeat(_) => Some(""),
        _ => swept(step).map(|target| sources.text(target.span)),
    };
    let taken: Vec<_> = given.iter().filter_map(|step| subject(step)).collect();
    let kept = own.iter().filter(|step| subject(step).is_none_or(|subject| !taken.contains(&subject)));
    given.iter().copied().chain(kept).collect()
}

impl<'a> Builder<'a> {
    /// Sweeps are taken ahead of all steps, and flights after them.
    pub(super) fn heading(&mut self, step: &'a Step, draft: &mut Draft) -> Checked<()> {
        match &step.kind {
            StepKind::Verifies(ids) => self.verifies(ids, draft),
            StepKind::Waives { requirements, reason } => self.waives(requirements, reason, draft),
            StepKind::Measure { name, value } => self.measure(name, value, draft)?,
            StepKind::Repeat(count) => {
                if let Some(first) = draft.repeat.replace(step.span) {
                    return self.refuse(duplicate("`repeat`", step.span, first));
                }
                draft.scenario.repeats = match self.fixed(count, Type::Int, "the count of a `repeat`")? as i64 {
                    repeats @ 1.. => repeats as u64,
                    _ => return self.refuse(error(BAD_SWEEP, count.span, "a case runs at least once")),
                };
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn verifies(&mut self, ids: &[ast::Text], draft: &mut Draft) {
        self.check_links(ids);
        // A `fly` step may have added some.
        draft.verified.extend(draft.scenario.verifies[draft.verified.len()..].iter().cloned());
        for id in ids {
            if draft.verified.insert(id.value.clone()) {
                draft.scenario.verifies.push(id.value.clone());
            }
        }
    }

    fn waives(&mut self, ids: &[ast::Text], reason: &ast::Text, draft: &mut Draft) {
        self.check_links(ids);
        if reason.value.trim().is_empty() {
            let diagnostic = error(NO_REASON, reason.span, "this waiver gives no reason");
            self.complain(diagnostic.hint("say why the case may violate the requirement"));
        }
        let waiver = |id: &ast::Text| Waiver { requirement: id.value.clone(), reason: reason.value.clone() };
        draft.scenario.waives.extend(ids.iter().map(waiver));
    }
}
