//! What each named fault that a case enabled came to.

use super::values::Scalar;
use crate::{CaseRun, counted, printable};
use ironbird_ir::Word;
use ironbird_ir::fault::{Enabling, NamedFault, Stage};
use ironbird_ir::model::{Model, SignalId};
use schemars::JsonSchema;
use serde::Serialize;

/// How many events of one case are put into words.
const MOST_EVENTS: usize = 10;

/// One `enable` of a named fault, up to its `disable`, its next `enable` or the end of the case.
#[derive(Serialize, JsonSchema)]
pub(crate) struct FaultEvent<'a> {
    name: &'a str,
    status: FaultStatus,
    /// `received` before the model, or `sent` after it.
    stage: &'static str,
    target: &'a str,
    /// The part that receives the faulty value, unless that is the system.
    #[serde(skip_serializing_if = "Option::is_none")]
    reader: Option<&'a str>,
    operator: &'a str,
    /// The values that it had when it was enabled.
    #[serde(skip_serializing_if = "Option::is_none")]
    a: Option<Scalar>,
    #[serde(skip_serializing_if = "Option::is_none")]
    b: Option<Scalar>,
    /// For a random operator. As the fault's `seed`, it gives the same numbers again.
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    /// How many ticks had run when it was enabled.
    enabled_tick: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    active: Option<Ticks>,
    /// From the first to the last tick in which it changed something.
    #[serde(skip_serializing_if = "Option::is_none")]
    changed: Option<Ticks>,
    /// In how many ticks it did.
    changed_ticks: u64,
}

/// A case with a fault that is `never_active`, or has `no_effect` and is not `optional`, is at best inconclusive.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum FaultStatus {
    Applied,
    NoEffect,
    NeverActive,
}

#[derive(Serialize, JsonSchema)]
struct Ticks {
    first_tick: u64,
    last_tick: u64,
}

impl<'a> FaultEvent<'a> {
    pub fn new(model: &'a Model, enabling: &Enabling) -> Self {
        let fault = &model.faults[enabling.fault];
        let [a, b] =
            values(fault, enabling).map(|value| value.map(|(id, word)| Scalar::new(model, model.signals[id].ty, word)));
        let ticks = |(first_tick, last_tick)| Ticks { first_tick, last_tick };
        let status = match (enabling.active, enabling.hits) {
            (None, _) => FaultStatus::NeverActive,
            (_, 0) => FaultStatus::NoEffect,
            _ => FaultStatus::Applied,
        };
        FaultEvent {
            name: &fault.name,
            status,
            stage: fault.stage.name(),
            target: &fault.target,
            reader: reader(model, fault),
            operator: &fault.operator,
            a,
            b,
            seed: fault.is_random.then_some(enabling.seed),
            enabled_tick: enabling.tick,
            active: enabling.active.map(ticks),
            changed: enabling.hit.map(ticks),
            changed_ticks: enabling.hits,
        }
    }
}

fn values(fault: &NamedFault, enabling: &Enabling) -> [Option<(SignalId, Word)>; 2] {
    [fault.a.zip(enabling.a), fault.b.zip(enabling.b)]
}

fn reader<'a>(model: &'a Model, fault: &NamedFault) -> Option<&'a str> {
    let reader = &model.instances[fault.site?.reader.filter(|_| fault.stage == Stage::Received)?];
    reader.parent.map(|_| reader.path.as_str())
}

impl CaseRun<'_> {
    /// Why the case cannot pass, if it has not tested a fault that it enabled.
    pub(crate) fn untested_fault(&self) -> Option<String> {
        let untested = self.outcome.enablings.iter().find(|enabling| !enabling.is_tested(self.model()))?;
        Some(self.fault_event_line(untested))
    }

    /// A printable line for each event that the reason has not told of.
    pub(crate) fn explain_fault_events(&self, lines: &mut Vec<String>) {
        let enablings = &self.outcome.enablings;
        let told = enablings.iter().take(MOST_EVENTS).map(|enabling| self.fault_event_line(enabling));
        let told: Vec<String> = told.filter(|line| !lines.contains(line)).collect();
        lines.extend(told);
        if enablings.len() > MOST_EVENTS {
            lines.push(format!("and {}", counted((enablings.len() - MOST_EVENTS) as u64, "more fault event")));
        }
    }

    fn fault_event_line(&self, enabling: &Enabling) -> String {
        let (model, fault) = (self.model(), &self.model().faults[enabling.fault]);
        let shown =
            values(fault, enabling).into_iter().flatten().map(|(id, word)| model.show(model.signals[id].ty, word));
        let shown = shown.collect::<Vec<_>>().join(", ");
        let shown = if shown.is_empty() { shown } else { format!("({shown})") };
        let by = reader(model, fault).map(|reader| format!(" by {reader}")).unwrap_or_default();
        let seed = if fault.is_random { format!(", seed {}", enabling.seed) } else { String::new() };
        let fate = match (enabling.active, enabling.hits) {
            (None, _) => format!("was enabled {}, but never became active", self.moment(enabling.tick)),
            (Some((first, last)), 0) => format!("was active in ticks {first} to {last}, but changed nothing"),
            (Some((first, last)), hits) => format!("was active in ticks {first} to {last}, and changed {hits} of them"),
        };
        let NamedFault { name, stage, target, operator, .. } = fault;
        printable(&format!("injected fault `{name}` ({} {target}{by}: {operator}{shown}{seed}) {fate}", stage.name()))
            .into()
    }
}
