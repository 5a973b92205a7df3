//! Accepts integrator steps, and cuts one short at the first state event in it.

use super::equations::{Equations, Request, Vector};
use crate::fmu::api::{BadCall, Instance};
use crate::fmu::transfer::Problem;

/// Where the last accepted step or event left the model.
#[derive(Default)]
pub struct Point {
    pub time: f64,
    pub states: Vec<f64>,
    pub indicators: Vec<f64>,
    /// The indicators at a time that is being tried.
    tried: Vec<f64>,
}

pub struct Trajectory<'a> {
    pub equations: &'a Equations,
    pub instance: Instance,
    pub point: &'a mut Point,
}

impl Point {
    pub fn resize(&mut self, states: usize, indicators: usize) {
        self.states.resize(states, 0.0);
        self.indicators.resize(indicators, 0.0);
        self.tried.resize(indicators, 0.0);
    }
}

impl Trajectory<'_> {
    /// Takes a step that ends at `time`. `interpolate` gives the states at any time within it.
    pub fn accept(
        &mut self,
        time: f64,
        states: &[f64],
        interpolate: impl Fn(f64, &mut [f64]),
    ) -> Result<Request, BadCall> {
        self.point.states.copy_from_slice(states);
        if !self.has_crossed_by(time)? {
            return self.complete(time, false);
        }
        // Bisection needs nothing of an indicator but its sign, and ends on the far side, where the FMU sees the event.
        let (mut before, mut after) = (self.point.time, time);
        while after - before > 4.0 * f64::EPSILON * time {
            let middle = before.midpoint(after);
            interpolate(middle, &mut self.point.states);
            *if self.has_crossed_by(middle)? { &mut after } else { &mut before } = middle;
        }
        if after == time {
            self.point.states.copy_from_slice(states)
        } else {
            interpolate(after, &mut self.point.states)
        }
        self.has_crossed_by(after)?;
        self.complete(after, true)
    }

    /// One step, with any state event taken at its end.
    pub fn step_by_euler(&mut self, stop: f64) -> Result<Request, Box<Problem>> {
        let mut derivatives = vec![0.0; self.point.states.len()];
        self.equations.get(self.instance, Vector::Derivatives, &mut derivatives)?;
        for (state, derivative) in self.point.states.iter_mut().zip(derivatives) {
            *state += (stop - self.point.time) * derivative;
        }
        if !self.point.states.iter().all(|state| state.is_finite()) {
            return Err(format!("a state of the FMU is not a finite number at {stop} s").into());
        }
        let crossed = self.has_crossed_by(stop)?;
        Ok(self.complete(stop, crossed)?)
    }

    /// Puts the model at this time and the point's states. The standard tells z > 0 from z <= 0.
    fn has_crossed_by(&mut self, time: f64) -> Result<bool, BadCall> {
        let Point { states, indicators, tried, .. } = self.point;
        self.equations.place(self.instance, time, states)?;
        self.equations.get(self.instance, Vector::Indicators, tried)?;
        Ok(indicators.iter().zip(tried).any(|(before, now)| (*before > 0.0) != (*now > 0.0)))
    }

    fn complete(&mut self, time: f64, crossed: bool) -> Result<Request, BadCall> {
        self.point.time = time;
        self.point.indicators.copy_from_slice(&self.point.tried);
        let request = self.equations.complete_step(self.instance)?;
        Ok(Request { event: request.event || crossed, ..request })
    }
}
