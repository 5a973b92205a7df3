//! The prover's witnesses. They tell a quest that there is something to find, and stand in if it runs out of time.

use super::Hunt;
use crate::ledger::{Quarry, Spare};
use crate::player::Script;
use crate::simplify::{on_the_way, simplify};
use crate::suite::is_extreme;
use crate::{Aim, Fate};
use ironbird_prove::Witness;

impl Hunt<'_> {
    /// A witness counts only for what its replay shows.
    pub(super) fn keep_spare(&mut self, aim: Aim, start: &Script, witness: &Witness) {
        let script = start.followed_by(witness, self.player.stage.inputs.len());
        let (hunting, deadline) = (self.player.clock.deadline, self.deadline());
        self.player.clock.deadline = deadline;

        let replays = self.trusts_runs && on_the_way(&mut self.player, aim, &[], &script).is_some();
        if replays || witness.ideal || !self.trusts_runs {
            let is_extreme = matches!(aim, Aim::Hazard(_)) && {
                let simple = simplify(&mut self.player, aim, &[], &script);
                is_extreme(&self.player, &simple)
            };
            let known = self.ledger.spares.get(&aim).is_some_and(|known| !known.is_extreme);
            self.ledger.spares.extend((!known).then_some((aim, Spare { script, is_ideal: !replays, is_extreme })));
        } else {
            let remark = if script.ticks > self.player.stage.longest {
                format!("the solver reaches it after {} ticks, which is too long for a test", script.ticks)
            } else if self.player.clock.is_spent() {
                "the solver reaches it, but no time was left to make a test".into()
            } else {
                "the solver found a run on which the formula's observer cannot tell".into()
            };
            *self.ledger.fate(aim) = Fate::Open { depth: 0, remark: Some(remark) };
        }
        self.player.clock.deadline = hunting;
    }

    /// Whether something is known to be reachable that a quest has yet to find.
    pub(super) fn is_behind(&self, quarry: Quarry) -> bool {
        let (ledger, obligations) = (&self.ledger, &self.job.coverage.obligations);
        let is_in_reach = |aims: Vec<Aim>| aims.into_iter().all(|aim| ledger.is_in_reach(aim));
        let mut ways = obligations
            .iter()
            .filter(|one| quarry.takes(one))
            .flat_map(|one| (0..one.ways.len()).map(move |way| (one, way)));
        match quarry {
            _ if ledger.spares.is_empty() => false,
            Quarry::Faults => ledger.open(quarry).into_iter().any(|aim| ledger.is_in_reach(aim)),
            _ => ways.any(|(one, way)| ledger.missing(one, way).is_some_and(is_in_reach)),
        }
    }

    pub(super) fn use_spares(&mut self) {
        let open = self.ledger.open(Quarry::Everything);
        for (aim, spare) in std::mem::take(&mut self.ledger.spares) {
            match aim {
                _ if open.binary_search(&aim).is_err() => {}
                Aim::Mark(mark) if spare.is_ideal => {
                    self.ledger.marks[mark] = Fate::ReachedIdeally;
                    self.suite.add_ideal(&mut self.player, mark, &spare.script);
                }
                _ => drop(self.ledger.reach(aim, &spare.script)),
            }
        }
    }
}
