//! Measures what the cases of a suite cover.

use crate::c::counters::CODE;
use crate::{Selection, Suite};
use ironbird_coverage::{Coverage, Criterion, MarkId, Obligation, Purpose, Request, instrument};
use ironbird_diagnostic::{Diagnostic, Span};
use ironbird_evidence::coverage::{CoverageReport, Excerpt, Item, Score, Status};
use ironbird_evidence::{CaseRun, Run};
use ironbird_generate::codes;
use ironbird_ir::judgement::RequirementVerdict;
use ironbird_ir::lower::Demands;
use ironbird_ir::model::Model;
use ironbird_ir::outcome::Verdict;
use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

/// The obligations of each of a plan's models.
#[derive(Default)]
pub struct Measured {
    pub criteria: BTreeSet<Criterion>,
    pub systems: Vec<Coverage>,
}

/// Each name may be a list with commas.
pub fn parse_criteria(names: &[String]) -> Result<BTreeSet<Criterion>, Diagnostic> {
    let parse = |name: &str| {
        Criterion::named(name.trim()).ok_or_else(|| {
            let all = || Criterion::ALL.iter().map(|criterion| criterion.name());
            Diagnostic::error(codes::UNKNOWN_CRITERION, format!("there is no criterion `{name}`"))
                .hint(format!("the criteria are {}", all().collect::<Vec<_>>().join(", ")))
                .suggest(name, all())
        })
    };
    names.iter().flat_map(|list| list.split(',')).map(parse).collect()
}

fn is_code(name: &str) -> bool {
    name.trim().eq_ignore_ascii_case(CODE)
}

impl Selection {
    pub(crate) fn covers_code(&self) -> bool {
        self.coverage.iter().any(|name| is_code(name))
    }
}

impl Suite {
    pub(crate) fn measure_selected(&mut self) -> Result<(), Diagnostic> {
        let criteria =
            parse_criteria(&Vec::from_iter(self.selection.coverage.iter().filter(|name| !is_code(name)).cloned()))?;
        if criteria.is_empty() {
            return Ok(());
        }
        if self.profile_name() != "mil" {
            let error = Diagnostic::error(codes::COVERAGE_OF_SIL, "coverage of the model is measured in MIL alone");
            return Err(error.hint("leave out `--profile`, and run SIL on its own"));
        }
        self.measure(&Request { criteria, ..Request::default() });
        Ok(())
    }

    /// Instruments every system, so that each case's outcome has its marks.
    pub fn measure(&mut self, request: &Request) {
        let mut systems = Vec::new();
        for (index, model) in self.plan.models.iter_mut().enumerate() {
            let scenarios = self.plan.scenarios.iter().filter(|scenario| scenario.model == index);
            let injected = Demands::of(model, scenarios).overridden(model);
            systems.push(instrument(model, &self.sources, &Request { injected, ..request.clone() }));
        }
        let measured = Measured { criteria: request.criteria.clone(), systems };
        self.warnings.extend(measured.idle_justifications(&self.plan.models));
        self.measured = Some(measured);
    }
}

impl Measured {
    /// Those that name a criterion which is not measured may well match when it is.
    fn idle_justifications(&self, models: &[Model]) -> Vec<Diagnostic> {
        let mut idle: BTreeMap<Span, Option<Diagnostic>> = BTreeMap::new();
        for (model, coverage) in models.iter().zip(&self.systems) {
            for justification in &model.justifications {
                let first = justification.pattern.split(' ').next().unwrap_or_default();
                let applies = match Criterion::named(first) {
                    Some(criterion) => self.criteria.contains(&criterion),
                    None => !first.contains('*') && !self.criteria.is_empty(),
                };
                let ids = || coverage.obligations.iter().map(|obligation| obligation.id.as_str());
                if !applies || ids().any(|id| justification.matches(id)) {
                    idle.insert(justification.span, None);
                } else {
                    let warning = Diagnostic::warning(codes::IDLE_JUSTIFICATION, "this justifies no obligation");
                    let warning = warning.at(justification.span).suggest(&justification.pattern, ids());
                    idle.entry(justification.span).or_insert(Some(warning));
                }
            }
        }
        idle.into_values().flatten().collect()
    }
}

/// The marks that a case earns: none if it did not end, none of a requirement that it violates, and none of a value
/// that it overrides on the way.
pub(crate) fn earned<'a>(coverage: &'a Coverage, case: &'a CaseRun) -> impl Iterator<Item = MarkId> + 'a {
    let outcome = case.outcome;
    let overridden = LazyCell::new(|| Demands::of(case.model(), [case.scenario()]).overridden(case.model()));
    let has_ended = matches!(outcome.verdict, Verdict::Passed | Verdict::Failed | Verdict::Inconclusive);
    let judged = outcome.requirements.iter();
    let violated = judged.filter(|one| matches!(one.verdict, RequirementVerdict::Failed | RequirementVerdict::Waived));
    let violated: BTreeSet<usize> = violated.map(|judgement| judgement.requirement).collect();
    let marks = outcome.marks.iter().map(|&mark| mark as MarkId);
    marks.filter(move |&mark| {
        has_ended
            && !coverage.marks[mark].unless_violated.is_some_and(|it| violated.contains(&it))
            && !coverage.passages.get(&mark).into_iter().flatten().any(|signal| overridden.contains(signal))
    })
}

/// An obligation's id among those of all systems.
pub(crate) fn qualified(models: &[Model], model: usize, obligation: &Obligation) -> String {
    match obligation.purpose {
        Purpose::Cover(_) if models.len() > 1 => format!("{}: {}", models[model].name, obligation.id),
        _ => obligation.id.clone(),
    }
}

pub(crate) fn justification(model: &Model, obligation: &Obligation) -> Option<String> {
    let mut all = model.justifications.iter().filter(|_| matches!(obligation.purpose, Purpose::Cover(_)));
    all.find(|justification| justification.matches(&obligation.id)).map(|found| found.reason.clone())
}

/// The marks that the cases of a run have earned so far.
pub(crate) struct Tally<'a> {
    measured: &'a Measured,
    earned: Vec<Vec<bool>>,
}

impl<'a> Tally<'a> {
    pub fn new(measured: &'a Measured) -> Self {
        Tally { measured, earned: measured.systems.iter().map(|system| vec![false; system.marks.len()]).collect() }
    }

    pub fn add(&mut self, case: &CaseRun) {
        let model = case.scenario().model;
        earned(&self.measured.systems[model], case).for_each(|mark| self.earned[model][mark] = true);
    }

    pub fn report(&self, run: &Run) -> CoverageReport {
        let criteria = self.measured.criteria.iter().map(|criterion| (criterion.name().into(), Score::default()));
        let mut report = CoverageReport { criteria: criteria.collect(), obligations: BTreeMap::new() };
        for (model, (coverage, earned)) in self.measured.systems.iter().zip(&self.earned).enumerate() {
            for obligation in &coverage.obligations {
                let is_covered = obligation.way(|mark| earned[mark]).is_some();
                let pairs = obligation.ways.iter().filter(|way| way.len() > 1 && !is_covered);
                let item = Item {
                    criterion: obligation.purpose.name().into(),
                    status: if is_covered { Status::Covered } else { Status::Uncovered },
                    excerpt: Excerpt::new(run.sources, obligation.span),
                    justification: justification(&run.plan.models[model], obligation),
                    remark: obligation.obstacle.clone(),
                    pairs: pairs.map(|way| way.iter().map(|&mark| earned[mark]).collect()).collect(),
                };
                report.obligations.insert(qualified(&run.plan.models, model, obligation), item);
            }
        }
        report.count();
        report
    }
}
