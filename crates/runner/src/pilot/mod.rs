//! Flies one case of a mission: between stretches of ticks, it ends and starts phases, events and segments.

mod controls;
mod shape;
mod tracks;

use crate::Simulation;
use controls::{Board, Controls, Timer};
use ironbird_ir::mission::{ABSENT, Flight, Log, Program, Shortfall, Stretch, Timing, Trigger};
use ironbird_ir::model::SignalId;
use ironbird_ir::outcome::{Cause, Fault};
use tracks::Tracks;

/// How long a phase without `within` may wait for its condition, in nanoseconds: a day.
const PATIENCE: i64 = 24 * 3600 * 1_000_000_000;

pub(crate) struct Pilot<'a> {
    program: &'a Program,
    flight: &'a Flight,
    board: Board<'a>,
    course: Course<'a>,
}

/// How far a case has come.
struct Course<'a> {
    program: &'a Program,
    flight: &'a Flight,
    choices: &'a [u32],
    /// The present flight, from 1, and the last, in which the events occur.
    number: i64,
    last: i64,
    leg: usize,
    /// None before the first phase.
    visit: Option<Visit>,
    triggers: Vec<Progress>,
    tracks: Tracks<'a>,
    log: Log,
}

/// The phase under way.
#[derive(Clone, Copy)]
struct Visit {
    position: usize,
    phase: usize,
    timer: Timer,
    /// The tick at which its `within` runs out.
    deadline: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    /// Its leg has not begun, or the trigger before it has not fired.
    Waiting,
    /// It can fire from this tick on.
    Ready(u64),
    Fired(u64),
    Absent,
}

impl<'a> Pilot<'a> {
    /// `case` is among the flight's own, and `seed` is the case's.
    pub fn new(program: &'a Program, flight: &'a Flight, case: usize, seed: u64) -> Self {
        let choices = &flight.cases[case];
        let progress = |&choice: &u32| if choice == ABSENT { Progress::Absent } else { Progress::Waiting };
        let (triggers, tracks) = (choices.iter().map(progress).collect(), Tracks::new(program));
        let log = Log::default();
        let course =
            Course { program, flight, choices, number: 1, last: 1, leg: 0, visit: None, triggers, tracks, log };
        Pilot { program, flight, board: Board::new(program, seed), course }
    }

    /// Readies the system for the first tick. `swept` tells which inputs already have their value.
    pub fn prepare(&mut self, simulation: &mut Simulation, swept: impl Fn(SignalId) -> bool) -> Result<(), Fault> {
        let mut controls = Controls::new(&mut self.board, simulation);
        self.program.seeds.iter().filter(|&&seed| !swept(seed)).for_each(|&seed| controls.sow(seed));
        controls.simulation.initial()?;
        // No transition ever enters the machines behind a gate, and a tick needs each to be in some state.
        (0..self.program.switches.len()).for_each(|switch| controls.throw(switch, 0));
        for &(signal, value) in self.program.start.iter().filter(|&&(signal, _)| !swept(signal)) {
            let word = controls.word(value)?;
            controls.give(signal, word, controls.span(value))?;
        }
        controls.commit();
        if let Some(flights) = self.flight.flights {
            self.course.last = controls.word(flights)? as i64;
            if self.course.last < 1 {
                return Err(controls.refusal(
                    Cause::Constraint,
                    "a case takes at least one flight",
                    controls.span(flights),
                ));
            }
        }
        Ok(())
    }

    /// Does all that is due before the next tick. Gives the tick up to which the system can then run, unless the
    /// program's alarm stops it; or none once the case is over.
    pub fn act(&mut self, simulation: &mut Simulation) -> Result<Option<u64>, Fault> {
        let mut controls = Controls::new(&mut self.board, simulation);
        if !self.course.settle(&mut controls)? {
            return Ok(None);
        }
        let wake = self.course.watch(&mut controls).min(self.course.tracks.conduct(&mut controls)?);
        controls.commit();
        Ok(Some(wake))
    }

    /// `end` is the last tick that began.
    pub fn finish(self, end: u64) -> Log {
        let mut log = Log { segments: self.course.tracks.into_log(), ..self.course.log };
        for stretches in [&mut log.phases, &mut log.events, &mut log.segments] {
            stretches.iter_mut().for_each(|stretch| stretch.to = stretch.to.min(end));
            stretches.retain(|stretch| stretch.from < stretch.to);
        }
        log
    }
}

impl Course<'_> {
    /// Goes on to the phase that owns the next tick, and fires what is due. False if there is no such phase.
    fn settle(&mut self, controls: &mut Controls) -> Result<bool, Fault> {
        if self.visit.is_none() {
            self.take_off(0, controls)?;
        }
        while let Some(visit) = self.visit {
            // A condition speaks of the tick just run, and a time of the tick to come.
            if self.fire_next(visit, true, controls)? {
                continue;
            }
            if visit.timer.is_over(controls)? {
                self.go_on(visit, controls)?;
            } else if controls.now() >= visit.deadline {
                self.log.shortfall = Some(Shortfall::Overdue { phase: visit.phase });
                return Ok(false);
            } else if !self.fire_next(visit, false, controls)? {
                return Ok(true);
            }
        }
        let has_acted = |(trigger, progress): (&Trigger, &Progress)| match *progress {
            Progress::Fired(tick) => tick < controls.now() && !self.is_eclipsed(trigger.event, tick),
            other => other == Progress::Absent,
        };
        let missed = self.flight.path.triggers.iter().zip(&self.triggers).position(|pair| !has_acted(pair));
        self.log.shortfall = missed.map(|trigger| Shortfall::Missed { trigger });
        Ok(false)
    }

    /// Whether events that fired after it, at the same tick, took over all that it drives.
    fn is_eclipsed(&self, event: usize, tick: u64) -> bool {
        let fired = self.log.events.iter().rev().filter(|fired| fired.from == tick);
        let later =
            fired.take_while(|fired| fired.of != event).flat_map(|fired| &self.program.events[fired.of].profiles);
        let (taken, own) = (Vec::from_iter(later.map(|profile| profile.track)), &self.program.events[event]);
        !own.profiles.is_empty() && own.switchings.is_empty() && own.profiles.iter().all(|it| taken.contains(&it.track))
    }

    fn take_off(&mut self, position: usize, controls: &mut Controls) -> Result<(), Fault> {
        self.program.flight.into_iter().for_each(|counter| controls.show(counter, self.number as u64));
        self.begin_leg(0, position, controls)
    }

    fn begin_leg(&mut self, leg: usize, position: usize, controls: &mut Controls) -> Result<(), Fault> {
        self.leg = leg;
        for (trigger, progress) in self.flight.path.triggers.iter().zip(&mut self.triggers) {
            let is_own = trigger.leg == leg && !matches!(trigger.timing, Timing::After(_));
            if is_own && self.number == self.last && *progress == Progress::Waiting {
                *progress = Progress::Ready(controls.now());
            }
        }
        self.enter(position, controls)
    }

    fn go_on(&mut self, visit: Visit, controls: &mut Controls) -> Result<(), Fault> {
        if visit.position + 1 < self.flight.path.legs[self.leg].len() {
            return self.enter(visit.position + 1, controls);
        }
        if self.number < self.last {
            self.number += 1;
            return self.take_off(self.flight.path.restart(), controls);
        }
        self.leave(controls);
        Ok(())
    }

    fn leave(&mut self, controls: &mut Controls) {
        let Some(visit) = self.visit.take() else { return };
        visit.timer.stop(controls);
        self.program.phases[visit.phase].flags.iter().for_each(|&flag| controls.show(flag, 0));
        self.tracks.end_phase(controls);
        self.log.phases.last_mut().into_iter().for_each(|stretch| stretch.to = controls.now());
    }

    fn enter(&mut self, position: usize, controls: &mut Controls) -> Result<(), Fault> {
        self.leave(controls);
        let (index, now) = (self.flight.path.legs[self.leg][position], controls.now());
        let phase = &self.program.phases[index];
        let timer = Timer::start(phase.ending, controls)?;
        let deadline = match phase.limit {
            Some(limit) => now + controls.ticks(limit, 1)?,
            None => timer.least + (PATIENCE / controls.tick()).max(1) as u64,
        };
        phase.flags.iter().for_each(|&flag| controls.show(flag, 1));
        phase.switchings.iter().try_for_each(|&switching| controls.simulation.switch_fault(switching))?;
        self.tracks.begin_phase(&phase.profiles, timer.least);
        self.log.phases.push(Stretch { of: index, from: now, to: u64::MAX });
        self.visit = Some(Visit { position, phase: index, timer, deadline });
        Ok(())
    }

    /// The tick after which a trigger can fire in this visit, if it can.
    fn due(&self, index: usize, visit: Visit) -> Option<u64> {
        let (trigger, Progress::Ready(ready)) = (&self.flight.path.triggers[index], self.triggers[index]) else {
            return None;
        };
        let Timing::Points(points) = &trigger.timing else {
            return self.program.events[trigger.event].places[visit.phase].then_some(ready);
        };
        let point = &points[self.choices[index] as usize];
        (trigger.leg == self.leg && point.visit == visit.position).then(|| {
            let length = u128::from(visit.timer.least - visit.timer.began);
            let part = length * u128::from(point.point) / u128::from(self.program.phases[visit.phase].points);
            visit.timer.began + part as u64
        })
    }

    /// Fires the first trigger that is due, among those with a condition or those without.
    fn fire_next(&mut self, visit: Visit, conditional: bool, controls: &mut Controls) -> Result<bool, Fault> {
        let now = controls.now();
        for (index, trigger) in self.flight.path.triggers.iter().enumerate() {
            let fires = match (self.due(index, visit), self.program.events[trigger.event].condition) {
                (Some(due), Some(watch)) if conditional => {
                    due <= now && visit.timer.began < now && controls.holds(watch)?
                }
                (Some(due), None) => !conditional && due == now,
                _ => false,
            };
            if fires {
                return self.fire(index, controls).map(|()| true);
            }
        }
        Ok(false)
    }

    fn fire(&mut self, index: usize, controls: &mut Controls) -> Result<(), Fault> {
        let (triggers, now) = (&self.flight.path.triggers, controls.now());
        let event = &self.program.events[triggers[index].event];
        self.triggers[index] = Progress::Fired(now);
        controls.show(event.flag, 1);
        event.switchings.iter().try_for_each(|&switching| controls.simulation.switch_fault(switching))?;
        self.tracks.seize(&event.profiles, controls);
        self.log.events.push(Stretch { of: triggers[index].event, from: now, to: u64::MAX });
        if triggers.get(index + 1).is_some_and(|next| matches!(next.timing, Timing::After(_))) {
            let delay = self.flight.delays[index + 1].map_or(Ok(0), |delay| controls.ticks(delay, 0))?;
            self.triggers[index + 1] = Progress::Ready(now + delay);
        }
        if triggers[index].branches { self.begin_leg(triggers[index].leg + 1, 0, controls) } else { Ok(()) }
    }

    /// Has the rig watch the conditions that count from now on, and gives the next tick at which more is due.
    fn watch(&self, controls: &mut Controls) -> u64 {
        let Some(visit) = self.visit else { return u64::MAX };
        let (now, triggers) = (controls.now(), &self.flight.path.triggers);
        let mut wake = visit.timer.watch(controls).min(visit.deadline);
        let condition = |index: usize| self.program.events[triggers[index].event].condition;
        (0..triggers.len()).filter_map(condition).for_each(|watch| controls.throw(watch.switch, 0));
        for index in 0..triggers.len() {
            match (self.due(index, visit), condition(index)) {
                (Some(due), _) if due > now => wake = wake.min(due),
                (Some(_), Some(watch)) => controls.throw(watch.switch, 1),
                _ => {}
            }
        }
        wake
    }
}
