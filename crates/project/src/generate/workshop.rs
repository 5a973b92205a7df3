//! Makes tests and compiles them with a project, in memory.

use super::replay::Replayer;
use super::text::{Draft, unused};
use super::{find_solver, is_unedited, seal};
use crate::snapshot::generated_folder;
use crate::{Refusal, Selection, Snapshot, Suite, Worker};
use ironbird_coverage::{Purpose, Request, Usage, instrument};
use ironbird_diagnostic::Diagnostic;
use ironbird_generate::{Aim, Engines, Harvest, Job, Step, Test, codes};
use ironbird_ir::model::Model;
use ironbird_prove::Solver;
use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub(crate) struct Workshop<'a> {
    /// The project as it is.
    pub suite: Suite,
    pub worker: &'a Worker,
    pub cancel: &'a AtomicBool,
    snapshot: Snapshot,
    solver: Option<Solver>,
    names: BTreeSet<String>,
}

/// A test that is not yet in the project.
pub(crate) struct Made {
    pub name: String,
    system: usize,
    test: Test,
}

/// The first path of its stem in the project's folder of generated files that is free, or holds a file to replace.
pub(crate) fn generated_path(snapshot: &Snapshot, stem: &str, replaces: bool) -> PathBuf {
    let folder = generated_folder(snapshot.inputs.project());
    let is_free = |path: &PathBuf| {
        path.symlink_metadata().is_err() || (replaces && fs::read_to_string(path).is_ok_and(|text| is_unedited(&text)))
    };
    let suffixes = std::iter::once(String::new()).chain((2..).map(|number| format!("-{number}")));
    suffixes.map(|suffix| folder.join(format!("{stem}{suffix}.ib"))).find(is_free).expect("the numbers never run out")
}

impl<'a> Workshop<'a> {
    pub fn open(snapshot: Snapshot, worker: &'a Worker, cancel: &'a AtomicBool) -> Result<Self, Refusal> {
        let suite =
            Replayer { snapshot: snapshot.clone(), request: &Request::default(), worker, cancel }.compile(&[])?;
        let names = suite.plan.scenarios.iter().map(|scenario| scenario.name.clone()).collect();
        Ok(Workshop { suite, worker, cancel, snapshot, solver: None, names })
    }

    pub fn find_solver(&mut self) -> Result<(), Diagnostic> {
        self.solver = find_solver(&self.suite.plan.models, &mut self.suite.warnings)?;
        Ok(())
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    pub fn path(&self, stem: &str) -> PathBuf {
        generated_path(&self.snapshot, stem, false)
    }

    /// A job for a request's own obligations, without the search for violations of requirements.
    pub fn job(&self, mut model: Model, request: &Request, seed: u64, budget: Duration) -> Job {
        let request = Request { usage: Usage::Generate(Vec::new()), ..request.clone() };
        let mut coverage = instrument(&mut model, &self.suite.sources, &request);
        coverage.obligations.retain(|obligation| !matches!(obligation.purpose, Purpose::Violation(_)));
        Job { model, coverage, earned: Vec::new(), seeks_faults: false, exports_proofs: false, seed, budget }
    }

    /// For a model without foreign parts.
    pub fn search(&self, job: &Job) -> Result<Harvest, Diagnostic> {
        let engines = Engines { solver: self.solver.as_ref(), ..Engines::default() };
        ironbird_generate::generate(job, engines, self.cancel).map_err(|failure| {
            Diagnostic::error(codes::CANNOT_SEARCH, format!("cannot search `{}`: {}", job.model.name, failure.message))
        })
    }

    /// Gives a test a name that no other has.
    pub fn name(&mut self, system: usize, title: &str, steps: Vec<Step>) -> Made {
        let name = unused(title, |name| self.names.insert(name.clone()));
        Made { name, system, test: Test { aim: Aim::Mark(0), reached: 0, steps, marks: Vec::new() } }
    }

    pub fn text(&self, tests: &[Made]) -> String {
        let text = |Made { name, system, test }: &Made| {
            let (name, system, model) = (name.clone(), *system, &self.suite.plan.models[*system]);
            Draft { name, system, model, test, is_finding: false, covers: Vec::new(), verifies: Vec::new() }.text()
        };
        seal(&format!("\n{}", tests.iter().map(text).collect::<Vec<_>>().join("\n")))
    }

    /// The project with these scenarios alone, compiled from their text.
    pub fn compile(&self, tests: &[Made], selection: &Selection) -> Result<Suite, Refusal> {
        let (snapshot, request) = (self.snapshot.clone(), &Request::default());
        let replayer = Replayer { snapshot, request, worker: self.worker, cancel: self.cancel };
        replayer.compile_as(&[(self.path("faults"), self.text(tests))], selection)
    }
}
