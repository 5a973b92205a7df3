//! Waiting for one comparison to turn, where a charge, a temperature or a long timer is on its way to a threshold.
//!
//! Such a wait can take millions of ticks that nothing leaps over. So it is begun only on a forecast, and each is paid
//! for from an account of its own.

use super::Round;
use super::accounts::{Situation, Venture};
use super::atlas::Place;
use super::gauge::Reading;
use crate::player::{Halt, LEAP_COST};
use ironbird_ir::step::TermId;

/// The ticks between the readings for a first forecast. The longest sees what moves only now and then.
const PROBES: [u64; 4] = [4, 16, 16, 2048];
/// A wait of fewer ticks is not worth hurrying, and one of less effort needs no account.
const SHORT: u64 = 4096;
const TRIFLE: u64 = 1000;
/// How many other inputs are tried for a shorter wait.
const HURRIES: usize = 8;

impl Round<'_, '_> {
    /// Picks a comparison that is on its way to turning, and holds the inputs until it does.
    pub(super) fn drift(&mut self, from: Place) -> Result<(), Halt> {
        let probe = PROBES[self.search.rng.usize(..PROBES.len())];
        let mut forecast = self.forecast(probe)?;
        let (search, room) = (&mut *self.search, self.player.stage.longest - self.player.tick());
        let place = search.atlas.moved(from, &self.player.now.memory);
        let situation = search.atlas.situation(place.part, &self.player.now.memory);
        forecast.retain(|&(_, ticks)| ticks / 64 < room);
        let stale = |&(comparison, _): &_| {
            search.accounts.staleness(situation, Venture::Wait(comparison)) * 8 + search.rng.u32(..24)
        };
        let Some((comparison, mut ticks)) = forecast.into_iter().min_by_key(stale) else { return Ok(()) };
        if ticks > SHORT && self.search.rng.bool() {
            ticks = self.hurry(comparison, ticks, probe)?;
        }
        let (began, places) = (self.player.effort(), self.search.atlas.outposts.len());
        let result = self.follow(place, situation, comparison, ticks);
        self.pay(situation, Venture::Wait(comparison), began, places);
        result
    }

    /// Charges the effort since a venture began, but little of it if the atlas has gained on the places that it had then.
    pub(super) fn pay(&mut self, situation: Situation, venture: Venture, began: u64, places: usize) {
        let discount = if self.search.atlas.outposts.len() > places { 4 } else { 1 };
        self.search.accounts.charge(situation, venture, (self.player.effort() - began) / discount);
    }

    fn read(&mut self) -> Reading {
        self.player.work += 2 * LEAP_COST;
        Reading::new(&self.player.stage.step, &self.player.now.memory)
    }

    fn forecast(&mut self, probe: u64) -> Result<Vec<(TermId, u64)>, Halt> {
        let earlier = self.read();
        self.hold_until(self.player.tick() + probe)?;
        Ok(self.read().forecast(&earlier, probe))
    }

    /// Keeps the changes of inputs that make a wait much shorter, and gives how long it then is.
    fn hurry(&mut self, comparison: TermId, mut ticks: u64, probe: u64) -> Result<u64, Halt> {
        let (mut best, focus) = (self.player.now.clone(), self.search.focus.clone());
        for _ in 0..HURRIES.min(3 * focus.len()) {
            let input = self.search.rng.usize(focus.clone());
            let value = self.search.values.pick(self.player, self.player.stage.inputs[input], &mut self.search.rng);
            let forecast = self.alter(&[(input, value)]).and_then(|()| self.forecast(probe)).unwrap_or_default();
            match forecast.into_iter().find(|&(one, sooner)| one == comparison && sooner < ticks - ticks / 4) {
                Some((_, sooner)) => (best, ticks) = (self.player.now.clone(), sooner),
                None => self.player.restore(&best)?,
            }
        }
        Ok(ticks)
    }

    /// Goes on in growing strides, each by a new forecast. It ends when the part leaves its states.
    fn follow(&mut self, place: Place, situation: Situation, comparison: TermId, ticks: u64) -> Result<(), Halt> {
        let (began, spent, mut reading) = (self.player.tick(), self.player.effort(), self.read());
        let Some(mut last) = reading.get(comparison) else { return Ok(()) };
        let (mut moved_at, mut stride) = (began, ticks.min(SHORT / 2));
        loop {
            let before = self.player.effort();
            self.hold_until(self.player.tick() + stride)?;
            let (price, tick) = ((self.player.effort() - before) as f64 / stride as f64, self.player.tick());
            let earlier = std::mem::replace(&mut reading, self.read());
            let now = reading.get(comparison).filter(|_| self.is_in(place));
            let ticks = match now {
                Some(now) if now.has_turned(last) => return self.reach_edge(place, comparison),
                Some(now) if now.gap == last.gap => {
                    (tick - moved_at < SHORT + (tick - began) / 4).then_some(2 * stride)
                }
                Some(now) => {
                    now.turns_in(std::mem::replace(&mut last, now), tick - std::mem::replace(&mut moved_at, tick))
                }
                None => None,
            };
            let Some(ticks) = ticks.filter(|&ticks| ticks < self.player.stage.longest - tick) else { return Ok(()) };
            // Where it leaps, a longer stride costs no more.
            let rest = if price < 0.1 { 0 } else { (ticks as f64 * price.min(1.0)) as u64 };
            let effort = self.player.effort() - spent + rest;
            if effort > TRIFLE && !self.search.accounts.affords(situation, Venture::Wait(comparison), effort) {
                return Ok(());
            }
            // It stops at other events too, unless they are so frequent that they would take all the effort.
            let others = reading.forecast(&earlier, stride).into_iter().map(|(_, ticks)| ticks);
            stride = others.filter(|&ticks| ticks > (tick - began) / 4).fold(ticks.min(8 * (tick - began)), u64::min);
        }
    }

    pub(super) fn is_in(&self, place: Place) -> bool {
        self.search.atlas.states(place.part, &self.player.now.memory) == place.states
    }

    fn reach_edge(&mut self, place: Place, comparison: TermId) -> Result<(), Halt> {
        let search = &mut *self.search;
        let place = Place { edge: Some(comparison), ..search.atlas.moved(place, &self.player.now.memory) };
        search.accounts.succeed(Venture::Wait(comparison));
        search.atlas.arrive(place, &self.player.now, &search.focus);
        if search.rng.bool() { self.tick() } else { Ok(()) }
    }
}
