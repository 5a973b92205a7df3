//! The document of one case.

mod comparison;
mod fault_events;
pub(crate) mod paused;
mod step;
pub(crate) mod values;
mod window;

use crate::CaseRun;
use crate::flight::{FlightResult, Registration};
use crate::requirement::{self, RequirementResult};
use crate::verdict::CaseVerdict;
use comparison::{ComparisonResult, ProfileResults};
use fault_events::FaultEvent;
use ironbird_ir::outcome::Verdict;
use ironbird_ir::plan::{Case, Plan};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;
use step::{FaultResult, StepResult};
use values::Values;
use window::WindowResult;

/// A case, as it is known before it runs.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Case")]
pub(crate) struct CaseEntry<'a> {
    /// The scenario's name, and in brackets what sets this case apart.
    name: String,
    scenario: &'a str,
    system: &'a str,
    /// What each `sweep` gives its target.
    sweep: Values<'a>,
    /// Which repeat this is, from 1.
    repeat: u64,
    /// The IDs of the requirements that the scenario links.
    verifies: &'a [String],
    /// For a case of a mission.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<Registration<'a>>,
}

/// What became of a case.
#[derive(Serialize, JsonSchema)]
pub(crate) struct CaseResult<'a> {
    #[serde(flatten)]
    entry: CaseEntry<'a>,
    #[serde(with = "CaseVerdict")]
    verdict: Verdict,
    /// Why it did not pass, in one line.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    /// The same at length, in the lines that a terminal shows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    explanation: Vec<String>,
    /// How many ticks were completed.
    ticks: u64,
    /// Depends only on the run's seed and on which case this is.
    seed: u64,
    /// The verdict of each formal requirement that was judged, by ID.
    requirements: BTreeMap<&'a str, RequirementResult<'a>>,
    steps: Vec<StepResult<'a>>,
    /// The value of each `measure` at the end of the case.
    #[serde(skip_serializing_if = "Values::is_empty")]
    measures: Values<'a>,
    /// One for each `record` step that ran.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    recordings: Vec<WindowResult<'a>>,
    /// With `--profile mil,sil`.
    #[serde(skip_serializing_if = "Option::is_none")]
    profiles: Option<ProfileResults>,
    /// With `--profile mil,sil` or `--baseline`.
    #[serde(skip_serializing_if = "Option::is_none")]
    comparison: Option<ComparisonResult<'a>>,
    /// Present exactly when the verdict is `error`.
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<FaultResult<'a>>,
    /// One for each time that a named fault was enabled, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fault_events: Vec<FaultEvent<'a>>,
    /// For a case of a mission.
    #[serde(skip_serializing_if = "Option::is_none")]
    flight: Option<FlightResult<'a>>,
    /// What foreign parts logged.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    log: &'a [String],
    /// The name of the case's file in the folder of traces.
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<String>,
}

impl<'a> CaseEntry<'a> {
    pub fn new(plan: &'a Plan, case: Case) -> Self {
        let scenario = &plan.scenarios[case.scenario];
        let model = &plan.models[scenario.model];
        Self {
            name: scenario.case_name(model, case.number),
            scenario: &scenario.name,
            system: &model.name,
            sweep: Values::new(model, scenario.swept(case.number)),
            repeat: case.number % scenario.repeats + 1,
            verifies: &scenario.verifies,
            path: scenario.flight.as_ref().map(|flight| Registration::new(model, flight)),
        }
    }
}

impl<'a> CaseResult<'a> {
    pub fn new(case: &CaseRun<'a>) -> Self {
        let CaseRun { run, outcome, .. } = *case;
        let entry = CaseEntry::new(run.plan, case.case);
        let trace_name = run.trace_name.filter(|_| outcome.verdict != Verdict::NotRun);
        Self {
            trace: trace_name.map(|name| name(case.index, &entry.name)),
            entry,
            verdict: outcome.verdict,
            reason: case.reason(),
            explanation: case.explanation_unless_passed(),
            ticks: outcome.ticks,
            seed: case.scenario().case_seed(run.seed, case.case.number),
            requirements: requirement::results(case),
            steps: outcome.steps.iter().map(|step| StepResult::new(case, step)).collect(),
            fault: outcome.fault.as_ref().map(|fault| FaultResult::new(case, fault)),
            fault_events: outcome.enablings.iter().map(|enabling| FaultEvent::new(case.model(), enabling)).collect(),
            flight: case.flight_result(),
            recordings: WindowResult::all(case),
            measures: Values::new(case.model(), case.measures()),
            profiles: outcome.comparison.as_ref().and_then(|found| found.profiles.as_ref()).map(ProfileResults::new),
            comparison: outcome.comparison.as_ref().map(|found| ComparisonResult::new(case.model(), found)),
            log: &outcome.log,
        }
    }
}
