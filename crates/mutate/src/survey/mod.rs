//! Lists the faults that a model could have.

mod expression;

use crate::fault::{Change, Fault, FaultKind, Owner};
use ironbird_diagnostic::{Sources, Span};
use ironbird_ir::Value;
use ironbird_ir::model::{ExprId, ExprKind, InstanceId, Model, Role, SignalId, StateId, Work};
use rustc_hash::FxHashSet;

/// How much of an expression's text goes into a description.
const TEXT_LENGTH: usize = 48;

struct Survey<'a> {
    model: &'a Model,
    sources: &'a Sources,
    /// For each signal, the position of the system's task that writes it.
    writers: Vec<Option<usize>>,
    owner: Owner,
    instance: InstanceId,
    seen: FxHashSet<(Owner, ExprId)>,
    faults: Vec<Fault>,
}

/// In source order. Requirements, tests, buses and library blocks get none, and adding scenarios does not change the list.
pub fn survey(model: &Model, sources: &Sources) -> Vec<Fault> {
    let (mut writers, mut is_read) = (vec![None; model.signals.len()], vec![false; model.signals.len()]);
    for (position, task) in model.tasks.iter().enumerate() {
        model.visit_writes(&task.work, &mut |signal| writers[signal.index()] = Some(position));
        model.visit_task_reads(&task.work, &mut |signal, _| is_read[signal.index()] = true);
    }
    let (owner, instance, seen) = (Owner::Task(0), InstanceId::new(0), FxHashSet::default());
    let mut survey = Survey { model, sources, writers, owner, instance, seen, faults: Vec::new() };
    for (position, task) in model.tasks.iter().enumerate() {
        (survey.owner, survey.instance) = (Owner::Task(position), task.instance);
        match task.work {
            // It serves an assumption alone.
            Work::Equation(it) if model.signals[it.target].role == Role::Follower && !is_read[it.target.index()] => {}
            Work::Equation(equation) => equation.operands().for_each(|root| survey.root(root)),
            Work::Machine(outermost) => {
                model.visit_assignments(outermost, &mut |found| found.operands().for_each(|root| survey.root(root)));
                model.visit_machines(outermost, &mut |_, machine| {
                    machine.states.iter().for_each(|&state| survey.transitions(state));
                });
            }
            Work::Foreign(_) => {}
        }
    }
    model.signals.iter().filter(|(_, signal)| signal.role == Role::Param).for_each(|(id, _)| survey.param(id));
    survey.faults.sort_by_key(|fault| (fault.span.file, fault.span.start, fault.instance));
    survey.faults
}

impl Survey<'_> {
    fn add(&mut self, kind: FaultKind, span: Span, description: String, change: Change) {
        let is_written = span != Span::default() && !self.model.is_bus(self.instance);
        if is_written && !self.sources.file(span.file).path.starts_with("<library>") {
            self.faults.push(Fault { kind, span, instance: self.instance, description, owner: self.owner, change });
        }
    }

    /// Source text on one line, cut short, in backticks.
    fn quote(&self, span: Span) -> String {
        let text = self.sources.text(span).split_whitespace().take(TEXT_LENGTH).collect::<Vec<_>>().join(" ");
        let more = if text.chars().count() > TEXT_LENGTH { "..." } else { "" };
        format!("`{text:.TEXT_LENGTH$}{more}`")
    }

    /// A value that the parameter's range forbids would be refused, and so is no fault for tests to find.
    fn param(&mut self, id: SignalId) {
        let signal = &self.model.signals[id];
        let Some(initial) = signal.initial.filter(|_| self.model.fault_owning(id).is_none()) else { return };
        (self.owner, self.instance) = (Owner::Param(id), signal.instance);
        if let ExprKind::Const(value) = self.model.exprs[initial].kind {
            self.constant(initial, value, &|other| signal.range.is_none_or(|range| range.contains(other)));
        }
    }

    fn transitions(&mut self, state: StateId) {
        let model = self.model;
        for (position, transition) in model.states[state].transitions.iter().enumerate() {
            transition.guard.into_iter().for_each(|guard| self.root(guard));
            transition.after.into_iter().for_each(|after| self.timer(after));
            let target = &model.states[transition.target];
            let name = format!("the transition from `{}` to `{}`", model.states[state].name, target.name);
            let missing = Change::Redirect(state, position, None);
            self.add(FaultKind::MissingTransition, transition.span, format!("{name} is missing"), missing);
            let siblings = &model.machines[target.machine].states;
            let after = siblings.iter().cycle().skip(model.state_position(transition.target) + 1);
            // Going back to the source is much like a missing transition, so it is the last choice.
            if let Some(&other) = after.take((siblings.len() - 1).min(2)).min_by_key(|&&other| other == state) {
                let description = format!("{name} leads to `{}`", model.states[other].name);
                let change = Change::Redirect(state, position, Some(other));
                self.add(FaultKind::WrongTarget, transition.span, description, change);
            }
        }
    }

    fn timer(&mut self, after: ExprId) {
        let (expr, period) = (self.model.exprs[after], self.model.instances[self.instance].period);
        let is_least = matches!(expr.kind, ExprKind::Const(Value::Int(time)) if time <= period);
        for (shift, word) in [(period, "longer"), (-period, "shorter")].into_iter().take(if is_least { 1 } else { 2 }) {
            let description = format!("{} is a tick {word}", self.quote(expr.span));
            self.add(FaultKind::Timer, expr.span, description, Change::Shift(after, shift));
        }
    }
}
