//! What a case's requirements show, in words.

use super::wording::{moments, state, still_awaiting};
use crate::{CaseRun, counted, printable};
use ironbird_ir::judgement::{Judgement, RequirementVerdict, Violation};

const MOST_REQUIREMENTS: usize = 20;

impl<'a> CaseRun<'a> {
    pub(super) fn id_of(&self, judgement: &Judgement) -> &'a str {
        &self.model().requirements[judgement.requirement].id
    }

    pub(super) fn tick_at(&self, time: i64) -> u64 {
        (time / self.model().tick) as u64
    }

    pub(super) fn waiver_of(&self, judgement: &Judgement) -> Option<&'a str> {
        let waiver = self.scenario().waives.iter().find(|waiver| waiver.requirement == self.id_of(judgement));
        waiver.map(|waiver| waiver.reason.as_str())
    }

    /// The requirements that failed, earliest first, and then those that leave the case undecided.
    fn troubles(&self) -> Vec<&'a Judgement> {
        let is_undecided = self.scenario().is_undecided_by(self.model());
        let is_trouble =
            |judgement: &&Judgement| judgement.verdict == RequirementVerdict::Failed || is_undecided(judgement);
        let mut troubles: Vec<_> = self.outcome.requirements.iter().filter(is_trouble).collect();
        troubles.sort_by_key(|judgement| judgement.violation.as_ref().map_or(i64::MAX, |found| found.broke.time));
        troubles
    }

    pub(crate) fn has_failed_requirement(&self) -> bool {
        self.outcome.requirements.iter().any(|judgement| judgement.verdict == RequirementVerdict::Failed)
    }

    /// The first requirement that keeps the case from passing, in one line.
    pub(crate) fn requirement_reason(&self) -> Option<String> {
        self.troubles().first().map(|judgement| self.headline(judgement))
    }

    pub(crate) fn explain_requirements(&self, lines: &mut Vec<String>) {
        let troubles = self.troubles();
        for judgement in troubles.iter().take(MOST_REQUIREMENTS) {
            let requirement = &self.model().requirements[judgement.requirement];
            lines.push(self.headline(judgement));
            lines.extend(
                requirement.wording.iter().flat_map(|text| text.lines()).map(|l| format!("  {}", printable(l))),
            );
            if let Some(violation) = &judgement.violation {
                self.quote(violation.span, lines);
                self.explain_violation(judgement, violation, lines);
            }
        }
        if troubles.len() > MOST_REQUIREMENTS {
            lines.push(format!("and {}", counted((troubles.len() - MOST_REQUIREMENTS) as u64, "more requirement")));
        }
    }

    /// A line for each waiver that applied.
    pub fn waivers(&self) -> impl Iterator<Item = String> {
        self.outcome.requirements.iter().filter_map(|judgement| {
            let violated =
                judgement.violation.as_ref().map(|found| format!(", violated {}", self.at(found.broke.time)));
            let (id, because) = (self.id_of(judgement), self.waiver_of(judgement)?);
            Some(printable(&format!("requirement \"{id}\" waived{}: {because}", violated.unwrap_or_default())).into())
        })
    }

    fn at(&self, time: i64) -> String {
        self.moment(self.tick_at(time))
    }

    fn headline(&self, judgement: &Judgement) -> String {
        let what = match (&judgement.violation, judgement.awaiting, judgement.left_open.first()) {
            (Some(violation), ..) => format!("failed {}", self.at(violation.broke.time)),
            (_, Some(time), _) => format!("is inconclusive: {}", still_awaiting(&self.at(time))),
            (.., Some(&(time, _))) => {
                format!("is inconclusive: the case ended before deciding what arose {}", self.at(time))
            }
            _ => "is vacuous: this case verifies it, but never put it to the test".into(),
        };
        format!("requirement \"{}\" {what}", printable(self.id_of(judgement)))
    }

    fn explain_violation(&self, judgement: &Judgement, violation: &Violation, lines: &mut Vec<String>) {
        let requirement = &self.model().requirements[judgement.requirement];
        for (what, moment) in moments(violation) {
            let values = state(self.model(), requirement, moment).map(|values| format!(": {values}"));
            lines.push(printable(&format!("  {what} {}{}", self.at(moment.time), values.unwrap_or_default())).into());
        }
    }
}
