//! Faults whose target is on a bus. The bus does the work of those that act on frames.

use super::operator::{Kind, Operator};
use crate::builder::Builder;
use crate::bus::Harm;
use crate::bus::codes::BAD_FRAME_FAULT;
use crate::report::{Checked, error};
use ironbird_ir::model::InstanceId;
use ironbird_ir::scenario::Scenario;
use ironbird_syntax::ast;

impl Builder<'_> {
    /// The target's name, if it is a message or a node. `own` is the fault's instance.
    pub(super) fn frame_target(
        &mut self,
        effect: &ast::Effect,
        operator: &Operator,
        own: InstanceId,
    ) -> Checked<Option<String>> {
        let (target, name) = (&effect.target.path, operator.name);
        let problem = match (self.frames_named(&effect.target), operator.kind) {
            (Some(_), _) if effect.reader.is_some() => {
                "a frame reaches all its receivers alike, so `by` does not apply".into()
            }
            (Some((part, member)), kind @ (Kind::Delay | Kind::Frames(_))) => {
                let harm = if let Kind::Frames(harm) = kind { harm } else { Harm::Delay };
                return self.harm_frames(own, harm, part, member).map(|()| Some(target.to_string()));
            }
            (Some(_), _) => format!("`{name}` acts on a signal, and `{target}` is none"),
            (None, Kind::Frames(_)) => {
                format!("`{name}` acts on the frames of a bus, and `{target}` is no message or node")
            }
            (None, _) => return Ok(None),
        };
        self.refuse(error(BAD_FRAME_FAULT, effect.span, problem))
    }

    /// What the buses need to know of the faults, or would hide from them. `scenarios` are all that run on the system.
    pub fn foresee_faults(&mut self, scenarios: &[&Scenario]) {
        self.note_watched_faults();
        self.note_changers(scenarios);
        for index in 0..self.model.faults.len() {
            let fault = self.model.faults[index].clone();
            if fault.site.is_none()
                && self.faults.operators[index].kind == Kind::Delay
                && let Ok(ticks) = self.longest_delay(&fault, scenarios)
            {
                self.hold_frames(fault.instance, ticks);
            }
        }
    }
}
