//! `fly "case"`: a scenario that is one case of a mission, with values of its own.

use super::codes::BAD_FLY;
use crate::builder::Builder;
use crate::report::error;
use ironbird_ir::mission::Flight;
use ironbird_ir::scenario::Scenario;
use ironbird_syntax::ast::{self, StepKind};

impl Builder<'_> {
    /// Gives a scenario the flight that it names, if it does. `known` holds the paths of the system's missions.
    pub fn fly(&mut self, written: &ast::Scenario, mut own: Scenario, known: &[(usize, Scenario)]) -> Scenario {
        let mut names = written
            .steps
            .iter()
            .filter_map(|step| if let StepKind::Fly(name) = &step.kind { Some(name) } else { None });
        let Some(name) = names.next() else { return own };
        if names.next().is_some() || !own.instructions.is_empty() || own.is_structured || own.rig.is_some() {
            let message = "a scenario that flies a case has no other steps, and no measures";
            self.complain(error(BAD_FLY, name.span, message));
            return own;
        }
        let paths = known.iter().map(|(_, path)| path).filter(|path| path.model == own.model);
        let found = paths.filter(|path| name.value.starts_with(&path.name)).find_map(|path| {
            let flight = path.flight.as_ref()?;
            let case = (0..flight.cases.len()).find(|&case| flight.case_name(&path.name, case) == name.value)?;
            Some((path, Flight { cases: vec![flight.cases[case].clone()], ..flight.clone() }))
        });
        let Some((path, flight)) = found else {
            let unknown = error(BAD_FLY, name.span, format!("no mission has a case `{}`", name.value));
            self.complain(unknown.hint("write its name as `ironbird list` shows it, without the swept values"));
            return own;
        };
        let targets: Vec<_> = own.sweeps.iter().map(|sweep| sweep.target).collect();
        own.sweeps.extend(path.sweeps.iter().filter(|sweep| !targets.contains(&sweep.target)).cloned());
        own.verifies.extend(path.verifies.iter().filter(|&id| !own.verifies.contains(id)).cloned().collect::<Vec<_>>());
        own.waives.extend(path.waives.iter().cloned());
        Scenario { rig: path.rig, flight: Some(flight), ..own }
    }
}
