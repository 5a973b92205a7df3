//! Inputs that moved a count on and came back to the same states. Played again, they tend to move it further.

use super::accounts::Venture;
use super::atlas::{MOST_CHANGES, Place};
use super::{Round, Search};
use crate::player::{Change, Halt, Script, Snapshot};
use ironbird_ir::Word;
use ironbird_ir::step::Slot;

#[derive(Clone)]
pub(super) struct Lap {
    /// Where it begins and ends, with the count at zero.
    pub place: Place,
    /// The memory that it first began in, which has the inputs of that time.
    start: Vec<Word>,
    /// Its ticks count from its beginning.
    script: Script,
}

impl Lap {
    pub fn new(place: Place, start: &Snapshot, whole: &Script) -> Self {
        let (before, rest) = (start.script.ticks, &whole.changes[start.script.changes.len()..]);
        let changes = rest.iter().map(|&change| Change { tick: change.tick - before, ..change }).collect();
        Lap { place, start: start.memory.clone(), script: Script { changes, ticks: whole.ticks - before } }
    }
}

impl Round<'_, '_> {
    /// Plays a lap up to so many times, for as long as it moves its count the same way.
    pub(super) fn circle(&mut self, lap: &Lap, most: u32) -> Result<(), Halt> {
        let (Some((slot, _)), Search { atlas, accounts, .. }) = (lap.place.count, &*self.search) else { return Ok(()) };
        let (situation, venture) = (atlas.situation(lap.place.part, &self.player.now.memory), Venture::Laps(slot));
        if !accounts.affords(situation, venture, 0) {
            return Ok(());
        }
        let (began, places) = (self.player.effort(), atlas.outposts.len());
        let result = self.repeat_lap(lap, slot, most, began + 2 * accounts.allowance);
        self.pay(situation, venture, began, places);
        result
    }

    fn repeat_lap(&mut self, lap: &Lap, slot: Slot, most: u32, limit: u64) -> Result<(), Halt> {
        let mut direction = None;
        for _ in 0..most {
            let has_room = self.player.now.script.changes.len() + lap.script.changes.len() < MOST_CHANGES;
            if !self.is_in(lap.place) || !has_room || self.player.effort() > limit || self.player.clock.is_spent() {
                break;
            }
            let before = self.player.now.memory[slot] as i64;
            self.play_lap(lap)?;
            let moved = (self.player.now.memory[slot] as i64).cmp(&before);
            if moved.is_eq() || *direction.get_or_insert(moved) != moved || self.search.atlas.measures_time(lap.place) {
                break;
            }
        }
        Ok(())
    }

    fn play_lap(&mut self, lap: &Lap) -> Result<(), Halt> {
        let (stage, began) = (self.player.stage, self.player.tick());
        for (position, &input) in stage.inputs.iter().enumerate() {
            self.player.set(position, lap.start[stage.slot(input)]);
        }
        for change in &lap.script.changes {
            self.hold_until(began + change.tick - 1)?;
            self.player.set(change.input, change.value);
        }
        self.hold_until(began + lap.script.ticks)
    }
}
