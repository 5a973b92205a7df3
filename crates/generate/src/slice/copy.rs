//! Copies some signals of a job, with their tasks and marks.

use super::{assumed, writes_kept};
use crate::Job;
use ironbird_coverage::{Coverage, Mark, MarkId, Obligation, Paced};
use ironbird_ir::Value;
use ironbird_ir::model::{
    Assignment, Expr, ExprId, ExprKind, GuardProbe, Index, Machine, MachineId, Model, SignalId, State, StateId, Task,
    Transition, Work,
};
use rustc_hash::FxHashMap;

/// With what each mark of the copy is in the whole.
pub(super) fn copy(whole: &Job, signals: &[SignalId]) -> (Model, Coverage, Vec<MarkId>) {
    let from = &whole.model;
    let (name, tick, enums, instances) = (from.name.clone(), from.tick, from.enums.clone(), from.instances.clone());
    let (to, (exprs, states, machines)) =
        (Model { name, tick, enums, instances, ..Model::default() }, Default::default());
    let mut copier = Copier { whole, to, signals, exprs, states, machines };
    copier.copy();
    let (coverage, marks) = copier.coverage();
    (copier.to, coverage, marks)
}

/// What is kept stays in its order, so that an array stays in one piece.
struct Copier<'a> {
    whole: &'a Job,
    to: Model,
    signals: &'a [SignalId],
    machines: Vec<MachineId>,
    states: Vec<StateId>,
    exprs: FxHashMap<ExprId, ExprId>,
}

pub(super) fn position<T>(kept: &[ironbird_ir::Id<T>], id: ironbird_ir::Id<T>) -> Option<ironbird_ir::Id<T>> {
    kept.binary_search(&id).ok().map(ironbird_ir::Id::new)
}

fn moved<T>(kept: &[ironbird_ir::Id<T>], id: ironbird_ir::Id<T>) -> ironbird_ir::Id<T> {
    position(kept, id).expect("a slice holds all that its tasks touch")
}

impl Copier<'_> {
    fn copy(&mut self) {
        let (from, signals) = (&self.whole.model, self.signals);
        let is_kept = |signal| position(signals, signal).is_some();
        self.machines = from.machines.iter().filter(|(_, one)| is_kept(one.active)).map(|(id, _)| id).collect();
        self.states = from
            .states
            .iter()
            .filter(|(_, one)| is_kept(from.machines[one.machine].active))
            .map(|(id, _)| id)
            .collect();
        for &id in signals {
            let mut signal = from.signals[id].clone();
            signal.initial = signal.initial.map(|initial| self.expr(initial));
            self.to.signals.push(signal);
        }
        self.machines.clone().into_iter().for_each(|machine| self.machine(&from.machines[machine]));
        self.states.clone().into_iter().for_each(|state| self.state(&from.states[state]));
        for (&(state, transition), probe) in &from.guard_probes {
            if let Some(state) = position(&self.states, state) {
                let (due, work) = (probe.due.map(|due| moved(signals, due)), self.assignments(&probe.work));
                self.to.guard_probes.insert((state, transition), GuardProbe { due, work });
            }
        }
        [self.to.tasks, self.to.observers] = [&from.tasks, &from.observers].map(|tasks| {
            tasks.iter().filter(|task| writes_kept(from, task, is_kept)).map(|task| self.task(task)).collect()
        });
    }

    fn task(&mut self, task: &Task) -> Task {
        let from = &self.whole.model;
        for condition in assumed(self.whole, &task.work).unwrap_or_default() {
            let mut is_own = true;
            from.visit_reads(condition, &mut |signal, _| is_own &= position(self.signals, signal).is_some());
            if !is_own {
                let truth =
                    self.to.exprs.push(Expr { kind: ExprKind::Const(Value::Bool(true)), ..from.exprs[condition] });
                self.exprs.insert(condition, truth);
            }
        }
        let work = match task.work {
            Work::Equation(equation) => Work::Equation(self.assignment(equation)),
            Work::Machine(machine) => Work::Machine(moved(&self.machines, machine)),
            Work::Foreign(_) => unreachable!("a system with foreign parts is not sliced"),
        };
        Task { work, ..*task }
    }

    fn machine(&mut self, machine: &Machine) {
        let copy = Machine {
            parent: machine.parent.map(|state| moved(&self.states, state)),
            states: machine.states.iter().map(|&state| moved(&self.states, state)).collect(),
            active: moved(self.signals, machine.active),
            defaults: self.assignments(&machine.defaults),
            ..machine.clone()
        };
        self.to.machines.push(copy);
    }

    fn state(&mut self, state: &State) {
        let mut transition = |transition: &Transition| Transition {
            after: transition.after.map(|after| self.expr(after)),
            guard: transition.guard.map(|guard| self.expr(guard)),
            target: moved(&self.states, transition.target),
            action: self.assignments(&transition.action),
            ..*transition
        };
        let copy = State {
            transitions: state.transitions.iter().map(&mut transition).collect(),
            machine: moved(&self.machines, state.machine),
            children: state.children.iter().map(|&child| moved(&self.machines, child)).collect(),
            entry: self.assignments(&state.entry),
            exit: self.assignments(&state.exit),
            equations: self.assignments(&state.equations),
            ..state.clone()
        };
        self.to.states.push(copy);
    }

    fn assignments(&mut self, all: &[Assignment]) -> Vec<Assignment> {
        all.iter().map(|&assignment| self.assignment(assignment)).collect()
    }

    fn assignment(&mut self, assignment: Assignment) -> Assignment {
        let (target, index) = (moved(self.signals, assignment.target), assignment.index.map(|index| self.index(index)));
        Assignment { target, index, value: self.expr(assignment.value), ..assignment }
    }

    fn index(&mut self, index: Index) -> Index {
        Index { position: self.expr(index.position), ..index }
    }

    fn expr(&mut self, id: ExprId) -> ExprId {
        if let Some(&copy) = self.exprs.get(&id) {
            return copy;
        }
        let (expr, signals) = (self.whole.model.exprs[id], self.signals);
        let kind = match expr.kind {
            kind @ (ExprKind::Const(_) | ExprKind::Time) => kind,
            ExprKind::Signal(signal) => ExprKind::Signal(moved(signals, signal)),
            ExprKind::Prev(signal) => ExprKind::Prev(moved(signals, signal)),
            ExprKind::Element { first, index, prev } => {
                ExprKind::Element { first: moved(signals, first), index: self.index(index), prev }
            }
            ExprKind::Unary(op, a) => ExprKind::Unary(op, self.expr(a)),
            ExprKind::Binary(op, a, b) => ExprKind::Binary(op, self.expr(a), self.expr(b)),
            ExprKind::If(a, b, c) => ExprKind::If(self.expr(a), self.expr(b), self.expr(c)),
            ExprKind::Bounded(index) => ExprKind::Bounded(self.index(index)),
        };
        let copy = self.to.exprs.push(Expr { kind, ..expr });
        self.exprs.insert(id, copy);
        copy
    }

    /// With the marks that are kept.
    fn coverage(&self) -> (Coverage, Vec<MarkId>) {
        let (from, signal) = (&self.whole.coverage, |signal| position(self.signals, signal));
        let mark = |(id, mark): (MarkId, &Mark)| {
            Some((id, Mark { signal: signal(mark.signal)?, bound: signal(mark.bound)?, ..*mark }))
        };
        let (kept, marks): (Vec<MarkId>, Vec<Mark>) = from.marks.iter().enumerate().filter_map(mark).unzip();
        let mark = |mark: &MarkId| kept.binary_search(mark).ok();
        let obligation = |one: &Obligation| {
            let ways: Vec<Vec<MarkId>> =
                one.ways.iter().map(|way| way.iter().map(mark).collect()).collect::<Option<_>>()?;
            (!ways.is_empty()).then(|| Obligation { ways, ..one.clone() })
        };
        let paced = |paced: &Paced| {
            let pace = ironbird_coverage::Pace { input: signal(paced.pace.input)?, ..paced.pace };
            Some(Paced { pace, changed_at: signal(paced.changed_at)? })
        };
        let coverage = Coverage {
            obligations: from.obligations.iter().filter_map(obligation).collect(),
            marks,
            guides: from.guides.iter().filter_map(mark).collect(),
            settled: from.settled.iter().filter_map(mark).collect(),
            progress: from.progress.iter().copied().filter_map(signal).collect(),
            lacks: from.lacks.iter().copied().filter_map(signal).collect(),
            choices: from.choices.iter().copied().filter_map(signal).collect(),
            assumption: from.assumption.and_then(signal),
            paced: from.paced.iter().filter_map(paced).collect(),
            // Generated tests override nothing.
            passages: Default::default(),
        };
        (coverage, kept)
    }
}
