//! Points out a signal that some states' equations write and others leave latched.

use crate::builder::Builder;
use crate::codes;
use crate::namespace::Layer;
use crate::report::warning;
use ironbird_ir::model::{Assignment, MachineId, Model, SignalId, StateId};
use rustc_hash::FxHashSet;

impl Builder<'_> {
    pub fn remark_latched(&mut self, outermost: MachineId) {
        let model = &self.model;
        // Instances of one machine are alike, and the first speaks for all.
        if self.site.layer == Layer::Library
            || !self.report.is_first_visit(codes::LATCHED, model.machines[outermost].span)
        {
            return;
        }
        let mut settled = always_written(model, outermost);
        model.visit_machines(outermost, &mut |_, machine| {
            let in_states = machine.states.iter().flat_map(|&state| &model.states[state].equations);
            for equation in machine.defaults.iter().chain(in_states) {
                if equation.index.is_none() && settled.insert(equation.target) {
                    let name = &model.signals[equation.target].name;
                    let message = format!("`{name}` keeps its last value in the states that do not write it");
                    let hint = "if that is not meant, give it a default directly inside the outermost `machine { }`";
                    self.report.remark(warning(codes::LATCHED, equation.span, message).hint(hint));
                }
            }
        });
    }
}

/// The signals that a machine gives a value in whichever state it is.
fn always_written(model: &Model, machine: MachineId) -> FxHashSet<SignalId> {
    let machine = &model.machines[machine];
    let states = machine.states.iter().map(|&state| written_in(model, state));
    let mut written = states.reduce(|all, next| &all & &next).unwrap_or_default();
    written.extend(machine.defaults.iter().flat_map(Assignment::targets));
    written
}

fn written_in(model: &Model, state: StateId) -> FxHashSet<SignalId> {
    let state = &model.states[state];
    let own = state.equations.iter().chain(&state.entry).flat_map(Assignment::targets);
    own.chain(state.children.iter().flat_map(|&child| always_written(model, child))).collect()
}
