//! Flies a mission's path.

use super::{Activity, Execution, Halt};
use crate::pilot::Pilot;
use ironbird_ir::model::ExprId;
use ironbird_ir::outcome::{Cause, Fault};

pub(super) struct Flying<'b> {
    pilot: Pilot<'b>,
    alarmed: ExprId,
    is_prepared: bool,
    /// The tick at which the pilot acts again, while the ticks up to it are still to run.
    wake: Option<u64>,
}

impl Execution<'_, '_> {
    /// Makes the scenario's flight, if it has one, the case's first activity.
    pub(super) fn board(&mut self, number: u64, run_seed: u64) -> Result<(), Fault> {
        let (model, scenario) = (self.simulation.system.model, self.scenario);
        let Some(flight) = &scenario.flight else { return Ok(()) };
        let Some(program) = flight.program.map(|index| &model.programs[index]) else {
            return Err(self.refusal(Cause::Constraint, "the mission is a draft".into(), self.span()));
        };
        let pilot = Pilot::new(program, flight, scenario.flight_case(number), scenario.case_seed(run_seed, number));
        let flying = Flying { pilot, alarmed: program.alarmed, is_prepared: false, wake: None };
        self.activity = Some(Activity::Flight(Box::new(flying)));
        Ok(())
    }

    pub(super) fn fly(&mut self, flying: &mut Flying) -> Result<(), Halt> {
        if !std::mem::replace(&mut flying.is_prepared, true) {
            let sweeps = &self.scenario.sweeps;
            flying.pilot.prepare(self.simulation, |signal| sweeps.iter().any(|sweep| sweep.target == signal))?;
        }
        loop {
            if let Some(wake) = flying.wake {
                self.advance_to(wake, Some((flying.alarmed, true)))?;
            }
            flying.wake = flying.pilot.act(self.simulation)?;
            if flying.wake.is_none() {
                return Ok(());
            }
        }
    }

    /// The log is kept whatever ends the flight.
    pub(super) fn land(&mut self, flying: Flying, halt: Option<&Halt>) {
        let faulted = if let Some(Halt::Fault(fault)) = halt { fault.tick } else { None };
        self.flight = Some(Box::new(flying.pilot.finish(self.simulation.ticks().max(faulted.unwrap_or(0)))));
    }
}
