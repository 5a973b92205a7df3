//! A job cut down to some of its signals, and what it finds in the terms of the whole.

use crate::{Aim, Fate, Harvest, Job, Step};
use ironbird_coverage::{Coverage, Mark, MarkId, Obligation, Paced};
use ironbird_ir::Value;
use ironbird_ir::model::{
    Assignment, Expr, ExprId, ExprKind, GuardProbe, Index, Machine, MachineId, Model, SignalId, State, StateId, Task,
    Transition, Work,
};
use ironbird_ir::op::Binary;
use rustc_hash::FxHashMap;

pub(crate) struct Slice {
    pub job: Job,
    /// What each of its signals and marks is in the whole.
    signals: Vec<SignalId>,
    pub marks: Vec<MarkId>,
}

/// Every signal that a task reads or writes.
pub(crate) fn touched(model: &Model, work: &Work) -> Vec<SignalId> {
    let mut signals = Vec::new();
    model.visit_writes(work, &mut |signal| signals.push(signal));
    model.visit_task_reads(work, &mut |signal, _| signals.push(signal));
    if let Work::Machine(machine) = *work {
        model.visit_machines(machine, &mut |_, machine| {
            let probes =
                machine.states.iter().flat_map(|&state| model.guard_probes.range((state, 0)..(state, usize::MAX)));
            signals.extend(probes.filter_map(|(_, probe)| probe.due));
        });
    }
    signals
}

/// The conditions that a task joins, if it works out the assumptions. A slice takes those that are its own.
pub(crate) fn assumed(job: &Job, work: &Work) -> Option<Vec<ExprId>> {
    let Work::Equation(equation) = work else { return None };
    let mut pending = (Some(equation.target) == job.coverage.assumption).then(|| vec![equation.value])?;
    let mut conditions = Vec::new();
    while let Some(expr) = pending.pop() {
        match job.model.exprs[expr].kind {
            ExprKind::Binary(Binary::And, a, b) => pending.extend([a, b]),
            _ => conditions.push(expr),
        }
    }
    Some(conditions)
}

impl Slice {
    /// `kept` holds, with each signal, all that its writers touch. The parameters and the assumptions come by themselves.
    pub fn new(whole: &Job, mut kept: Vec<bool>) -> Slice {
        let from = &whole.model;
        whole.coverage.assumption.iter().for_each(|allowed| kept[allowed.index()] = true);
        add_parameters(whole, &mut kept);
        let signals: Vec<SignalId> = from.signals.iter().map(|(id, _)| id).filter(|id| kept[id.index()]).collect();
        let (name, tick, enums, instances) = (from.name.clone(), from.tick, from.enums.clone(), from.instances.clone());
        let to = Model { name, tick, enums, instances, ..Model::default() };
        let mut copier = Copier {
            whole,
            to,
            signals: &signals,
            exprs: FxHashMap::default(),
            states: Vec::new(),
            machines: Vec::new(),
        };
        copier.copy();
        let (coverage, marks) = copier.coverage();
        let earned = whole.earned.iter().filter_map(|mark| marks.binary_search(mark).ok()).collect();
        let Job { seeks_faults, exports_proofs, seed, budget, .. } = *whole;
        Slice {
            job: Job { model: copier.to, coverage, earned, seeks_faults, exports_proofs, seed, budget },
            signals,
            marks,
        }
    }

    pub fn merge(&self, own: Harvest, whole: &mut Harvest) {
        let (proofs, hazards) = (whole.proofs.len(), whole.hazards.len());
        let moved = |fate| match fate {
            Fate::Unreachable(own) => Fate::Unreachable(own.into_iter().map(|proof| proofs + proof).collect()),
            fate => fate,
        };
        self.marks.iter().zip(own.marks).for_each(|(&mark, fate)| whole.marks[mark] = moved(fate));
        whole
            .hazards
            .extend(own.hazards.into_iter().map(|hazard| crate::Hazard { fate: moved(hazard.fate), ..hazard }));
        whole.proofs.extend(own.proofs);
        whole.searched = whole.searched.saturating_add(own.searched);
        for mut test in own.tests {
            test.aim = match test.aim {
                Aim::Mark(mark) => Aim::Mark(self.marks[mark]),
                Aim::Hazard(hazard) => Aim::Hazard(hazards + hazard),
            };
            test.marks.iter_mut().for_each(|mark| *mark = self.marks[*mark]);
            for step in &mut test.steps {
                match step {
                    Step::Set(signal, _) => *signal = self.signals[signal.index()],
                    Step::Hold(values, _) | Step::Check(values) => {
                        values.iter_mut().for_each(|(signal, _)| *signal = self.signals[signal.index()]);
                    }
                }
            }
            whole.tests.push(test);
        }
    }
}

/// Those that the kept signals' initial values and writers read.
fn add_parameters(whole: &Job, kept: &mut [bool]) {
    let model = &whole.model;
    let mut pending: Vec<SignalId> = model.signals.iter().map(|(id, _)| id).filter(|id| kept[id.index()]).collect();
    for task in
        model.tasks.iter().chain(&model.observers).filter(|task| writes_kept(model, task, |id| kept[id.index()]))
    {
        pending.extend(touched(model, &task.work).into_iter().filter(|&signal| model.signals[signal].is_static()));
    }
    let mut seen = vec![false; kept.len()];
    while let Some(signal) = pending.pop() {
        kept[signal.index()] = true;
        if let Some(initial) =
            model.signals[signal].initial.filter(|_| !std::mem::replace(&mut seen[signal.index()], true))
        {
            model.visit_reads(initial, &mut |read, _| pending.push(read));
        }
    }
}

fn writes_kept(model: &Model, task: &Task, is_kept: impl Fn(SignalId) -> bool) -> bool {
    let mut writes = false;
    model.visit_writes(&task.work, &mut |signal| writes |= is_kept(signal));
    writes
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

fn position<T>(kept: &[ironbird_ir::Id<T>], id: ironbird_ir::Id<T>) -> Option<ironbird_ir::Id<T>> {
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
            choices: from.choices.iter().copied().filter_map(signal).collect(),
            assumption: from.assumption.and_then(signal),
            paced: from.paced.iter().filter_map(paced).collect(),
            // Generated tests override nothing.
            passages: Default::default(),
        };
        (coverage, kept)
    }
}
