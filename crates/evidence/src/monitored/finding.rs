//! What one recording shows of one requirement.

use crate::case::values::{Values, seconds};
use crate::place::Place;
use crate::requirement::wording::{moments, one_line, state, still_awaiting};
use crate::{counted, printable};
use ironbird_diagnostic::{Sources, Span};
use ironbird_ir::judgement::{Judgement, Moment, RequirementVerdict};
use ironbird_ir::model::Model;
use schemars::JsonSchema;
use serde::Serialize;

/// Times are in seconds of the recording's own time.
#[derive(Default, Serialize, JsonSchema)]
pub struct Finding {
    /// `passed`, `failed`, `inconclusive` or `vacuous`.
    pub verdict: &'static str,
    /// When the violation became certain.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
    /// When the obligation arose that was violated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arose: Option<f64>,
    /// The signals at `time`, without those that are missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<serde_json::Value>,
    /// How many instances were fulfilled.
    pub fulfilled: u64,
    /// How many are undecided: they ran past the end, met a missing sample, or await their event.
    pub open: u64,
    /// The first stretches of those.
    pub left_open: Vec<[f64; 2]>,
    /// For each `=>` in source order, how often its premise held.
    pub triggers: Vec<u64>,
    /// The margin, with `--robustness`, if a number bears on the requirement. It never decides the verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub robustness: Option<f64>,
    /// In words. The first line is the reason for the verdict.
    pub explanation: Vec<String>,
    #[serde(skip)]
    pub wording: String,
    /// The samples around the violation, as the CSV of a trace.
    #[serde(skip)]
    pub excerpt: Option<String>,
}

impl Finding {
    pub(super) fn new(judgement: &Judgement, model: &Model, sources: &Sources) -> Self {
        let (requirement, violation) = (&model.requirements[judgement.requirement], judgement.violation.as_deref());
        let values = |moment: &Moment| serde_json::to_value(Values::at(model, requirement, moment)).ok();
        Self {
            verdict: judgement.verdict.word(),
            time: violation.map(|violation| seconds(violation.broke.time.into())),
            arose: violation.map(|violation| seconds(violation.arose.time.into())),
            values: violation.and_then(|violation| values(&violation.broke)),
            fulfilled: judgement.fulfilled,
            open: judgement.open,
            left_open: judgement
                .left_open
                .iter()
                .map(|&(from, to)| [from, to].map(|time| seconds(time.into())))
                .collect(),
            triggers: judgement.triggers.clone(),
            robustness: judgement.robustness.filter(|margin| margin.is_finite()),
            explanation: explain(judgement, model, sources).iter().map(|line| printable(line).into_owned()).collect(),
            excerpt: None,
            wording: requirement.wording.clone().unwrap_or_default(),
        }
    }
}

fn explain(judgement: &Judgement, model: &Model, sources: &Sources) -> Vec<String> {
    let requirement = &model.requirements[judgement.requirement];
    let mut lines = vec![reason(judgement)];
    if let Some(violation) = &judgement.violation {
        lines.push(quote(sources, violation.span));
        let line =
            |(_, moment): (_, &Moment)| Some(format!("at {}: {}", at(moment.time), state(model, requirement, moment)?));
        lines.extend(moments(violation).filter_map(line));
    }
    let idle = model.implications(requirement).into_iter().zip(&judgement.triggers).filter(|&(_, &count)| count == 0);
    lines.extend(idle.map(|(formula, _)| format!("never triggered: {}", quote(sources, model.formulas[formula].span))));
    lines.extend(judgement.robustness.filter(|margin| margin.is_finite()).map(|margin| format!("robustness {margin}")));
    lines
}

fn reason(judgement: &Judgement) -> String {
    let open = || {
        let first =
            judgement.left_open.first().map(|&(from, _)| format!(", the first at {}", at(from))).unwrap_or_default();
        format!("{} left open by the end or by missing samples{first}", judgement.open)
    };
    match (&judgement.violation, judgement.awaiting) {
        (Some(violation), _) if violation.arose.time == violation.broke.time => {
            format!("violated at {}", at(violation.broke.time))
        }
        (Some(violation), _) => {
            format!("violated at {}, by what arose at {}", at(violation.broke.time), at(violation.arose.time))
        }
        (None, Some(time)) => still_awaiting(&format!("at {}", at(time))),
        _ if judgement.verdict == RequirementVerdict::Vacuous => "nothing tested it".into(),
        _ if judgement.open == 0 => format!("{} fulfilled", counted(judgement.fulfilled, "instance")),
        _ => format!("{} fulfilled, and {}", counted(judgement.fulfilled, "instance"), open()),
    }
}

fn quote(sources: &Sources, span: Span) -> String {
    let Place { file, line, column, .. } = Place::new(sources, span);
    format!("{file}:{line}:{column}: {}", one_line(sources, span))
}

fn at(time: i64) -> String {
    format!("{} s", seconds(time.into()))
}
