//! Decision coverage, condition coverage, and MC/DC of both kinds.

use super::site::Site;
use super::survey::Decision;
use crate::decision::Condition;
use crate::probes::{Probes, only};
use crate::{Criterion, Purpose};
use ironbird_diagnostic::Span;
use ironbird_ir::model::ExprId;
use std::collections::BTreeSet;

/// The most pairs that are followed for one condition.
const MOST_PAIRS: u32 = 1024;

pub(super) fn instrument(probes: &mut Probes, site: &mut Site, criteria: &BTreeSet<Criterion>) {
    let decisions = std::mem::take(&mut site.decisions);
    for decision in &decisions {
        let mut cover = |criterion, span, when, value| {
            if criteria.contains(&criterion) {
                let when = probes.and(decision.counts, when);
                both_values(probes, site, criterion, span, when, value);
            }
        };
        cover(Criterion::Decision, decision.span, decision.counts, decision.tree.may_be[1]);
        for &Condition { span, value, evaluated, unmasked, .. } in &decision.conditions {
            cover(Criterion::Condition, span, evaluated, value);
            cover(Criterion::MaskingMcdc, span, unmasked, value);
        }
        if criteria.contains(&Criterion::Mcdc) {
            unique_cause(probes, site, decision);
        }
    }
    site.decisions = decisions;
}

pub(super) fn name(probes: &Probes, site: &Site, span: Span, value: bool) -> String {
    format!("{}: {} is {value}", site.name, probes.text(span))
}

pub(super) fn event(probes: &mut Probes, when: ExprId, value: ExprId, wanted: bool) -> ExprId {
    let has_value = probes.is(value, wanted);
    probes.and(when, has_value)
}

fn both_values(probes: &mut Probes, site: &mut Site, criterion: Criterion, span: Span, when: ExprId, value: ExprId) {
    for wanted in [true, false] {
        let event = event(probes, when, value, wanted);
        let mark = site.mark(probes, event);
        probes.oblige(Purpose::Cover(criterion), &name(probes, site, span, wanted), span, only(mark));
    }
}

fn unique_cause(probes: &mut Probes, site: &mut Site, decision: &Decision) {
    let mut contexts = Vec::new();
    if decision.tree.size.contexts <= MOST_PAIRS {
        probes.contexts(&decision.tree, &[decision.counts], &mut contexts, &mut site.probes);
    }
    let mut contexts = contexts.into_iter();
    for condition in &decision.conditions {
        let pair = |context| {
            let marks = [true, false].map(|wanted| {
                let event = event(probes, context, condition.value, wanted);
                site.mark(probes, event)
            });
            marks.to_vec()
        };
        let ways = contexts.next().map(|contexts| contexts.into_iter().map(pair).collect()).ok_or_else(|| {
            format!("a condition of this decision has more than {MOST_PAIRS} pairs; masking-mcdc has no such limit")
        });
        let name = format!("{}: {}", site.name, probes.text(condition.span));
        probes.oblige(Purpose::Cover(Criterion::Mcdc), &name, condition.span, ways);
    }
}
