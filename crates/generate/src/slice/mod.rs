//! A job cut down to some of its signals, and what it finds in the terms of the whole.

mod copy;

use crate::player::{Change, Script};
use crate::{Aim, Fate, Harvest, Hazard, Job, Step, Test};
use copy::position;
use ironbird_coverage::MarkId;
use ironbird_ir::model::{ExprId, ExprKind, Model, SignalId, Task, Work};
use ironbird_ir::op::Binary;
use std::collections::BTreeMap;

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

/// What each condition of the assumptions reads.
pub(crate) fn assumed_reads(job: &Job) -> Vec<Vec<SignalId>> {
    let tasks = job.model.tasks.iter().chain(&job.model.observers);
    let reads = |condition| {
        let mut reads = Vec::new();
        job.model.visit_reads(condition, &mut |signal, _| reads.push(signal));
        reads
    };
    tasks.filter_map(|task| assumed(job, &task.work)).flatten().map(reads).collect()
}

impl Fate {
    /// Takes in what another region knows of the same mark.
    pub(crate) fn learn(&mut self, other: Fate) {
        if *self == Fate::UNKNOWN || (self.is_open() && !other.is_open()) {
            *self = other;
        }
    }

    /// Of a place that several regions evaluate, the worst fate counts.
    fn worsen(&mut self, other: Fate) {
        let gravity = |fate: &Fate| match fate {
            Fate::Unreachable(_) => 0,
            Fate::Open { .. } => 1,
            Fate::ReachedAtExtremes => 2,
            Fate::Reached | Fate::ReachedIdeally => 3,
        };
        match (self, other) {
            (Fate::Unreachable(proofs), Fate::Unreachable(more)) => proofs.extend(more),
            (Fate::Open { depth, .. }, Fate::Open { depth: other, .. }) => *depth = other.min(*depth),
            (fate, other) if gravity(&other) > gravity(fate) => *fate = other,
            _ => {}
        }
    }
}

impl Slice {
    /// `kept` holds, with each signal, all that its writers touch. The parameters and the assumptions come by themselves.
    pub fn new(whole: &Job, mut kept: Vec<bool>) -> Slice {
        let from = &whole.model;
        whole.coverage.assumption.iter().for_each(|allowed| kept[allowed.index()] = true);
        add_parameters(whole, &mut kept);
        let signals: Vec<SignalId> = from.signals.iter().map(|(id, _)| id).filter(|id| kept[id.index()]).collect();
        let (model, coverage, marks) = copy::copy(whole, &signals);
        let earned = whole.earned.iter().filter_map(|mark| marks.binary_search(mark).ok()).collect();
        let Job { seeks_faults, exports_proofs, seed, budget, .. } = *whole;
        Slice { job: Job { model, coverage, earned, seeks_faults, exports_proofs, seed, budget }, signals, marks }
    }

    /// What a test of the whole does to its inputs.
    pub fn script(&self, test: &Test, inputs: &[SignalId]) -> Script {
        let mut script = Script::default();
        for step in &test.steps {
            match *step {
                Step::Set(signal, value) => {
                    let input = position(&self.signals, signal).and_then(|own| inputs.binary_search(&own).ok());
                    script.changes.extend(input.map(|input| Change { tick: script.ticks + 1, input, value }));
                }
                Step::Hold(_, ticks) => script.ticks += ticks,
                Step::Check(_) => {}
            }
        }
        script
    }

    pub fn merge(&self, own: Harvest, whole: &mut Harvest) {
        let proofs = whole.proofs.len();
        let moved = |fate| match fate {
            Fate::Unreachable(own) => Fate::Unreachable(own.into_iter().map(|proof| proofs + proof).collect()),
            fate => fate,
        };
        self.marks.iter().zip(own.marks).for_each(|(&mark, fate)| whole.marks[mark].learn(moved(fate)));
        let place = |hazard: &Hazard| (hazard.span, hazard.instance);
        let (known, mut hazards): (BTreeMap<_, usize>, _) =
            (whole.hazards.iter().map(place).zip(0..).collect(), Vec::new());
        for hazard in own.hazards {
            let (at, fate) = (known.get(&place(&hazard)).copied().unwrap_or(whole.hazards.len()), moved(hazard.fate));
            match whole.hazards.get_mut(at) {
                Some(same) => same.fate.worsen(fate),
                None => whole.hazards.push(Hazard { fate, ..hazard }),
            }
            hazards.push(at);
        }
        whole.proofs.extend(own.proofs);
        whole.searched = whole.searched.saturating_add(own.searched);
        for mut test in own.tests {
            test.aim = match test.aim {
                Aim::Mark(mark) => Aim::Mark(self.marks[mark]),
                Aim::Hazard(hazard) => Aim::Hazard(hazards[hazard]),
            };
            if whole.tests.iter().any(|other| other.aim == test.aim) {
                continue;
            }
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
