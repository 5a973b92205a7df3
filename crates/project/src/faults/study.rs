//! Measures how many faults each criterion's tests find, beside random tests of the same size.

use super::cover::Results;
use super::examine::{Examined, examine};
use super::score::killers;
use super::settle::settle;
use super::{Chosen, FaultOptions, Findings, TIMEOUT, choose, conclude, verdict};
use crate::c::counters::{BRANCHES, CODE};
use crate::generate::{Made, Workshop};
use crate::output::{OutputFile, unwritable, write_atomically};
use crate::run::protect_sources;
use crate::{Refusal, RunOptions, Selection, Snapshot, parse_criteria};
use ironbird_coverage::{Criterion, Request};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::faults::{Contender, FaultCounts, FaultStatus, SeededFault, Studied, Trial};
use ironbird_evidence::study_plot;
use ironbird_generate::{Step, random_tests};
use ironbird_mutate::codes;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

#[derive(Clone, Debug)]
pub struct StudyOptions {
    /// Each is one suite's criteria, with commas. Without any, each criterion has a suite.
    pub suites: Vec<String>,
    pub seeds: u64,
    /// The wall time for generating one suite of one system.
    pub generation: Duration,
    /// Whether the generated suites also run in SIL, for the coverage of the C parts.
    pub covers_code: bool,
    /// The file that gets the plot, as SVG.
    pub plot: Option<PathBuf>,
}

struct Study<'a> {
    workshop: Workshop<'a>,
    chosen: Vec<Chosen>,
    /// Killed by any suite so far.
    faults: Vec<SeededFault>,
    design: &'a StudyOptions,
}

/// The project's own tests take no part.
pub fn study(
    project: &Path,
    options: &FaultOptions,
    design: &StudyOptions,
    cancel: &AtomicBool,
) -> Result<Findings<Studied>, Refusal> {
    let requests = requests(&design.suites)?;
    let mut workshop = Workshop::open(Snapshot::read(project)?, &options.worker, cancel)?;
    if let Some(model) = workshop.suite.plan.models.iter().find(|model| !model.foreign.is_empty()) {
        return Err(Diagnostic::error(codes::NEEDS_NATIVE, format!("`{}` has an FMU or a C part", model.name)).into());
    }
    if let Some(path) = &design.plot {
        protect_sources(path, workshop.suite.input_paths())?;
        OutputFile::open(path).map_err(|error| unwritable(path, &error))?;
    }
    workshop.find_solver()?;
    let (chosen, _) = choose(&mut workshop.suite, options);
    let faults = chosen.iter().map(|one| one.entry(&workshop.suite)).collect();
    let (mut study, mut trials) = (Study { workshop, chosen, faults, design }, Vec::new());
    for request in &requests {
        for seed in (0..design.seeds).map(|number| options.seed.wrapping_add(number)) {
            let Some(trial) = study.trial(request, seed)? else { break };
            trials.push(trial);
        }
    }
    let Study { workshop, chosen, mut faults, .. } = study;
    if let Some(budget) = options.budget {
        settle(&workshop, &chosen, &mut faults, (budget, options.seed));
    }
    let verdict = verdict(&workshop, trials.is_empty() || faults.is_empty(), false);
    let report = Studied { verdict, counts: FaultCounts::of(&faults), trials };
    if let Some(path) = design.plot.as_ref().filter(|_| !workshop.is_cancelled()) {
        write_atomically(path, study_plot(&report).as_bytes())?;
    }
    Ok(conclude(workshop, report))
}

/// MC/DC on its own comes twice: counted through intermediate variables, and per equation.
fn requests(suites: &[String]) -> Result<Vec<Request>, Diagnostic> {
    let mut all = suites.chunks(1).map(parse_criteria).collect::<Result<Vec<_>, _>>()?;
    if all.is_empty() {
        all.extend(Criterion::ALL.iter().map(|&criterion| [criterion].into()));
        all.push([Criterion::ObservableMcdc, Criterion::Ufc].into());
    }
    let mut requests = Vec::new();
    for criteria in all {
        let request = Request { criteria, ..Request::default() };
        if request.criteria.iter().eq([&Criterion::Mcdc]) {
            requests.push(Request { per_equation: true, ..request.clone() });
        }
        requests.push(request);
    }
    Ok(requests)
}

impl Study<'_> {
    /// None if the criteria give no tests.
    fn trial(&mut self, request: &Request, seed: u64) -> Result<Option<Trial>, Refusal> {
        let [mut made, random] = self.make(request, seed)?;
        let names: Vec<_> = request.criteria.iter().map(|criterion| criterion.name()).collect();
        let criteria = names.join(",") + if request.per_equation { " per equation" } else { "" };
        if self.workshop.is_cancelled() {
            return Ok(None);
        } else if made.is_empty() {
            let warning = Diagnostic::warning(codes::NO_TESTS, format!("`{criteria}` gave no tests with seed {seed}"));
            self.workshop.suite.warnings.push(warning);
            return Ok(None);
        }
        let (workshop, count) = (&self.workshop, made.len());
        let code_branches = if self.design.covers_code { code_branches(workshop, &made)? } else { None };
        made.extend(random);
        let mut suite = workshop.compile(&made, &Selection::default())?;
        let mut examined = examine(&mut suite, request, workshop.worker, workshop.cancel)?;
        let count = examined.scenarios[..count].iter().filter(|ran| !ran.falls_short).count();
        examined.keep_passing(&mut suite);
        let yardstick = Request { criteria: [Criterion::Mcdc].into(), ..Request::default() };
        let mcdc = examine(&mut suite, &yardstick, workshop.worker, workshop.cancel)?;
        let killers = killers(workshop, &suite, &Vec::from_iter(&self.chosen))?;
        for (entry, _) in self.faults.iter_mut().zip(&killers).filter(|(_, killers)| !killers.is_empty()) {
            entry.status = FaultStatus::Killed;
        }
        let results = Results { examined: &examined, killers: &killers };
        let [generated, random] =
            [0..count, count..examined.scenarios.len()].map(|tests| contender(&results, &mcdc, &Vec::from_iter(tests)));
        Ok(Some(Trial { criteria, seed, code_branches, generated, random }))
    }

    /// The generated tests, and a random one of the length of each.
    fn make(&mut self, request: &Request, seed: u64) -> Result<[Vec<Made>; 2], Diagnostic> {
        let (workshop, mut generated, mut random) = (&mut self.workshop, Vec::new(), Vec::new());
        for (system, model) in workshop.suite.plan.models.clone().into_iter().enumerate() {
            let job = workshop.job(model, request, seed, self.design.generation);
            let tests = workshop.search(&job)?.tests;
            let ticks = |step: &Step| if let Step::Hold(_, ticks) = step { *ticks } else { 0 };
            let lengths: Vec<u64> = tests.iter().map(|test| test.steps.iter().map(ticks).sum()).collect();
            let drawn = random_tests(&job, &lengths, workshop.cancel);
            let drawn = drawn.map_err(|failure| Diagnostic::error(codes::CANNOT_SCORE, failure.message))?;
            for (test, drawn) in tests.into_iter().zip(drawn) {
                let title = format!("Test {}", generated.len());
                generated.push(workshop.name(system, &title, test.steps));
                random.push(workshop.name(system, &title, drawn));
            }
        }
        Ok([generated, random])
    }
}

/// The share of the branches of the C parts that tests take.
fn code_branches(workshop: &Workshop, tests: &[Made]) -> Result<Option<f64>, Refusal> {
    let selection = Selection { profile: Some("sil".into()), coverage: vec![CODE.into()], ..Selection::default() };
    let options = RunOptions::new(workshop.worker.clone(), TIMEOUT);
    let summary = workshop.compile(tests, &selection)?.run(&options, workshop.cancel, &mut [])?;
    let score = summary.coverage.and_then(|report| report.criteria.get(BRANCHES).copied());
    let share = score.map(|score| score.covered as f64 / score.total as f64);
    summary.errors.into_iter().next().map_or(Ok(share), |error| Err(error.into()))
}

fn contender(results: &Results, mcdc: &Examined, tests: &[usize]) -> Contender {
    let (total, mut ticks) = (mcdc.ways(&[]).len(), 0);
    let curve = tests.iter().enumerate().map(|(at, &test)| {
        ticks += results.examined.scenarios[test].ticks;
        (ticks, results.killed(&tests[..=at]))
    });
    Contender {
        full: results.achievement(tests),
        reduced: results.achievement(&results.reduce(tests, false)),
        mcdc: (total > 0).then(|| mcdc.covered(tests) as f64 / total as f64),
        curve: curve.collect(),
    }
}
