//! A campaign's own versions of its members, with the sweeps and repeats that it gives them.

use super::codes::NEVER_RUNS;
use super::heading::overridden;
use super::parameter::obstacle;
use crate::builder::Builder;
use crate::report::error;
use ironbird_diagnostic::Span;
use ironbird_ir::scenario::Scenario;
use ironbird_syntax::ast::{self, Step};

impl<'a> Builder<'a> {
    /// Each with the span of its member's name. `known` holds the system's scenarios and paths.
    pub fn campaign_variants(&mut self, known: &[(usize, Scenario)], model: usize) -> Vec<(Span, Scenario)> {
        let (namespace, mut variants) = (self.namespace, Vec::new());
        for campaign in namespace.campaigns() {
            for member in &campaign.members {
                let given = overridden(&Vec::from_iter(&member.steps), &campaign.steps, namespace.sources);
                let made = match namespace.scenario_names.get(member.name.value.as_str()) {
                    Some(written) => Vec::from_iter(self.varied_scenario(&member.name, written, &given, known, model)),
                    None if given.is_empty() => Vec::new(),
                    None => self.varied_paths(&member.name, &given, known, model),
                };
                variants.extend(made.into_iter().map(|variant| (member.name.span, variant)));
            }
        }
        variants
    }

    fn varied_scenario(
        &mut self,
        member: &ast::Text,
        written: &'a ast::Scenario,
        given: &[&'a Step],
        known: &[(usize, Scenario)],
        model: usize,
    ) -> Option<Scenario> {
        if written.on.as_ref().is_some_and(|on| on.text != self.model.name) {
            return None;
        }
        self.calls.used.insert(written.span);
        if let Some((why, span)) = obstacle(written, given) {
            let message = format!("\"{}\" cannot run on its own", member.value);
            let hint = "a campaign gives a parameter its values with `{ sweep name = 1, 2 }` after the scenario's name";
            self.complain(error(NEVER_RUNS, member.span, message).related(span, why).hint(hint));
            return None;
        }
        (!given.is_empty()).then(|| {
            let draft = self.draft(written, given, model);
            let own = self.complete(draft);
            self.fly(written, own, known)
        })
    }

    /// `member` names a mission or one of its paths.
    fn varied_paths(
        &mut self,
        member: &ast::Text,
        given: &[&'a Step],
        known: &[(usize, Scenario)],
        model: usize,
    ) -> Vec<Scenario> {
        let is_named = |path: &&Scenario| {
            let mission = path.flight.as_ref().map(|flight| &self.model.charts[flight.chart].name);
            mission.is_some_and(|mission| [mission, &path.name].contains(&&member.value))
        };
        let paths = known.iter().map(|(_, path)| path).filter(|path| path.model == model);
        let paths: Vec<_> = paths.filter(is_named).collect();
        let vary = |path: &Scenario| {
            let blank = Scenario { repeats: path.repeats, span: member.span, ..Scenario::default() };
            let Scenario { mut sweeps, repeats, .. } = self.draft_steps(blank, &[], given).scenario;
            let targets: Vec<_> = sweeps.iter().map(|sweep| sweep.target).collect();
            sweeps.extend(path.sweeps.iter().filter(|sweep| !targets.contains(&sweep.target)).cloned());
            let open = path.open.iter().copied().filter(|(target, _)| !targets.contains(target)).collect();
            Scenario { sweeps, repeats, open, ..path.clone() }
        };
        paths.into_iter().map(vary).collect()
    }
}
