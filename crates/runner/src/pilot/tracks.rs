//! Runs each signal's segments one after another, for the phase or the event that owns it.

use super::controls::{Controls, Timer};
use super::shape::Motion;
use ironbird_ir::mission::{Profile, Program, Stretch};
use ironbird_ir::outcome::Fault;
use std::collections::BTreeMap;
use std::ops::Range;

pub(super) struct Tracks<'a> {
    program: &'a Program,
    /// By track.
    players: BTreeMap<usize, Player>,
    /// Whether an event owns each track.
    seized: Vec<bool>,
    /// The tick at which the present phase's `for` runs out.
    horizon: u64,
    log: Vec<Stretch>,
}

/// A profile under way.
struct Player {
    /// The segments yet to start.
    rest: Range<usize>,
    playing: Option<Playing>,
}

struct Playing {
    timer: Timer,
    motion: Motion,
    /// Its place in the log.
    entry: usize,
}

impl<'a> Tracks<'a> {
    pub fn new(program: &'a Program) -> Self {
        let seized = vec![false; program.tracks.len()];
        Tracks { program, players: BTreeMap::new(), seized, horizon: 0, log: Vec::new() }
    }

    /// The segments start at the next [`Self::conduct`], so a phase that is left at once changes nothing.
    pub fn begin_phase(&mut self, profiles: &[Profile], horizon: u64) {
        self.horizon = horizon;
        let own = profiles.iter().filter(|profile| !self.seized[profile.track]);
        self.players.extend(own.map(|profile| (profile.track, Player::of(profile))));
    }

    pub fn end_phase(&mut self, controls: &mut Controls) {
        let mut players = std::mem::take(&mut self.players);
        players.retain(|&track, player| {
            if !self.seized[track] {
                self.stop(track, player, controls);
            }
            self.seized[track]
        });
        self.players = players;
    }

    /// Hands tracks to an event, for good.
    pub fn seize(&mut self, profiles: &[Profile], controls: &mut Controls) {
        for profile in profiles {
            self.seized[profile.track] = true;
            if let Some(mut earlier) = self.players.insert(profile.track, Player::of(profile)) {
                self.stop(profile.track, &mut earlier, controls);
            }
        }
    }

    /// Ends and starts the segments that are due, and gives the next tick at which any is.
    pub fn conduct(&mut self, controls: &mut Controls) -> Result<u64, Fault> {
        let mut players = std::mem::take(&mut self.players);
        let mut wake = u64::MAX;
        for (&track, player) in &mut players {
            if let Some(playing) = &player.playing
                && playing.timer.is_over(controls)?
            {
                self.stop(track, player, controls);
            }
            if player.playing.is_none() {
                self.start_next(player, controls)?;
            }
            if let Some(playing) = &mut player.playing {
                wake = wake.min(playing.timer.watch(controls)).min(playing.motion.follow(self.program, controls)?);
            }
        }
        players.retain(|_, player| player.playing.is_some());
        self.players = players;
        Ok(wake)
    }

    fn start_next(&mut self, player: &mut Player, controls: &mut Controls) -> Result<(), Fault> {
        let Some(index) = player.rest.next() else { return Ok(()) };
        let (segment, now) = (&self.program.segments[index], controls.now());
        self.log.push(Stretch { of: index, from: now, to: u64::MAX });
        let mut timer = Timer::start(segment.ending, controls)?;
        let end = if timer.is_endless() { self.horizon } else { timer.least };
        let motion = Motion::start(self.program, index, end.saturating_sub(now), controls)?;
        if timer.is_endless() && !player.rest.is_empty() {
            timer.least = now.saturating_add(motion.natural_length(self.program, controls.tick()));
        }
        player.playing = Some(Playing { timer, motion, entry: self.log.len() - 1 });
        Ok(())
    }

    fn stop(&mut self, track: usize, player: &mut Player, controls: &mut Controls) {
        let Some(playing) = player.playing.take() else { return };
        playing.timer.stop(controls);
        self.program.tracks[track].generator.into_iter().for_each(|(switch, _)| controls.throw(switch, 0));
        self.log[playing.entry].to = controls.now();
    }

    pub fn into_log(self) -> Vec<Stretch> {
        self.log
    }
}

impl Player {
    fn of(profile: &Profile) -> Self {
        Player { rest: profile.segments.clone(), playing: None }
    }
}
