//! Nothing reads or changes what a stand-in has replaced. It would keep its initial value, and a check could pass on that.

use super::codes::REPLACED_SIGNAL;
use crate::calibration::{check_changes, explain_unreached};
use crate::report::{error, warning};
use ironbird_diagnostic::{Diagnostic, Span};
use ironbird_ir::fault::Survey;
use ironbird_ir::formula::FormulaKind;
use ironbird_ir::lower::Demands;
use ironbird_ir::model::{ExprId, Model, Role, SignalId, Task, Work};
use ironbird_ir::plan::Plan;
use ironbird_ir::scenario::{Action, Scenario};
use std::collections::BTreeMap;

const BIND: &str = "bind it in the stand-in's braces: `{ name = \"variable\" }`";

/// Checks the scenarios that the plan holds, so a selection can leave out those that look inside.
pub fn check_replaced(plan: &Plan) -> Vec<Diagnostic> {
    let mut diagnostics = check_changes(plan);
    let has_gaps = |model: &Model| !model.foreign.is_empty() || !model.calibration.unreached.is_empty();
    for (index, model) in plan.models.iter().enumerate().filter(|(_, model)| has_gaps(model)) {
        let mut search = Search { model, replaced: model.replaced(), found: BTreeMap::new() };
        let mut scenarios = plan.scenarios.iter().filter(|scenario| scenario.model == index).peekable();
        if scenarios.peek().is_some() {
            search.system(|task| !serves_assumption(model, task));
        }
        let uncompared = model.tolerances.keys().filter(|&&signal| search.replaced[model.behind(signal).index()]);
        diagnostics.extend(uncompared.map(|&signal| &model.signals[signal]).map(|signal| {
            let message = format!("`{}` has a tolerance, but is not bound, so it is not compared", signal.name);
            warning(REPLACED_SIGNAL, signal.span, message).hint(BIND)
        }));
        let survey = Survey::of(model);
        for fault in Demands::of(model, scenarios.clone()).faults.into_iter().map(|fault| &model.faults[fault]) {
            fault.site.iter().for_each(|site| search.read(site.signal, fault.span));
            diagnostics.extend(crate::fault::unread(model, fault, &survey));
        }
        scenarios.for_each(|scenario| search.scenario(scenario));
        diagnostics.extend(search.errors());
    }
    diagnostics
}

/// Checks what a search for inputs reads, with or without scenarios: the assumptions too, and perhaps the goals.
pub fn check_searched(model: &Model, with_goals: bool) -> Vec<Diagnostic> {
    let mut search = Search { model, replaced: model.replaced(), found: BTreeMap::new() };
    search.system(|_| true);
    model.assumptions.iter().for_each(|&assumption| search.expr(assumption));
    for goal in model.goals.iter().filter(|_| with_goals) {
        goal.followers.iter().for_each(|task| search.task(task));
        model.visit_formula(goal.formula, &mut |_, kind| {
            if let FormulaKind::Atom(atom) = kind {
                search.expr(atom);
            }
        });
    }
    search.errors()
}

/// Nothing else in a replaced part looks at the past.
fn serves_assumption(model: &Model, task: &Task) -> bool {
    matches!(task.work, Work::Equation(equation) if model.signals[equation.target].role == Role::Follower)
        && model.foreign.values().any(|part| part.instance == task.instance)
}

struct Search<'a> {
    model: &'a Model,
    replaced: Vec<bool>,
    /// The first use of each.
    found: BTreeMap<SignalId, Span>,
}

impl Search<'_> {
    fn errors(self) -> Vec<Diagnostic> {
        let refuse = |(signal, span): (SignalId, Span)| {
            let name = &self.model.signals[signal].name;
            let message = format!("`{name}` is not bound to the stand-in that replaces its part");
            explain_unreached(self.model, signal, span).unwrap_or(error(REPLACED_SIGNAL, span, message).hint(BIND))
        };
        self.found.into_iter().map(refuse).collect()
    }

    /// The requirements, and some of the tasks.
    fn system(&mut self, counts: impl Fn(&&Task) -> bool) {
        let model = self.model;
        model.tasks.iter().chain(&model.observers).filter(counts).for_each(|task| self.task(task));
        for requirement in &model.requirements {
            requirement.observed.iter().for_each(|&signal| self.read(signal, requirement.span));
        }
    }

    fn change(&mut self, signal: SignalId, span: Span) {
        if self.replaced[signal.index()] {
            self.found.entry(signal).or_insert(span);
        }
    }

    /// An input or a parameter has its value whether or not the part uses it.
    fn read(&mut self, signal: SignalId, span: Span) {
        let (model, found) = (self.model, &self.model.signals[signal]);
        let is_port = || model.foreign.values().any(|part| part.instance == found.instance);
        if self.replaced[signal.index()] && !found.is_static() && !(found.role == Role::Input && is_port()) {
            self.change(signal, span);
        }
    }

    fn expr(&mut self, expr: ExprId) {
        let model = self.model;
        model.visit_reads(expr, &mut |signal, _| self.read(signal, model.exprs[expr].span));
    }

    fn task(&mut self, task: &Task) {
        self.model.visit_task_exprs(&task.work, &mut |expr| self.expr(expr));
    }

    fn part_or_recording(&mut self, action: &Action, span: Span) {
        let model = self.model;
        match action {
            Action::Stop { switch, .. } => self.change(*switch, span),
            Action::Reset { part } => self.change(model.stop_switches[part], span),
            Action::Record(record) => record.columns.iter().for_each(|&column| self.read(model.behind(column), span)),
            Action::Replay(replay) => replay.tracks.iter().for_each(|track| self.read(track.signal, span)),
            _ => {}
        }
    }

    fn scenario(&mut self, scenario: &Scenario) {
        let model = self.model;
        let rig = scenario.rig.map(|rig| &model.rigs[rig]);
        rig.into_iter().flat_map(|rig| rig.stimuli.iter().chain(&rig.observers)).for_each(|task| self.task(task));
        let demands = Demands::of(model, [scenario]);
        demands.probes.iter().for_each(|&expr| self.expr(expr));
        for instruction in &scenario.instructions {
            instruction.observed.iter().for_each(|&signal| self.read(signal, instruction.span));
            self.part_or_recording(&instruction.action, instruction.span);
            if let Action::Vectors(vectors) = &instruction.action {
                let columns = vectors.stimuli.iter().chain(vectors.expectations.iter().map(|found| &found.column));
                columns.for_each(|column| self.read(column.signal, instruction.span));
            }
        }
        demands.tuned.iter().for_each(|&signal| self.change(signal, scenario.span));
        scenario.sweeps.iter().for_each(|sweep| self.read(sweep.target, scenario.span));
    }
}
