//! The case under the debugger, compiled with the expressions that have been typed.

use super::codes::{BAD_QUESTION, WHICH_CASE};
use crate::run::runner_options;
use crate::{Refusal, RunOptions, Selection, Snapshot, Suite, codes};
use ironbird_compile::Prompt;
use ironbird_diagnostic::{Diagnostic, FileId, Sources, Span};
use ironbird_ir::debug::{Order, Sight};
use ironbird_ir::model::Model;
use ironbird_ir::plan::{Case, Plan};
use ironbird_ir::scenario::Scenario;
use ironbird_runner::{Arrival, Remote};
use std::sync::Arc;

/// The name of the file in which the typed expressions stand, one to a line.
const PROMPT: &str = "<prompt>";
/// How many cases of one scenario are tried for a name.
const MOST_NAMES: u64 = 1_000_000;

pub(super) struct Target {
    snapshot: Snapshot,
    selection: Selection,
    pub options: RunOptions,
    pub index: u64,
    pub case: Case,
    pub suite: Arc<Suite>,
    /// The scenario's questions, as typed.
    pub typed: Vec<String>,
    remote: Remote,
    /// Holds the files that the remote's plan names.
    _running: Arc<Suite>,
}

impl Target {
    pub fn new(snapshot: Snapshot, selection: &Selection, case: &str, options: &RunOptions) -> Result<Self, Refusal> {
        let selection = Selection { coverage: Vec::new(), ..selection.clone() };
        let suite = Arc::new(with_prompt(&snapshot, &[], Span::default())?.prepare(&selection)?);
        suite.require_no_draft()?;
        if suite.sil_plan.is_some() {
            let error = Diagnostic::error(WHICH_CASE, "the debugger runs one profile at a time");
            return Err(error.hint("use `--profile mil` or `--profile sil`").into());
        }
        let index = find_case(&suite.plan, case.trim())?;
        let (case, remote) = (suite.plan.cases().get(index), remote(&suite, options, index)?);
        let (options, typed) = (options.clone(), Vec::new());
        Ok(Target { snapshot, selection, options, index, case, _running: suite.clone(), suite, typed, remote })
    }

    pub fn scenario(&self) -> &Scenario {
        &self.suite.plan.scenarios[self.case.scenario]
    }

    pub fn model(&self) -> &Model {
        &self.suite.plan.models[self.scenario().model]
    }

    pub fn go(&mut self, order: Order, should_stop: &dyn Fn() -> bool) -> Result<Arrival, Refusal> {
        let aborted = |error| Diagnostic::error(codes::RUN_ABORTED, format!("the case could not go on: {error}"));
        Ok(self.remote.go(order, should_stop).map_err(aborted)?)
    }

    /// Compiles the project with these expressions. False if they need other signals, and so another worker.
    pub fn ask(&mut self, typed: Vec<String>) -> Result<bool, Refusal> {
        let mut suite = with_prompt(&self.snapshot, &typed, self.scenario().span)?.prepare(&self.selection)?;
        if suite.plan.cases().count() != self.suite.plan.cases().count() {
            return Err(Diagnostic::error(WHICH_CASE, "a table of the project has changed; start again").into());
        }
        follow_questions(&mut suite.plan, self.case.scenario);
        let suite = Arc::new(suite);
        let runs_on =
            typed.starts_with(&self.typed) && is_alike(&suite.plan.models[self.scenario().model], self.model());
        if runs_on {
            self.remote.learn(suite.plan.clone());
        } else {
            self.remote = remote(&suite, &self.options, self.index)?;
            self._running = suite.clone();
        }
        (self.suite, self.typed) = (suite, typed);
        Ok(runs_on)
    }

    /// The position of the expression that has stopped the case, if it was one, and the error for that.
    pub fn culprit(&self, sight: &Sight) -> Option<(usize, Refusal)> {
        let fault = sight.outcome.as_ref()?.fault.as_ref()?;
        let place = Some(self.suite.sources.locate(fault.span)).filter(|place| place.path == PROMPT)?;
        let message = format!("this cannot be followed from tick to tick: {}", fault.message);
        Some((place.line - 1, self.suite.refusal(vec![Diagnostic::error(BAD_QUESTION, message).at(fault.span)])))
    }
}

fn remote(suite: &Suite, options: &RunOptions, index: u64) -> Result<Remote, Refusal> {
    let options = ironbird_runner::Options { traces: None, ..runner_options(options) };
    Ok(Remote::new(suite.plan.clone(), suite.with_comparison(options, None)?, index))
}

/// The file is there even if it is empty, so that the files added after it keep their ids.
fn with_prompt(snapshot: &Snapshot, typed: &[String], scenario: Span) -> Result<Snapshot, Refusal> {
    let (mut snapshot, text) = (snapshot.clone(), typed.join("\n"));
    let file = snapshot.sources.add(PROMPT, text.clone());
    let expressions = ironbird_syntax::parse_expressions(file, &text)
        .map_err(|diagnostics| Refusal { sources: snapshot.sources.clone(), diagnostics })?;
    snapshot.prompt = Some(Prompt { scenario, expressions });
    Ok(snapshot)
}

/// Refuses what would not be exactly one line and one expression among the others.
pub(super) fn check_expression(text: &str) -> Result<(), Refusal> {
    let mut sources = Sources::default();
    let file: FileId = sources.add(PROMPT, text.to_owned());
    let diagnostics = match ironbird_syntax::parse_expressions(file, text) {
        Ok(found) if found.len() == 1 && !text.contains(['\n', '\r']) => return Ok(()),
        Ok(_) => vec![Diagnostic::error(BAD_QUESTION, "write one expression, on one line")],
        Err(diagnostics) => diagnostics,
    };
    Err(Refusal { sources, diagnostics })
}

fn follow_questions(plan: &mut Plan, scenario: usize) {
    let scenario = &mut plan.scenarios[scenario];
    let (rigs, followers) = (&mut plan.models[scenario.model].rigs, std::mem::take(&mut scenario.questions.followers));
    if !followers.is_empty() {
        let rig = *scenario.rig.get_or_insert_with(|| rigs.push(Default::default()));
        rigs[rig].observers.extend(followers);
    }
}

/// Whether a model with further questions computes the same signals.
fn is_alike(a: &Model, b: &Model) -> bool {
    let watched = |model: &Model| model.faults.iter().filter(|fault| fault.is_watched).count();
    a.signals.len() == b.signals.len() && a.enums.values().eq(b.enums.values()) && watched(a) == watched(b)
}

fn find_case(plan: &Plan, wanted: &str) -> Result<u64, Diagnostic> {
    let (cases, mut first) = (plan.cases(), 0);
    let refuse = |why: String| {
        Diagnostic::error(WHICH_CASE, why).hint("give `--case` a name that `ironbird list` shows, or its number")
    };
    for scenario in &plan.scenarios {
        let tried = if wanted.starts_with(&scenario.name) { scenario.case_count().min(MOST_NAMES) } else { 0 };
        let is_named = |&number: &u64| scenario.case_name(&plan.models[scenario.model], number) == wanted;
        if let Some(number) = (0..tried).find(is_named).or((tried == 1 && wanted == scenario.name).then_some(0)) {
            return Ok(first + number);
        }
        first += scenario.case_count();
    }
    match (wanted.parse::<u64>(), cases.count()) {
        (Ok(number), count) if (1..=count).contains(&number) => Ok(number - 1),
        (_, 1) if wanted.is_empty() => Ok(0),
        (_, count) if wanted.is_empty() => Err(refuse(format!("the debugger takes one case, and there are {count}"))),
        _ => {
            let firsts = plan.scenarios.iter().map(|one| one.case_name(&plan.models[one.model], 0));
            let firsts: Vec<String> = firsts.collect();
            Err(refuse(format!("there is no case `{wanted}`")).suggest(wanted, firsts.iter().map(String::as_str)))
        }
    }
}
