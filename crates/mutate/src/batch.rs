//! Faults that one run can try together, since nothing that one of them can change meets anything that another can.
//!
//! If such a run does not fail, none of them would fail it alone. One that fails tells nothing of any single fault.

use crate::fault::{Fault, Owner};
use crate::flow::Flow;
use ironbird_ir::formula::FormulaKind;
use ironbird_ir::lower::Demands;
use ironbird_ir::model::{ExprId, ExprKind, Model, SignalId};
use ironbird_ir::op::Binary;
use ironbird_ir::scenario::{Action, Scenario};
use std::collections::{BTreeMap, BTreeSet};

pub struct Batches {
    /// The faults of each batch, by their positions.
    pub members: Vec<Vec<usize>>,
    /// Owners with one key are never in one batch.
    pub(crate) keys: BTreeMap<Owner, usize>,
    owners: Vec<Owner>,
    flow: Flow,
}

/// For each signal, the one fault of a batch that can change it.
pub struct Cones(Vec<Option<usize>>);

/// What a scenario reads of a system.
#[derive(Default)]
pub struct Sight {
    /// What decides its stimuli or their times.
    steering: Vec<SignalId>,
    /// What each conjunct of a check reads. A column of vectors is left out, since it checks a single signal.
    checks: Vec<Vec<SignalId>>,
}

impl Batches {
    /// `model` has all the faults in it, since one may read what the original does not.
    pub(crate) fn of(model: &Model, faults: &[&Fault]) -> Self {
        let mut by_owner = BTreeMap::<Owner, Vec<usize>>::new();
        faults.iter().enumerate().for_each(|(at, fault)| by_owner.entry(fault.owner).or_default().push(at));
        // These have ways from signal to signal that the tasks do not show.
        let is_opaque = !(model.foreign.is_empty() && model.faults.is_empty() && model.calibration.files.is_empty());
        let (flow, mut members, mut keys) = (judged_flow(model), Vec::new(), BTreeMap::new());
        // For each node, the batch after the last in which a fault can change it.
        let (mut labels, mut free_from) = (flow.blank(), vec![0; flow.blank().len()]);
        for (label, (owner, own)) in by_owner.into_iter().enumerate() {
            let cone = if is_opaque { vec![0] } else { flow.spread(owner, label, &mut labels) };
            let first = cone.iter().map(|&node| free_from[node]).fold(0, usize::max);
            cone.iter().for_each(|&node| free_from[node] = first + own.len());
            members.resize(members.len().max(first + own.len()), Vec::new());
            members[first..].iter_mut().zip(own).for_each(|(batch, fault)| batch.push(fault));
            keys.insert(owner, cone.into_iter().fold(0, usize::max));
        }
        Batches { members, keys, owners: faults.iter().map(|fault| fault.owner).collect(), flow }
    }

    pub fn cones(&self, batch: &[usize]) -> Cones {
        let mut labels = self.flow.blank();
        batch.iter().for_each(|&fault| _ = self.flow.spread(self.owners[fault], fault, &mut labels));
        Cones(labels)
    }
}

/// With all that every case runs or judges, and with every scenario's rig.
fn judged_flow(model: &Model) -> Flow {
    let rigs = model.rigs.values().flat_map(|rig| rig.stimuli.iter().chain(&rig.observers));
    let mut flow = Flow::of(model, model.observers.iter().chain(rigs));
    model.constraints.iter().for_each(|constraint| flow.add_judge(model, [constraint.condition]));
    for formula in model.requirements.iter().filter_map(|requirement| requirement.formula) {
        let mut atoms = Vec::new();
        model.visit_formula(formula, &mut |_, kind| {
            if let FormulaKind::Atom(atom) = kind {
                atoms.push(atom);
            }
        });
        flow.add_judge(model, atoms);
    }
    flow
}

impl Sight {
    pub fn of(model: &Model, scenario: &Scenario) -> Self {
        let reads = |expr: ExprId| {
            let mut signals = Vec::new();
            model.visit_reads(expr, &mut |signal, _| signals.push(signal));
            signals
        };
        let flight = Demands::of(model, [&Scenario { flight: scenario.flight.clone(), ..Scenario::default() }]);
        let (mut steering, mut checks) = (flight.probes, Vec::new());
        steering.extend(flight.stops.iter().map(|&(condition, _)| condition));
        for instruction in &scenario.instructions {
            match instruction.action {
                Action::Check { condition } => checks.push(condition),
                Action::Hold { condition, length } => {
                    checks.push(condition);
                    steering.push(length);
                }
                ref action => steering.extend(action.operands()),
            }
        }
        let checks = conjuncts(model, checks).into_iter().map(reads).filter(|signals| signals.len() > 1).collect();
        Sight { steering: steering.into_iter().flat_map(reads).collect(), checks }
    }
}

fn conjuncts(model: &Model, mut conditions: Vec<ExprId>) -> Vec<ExprId> {
    let mut conjuncts = Vec::new();
    while let Some(condition) = conditions.pop() {
        match model.exprs[condition].kind {
            ExprKind::Binary(Binary::And, left, right) => conditions.extend([left, right]),
            _ => conjuncts.push(condition),
        }
    }
    conjuncts
}

impl Cones {
    /// The faults that a scenario has to try alone: they could change its course, or hide each other from a check.
    pub fn entangled(&self, sight: &Sight) -> BTreeSet<usize> {
        let faults = |signals: &[SignalId]| BTreeSet::from_iter(signals.iter().filter_map(|it| self.0[it.index()]));
        let mixed = sight.checks.iter().map(|signals| faults(signals)).filter(|faults| faults.len() > 1);
        mixed.flatten().chain(faults(&sight.steering)).collect()
    }
}
