//! Integrates with error control: Dormand-Prince 5(4), and Radau IIA once a model proves stiff.
//!
//! Inputs may jump at every tick. Both are one-step methods, so starting afresh there costs them no order.

use super::equations::{Equations, Request, Vector};
use super::trajectory::Trajectory;
use crate::fmu::api::{BadCall, Instance, Status};
use crate::fmu::transfer::Problem;
use ivp::dense::StepInterpolant;
use ivp::ivp::FirstOrderSystem;
use ivp::matrix::{Matrix, MatrixStorage};
use ivp::methods::{DOPRI5, RADAU, Tolerance};
use ivp::solout::{ControlFlag, SolOut};
use std::cell::Cell;

/// With one more for each state, this many explicit steps cost about what a few implicit ones do.
const EXPLICIT_STEPS: usize = 25;

pub struct Adaptive {
    tolerance: f64,
    /// The length to try next.
    step: f64,
    stiff: bool,
}

impl Adaptive {
    pub fn new(tolerance: f64) -> Self {
        Adaptive { tolerance, step: 0.0, stiff: false }
    }

    /// Begins a case. A short first step keeps trial states near the ones that the model is made for.
    pub fn restart(&mut self, tick: f64) {
        (self.step, self.stiff) = (1e-4 * tick, false);
    }

    /// Stops early only if the FMU makes a request.
    pub fn integrate(
        &mut self,
        trajectory: &mut Trajectory,
        nominals: &[f64],
        stop: f64,
        slack: f64,
    ) -> Result<Request, Box<Problem>> {
        if nominals.is_empty() {
            return Ok(trajectory.accept(stop, &[], |_, _| {})?);
        }
        let Trajectory { equations, instance, .. } = *trajectory;
        let system = System { equations, instance, nominals, failure: Cell::new(None) };
        loop {
            let first = self.step.max(slack).min(stop - trajectory.point.time);
            let mut observer = Observer { trajectory, stop, slack, longest: 0.0, result: None };
            self.solve(&system, &mut observer, first).map_err(|error| format!("the solver cannot start: {error}"))?;
            let Observer { longest, result, .. } = observer;
            system.failure.get().map_or(Ok(()), Err)?;
            if let Some(result) = result {
                self.step = if longest > 0.99 * first { self.step.max(2.0 * longest) } else { longest };
                return Ok(result?);
            }
            if self.stiff && longest <= slack && first <= slack {
                let time = trajectory.point.time;
                let causes = "its equations may be singular there, or a derivative not a finite number";
                return Err(format!("the solver cannot get the FMU past {time} s; {causes}").into());
            }
            self.step = if self.stiff || longest == 0.0 { 0.1 * first } else { longest };
            self.stiff = true;
        }
    }

    /// The observer knows how far it got, so the solver's own status is of no interest.
    fn solve(&self, system: &System, observer: &mut Observer, first: f64) -> Result<(), ivp::error::Error> {
        let (from, states) = (observer.trajectory.point.time, observer.trajectory.point.states.clone());
        // The standard suggests this absolute tolerance.
        let absolute = Tolerance::Vector(system.nominals.iter().map(|it| 0.01 * self.tolerance * it).collect());
        // One for each state, since Radau rescales them one by one.
        let relative = Tolerance::Vector(vec![self.tolerance; states.len()]);
        let (first_step, to) = (Some(first), observer.stop);
        let solved = if self.stiff {
            let method = RADAU { first_step, mass_storage: MatrixStorage::Identity, ..RADAU::default() };
            method.solve(system, from, &states, to, relative, absolute, Some(observer))
        } else {
            let method = DOPRI5 { first_step, max_steps: EXPLICIT_STEPS + states.len(), ..DOPRI5::default() };
            method.solve(system, from, &states, to, relative, absolute, Some(observer))
        };
        solved.map(drop)
    }
}

struct System<'a> {
    equations: &'a Equations,
    instance: Instance,
    nominals: &'a [f64],
    /// After it, the FMU is not called again.
    failure: Cell<Option<BadCall>>,
}

impl FirstOrderSystem for System<'_> {
    /// Gives NaN where the FMU has no answer, which makes the solver try a shorter step or give up.
    fn derivative(&self, time: f64, states: &[f64], derivatives: &mut [f64]) {
        if self.failure.get().is_none() && states.iter().all(|state| state.is_finite()) {
            let placed = self.equations.place(self.instance, time, states);
            match placed.and_then(|()| self.equations.get(self.instance, Vector::Derivatives, derivatives)) {
                Ok(()) => return,
                Err(call) => self.failure.set((call.status != Status::DISCARD).then_some(call)),
            }
        }
        derivatives.fill(f64::NAN);
    }

    /// Forward differences, each in proportion to its own state, since states differ widely in size.
    fn jac(&self, time: f64, states: &[f64], jacobian: &mut Matrix) {
        let (mut moved, mut here, mut there) = (states.to_vec(), vec![0.0; states.len()], vec![0.0; states.len()]);
        self.derivative(time, states, &mut here);
        for (column, (&state, nominal)) in states.iter().zip(self.nominals).enumerate() {
            let size = (state / nominal).abs();
            let distance = f64::EPSILON.sqrt() * nominal * size.max(size.max(1e-5).sqrt());
            moved[column] = state + distance;
            self.derivative(time, &moved, &mut there);
            moved[column] = state;
            for (row, (there, here)) in there.iter().zip(&here).enumerate() {
                jacobian[(row, column)] = (there - here) / distance;
            }
        }
    }
}

struct Observer<'a, 'b> {
    trajectory: &'a mut Trajectory<'b>,
    stop: f64,
    slack: f64,
    /// The longest step accepted.
    longest: f64,
    /// Absent if the solver gave up.
    result: Option<Result<Request, BadCall>>,
}

impl SolOut for Observer<'_, '_> {
    fn solout(&mut self, from: f64, to: &mut f64, states: &mut [f64], step: Option<&StepInterpolant>) -> ControlFlag {
        let Some(step) = step else { return ControlFlag::Continue };
        if !states.iter().all(|state| state.is_finite()) {
            return ControlFlag::Interrupt;
        }
        self.longest = self.longest.max(*to - from);
        let is_last = self.stop - *to <= self.slack;
        let time = if is_last { self.stop } else { *to };
        match self.trajectory.accept(time, states, |time, states| step.interpolate(time, states)) {
            Ok(Request { event: false, terminate: false, .. }) if !is_last => ControlFlag::Continue,
            result => {
                self.result = Some(result);
                ControlFlag::Interrupt
            }
        }
    }
}
