//! Search for what lies deep: it goes on from the outposts of the atlas, with few moves, long waits and laps.

use super::atlas::Atlas;
use super::moves::Style;
use super::{Round, Search};
use crate::ledger::{Ledger, Quarry};
use crate::player::{Halt, Player};
use ironbird_ir::model::SignalId;

/// The most times that a lap is played in a row, as a power of two.
const LAPS: u32 = 10;
/// How many ticks a wait without a forecast may take where it cannot leap.
const STAMINA: u64 = 128;

impl Search {
    /// Goes on for about so much effort, or until no mark is open. No single wait takes more than `allowance`.
    pub fn explore<'b>(&mut self, player: &mut Player<'b>, ledger: &mut Ledger<'b>, effort: u64, allowance: u64) {
        if self.atlas.outposts.is_empty() {
            let (stage, later) = (player.stage, &self.nodes[1..]);
            let is_unmet = |lack: &SignalId| later.iter().all(|node| node.snapshot.memory[stage.slot(*lack)] != 0);
            let lacks = stage.coverage.lacks.iter().copied().filter(|_| self.quarry.includes(Quarry::Obligations));
            self.atlas = Atlas::new(stage, &Vec::from_iter(lacks.filter(is_unmet)));
            self.atlas.look(&self.nodes[0].snapshot, &(0..0));
        }
        for node in &self.nodes[self.charted..] {
            self.atlas.look(&node.snapshot, &node.focus);
        }
        self.is_exploring = true;
        let (end, mut round) = (player.effort() + effort, Round { search: self, player, ledger });
        let mut is_open = round.want_open();
        while (is_open || round.search.quarry == Quarry::Faults)
            && round.player.effort() < end
            && !round.player.clock.is_spent()
        {
            let began = round.player.effort();
            round.search.accounts.open(allowance);
            // Whatever ends a trip, what it has found is kept.
            round.trip().ok();
            round.search.accounts.close(round.player.effort() - began);
            round.search.accounts.allowance = allowance;
            round.try_fresh_laps();
            if std::mem::take(&mut round.search.has_news) {
                is_open = round.want_open();
            }
        }
        (self.charted, self.is_exploring) = (self.nodes.len(), false);
    }
}

impl Round<'_, '_> {
    fn set_out(&mut self, outpost: usize) -> Result<(), Halt> {
        let outpost = &self.search.atlas.outposts[outpost];
        self.player.work += 8 + outpost.snapshot.script.changes.len() as u64 / 16;
        self.player.restore(&outpost.snapshot)?;
        self.search.focus = self.focus(outpost.focus.clone());
        Ok(())
    }

    fn trip(&mut self) -> Result<(), Halt> {
        let outpost = self.search.atlas.choose(&mut self.search.rng);
        let place = self.search.atlas.outposts[outpost].place;
        self.set_out(outpost)?;
        for _ in 0..self.search.rng.usize(1..5) {
            let style = Style { stamina: STAMINA, ..self.style() };
            if self.search.rng.u8(..4) == 0 {
                self.try_known_lap()?;
            }
            for _ in 0..self.search.rng.usize(..4) {
                self.try_move(style)?;
            }
            if self.search.rng.u8(..4) > 0 {
                self.drift(place)?;
            }
        }
        Ok(())
    }

    /// Plays on the latest lap of each count from where it ended, and keeps it.
    fn try_fresh_laps(&mut self) {
        let mut fresh = std::mem::take(&mut self.search.atlas.fresh_laps);
        while let Some((outpost, lap)) = fresh.pop() {
            fresh.retain(|(_, other)| other.place.count != lap.place.count);
            if !self.search.atlas.measures_time(lap.place) && !self.player.clock.is_spent() {
                self.set_out(outpost).and_then(|()| self.circle(&lap, 1 << LAPS)).ok();
                self.search.laps.retain(|known| known.place != lap.place);
                self.search.laps.push(lap);
            }
        }
        self.search.atlas.fresh_laps.clear();
    }

    /// A lap that was found elsewhere may work here too, with other counts further on.
    fn try_known_lap(&mut self) -> Result<(), Halt> {
        let Search { laps, atlas, rng, .. } = &mut *self.search;
        let memory = &self.player.now.memory;
        let fitting: Vec<_> =
            laps.iter().filter(|lap| atlas.states(lap.place.part, memory) == lap.place.states).collect();
        let (lap, most) = (rng.choice(fitting).cloned(), 1 << rng.u32(..=LAPS));
        lap.map_or(Ok(()), |lap| self.circle(&lap, most))
    }
}
