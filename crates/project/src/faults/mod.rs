//! What seeded faults tell of a suite.

mod cover;
mod examine;
mod gaps;
mod mutate;
mod reduce;
mod score;
mod settle;
mod study;
mod trial;

pub use gaps::gaps;
pub use mutate::mutate;
pub use reduce::reduce;
pub use study::{StudyOptions, study};

use crate::generate::Workshop;
use crate::{Suite, Worker};
use ironbird_diagnostic::{Diagnostic, Sources};
use ironbird_evidence::RunVerdict;
use ironbird_evidence::coverage::Excerpt;
use ironbird_evidence::faults::{FaultStatus, SeededFault};
use ironbird_ir::scenario::named_seed;
use ironbird_mutate::{Fault, codes, survey};
use std::num::NonZeroUsize;
use std::time::Duration;

/// The wall time of one case.
const TIMEOUT: Duration = Duration::from_secs(600);

#[derive(Clone, Debug)]
pub struct FaultOptions {
    /// How many faults to draw. All of them if absent.
    pub sample: Option<NonZeroUsize>,
    pub seed: u64,
    /// The wall time for proving survivors equivalent and finding tests for them. None to leave that out.
    pub budget: Option<Duration>,
    pub worker: Worker,
}

pub struct Findings<Report> {
    pub report: Report,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

struct Chosen {
    system: usize,
    /// Among the faults of its system, which is how it is found again once the project has gained tests.
    position: usize,
    fault: Fault,
}

/// The sample in source order, and how many faults it was drawn from.
fn choose(suite: &mut Suite, options: &FaultOptions) -> (Vec<Chosen>, usize) {
    let mut all = Vec::new();
    for (system, model) in suite.plan.models.iter().enumerate() {
        let faults = survey(model, &suite.sources).into_iter().enumerate();
        all.extend(faults.map(|(position, fault)| Chosen { system, position, fault }));
    }
    let possible = all.len();
    if possible == 0 {
        suite.warnings.push(Diagnostic::warning(codes::NOTHING_TO_SEED, "the project has no place for a fault"));
    }
    if let Some(sample) = options.sample {
        all.sort_by_cached_key(|one| {
            named_seed(options.seed, &suite.plan.models[one.system].name, one.position as u64)
        });
        all.truncate(sample.get());
        all.sort_by_key(|one| (one.system, one.position));
    }
    (all, possible)
}

impl Chosen {
    /// As a survivor, until more is known.
    fn entry(&self, suite: &Suite) -> SeededFault {
        let model = &suite.plan.models[self.system];
        SeededFault {
            kind: self.fault.kind.name(),
            description: self.fault.description.clone(),
            system: model.name.clone(),
            part: model.instances[self.fault.instance].path.clone(),
            excerpt: Excerpt::new(&suite.sources, self.fault.span),
            status: FaultStatus::Survived,
            killed_by: None,
            remark: None,
        }
    }
}

fn credit(entry: &mut SeededFault, scenario: &str) {
    (entry.status, entry.killed_by, entry.remark) = (FaultStatus::Killed, Some(scenario.into()), None);
}

fn verdict(workshop: &Workshop, is_empty: bool, has_failed: bool) -> RunVerdict {
    match () {
        () if workshop.is_cancelled() => RunVerdict::Cancelled,
        () if has_failed => RunVerdict::Failed,
        () if is_empty => RunVerdict::Inconclusive,
        () => RunVerdict::Passed,
    }
}

fn conclude<Report>(workshop: Workshop, report: Report) -> Findings<Report> {
    Findings { report, sources: workshop.suite.sources, diagnostics: workshop.suite.warnings }
}
