//! Judges recordings against a project's requirements. The model never runs.

mod excerpt;
mod judge;
mod reports;
mod subject;

use crate::frames::BusOptions;
use crate::{Refusal, Suite, codes};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::RunVerdict;
use ironbird_evidence::monitored::{Ending, Judged, Monitored};
use ironbird_formats::can::Bus;
use ironbird_ir::model::{self, Model, SignalId};
use reports::Reports;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use subject::Subject;

/// Each costs another reading of its recording, up to the violation.
const MOST_PLOTS: usize = 10;

/// Names and times are as the user wrote them.
#[derive(Clone, Debug, Default)]
pub struct Monitoring {
    pub recordings: Vec<PathBuf>,
    /// All formal ones if empty.
    pub requirements: Vec<String>,
    pub system: Option<String>,
    /// Each is `SIGNAL=COLUMN`.
    pub mappings: Vec<String>,
    /// Each is `SIGNAL=TIME`, or a time for all other signals.
    pub max_ages: Vec<String>,
    pub time: Option<String>,
    pub decimal_comma: Option<bool>,
    /// For logs of frames.
    pub buses: BusOptions,
    pub from: Option<String>,
    pub to: Option<String>,
    pub robustness: bool,
    pub junit: Option<PathBuf>,
    pub evidence: Option<PathBuf>,
}

impl Suite {
    /// Each recording is judged afresh. The diagnostics are the project's warnings, and what went wrong on the way.
    pub fn monitor(
        &self,
        monitoring: &Monitoring,
        cancel: &AtomicBool,
    ) -> Result<(Monitored, Vec<Diagnostic>), Refusal> {
        let mut subject = Subject::new(&self.plan, monitoring)?;
        let (buses, doubts) = monitoring.buses.buses(self.own_buses(subject.model, &subject.signals), &self.inputs)?;
        subject.options.buses = buses;
        let reports = Reports::open(self, monitoring)?;
        let mut diagnostics = self.warnings.clone();
        diagnostics.retain(|warning| warning.code != codes::NOTHING_TO_RUN);
        diagnostics.extend(doubts.into_iter().chain(subject.warning()));
        let (mut recordings, mut plots) = (Vec::new(), 0..if monitoring.evidence.is_some() { MOST_PLOTS } else { 0 });
        for path in &monitoring.recordings {
            let seen = reports.recording(path, || judge::judge(&subject, path, cancel))?;
            diagnostics.extend(seen.warnings(&subject));
            let mut judged =
                Judged::new(seen.name, seen.samples, seen.span, &seen.ending, subject.model, &self.sources);
            let judgements = if let Ending::Judged(judgements) = &seen.ending { judgements.as_slice() } else { &[] };
            let violations = judgements.iter().filter_map(|one| Some((one.requirement, one.violation.as_deref()?)));
            for ((requirement, violation), _) in violations.zip(&mut plots) {
                let id = &subject.model.requirements[requirement].id;
                let mut alone =
                    Subject::new(&self.plan, &Monitoring { requirements: vec![id.clone()], ..monitoring.clone() })?;
                alone.options.clone_from(&subject.options);
                judged
                    .requirements
                    .entry(id.clone())
                    .and_modify(|found| found.excerpt = excerpt::around(violation, &alone, path));
            }
            recordings.push(judged);
            if let Ending::Fault(fault) = seen.ending {
                diagnostics.push(fault);
            }
        }
        let mut monitored = Monitored::new(subject.model, recordings);
        if let Err(error) = reports.write(&monitored, &diagnostics) {
            monitored.verdict = RunVerdict::Error;
            diagnostics.push(error);
        }
        Ok((monitored, diagnostics))
    }

    /// A part may keep a bus of the system's DBC to decode its frames. That is no second bus, unless it is `needed`.
    fn own_buses(&self, model: &Model, needed: &[SignalId]) -> Vec<Bus> {
        let depth = |bus: &model::Bus| model.outwards(bus.instance).count();
        let counts = |bus: &&model::Bus| {
            needed.iter().any(|&signal| model.signals[signal].instance == bus.instance)
                || !model.buses.iter().any(|outer| outer.file == bus.file && depth(outer) < depth(bus))
        };
        let name = |bus: &model::Bus| model.instances[bus.instance].path.clone();
        model
            .buses
            .iter()
            .filter(counts)
            .map(|bus| Bus {
                name: name(bus),
                database: self.database(bus).clone(),
                channel: None,
                protections: bus.protections.clone(),
            })
            .collect()
    }
}
