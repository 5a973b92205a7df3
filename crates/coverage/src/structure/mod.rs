//! Criteria on the structure of the model.

mod decisions;
mod def_use;
pub(crate) mod machines;
mod observable;
mod site;
mod survey;

use crate::probes::Probes;
use crate::{Criterion, Purpose, Request};

pub(crate) fn instrument(probes: &mut Probes, request: &Request) {
    let wants = |criterion| request.criteria.contains(&criterion);
    if request.criteria.range(Criterion::Decision..=Criterion::DefUse).next().is_some() {
        let mut sites = site::find(probes.model);
        survey::survey(probes, &mut sites, request);
        sites.iter_mut().for_each(|site| decisions::instrument(probes, site, &request.criteria));
        if wants(Criterion::ObservableMcdc) {
            observable::instrument(probes, &mut sites, &request.injected);
        }
        if wants(Criterion::DefUse) {
            def_use::instrument(probes, &mut sites, &request.injected);
        }
        site::splice(probes.model, sites);
    }
    let states = machines::states(probes.model, &probes.model.tasks);
    if wants(Criterion::State) {
        machines::cover_states(probes, &states, Purpose::Cover(Criterion::State));
    }
    if wants(Criterion::Transition) {
        machines::cover_transitions(probes, &states, Purpose::Cover(Criterion::Transition));
    }
}

/// Marks every state, so that search stops in one that is active only briefly.
pub(crate) fn guide(probes: &mut Probes) {
    for state in machines::states(probes.model, &probes.model.tasks) {
        let mark = machines::mark_state(probes, state);
        probes.coverage.guides.push(mark);
    }
}
