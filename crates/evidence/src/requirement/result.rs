//! The document of one requirement in one case.

use crate::CaseRun;
use crate::case::values::{Values, seconds};
use ironbird_ir::judgement::{Judgement, Moment};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize, JsonSchema)]
pub(crate) struct RequirementResult<'a> {
    #[schemars(extend("enum" = ["passed", "failed", "inconclusive", "vacuous", "waived"]))]
    verdict: &'static str,
    /// The tick at which a violation became certain, waived or not.
    #[serde(skip_serializing_if = "Option::is_none")]
    tick: Option<u64>,
    /// The same in seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<f64>,
    /// The values at that tick of the signals that the requirement names.
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<Values<'a>>,
    /// The tick of the instance that was violated.
    #[serde(skip_serializing_if = "Option::is_none")]
    arose: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arose_time: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arose_values: Option<Values<'a>>,
    /// How many instances were fulfilled.
    fulfilled: u64,
    /// How many were undecided at the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    open: Option<u64>,
    /// The first stretches of those, each by its first and last tick.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    left_open: Vec<[u64; 2]>,
    /// At how many ticks each `=>` was triggered, in the order of the run's `implications`.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    triggers: &'a [u64],
    /// The margin, on request and if it is finite. It never decides the verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    robustness: Option<f64>,
    /// Why it is waived.
    #[serde(skip_serializing_if = "Option::is_none")]
    because: Option<&'a str>,
}

pub(crate) fn results<'a>(case: &CaseRun<'a>) -> BTreeMap<&'a str, RequirementResult<'a>> {
    let entry = |judgement: &'a Judgement| (case.id_of(judgement), RequirementResult::new(case, judgement));
    case.outcome.requirements.iter().map(entry).collect()
}

impl<'a> RequirementResult<'a> {
    fn new(case: &CaseRun<'a>, judgement: &'a Judgement) -> Self {
        let (model, violation) = (case.model(), judgement.violation.as_deref());
        let requirement = &model.requirements[judgement.requirement];
        let values = |moment: &Moment| Some(Values::at(model, requirement, moment)).filter(|values| !values.is_empty());
        Self {
            verdict: judgement.verdict.word(),
            tick: violation.map(|violation| case.tick_at(violation.broke.time)),
            time: violation.map(|violation| seconds(violation.broke.time.into())),
            arose_time: violation.map(|violation| seconds(violation.arose.time.into())),
            values: violation.and_then(|violation| values(&violation.broke)),
            arose: violation.map(|violation| case.tick_at(violation.arose.time)),
            arose_values: violation.and_then(|violation| values(&violation.arose)),
            fulfilled: judgement.fulfilled,
            open: (judgement.open > 0).then_some(judgement.open),
            left_open: judgement.left_open.iter().map(|&(from, to)| [case.tick_at(from), case.tick_at(to)]).collect(),
            triggers: &judgement.triggers,
            robustness: judgement.robustness.filter(|margin| margin.is_finite()),
            because: case.waiver_of(judgement),
        }
    }
}
