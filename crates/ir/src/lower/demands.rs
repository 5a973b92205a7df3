//! What the users of a step need from it beyond the system's own behaviour.

use crate::model::{ExprId, InstanceId, Model, SignalId};
use crate::scenario::{Action, Scenario};
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default)]
pub struct Demands {
    /// Parameters and locals that are swept or tuned.
    pub tuned: BTreeSet<SignalId>,
    pub injected: BTreeSet<SignalId>,
    /// The named faults that may be enabled, as indices into the model's.
    pub faults: BTreeSet<usize>,
    /// Parts that are reset.
    pub restarted: BTreeSet<InstanceId>,
    /// Expressions to evaluate between ticks.
    pub probes: Vec<ExprId>,
    /// Conditions, each with the value that ends a stretch of ticks.
    pub stops: Vec<(ExprId, bool)>,
    /// Whether the requirements are judged.
    pub watch: bool,
}

impl Demands {
    pub fn of<'a>(model: &Model, scenarios: impl IntoIterator<Item = &'a Scenario>) -> Self {
        let mut demands = Demands::default();
        let mut programs = BTreeSet::new();
        for scenario in scenarios {
            if let Some(flight) = &scenario.flight {
                programs.extend(flight.program);
                demands.probes.extend(flight.delays.iter().flatten().chain(&flight.flights));
            }
            demands.add_faults(model, scenario);
            demands.probes.extend(scenario.questions.values.iter().flatten());
            let swept = scenario.sweeps.iter().map(|sweep| sweep.target);
            demands.tuned.extend(swept.filter(|&target| model.signals[target].is_static()));
            scenario.instructions.iter().for_each(|instruction| demands.add(model, &instruction.action));
        }
        for program in programs.into_iter().map(|index| &model.programs[index]) {
            demands.tuned.extend(&program.seeds);
            demands.probes.extend(program.probes());
            demands.stops.push((program.alarmed, true));
        }
        demands
    }

    /// The signals whose readers may not see what their writers give.
    pub fn overridden(&self, model: &Model) -> BTreeSet<SignalId> {
        let faulty = self.faults.iter().filter_map(|&fault| Some(model.faults[fault].site?.signal));
        faulty.chain(self.injected.iter().copied()).collect()
    }

    fn add(&mut self, model: &Model, action: &Action) {
        self.probes.extend(action.operands());
        match *action {
            Action::Tune { signal, .. } | Action::Let { signal, .. } => self.tuned.extend([signal]),
            Action::Inject { signal, .. } | Action::Clear { signal } => self.injected.extend([signal]),
            Action::Vectors(ref vectors) => {
                let given = vectors.stimuli.iter().map(|column| column.signal);
                self.tuned.extend(given.filter(|&signal| model.signals[signal].is_static()));
            }
            Action::Stop { switch, .. } => self.tuned.extend([switch]),
            Action::Reset { part } => self.restarted.extend([part]),
            Action::Hold { condition, .. } => self.stops.push((condition, false)),
            Action::Wait { condition, .. } => self.stops.push((condition, true)),
            Action::Set { .. }
            | Action::Run { .. }
            | Action::Check { .. }
            | Action::Note(_)
            | Action::Switch(_)
            | Action::Call
            | Action::Record(_)
            | Action::Replay(_)
            | Action::Pulse { .. }
            | Action::Assume { .. } => {}
        }
    }
}
