//! What a mission's case was doing when it failed, and how its flight went.

use crate::{CaseRun, counted, printable};
use ironbird_ir::judgement::RequirementVerdict;
use ironbird_ir::mission::{Chart, Flight, Log, Shortfall, Stretch, Timing};
use ironbird_ir::model::Model;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeSet;

/// How many failures of a case get their situation in words, and how many segments each names.
const MOST_SITUATIONS: usize = 5;
const MOST_SEGMENTS: usize = 12;

/// How a mission registers a path.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Registration<'a> {
    mission: &'a str,
    name: &'a str,
    class: &'static str,
    category: &'static str,
    /// Expected occurrences per flight.
    #[serde(skip_serializing_if = "Option::is_none")]
    frequency: Option<f64>,
    /// Whether the mission lacks something that it needs to run.
    draft: bool,
}

impl<'a> Registration<'a> {
    pub fn new(model: &'a Model, flight: &'a Flight) -> Self {
        let (path, mission) = (&flight.path, &model.charts[flight.chart].name);
        let (class, category, draft) = (path.class.name(), path.category.name(), flight.program.is_none());
        Registration { mission, name: &path.name, class, category, frequency: path.frequency, draft }
    }
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct FlightResult<'a> {
    /// In time order.
    phases: Vec<Period<'a>>,
    /// Each lasts to the end of the case.
    events: Vec<Period<'a>>,
    /// One for each tick at which something failed.
    failures: Vec<Situation<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Period<'a> {
    name: &'a str,
    first_tick: u64,
    last_tick: u64,
}

/// What owned a tick.
#[derive(Serialize, JsonSchema)]
pub struct Situation<'a> {
    pub tick: u64,
    pub phase: &'a str,
    /// Those that have occurred, earliest first.
    pub events: Vec<&'a str>,
    pub segments: Vec<RunningSegment<'a>>,
}

#[derive(Serialize, JsonSchema)]
pub struct RunningSegment<'a> {
    pub signal: &'a str,
    /// As written.
    pub segment: &'a str,
    pub first_tick: u64,
}

impl<'a> CaseRun<'a> {
    fn flown(&self) -> Option<(&'a Flight, &'a Chart, &'a Log)> {
        let flight = self.scenario().flight.as_ref()?;
        Some((flight, &self.model().charts[flight.chart], self.outcome.flight.as_deref()?))
    }

    /// None outside a mission's case. A case that passed names no segments.
    pub fn situation(&self, tick: u64) -> Option<Situation<'a>> {
        let ((flight, chart, log), model) = (self.flown()?, self.model());
        let program = &model.programs[flight.program?];
        let owning = |stretches: &'a [Stretch]| stretches.iter().filter(move |stretch| stretch.owns(tick));
        let segments = owning(&log.segments).map(|stretch| {
            let segment = &program.segments[stretch.of];
            let signal = &model.signals[program.tracks[segment.track].signal].name;
            RunningSegment { signal, segment: self.run.sources.text(segment.span), first_tick: stretch.from + 1 }
        });
        Some(Situation {
            tick,
            phase: &chart.phases[owning(&log.phases).next()?.of].name,
            events: owning(&log.events).map(|stretch| chart.events[stretch.of].name.as_str()).collect(),
            segments: segments.collect(),
        })
    }

    fn failures(&self) -> impl Iterator<Item = Situation<'a>> {
        let outcome = self.outcome;
        let is_overdue = outcome.flight.as_ref().is_some_and(|log| log.is_overdue());
        let ticks = outcome.fault.iter().filter_map(|fault| fault.tick).chain(is_overdue.then_some(outcome.ticks));
        let failed = outcome.requirements.iter().filter(|judged| judged.verdict == RequirementVerdict::Failed);
        let tick = self.model().tick;
        let ticks =
            ticks.chain(failed.filter_map(|judged| Some((judged.violation.as_ref()?.broke.time / tick) as u64)));
        ticks.collect::<BTreeSet<u64>>().into_iter().filter_map(|tick| self.situation(tick))
    }

    pub(crate) fn flight_result(&self) -> Option<FlightResult<'a>> {
        let (_, chart, log) = self.flown()?;
        let period =
            |name: &'a str, stretch: &Stretch| Period { name, first_tick: stretch.from + 1, last_tick: stretch.to };
        Some(FlightResult {
            phases: log.phases.iter().map(|stretch| period(&chart.phases[stretch.of].name, stretch)).collect(),
            events: log.events.iter().map(|stretch| period(&chart.events[stretch.of].name, stretch)).collect(),
            failures: self.failures().collect(),
        })
    }

    /// Why the case did not go as its path says, in one printable line.
    pub(crate) fn shortfall(&self) -> Option<String> {
        let (flight, chart, log) = self.flown()?;
        let reason = match log.shortfall? {
            Shortfall::Overdue { phase } => {
                let (phase, moment) = (&chart.phases[phase], self.moment(self.outcome.ticks));
                format!("phase `{}` ran out of time {moment}: {}", phase.name, phase.ending)
            }
            Shortfall::Missed { trigger } => {
                let trigger = &flight.path.triggers[trigger];
                let why = match (&chart.events[trigger.event].condition, &trigger.timing) {
                    _ if log.events.iter().any(|fired| fired.of == trigger.event) => {
                        "another event took over its signals at once".into()
                    }
                    (Some(condition), _) => format!("`{condition}` did not hold in time"),
                    (None, Timing::After(_)) => "its sequence was cut short".into(),
                    (None, _) => "the path branched before its test point".into(),
                };
                format!("event `{}` never occurred: {why}", trigger.name)
            }
        };
        Some(printable(&reason).into_owned())
    }

    /// Printable lines with the phase, events and segments at each failure.
    pub(crate) fn explain_situations(&self, lines: &mut Vec<String>) {
        for Situation { tick, phase, events, segments } in self.failures().take(MOST_SITUATIONS) {
            let after = if events.is_empty() { String::new() } else { format!(", after {}", events.join(", ")) };
            let running = segments.iter().map(|running| format!("  {}: {}", running.signal, running.segment));
            let more = segments.len().checked_sub(MOST_SEGMENTS).filter(|&more| more > 0);
            let more = more.map(|more| format!("  and {}", counted(more as u64, "more segment")));
            let all =
                [format!("tick {tick} is in phase {phase}{after}")].into_iter().chain(running.take(MOST_SEGMENTS));
            lines.extend(all.chain(more).map(|line| printable(&line).into_owned()));
        }
    }
}
