//! Generates tests for a project.
//!
//! The existing cases run first, to see what they cover. Each system is then searched for the rest. The new tests are
//! written as text, compiled with the project and run, and only what that run shows is reported as covered.

mod files;
mod findings;
mod lustre;
mod pace;
mod progress;
mod proofs;
mod replay;
mod text;
mod workshop;

pub(crate) use files::{is_unedited, seal};
pub use findings::Searched;
pub use progress::GenerateProgress;
pub(crate) use workshop::{Made, Workshop, generated_path};

use crate::coverage::parse_criteria;
use crate::snapshot::{has_extension, warn_if_outside};
use crate::{Refusal, Snapshot, Worker};
use files::Folder;
use ironbird_coverage::{Request, Usage, instrument};
use ironbird_diagnostic::{Diagnostic, Sources};
use ironbird_evidence::RunVerdict;
use ironbird_evidence::generation::Generated;
use ironbird_generate::{Engines, Failure, Job, codes, generate_in_worker};
use ironbird_ir::model::Model;
use ironbird_prove::Solver;
use replay::{Evidence, Replayer};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

#[derive(Clone, Debug)]
pub struct GenerateOptions {
    /// As `--cover` takes them. Without any, tests are made for the goals and procedures.
    pub criteria: Vec<String>,
    /// `generated` in the project, if absent.
    pub out: Option<PathBuf>,
    /// The wall time for finding tests and proofs.
    pub budget: Duration,
    pub seed: u64,
    /// The least time between changes of an input, or of all.
    pub dwells: Vec<(Option<String>, Duration)>,
    /// The most that an input changes in a second.
    pub rates: Vec<(String, f64)>,
    /// Whether to discard the generated files that nobody has edited.
    pub fresh: bool,
    /// The folder that gets each proof as SMT-LIB.
    pub proofs: Option<PathBuf>,
    pub worker: Worker,
    /// A program and arguments that call [`serve_search`](crate::serve_search).
    pub searcher: Worker,
    pub progress: Arc<GenerateProgress>,
}

pub struct Generation {
    pub report: Generated,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn generate(project: &Path, options: &GenerateOptions, cancel: &AtomicBool) -> Result<Generation, Refusal> {
    let criteria = parse_criteria(&options.criteria)?;
    let request = Request { goals: criteria.is_empty(), criteria, ..Request::default() };
    if has_extension(project, "lus") && !project.is_dir() {
        return lustre::generate(project, request, options, cancel);
    }
    let mut snapshot = Snapshot::read(project)?;
    let folder = Folder::open(&mut snapshot, options, &request)?;
    let replayer = Replayer { snapshot, request: &request, worker: &options.worker, cancel };
    let mut suite = replayer.compile(&[])?;
    let models = suite.plan.models.clone();
    let paces = pace::resolve(&models, options)?;
    let solver = find_solver(&models, &mut suite.warnings)?;
    let mut evidence = replayer.run(&mut suite)?;
    let mut diagnostics = std::mem::take(&mut suite.warnings);
    diagnostics.extend(evidence.warn_of_failures());

    let (deadline, mut all) = (Instant::now() + options.budget, Vec::new());
    for (index, (mut model, paces)) in models.into_iter().zip(paces).enumerate() {
        let request = Request { usage: Usage::Generate(paces), ..request.clone() };
        let coverage = instrument(&mut model, &suite.sources, &request);
        let budget = deadline.saturating_duration_since(Instant::now()) / (suite.plan.models.len() - index) as u32;
        let (earned, exports_proofs) =
            (evidence.systems[index].marks.keys().copied().collect(), options.proofs.is_some());
        let job = Job { model, coverage, earned, seeks_faults: true, exports_proofs, seed: options.seed, budget };
        options.progress.begin(&suite.sources, &suite.plan.models, &job.coverage, &job.earned);
        all.push(search(
            job,
            Engines { solver: solver.as_ref(), ..Engines::default() },
            options,
            cancel,
            &mut diagnostics,
        ));
    }

    options.progress.replay();
    let mut report = Generated { limits: pace::describe(options), ..Generated::new(options.seed) };
    // After a search that failed, `--fresh` would discard tests and have none to put in their place.
    if !cancel.load(Ordering::Relaxed) && !diagnostics.iter().any(Diagnostic::is_error) {
        let files = replayer.write_tests(&suite, &all, &folder, &mut evidence, &mut report, &mut diagnostics)?;
        if cancel.load(Ordering::Relaxed) {
            report.tests.clear();
        } else {
            report.removed = folder.commit(&files)?;
            diagnostics.extend(files.first().and_then(|(path, _)| warn_if_outside(project, path)));
        }
    }
    let proofs = options.proofs.as_deref();
    findings::gather(&suite.sources, &suite.plan.models, &all, &evidence, proofs, &mut report, &mut diagnostics)?;
    if report.obligations.is_empty() {
        diagnostics.push(nothing_to_cover(&request));
    }
    Ok(conclude(report, suite.sources, diagnostics, cancel))
}

fn conclude(mut report: Generated, sources: Sources, diagnostics: Vec<Diagnostic>, cancel: &AtomicBool) -> Generation {
    report.conclude();
    if cancel.load(Ordering::Relaxed) {
        report.verdict = RunVerdict::Cancelled;
    } else if diagnostics.iter().any(Diagnostic::is_error) {
        report.verdict = RunVerdict::Error;
    }
    Generation { report, sources, diagnostics }
}

fn find_solver(models: &[Model], warnings: &mut Vec<Diagnostic>) -> Result<Option<Solver>, Diagnostic> {
    if models.iter().all(|model| !model.foreign.is_empty()) {
        return Ok(None);
    }
    match Solver::find() {
        Ok(solver) => Ok(Some(solver)),
        Err(diagnostic) if diagnostic.is_error() => Err(diagnostic),
        Err(warning) => {
            warnings.push(warning);
            Ok(None)
        }
    }
}

/// A system that cannot be searched leaves all its obligations unknown.
fn search(
    job: Job,
    engines: Engines,
    options: &GenerateOptions,
    cancel: &AtomicBool,
    diagnostics: &mut Vec<Diagnostic>,
) -> Searched {
    let harvest = if job.model.foreign.is_empty() {
        let watcher = |fates: &[_]| options.progress.hear(fates);
        ironbird_generate::generate(&job, Engines { watcher: Some(&watcher), ..engines }, cancel)
    } else {
        generate_in_worker(&job, &options.searcher, cancel)
    };
    let harvest: ironbird_generate::Harvest = harvest.unwrap_or_else(|Failure { message, span }| {
        let error = Diagnostic::error(codes::CANNOT_SEARCH, format!("cannot search `{}`: {message}", job.model.name));
        diagnostics.extend((!cancel.load(Ordering::Relaxed)).then_some(Diagnostic { span, ..error }));
        Default::default()
    });
    options.progress.hear(&harvest.marks);
    Searched { job, harvest }
}

fn nothing_to_cover(request: &Request) -> Diagnostic {
    if request.goals {
        Diagnostic::warning(codes::NOTHING_TO_COVER, "the project has no goal")
            .hint("write one, as in `goal \"Opens\" { door.open }`, or use `--cover transition,mcdc`")
    } else {
        Diagnostic::warning(codes::NOTHING_TO_COVER, "these criteria give no obligations in this project")
    }
}

impl Evidence {
    fn warn_of_failures(&self) -> Option<Diagnostic> {
        let (count, first) = (self.failing.len(), self.failing.first()?);
        let others = if count > 1 { format!(" and {} more do", count - 1) } else { " does".into() };
        let warning =
            Diagnostic::warning(codes::FAILING_TESTS, format!("\"{first}\"{others} not pass, and cannot count"));
        Some(warning.hint("`ironbird run` shows why, and `--fresh` replaces generated tests that are out of date"))
    }
}
