//! A case's comparison between profiles or with a baseline, as a document and in words.

use super::values::{Scalar, seconds};
use crate::verdict::CaseVerdict;
use crate::{CaseRun, counted, printable, verdict_word};
use ironbird_ir::comparison::{Comparison, Difference, Excess, Profiles};
use ironbird_ir::model::{Model, Type};
use ironbird_ir::outcome::Verdict;
use ironbird_ir::{Value, format_duration};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

const MOST_OUTPUTS: usize = 20;

/// What each profile gave on its own.
#[derive(Serialize, JsonSchema)]
pub(super) struct ProfileResults {
    mil: ProfileResult,
    sil: ProfileResult,
    /// The profile whose steps, requirements, measures and fault the case shows: `sil` if its verdict is the worse.
    shown: &'static str,
}

#[derive(Serialize, JsonSchema)]
struct ProfileResult {
    #[serde(with = "CaseVerdict")]
    verdict: Verdict,
    ticks: u64,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct ComparisonResult<'a> {
    /// `mil` or `baseline`.
    reference: &'static str,
    /// Both ran to their end, for as many ticks, with every output within its tolerance.
    equal: bool,
    /// Why they cannot be equal, whatever their values.
    #[serde(skip_serializing_if = "Option::is_none")]
    obstacle: Option<&'a str>,
    outputs: BTreeMap<&'a str, OutputResult>,
}

#[derive(Serialize, JsonSchema)]
struct OutputResult {
    /// The largest at any one tick. Seconds for a duration; 1 between unlike bools or variants.
    max_difference: f64,
    /// The first tick with that difference. Absent if there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    max_difference_tick: Option<u64>,
    /// Absent if the output stayed within its tolerance.
    #[serde(skip_serializing_if = "Option::is_none")]
    first_beyond_tolerance: Option<ExcessResult>,
}

#[derive(Serialize, JsonSchema)]
struct ExcessResult {
    tick: u64,
    reference: Scalar,
    actual: Scalar,
}

impl ProfileResults {
    pub fn new(profiles: &Profiles) -> Self {
        let [mil, sil] = [0, 1].map(|at| ProfileResult { verdict: profiles.verdicts[at], ticks: profiles.ticks[at] });
        Self { mil, sil, shown: if profiles.shows_sil { "sil" } else { "mil" } }
    }
}

impl<'a> ComparisonResult<'a> {
    pub fn new(model: &'a Model, comparison: &'a Comparison) -> Self {
        let output = |found: &Difference| {
            let signal = &model.signals[found.signal];
            let scalar = |word| Scalar::new(model, signal.ty, word);
            let excess =
                |at: Excess| ExcessResult { tick: at.tick, reference: scalar(at.reference), actual: scalar(at.actual) };
            let result = OutputResult {
                max_difference: if signal.ty == Type::Duration {
                    seconds(found.maximum as i128)
                } else {
                    found.maximum
                },
                max_difference_tick: (found.maximum_at > 0).then_some(found.maximum_at),
                first_beyond_tolerance: found.first_beyond.map(excess),
            };
            (signal.name.as_str(), result)
        };
        Self {
            reference: if comparison.profiles.is_some() { "mil" } else { "baseline" },
            equal: comparison.is_equal(),
            obstacle: comparison.obstacle.as_deref(),
            outputs: comparison.outputs.iter().map(output).collect(),
        }
    }
}

impl CaseRun<'_> {
    /// Printable lines on why the outputs are not equal, the earliest difference first. None if they are.
    pub(crate) fn differences(&self) -> Vec<String> {
        let Some(comparison) = &self.outcome.comparison else { return Vec::new() };
        let mut beyond: Vec<_> =
            comparison.outputs.iter().filter_map(|found| Some((found, found.first_beyond?))).collect();
        beyond.sort_by_key(|(_, excess)| excess.tick);
        let sides = if comparison.profiles.is_some() { ["in MIL", "in SIL"] } else { ["in the baseline", "now"] };
        let lines = beyond.iter().take(MOST_OUTPUTS).map(|&(found, excess)| {
            let signal = &self.model().signals[found.signal];
            let [reference, actual] = [excess.reference, excess.actual].map(|word| self.model().show(signal.ty, word));
            let (name, moment, [first, second], most) =
                (&signal.name, self.moment(excess.tick), sides, self.largest(found));
            format!("{name} is beyond tolerance {moment}: {reference} {first}, {actual} {second}; {most}")
        });
        let more = beyond
            .len()
            .checked_sub(MOST_OUTPUTS + 1)
            .map(|more| format!("and {}", counted(more as u64 + 1, "more output")));
        let obstacle = comparison.obstacle.iter().map(|why| format!("not equal: {why}"));
        lines.chain(more).chain(obstacle).map(|line| printable(&line).into_owned()).collect()
    }

    /// Printable lines on what any case found: the verdict of each profile, differences within tolerance, and measures.
    pub fn findings(&self) -> Vec<String> {
        let (model, mut lines) = (self.model(), Vec::new());
        if let Some(comparison) = &self.outcome.comparison {
            let verdicts = comparison.profiles.iter().map(|profiles| profiles.verdicts.map(verdict_word));
            let verdicts: String = verdicts.map(|[mil, sil]| format!("mil {mil}, sil {sil}; ")).collect();
            lines.push(format!("{verdicts}{} compared", counted(comparison.outputs.len() as u64, "output")));
            let near = comparison.outputs.iter().filter(|found| found.maximum > 0.0 && found.first_beyond.is_none());
            let line = |found: &Difference| {
                format!("{} is within tolerance; {}", model.signals[found.signal].name, self.largest(found))
            };
            lines.extend(near.take(MOST_OUTPUTS).map(line));
        }
        lines.extend(self.measures().map(|(signal, word)| self.value(signal, word)));
        lines.iter().map(|line| printable(line).into_owned()).collect()
    }

    pub(crate) fn measures(&self) -> impl Iterator<Item = (ironbird_ir::model::SignalId, ironbird_ir::Word)> {
        self.scenario().measures.iter().copied().zip(self.outcome.measures.iter().copied())
    }

    fn largest(&self, found: &Difference) -> String {
        let size = match self.model().signals[found.signal].ty {
            Type::Bool | Type::Enum(_) => return format!("it first differs at tick {}", found.maximum_at),
            Type::Duration => format_duration(found.maximum as i64),
            _ => Value::Real(found.maximum).to_string(),
        };
        format!("the largest difference is {size}, at tick {}", found.maximum_at)
    }
}
