//! Refuses the sweep of an input that a mission replaces before the first tick.

use crate::builder::Builder;
use ironbird_diagnostic::Span;
use ironbird_ir::mission::{Profile, Shape};
use ironbird_ir::model::{ExprId, SignalId, Work};
use ironbird_ir::scenario::Scenario;

impl Builder<'_> {
    pub(super) fn check_swept_inputs(&mut self, path: &Scenario) {
        for sweep in &path.sweeps {
            let Some((value, span)) = self.first_value(path, sweep.target) else { continue };
            let mut is_read = false;
            self.model.visit_reads(value, &mut |signal, _| is_read |= signal == sweep.target);
            if !is_read {
                self.refuse_unseen_sweep(sweep.target, span);
            }
        }
    }

    /// What an input is given for the first tick of every case, if its value before does not matter.
    fn first_value(&self, path: &Scenario, input: SignalId) -> Option<(ExprId, Span)> {
        let flight = path.flight.as_ref()?;
        let program = &self.model.programs[flight.program?];
        let Some(track) = program.tracks.iter().position(|track| track.signal == input) else {
            return self.model.rigs[path.rig?].stimuli.iter().find_map(|task| match &task.work {
                Work::Equation(equation) if equation.target == input => Some((equation.value, equation.span)),
                _ => None,
            });
        };
        let drives = |profile: &&Profile| profile.track == track;
        // An event may come before the first tick, and start from the swept value or leave the phase.
        let mut triggers = flight.path.triggers.iter();
        if triggers.any(|it| it.branches || program.events[it.event].profiles.iter().any(|profile| drives(&profile))) {
            return None;
        }
        let profile = program.phases[*flight.path.legs.first()?.first()?].profiles.iter().find(drives)?;
        let segment = program.segments[profile.segments.clone()].first()?;
        if let (Shape::Set(value), None) = (segment.shape, segment.blend) { Some((value, segment.span)) } else { None }
    }
}
