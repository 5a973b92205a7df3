//! Model exchange: integrates an FMU's equations from tick to tick, and handles its events.

mod adaptive;
mod equations;
mod trajectory;

use super::api::{BadCall, Instance, Setup};
use super::transfer::Problem;
use crate::library::Library;
use adaptive::Adaptive;
use equations::{Equations, Request, Vector};
use ironbird_ir::foreign::Solver;
use trajectory::{Point, Trajectory};

/// Serves if neither the part nor the FMU gives one.
const USUAL_TOLERANCE: f64 = 1e-6;
const MOST_ROUNDS: usize = 1000;
const MOST_EVENTS: usize = 100_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    Running,
    /// The model ended the simulation at this time.
    Ended(f64),
}

pub struct Exchange {
    equations: Equations,
    /// Without it, each tick is one step of Euler's method.
    adaptive: Option<Adaptive>,
    point: Point,
    nominals: Vec<f64>,
    next_event: Option<f64>,
    /// The length of a tick, in seconds.
    tick: f64,
}

impl Exchange {
    /// Nothing if the FMU runs on its own solver.
    pub fn bind(library: &Library, setup: &Setup) -> Result<Option<Box<Self>>, String> {
        let tick = setup.link.period as f64 / 1e9;
        let adaptive = match setup.description.solver {
            Solver::Own => return Ok(None),
            Solver::Adaptive => Some(Adaptive::new(setup.description.tolerance.unwrap_or(USUAL_TOLERANCE))),
            Solver::Euler => None,
        };
        let (equations, point) = (Equations::bind(library, &setup.description)?, Point::default());
        Ok(Some(Box::new(Exchange { equations, adaptive, point, nominals: Vec::new(), next_event: None, tick })))
    }

    /// Takes over an instance that has just left initialisation, and so is in event mode.
    pub fn start(&mut self, instance: Instance) -> Result<Progress, Box<Problem>> {
        self.point.time = 0.0;
        self.adaptive.iter_mut().for_each(|adaptive| adaptive.restart(self.tick));
        self.end_event(instance)
    }

    /// Inputs and parameters may be set until [`Self::end_event`].
    pub fn begin_event(&self, instance: Instance) -> Result<(), BadCall> {
        self.equations.enter_event_mode(instance)
    }

    pub fn end_event(&mut self, instance: Instance) -> Result<Progress, Box<Problem>> {
        let Exchange { equations, point, nominals, .. } = self;
        for _ in 0..MOST_ROUNDS {
            let request = equations.update(instance)?;
            if request.terminate {
                return Ok(Progress::Ended(point.time));
            }
            if !request.event {
                self.next_event = request.next_event.filter(|&next| next > point.time);
                equations.enter_continuous_time_mode(instance)?;
                let [states, indicators] = equations.sizes(instance)?;
                point.resize(states, indicators);
                nominals.resize(states, 1.0);
                equations.get(instance, Vector::States, &mut point.states)?;
                equations.get(instance, Vector::Nominals, nominals)?;
                equations.get(instance, Vector::Indicators, &mut point.indicators)?;
                nominals.iter_mut().filter(|it| !(it.is_finite() && **it > 0.0)).for_each(|nominal| *nominal = 1.0);
                return Ok(Progress::Running);
            }
        }
        Err(format!("the FMU's event at {} s did not settle in {MOST_ROUNDS} rounds", point.time).into())
    }

    /// Runs to the end of a tick. An event at that very time belongs to this tick.
    pub fn advance(&mut self, instance: Instance, end: f64) -> Result<Progress, Box<Problem>> {
        // Times this close are one time, whichever way the FMU rounded its own.
        let slack = (1e-9 * self.tick).max(64.0 * f64::EPSILON * end);
        for _ in 0..MOST_EVENTS {
            let timed = self.next_event.filter(|&next| next <= end + slack);
            let request = self.integrate(instance, timed.unwrap_or(end), slack)?;
            if request.terminate {
                return Ok(Progress::Ended(self.point.time));
            }
            if !request.event && timed.is_none() {
                return Ok(Progress::Running);
            }
            self.begin_event(instance)?;
            if let ended @ Progress::Ended(_) = self.end_event(instance)? {
                return Ok(ended);
            }
        }
        Err(format!("the FMU had over {MOST_EVENTS} events in one tick, near {} s", self.point.time).into())
    }

    /// Stops early only if the FMU makes a request.
    fn integrate(&mut self, instance: Instance, stop: f64, slack: f64) -> Result<Request, Box<Problem>> {
        let Exchange { equations, adaptive, point, nominals, .. } = self;
        if stop - point.time <= slack {
            point.time = point.time.max(stop);
            equations.place(instance, point.time, &point.states)?;
            return Ok(Request::default());
        }
        let mut trajectory = Trajectory { equations, instance, point };
        match adaptive {
            Some(adaptive) => adaptive.integrate(&mut trajectory, nominals, stop, slack),
            None => trajectory.step_by_euler(stop),
        }
    }
}
