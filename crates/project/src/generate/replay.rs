//! Compiles and runs tests as `run` would, and keeps what they show.

use super::Searched;
use super::files::{Folder, is_unedited, seal};
use super::text::{Draft, unused};
use crate::coverage::{Measured, earned, qualified};
use crate::snapshot::{ProjectFile, shown};
use crate::{Refusal, RunOptions, Selection, Snapshot, Suite, Worker};
use ironbird_coverage::{MarkId, Purpose, Request};
use ironbird_diagnostic::{Diagnostic, Sources, Span};
use ironbird_evidence::generation::{Generated, WrittenTest};
use ironbird_evidence::{CaseRun, Sink};
use ironbird_generate::{Aim, Test, codes};
use ironbird_ir::judgement::RequirementVerdict;
use ironbird_ir::outcome::Verdict;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(600);
/// How many characters of an obligation's id go into a test's name.
const NAME_LENGTH: usize = 90;
/// Starts the name of a test that shows a fault.
const FAULT_LEAD: &str = "Fault in ";

/// A span, as it stays when the project gains a file.
pub(super) type Place = (String, u32, u32);
type Files = Vec<(PathBuf, String)>;

pub(super) fn place(sources: &Sources, span: Span) -> Place {
    (sources.file(span.file).path.clone(), span.start, span.end)
}

/// What the cases of one system have shown, each with the first scenario that did.
#[derive(Clone, Default)]
pub(super) struct Shown {
    pub marks: BTreeMap<MarkId, String>,
    /// By the requirement's position.
    pub violations: BTreeMap<usize, String>,
    /// With the fault's message.
    pub faults: BTreeMap<Place, (String, String)>,
}

#[derive(Default)]
pub(super) struct Evidence {
    pub systems: Vec<Shown>,
    /// The scenarios with a failed check, or with a fault that they were not generated to show.
    pub failing: BTreeSet<String>,
    /// For each scenario: its ticks, and the requirements that it passed.
    passes: BTreeMap<String, (u64, Vec<String>)>,
}

struct Witness<'a> {
    measured: &'a Measured,
    evidence: Evidence,
}

impl Sink for Witness<'_> {
    fn case(&mut self, case: &CaseRun) -> io::Result<()> {
        let (scenario, outcome, evidence) = (case.scenario(), case.outcome, &mut self.evidence);
        let (shown, name) = (&mut evidence.systems[scenario.model], || scenario.name.clone());
        if let Some(fault) = &outcome.fault {
            shown.faults.entry(place(case.run.sources, fault.span)).or_insert_with(|| (name(), fault.message.clone()));
        }
        let with =
            |verdict| outcome.requirements.iter().filter(move |one| one.verdict == verdict).map(|one| one.requirement);
        with(RequirementVerdict::Failed).for_each(|failed| _ = shown.violations.entry(failed).or_insert_with(name));
        let is_meant = || {
            let is_generated = || is_unedited(&case.run.sources.file(scenario.span.file).text);
            outcome.fault.is_some() && scenario.name.starts_with(FAULT_LEAD) && is_generated()
        };
        if outcome.verdict == Verdict::Error || outcome.steps.iter().any(|step| step.status.is_failure()) {
            evidence.failing.extend((!is_meant()).then(name));
        } else {
            let marks = earned(&self.measured.systems[scenario.model], case);
            marks.for_each(|mark| _ = shown.marks.entry(mark).or_insert_with(name));
        }
        if case.case.number == 0 {
            let passed = with(RequirementVerdict::Passed).map(|passed| case.model().requirements[passed].id.clone());
            evidence.passes.insert(name(), (outcome.ticks, passed.collect()));
        }
        Ok(())
    }
}

impl Evidence {
    fn absorb(&mut self, later: &Evidence) {
        fn add<K: Ord + Clone, V: Clone>(known: &mut BTreeMap<K, V>, later: &BTreeMap<K, V>) {
            later.iter().for_each(|(key, value)| _ = known.entry(key.clone()).or_insert_with(|| value.clone()));
        }
        for (known, later) in self.systems.iter_mut().zip(&later.systems) {
            add(&mut known.marks, &later.marks);
            add(&mut known.violations, &later.violations);
            add(&mut known.faults, &later.faults);
        }
    }
}

pub(super) struct Replayer<'a> {
    pub snapshot: Snapshot,
    pub request: &'a Request,
    pub worker: &'a Worker,
    pub cancel: &'a AtomicBool,
}

impl Replayer<'_> {
    /// The project with further files.
    pub fn compile(&self, added: &[(PathBuf, String)]) -> Result<Suite, Refusal> {
        let suite = self.compile_as(added, &Selection::default())?;
        suite.require_searchable(suite.plan.models.iter(), self.request.goals)?;
        Ok(suite)
    }

    pub fn compile_as(&self, added: &[(PathBuf, String)], selection: &Selection) -> Result<Suite, Refusal> {
        let mut snapshot = Snapshot { builds_all: true, ..self.snapshot.clone() };
        for (path, text) in added {
            let id = snapshot.sources.add(shown(path), text);
            snapshot.files.push(ProjectFile { id, path: path.clone() });
        }
        let ids: Vec<_> = snapshot.files.iter().rev().take(added.len()).map(|file| file.id).collect();
        let mut suite = snapshot.prepare(selection)?;
        suite.warnings.retain(|warning| warning.code != crate::codes::NOTHING_TO_RUN);
        suite.plan.scenarios.retain(|scenario| added.is_empty() || ids.contains(&scenario.span.file));
        Ok(suite)
    }

    pub fn run(&self, suite: &mut Suite) -> Result<Evidence, Refusal> {
        suite.measure(self.request);
        let evidence = Evidence { systems: vec![Shown::default(); suite.plan.models.len()], ..Evidence::default() };
        let mut witness = Witness { measured: suite.measured.as_ref().expect("it was just measured"), evidence };
        let options = RunOptions::new(self.worker.clone(), TIMEOUT);
        let summary = suite.run(&options, self.cancel, &mut [("the results", &mut witness)])?;
        match summary.errors.into_iter().next() {
            Some(error) => Err(error.into()),
            None => Ok(witness.evidence),
        }
    }

    fn replay(&self, files: &Files) -> Result<Evidence, Refusal> {
        if files.is_empty() { Ok(Evidence::default()) } else { self.run(&mut self.compile(files)?) }
    }

    /// Gives the files to write, and adds what their text shows to `evidence`. A replay tells what each test covers and
    /// verifies. Saying so changes no step, so the final text is only compiled, unless a test was left out.
    pub fn write_tests(
        &self,
        suite: &Suite,
        all: &[Searched],
        folder: &Folder,
        evidence: &mut Evidence,
        report: &mut Generated,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Files, Refusal> {
        let mut drafts = draft(suite, all, evidence);
        let (first, count) = (self.replay(&files(&drafts, folder))?, drafts.len());
        drafts.retain(|draft| {
            let (searched, shown) = (&all[draft.system], &first.systems[draft.system]);
            let is_sound = if draft.is_finding {
                searched.is_shown(draft.test.aim, shown, &suite.sources)
            } else {
                !first.failing.contains(&draft.name)
            };
            let warning = || format!("\"{}\" ran otherwise than in the search, and is left out", draft.name);
            diagnostics.extend((!is_sound).then(|| Diagnostic::warning(codes::NOT_REPLAYED, warning())));
            is_sound
        });
        let mut together = Evidence { systems: evidence.systems.clone(), ..Evidence::default() };
        together.absorb(&first);
        for draft in &mut drafts {
            let (coverage, marks) = (&all[draft.system].job.coverage, &together.systems[draft.system].marks);
            let helps = |way: &[MarkId]| way.iter().any(|mark| marks[mark] == draft.name);
            let covered =
                coverage.obligations.iter().filter(|one| one.way(|mark| marks.contains_key(&mark)).is_some_and(helps));
            draft.covers = covered.map(|obligation| qualified(&suite.plan.models, draft.system, obligation)).collect();
            draft.verifies = first.passes.get(&draft.name).map(|(_, passed)| passed.clone()).unwrap_or_default();
        }
        let files = files(&drafts, folder);
        let second = if drafts.len() < count || files.is_empty() {
            self.replay(&files)?
        } else {
            self.compile(&files)?;
            first
        };
        evidence.absorb(&second);
        report.tests.extend(drafts.into_iter().map(|draft| WrittenTest {
            file: shown(&folder.paths[usize::from(draft.is_finding)]),
            ticks: second.passes.get(&draft.name).map_or(0, |&(ticks, _)| ticks),
            name: draft.name,
            covers: draft.covers,
            verifies: draft.verifies,
        }));
        Ok(files)
    }
}

fn files(drafts: &[Draft], folder: &Folder) -> Files {
    let file = |(path, is_finding): (&PathBuf, bool)| {
        let texts: Vec<_> = drafts.iter().filter(|draft| draft.is_finding == is_finding).map(Draft::text).collect();
        (!texts.is_empty()).then(|| (path.clone(), seal(&format!("\n{}", texts.join("\n")))))
    };
    folder.paths.iter().zip([false, true]).filter_map(file).collect()
}

/// Names each test. A violation or a fault that an existing case shows needs none.
fn draft<'a>(suite: &Suite, all: &'a [Searched], evidence: &Evidence) -> Vec<Draft<'a>> {
    let mut taken: BTreeSet<String> = suite.plan.scenarios.iter().map(|scenario| scenario.name.clone()).collect();
    let mut drafts = Vec::new();
    for (system, searched) in all.iter().enumerate() {
        for test in &searched.harvest.tests {
            let (title, is_finding) = title(searched, test, &suite.sources);
            let is_of_goal = matches!(test.aim, Aim::Hazard(at) if searched.is_in_goal(&searched.harvest.hazards[at]));
            if is_of_goal || (is_finding && searched.is_shown(test.aim, &evidence.systems[system], &suite.sources)) {
                continue;
            }
            let title: String = title.chars().take(NAME_LENGTH).collect();
            let name = unused(&title, |name| taken.insert(name.clone()));
            let (model, covers, verifies) = (&searched.job.model, Vec::new(), Vec::new());
            drafts.push(Draft { name, system, model, test, is_finding, covers, verifies });
        }
    }
    drafts
}

fn title(searched: &Searched, test: &Test, sources: &Sources) -> (String, bool) {
    let mark = match test.aim {
        Aim::Mark(mark) => mark,
        Aim::Hazard(hazard) => {
            let text = sources.text(searched.harvest.hazards[hazard].span);
            return (format!("{FAULT_LEAD}{}", text.lines().next().unwrap_or_default()), true);
        }
    };
    let obligation = searched.obligation(mark);
    let lead = match obligation.purpose {
        Purpose::Procedure => "Procedure",
        Purpose::Goal => "Goal",
        Purpose::Cover(_) => "Cover",
        Purpose::Violation(_) => "Violation of",
    };
    (format!("{lead} {}", obligation.id), matches!(obligation.purpose, Purpose::Violation(_)))
}
