//! Compiles a scenario's steps into instructions.

mod call;
pub mod codes;
mod columns;
mod foresight;
mod heading;
mod length;
mod measure;
mod open;
mod parameter;
mod part;
mod phase;
mod questions;
mod record;
mod replay;
mod rows;
mod stimulus;
mod sweep;
mod variable;
mod variant;
mod vectors;

pub use call::Calls;
pub use parameter::runs_alone;
pub use questions::Prompt;

use crate::builder::{Builder, Timing};
use crate::codes::{EMPTY_WINDOW, STALE_CHECK};
use crate::report::{Checked, error, warning};
use ironbird_diagnostic::Span;
use ironbird_ir::model::{InstanceId, Rig, Role, SignalId, Type, Work};
use ironbird_ir::scenario::{Action, Instruction, Position, Scenario};
use ironbird_syntax::ast::{self, StepKind};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// A scenario so far, and what its steps have done.
#[derive(Default)]
struct Draft<'a> {
    scenario: Scenario,
    rig: Rig,
    repeat: Option<Span>,
    /// The start of what the scenario verifies, as a set.
    verified: FxHashSet<String>,
    /// Of the present step.
    position: Position,
    /// The called scenarios that are being written out, outermost first.
    callees: Vec<&'a ast::Scenario>,
    /// The locals behind parameters that have one value all through a case.
    steady: FxHashSet<SignalId>,
    /// Those that a step gives their value.
    computed: FxHashSet<SignalId>,
    /// A tick may have run.
    started: bool,
    /// A change that no tick has seen yet.
    pending: Option<Span>,
    /// Until the first tick: the swept signals that no step has read.
    unseen: FxHashSet<SignalId>,
    /// Those of them that a step injects into, with that step.
    masked: Vec<(SignalId, Span)>,
    injected: FxHashSet<SignalId>,
    stopped: FxHashSet<InstanceId>,
    /// A `record` or a `replay` that no tick has followed yet.
    idle: Option<Span>,
    /// What the present step's followers read.
    followed: Vec<SignalId>,
    /// What its measures are and read.
    measured: Vec<SignalId>,
    /// Some step was refused, so what it reads is unknown.
    incomplete: bool,
}

impl Draft<'_> {
    /// How the evidence calls a parameter or a variable of the scenario whose steps are being compiled.
    fn local_name(&self, name: &ast::Name) -> String {
        self.callees.last().map_or_else(|| name.text.clone(), |callee| format!("{}.{}", callee.name.value, name.text))
    }
}

impl<'a> Builder<'a> {
    /// `model` is the position of this system in the plan.
    pub fn scenario(&mut self, written: &'a ast::Scenario, model: usize) -> Scenario {
        let draft = self.draft(written, &[], model);
        self.complete(draft)
    }

    /// `given` are a campaign's sweeps and repeat.
    fn draft(&mut self, written: &'a ast::Scenario, given: &[&'a ast::Step], model: usize) -> Draft<'a> {
        let (name, doc) = (written.name.value.clone(), written.doc.clone().unwrap_or_default());
        let scenario = Scenario { name, doc, model, repeats: 1, span: written.span, ..Scenario::default() };
        let steps = heading::overridden(given, &written.steps, self.namespace.sources);
        self.draft_steps(scenario, &written.parameters, &steps)
    }

    fn draft_steps(&mut self, scenario: Scenario, parameters: &'a [ast::Signal], steps: &[&'a ast::Step]) -> Draft<'a> {
        let mut draft = Draft { scenario, ..Draft::default() };
        self.at(self.site_in(self.root(), Timing::BetweenTicks), |this| {
            // The steps would only blame the names that a refused parameter or sweep was to bring.
            if this.own_parameters(parameters, steps, &mut draft).and_then(|()| this.sweeps(steps, &mut draft)).is_ok()
            {
                this.phases(steps, &mut draft);
                this.questions(&mut draft);
                this.check_units_of_rows(&draft);
                this.check_locals_are_read(&draft);
                if !draft.incomplete {
                    this.foresee(&draft.scenario);
                    this.warn_if_idle(&draft);
                    this.check_masked_sweeps(&draft);
                    this.warn_if_replay_is_cut(&draft.scenario);
                }
            }
        });
        self.locals.clear();
        self.own_names.clear();
        self.followers.clear();
        draft
    }

    fn complete(&mut self, draft: Draft) -> Scenario {
        let rig = (!draft.rig.observers.is_empty()).then(|| self.model.rigs.push(draft.rig));
        Scenario { rig, ..draft.scenario }
    }

    fn add_step(&mut self, step: &'a ast::Step, draft: &mut Draft<'a>) {
        self.channels.read.clear();
        draft.incomplete |= self.step(step, draft).is_err();
        self.followers.clear();
    }

    fn step(&mut self, step: &'a ast::Step, draft: &mut Draft<'a>) -> Checked<()> {
        let actions = match &step.kind {
            StepKind::Set { target, value } => self.set(target, value)?,
            StepKind::Tune { target, value } => self.tune(target, value, draft.started)?,
            StepKind::Inject { target, value } => self.inject(target, value, draft)?,
            StepKind::Clear(target) => self.clear(target, draft)?,
            StepKind::Switch(switching) => self.switchings([switching])?.into_iter().map(Action::Switch).collect(),
            StepKind::Run(length) => vec![Action::Run { length: self.length_of_time(length, 0, draft)? }],
            StepKind::Check { condition, duration } => vec![self.check(condition, duration.as_ref(), draft)?],
            StepKind::Wait { condition, earliest, latest } => {
                vec![self.wait(condition, earliest.as_ref(), latest, draft)?]
            }
            StepKind::Vectors(vectors) => vec![Action::Vectors(Box::new(self.vectors(vectors, draft.started)?))],
            StepKind::Pulse { target, value } => vec![self.pulse(target, value)?],
            StepKind::Let { name, value } => vec![self.keep(name, value, draft)?],
            StepKind::Assume { condition, reason } => {
                vec![Action::Assume { condition: self.typed(condition, Type::Bool)?, reason: reason.value.clone() }]
            }
            StepKind::Note(text) => vec![Action::Note(text.value.clone())],
            StepKind::Part(command, part) => vec![self.part_step(*command, part, draft)?],
            StepKind::Record(record) => vec![Action::Record(Box::new(self.record(record, draft)?))],
            StepKind::Replay(replay) => vec![Action::Replay(Arc::new(self.replay(replay)?))],
            StepKind::Call { scenario, args } => return self.call_scenario(scenario, args, step.span, draft),
            _ if let Some(&callee) = draft.callees.last() => return self.called_heading(callee, step, draft),
            _ => return self.heading(step, draft),
        };
        self.emit(actions, step.span, draft);
        Ok(())
    }

    fn emit(&mut self, actions: Vec<Action>, span: Span, draft: &mut Draft) {
        self.adopt_followers(draft);
        self.check_followed_parameters(span, draft);
        for action in actions {
            let observed = self.observed(&action, draft);
            let mut instruction = Instruction { observed, action, position: draft.position, span };
            self.check_sweep_acts(&instruction, draft);
            self.track_changes(&instruction, draft);
            self.label_observed(&mut instruction.observed, usize::from(changed(&instruction.action).is_some()), span);
            draft.scenario.instructions.push(instruction);
        }
    }

    fn check(&mut self, condition: &ast::Expr, length: Option<&ast::Expr>, draft: &Draft) -> Checked<Action> {
        let condition = self.typed(condition, Type::Bool);
        Ok(match length.map(|length| self.length_of_time(length, 1, draft)).transpose()? {
            Some(length) => Action::Hold { condition: condition?, length },
            None => Action::Check { condition: condition? },
        })
    }

    fn wait(
        &mut self,
        condition: &ast::Expr,
        earliest: Option<&ast::Expr>,
        latest: &ast::Expr,
        draft: &Draft,
    ) -> Checked<Action> {
        let condition = self.typed(condition, Type::Bool);
        let earliest = earliest.map(|earliest| self.length_of_time(earliest, 0, draft)).transpose();
        let (latest, earliest) = (self.length_of_time(latest, 0, draft)?, earliest?);
        if let Some(earliest) = earliest
            && self.constant(earliest)?.zip(self.constant(latest)?).is_some_and(|(from, to)| from > to)
        {
            let span = self.span(earliest).to(self.span(latest));
            return self.refuse(error(EMPTY_WINDOW, span, "this window ends before it begins"));
        }
        Ok(Action::Wait { condition: condition?, earliest, latest })
    }

    fn adopt_followers(&mut self, draft: &mut Draft) {
        draft.followed.clear();
        for task in &self.followers {
            if let Work::Equation(equation) = &task.work {
                self.model.visit_reads(equation.value, &mut |signal, _| draft.followed.push(signal));
            }
        }
        draft.rig.observers.append(&mut self.followers);
    }

    /// The signals that a step names, each once.
    fn observed(&self, action: &Action, draft: &Draft) -> Vec<SignalId> {
        let mut observed = Vec::from_iter(changed(action));
        action.operands().for_each(|expr| self.model.visit_reads(expr, &mut |signal, _| observed.push(signal)));
        observed.extend(&draft.followed);
        let mut seen = FxHashSet::default();
        let is_named = |signal: SignalId| {
            self.model.signals[signal].role != Role::Follower && !self.facts[signal.index()].constant
        };
        observed.retain(|&signal| is_named(signal) && seen.insert(signal));
        observed
    }

    fn track_changes(&mut self, instruction: &Instruction, draft: &mut Draft) {
        match instruction.action {
            Action::Set { .. }
            | Action::Tune { .. }
            | Action::Inject { .. }
            | Action::Clear { .. }
            | Action::Switch(_) => {
                draft.pending = Some(instruction.span);
            }
            Action::Stop { .. } | Action::Reset { .. } => draft.pending = Some(instruction.span),
            Action::Replay(_) => (draft.pending, draft.idle) = (Some(instruction.span), Some(instruction.span)),
            Action::Record(_) => draft.idle = Some(instruction.span),
            Action::Run { length } if matches!(self.constant(length), Ok(Some(0))) => {}
            Action::Run { .. }
            | Action::Hold { .. }
            | Action::Wait { .. }
            | Action::Pulse { .. }
            | Action::Vectors(_) => (draft.started, draft.pending, draft.idle) = (true, None, None),
            Action::Check { .. } => self.warn_if_stale(instruction, draft),
            Action::Note(_) | Action::Call | Action::Let { .. } | Action::Assume { .. } => {}
        }
    }

    fn warn_if_idle(&mut self, draft: &Draft) {
        if let Some(span) = draft.idle {
            let diagnostic = warning(codes::NO_TICK_FOLLOWS, span, "no tick runs after this step, so it does nothing");
            self.complain(
                diagnostic.hint("it goes on beside the steps after it; add a `run`, a `wait` or a `check ... for`"),
            );
        }
    }

    fn warn_if_stale(&mut self, check: &Instruction, draft: &Draft) {
        let computed = check.observed.iter().find(|signal| self.facts[signal.index()].writer.is_some());
        if let (Some(change), Some(&computed)) = (draft.pending, computed) {
            let message =
                format!("this checks `{}` before any tick has seen the change", self.model.signals[computed].name);
            let diagnostic = warning(STALE_CHECK, check.span, message).related(change, "it acts from the next tick");
            self.complain(diagnostic.hint("add `run 1 tick` before the check"));
        }
    }
}

/// The signal that an action changes.
fn changed(action: &Action) -> Option<SignalId> {
    match *action {
        Action::Set { signal, .. }
        | Action::Tune { signal, .. }
        | Action::Inject { signal, .. }
        | Action::Pulse { signal, .. }
        | Action::Let { signal, .. }
        | Action::Clear { signal } => Some(signal),
        _ => None,
    }
}
