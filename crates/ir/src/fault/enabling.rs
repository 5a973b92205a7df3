//! Switching faults on and off, and what came of it.

use crate::Word;
use crate::lower::Demands;
use crate::model::{ExprId, ExprKind, Model};
use crate::scenario::{Action, Scenario, SweepValues};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// `enable` or `disable`, for one fault.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Switching {
    /// Gives an index into the model's faults.
    pub fault: ExprId,
    pub on: bool,
}

/// What a fault did from one `enable` until it was disabled or enabled again, or the case ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enabling {
    /// An index into the model's faults.
    pub fault: usize,
    /// How many ticks had run.
    pub tick: u64,
    /// The first and the last tick in which it was active.
    pub active: Option<(u64, u64)>,
    /// In how many ticks it changed something, and the first and the last of them.
    pub hits: u64,
    pub hit: Option<(u64, u64)>,
    pub a: Option<Word>,
    pub b: Option<Word>,
    pub seed: u64,
}

impl Enabling {
    /// Whether a case can be said to have tested the fault.
    pub fn is_tested(&self, model: &Model) -> bool {
        self.hits > 0 || (self.active.is_some() && model.faults[self.fault].is_optional)
    }
}

impl Demands {
    pub(crate) fn add_faults(&mut self, model: &Model, scenario: &Scenario) {
        self.probes.extend(switchings(model, scenario).map(|switching| switching.fault));
        self.faults.extend(enabled_by(model, scenario));
    }
}

/// The faults that some case of a scenario may enable.
pub fn enabled_by(model: &Model, scenario: &Scenario) -> BTreeSet<usize> {
    let enabling = switchings(model, scenario).filter(|switching| switching.on);
    let all = || (0..model.faults.len()).collect();
    enabling.flat_map(|switching| candidates(model, scenario, switching.fault).unwrap_or_else(all)).collect()
}

fn switchings<'a>(model: &'a Model, scenario: &'a Scenario) -> impl Iterator<Item = Switching> + 'a {
    let steps = scenario.instructions.iter().filter_map(|step| match step.action {
        Action::Switch(switching) => Some(switching),
        _ => None,
    });
    let flown = scenario.flight.iter().filter_map(|flight| Some((&model.programs[flight.program?], &flight.path)));
    steps.chain(flown.flat_map(|(program, path)| {
        let phases = path.legs.iter().flatten().flat_map(|&phase| &program.phases[phase].switchings);
        phases.chain(path.triggers.iter().flat_map(|trigger| &program.events[trigger.event].switchings)).copied()
    }))
}

/// None if only the run will tell.
fn candidates(model: &Model, scenario: &Scenario, fault: ExprId) -> Option<Vec<usize>> {
    match model.exprs[fault].kind {
        ExprKind::Const(value) => Some(vec![value.word() as usize]),
        ExprKind::If(_, a, b) => Some([candidates(model, scenario, a)?, candidates(model, scenario, b)?].concat()),
        ExprKind::Signal(name) if model.signals[name].is_static() => {
            let mut found = match scenario.sweeps.iter().find(|sweep| sweep.target == name).map(|sweep| &sweep.values) {
                Some(SweepValues::List(values) | SweepValues::Beside(values)) => {
                    values.iter().map(|value| value.word() as usize).collect()
                }
                _ => constant(model, model.signals[name].initial?)?,
            };
            for step in &scenario.instructions {
                match step.action {
                    Action::Tune { signal, value } | Action::Let { signal, value } if signal == name => {
                        found.extend(constant(model, value)?);
                    }
                    Action::Vectors(_) => return None,
                    _ => {}
                }
            }
            Some(found)
        }
        _ => None,
    }
}

fn constant(model: &Model, fault: ExprId) -> Option<Vec<usize>> {
    if let ExprKind::Const(value) = model.exprs[fault].kind { Some(vec![value.word() as usize]) } else { None }
}
