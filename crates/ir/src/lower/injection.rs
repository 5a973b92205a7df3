//! Overriding signals. A writer keeps its own value aside, so that `clear` returns to it even if it only holds.

use super::{Demands, Lowering};
use crate::Kind;
use crate::model::{Assignment, ExprId, ExprKind, Model, Role, SignalId, Work};
use crate::op::{Binary, Unary};
use crate::step::{Block, Injection, Purpose, Slot, Statement, TermId};
use rustc_hash::FxHashMap;
use std::ops::Range;

pub(super) struct Shadows {
    /// Whether each signal is written aside. Empty if none is.
    aside: Vec<bool>,
    /// The injected signals, and the faults' results, whose values can reach an input unchanged.
    reaching: FxHashMap<SignalId, Vec<SignalId>>,
}

/// Marks the whole of each range in which any place is marked.
pub(super) fn spread(marks: &mut [bool], ranges: &[Range<usize>]) {
    let mixed = |marks: &[bool]| marks.contains(&true) && marks.contains(&false);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for range in ranges {
            if mixed(&marks[range.clone()]) {
                marks[range.clone()].fill(true);
                changed = true;
            }
        }
    }
}

impl Shadows {
    pub(super) fn new(model: &Model, demands: &Demands) -> Self {
        if demands.injected.is_empty() && demands.faults.is_empty() {
            return Shadows { aside: Vec::new(), reaching: FxHashMap::default() };
        }
        let mut assignments: Vec<&Assignment> = Vec::new();
        for task in model.all_tasks() {
            match &task.work {
                Work::Equation(assignment) => assignments.push(assignment),
                Work::Machine(machine) => model.visit_assignments(*machine, &mut |found| assignments.push(found)),
                Work::Foreign(_) => {}
            }
        }
        let mut aside = vec![false; model.signals.len()];
        demands.injected.iter().for_each(|signal| aside[signal.index()] = true);
        let indexed = assignments.iter().filter_map(|assignment| Some((assignment.target, assignment.index?.len)));
        let ports = model.foreign.values().flat_map(|part| &part.ports).map(|port| (port.signal, port.len));
        let arrays = indexed.chain(ports).map(|(first, len)| first.index()..first.index() + len as usize);
        spread(&mut aside, &arrays.collect::<Vec<_>>());
        Shadows { aside, reaching: reaching(model, &assignments, demands) }
    }

    pub(super) fn contains(&self, signal: SignalId) -> bool {
        self.aside.get(signal.index()) == Some(&true)
    }
}

fn reaching(model: &Model, assignments: &[&Assignment], demands: &Demands) -> FxHashMap<SignalId, Vec<SignalId>> {
    let mut copies: FxHashMap<SignalId, Vec<SignalId>> = FxHashMap::default();
    for assignment in assignments {
        visit_copied(model, assignment.value, &mut |source| {
            copies.entry(source).or_default().extend(assignment.targets())
        });
    }
    let mut reaching: FxHashMap<SignalId, Vec<SignalId>> = FxHashMap::default();
    let results = demands.faults.iter().filter_map(|&fault| Some(model.faults[fault].site?.value));
    for injected in demands.injected.iter().copied().chain(results) {
        let mut pending = vec![injected];
        while let Some(source) = pending.pop() {
            for &target in copies.get(&source).into_iter().flatten() {
                let sources = reaching.entry(target).or_default();
                if sources.last() != Some(&injected) {
                    sources.push(injected);
                    pending.push(target);
                }
            }
        }
    }
    reaching.retain(|&target, _| model.signals[target].role == Role::Input);
    reaching
}

/// Visits the signals whose value an expression can hand on as it is.
fn visit_copied(model: &Model, expr: ExprId, visit: &mut dyn FnMut(SignalId)) {
    match model.exprs[expr].kind {
        ExprKind::Signal(signal) | ExprKind::Prev(signal) => visit(signal),
        ExprKind::Element { first, index, .. } => (0..index.len).for_each(|element| visit(first.offset(element))),
        ExprKind::Unary(Unary::ToReal, a) => visit_copied(model, a, visit),
        ExprKind::If(_, a, b) | ExprKind::Binary(Binary::Min | Binary::Max, a, b) => {
            visit_copied(model, a, visit);
            visit_copied(model, b, visit);
        }
        _ => {}
    }
}

impl Lowering<'_> {
    pub(super) fn allocate_injections(&mut self, demands: &Demands) {
        for &signal in &demands.injected {
            let kinds = [Kind::Bool, self.kind(signal), Kind::Bool];
            let [active, value, used] = kinds.map(|kind| self.step.layout.add(Purpose::Control(kind)));
            self.step.injections.insert(signal, Injection { active, value, used });
        }
    }

    /// Where a signal's writer puts its value.
    pub(super) fn written_slot(&self, signal: SignalId) -> Slot {
        if self.shadows.contains(signal) { self.step.layout.own(signal) } else { self.step.layout.signal(signal) }
    }

    /// Shows a signal's readers what its writer put aside, or the injected value.
    pub(super) fn publish(&mut self, signal: SignalId, out: &mut Block) {
        if !self.shadows.contains(signal) {
            return;
        }
        let kind = self.kind(signal);
        let mut shown = self.load(self.step.layout.own(signal), kind);
        if let Some(&injection) = self.step.injections.get(&signal) {
            let (active, value) = (self.load(injection.active, Kind::Bool), self.load(injection.value, kind));
            shown = self.step.terms.choose(active, value, shown);
        }
        out.push(Statement::Store(self.step.layout.signal(signal), shown));
    }

    pub(super) fn publish_writes(&mut self, work: &Work, out: &mut Block) {
        let mut written = Vec::new();
        self.model.visit_writes(work, &mut |signal| written.extend(self.shadows.contains(signal).then_some(signal)));
        written.sort_unstable();
        written.dedup();
        written.into_iter().for_each(|signal| self.publish(signal, out));
    }

    /// Whether an injection excuses a value outside a signal's range: the signal is overridden,
    /// or it is an input and the value is one that was injected upstream.
    pub(super) fn excused(&mut self, signal: SignalId, value: TermId) -> TermId {
        let mut excused = match self.step.injections.get(&signal) {
            Some(injection) => self.load(injection.active, Kind::Bool),
            None => self.bool(false),
        };
        for source in self.shadows.reaching.get(&signal).cloned().unwrap_or_default() {
            let arrived = match self.step.injections.get(&source) {
                Some(&injection) => self.came_from_injection(source, injection, value),
                None => self.came_from_fault(source, value),
            };
            excused = self.total(Binary::Or, excused, arrived);
        }
        excused
    }

    fn came_from_injection(&mut self, source: SignalId, injection: Injection, value: TermId) -> TermId {
        let mut injected = self.load(injection.value, self.kind(source));
        if self.kind(source) != self.step.terms[value].kind {
            injected = self.step.terms.unary(Unary::ToReal, injected, None);
        }
        let (used, same) = (self.load(injection.used, Kind::Bool), self.total(Binary::Eq, value, injected));
        self.total(Binary::And, used, same)
    }
}
