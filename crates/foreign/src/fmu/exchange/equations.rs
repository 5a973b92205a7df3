//! The C interface of model exchange, which differs little between FMI 2 and 3.

use crate::fmu::api::{BadCall, Instance, Plain, Status};
use crate::fmu::description::{Description, Version};
use crate::library::Library;
use std::ffi::c_int;

type Getter = unsafe extern "C" fn(Instance, *mut f64, usize) -> Status;
type Counter = unsafe extern "C" fn(Instance, *mut usize) -> Status;
/// FMI 3's flags are C `bool`s, read as bytes because an FMU may write any value to them.
type Flag = *mut u8;

#[derive(Clone, Copy)]
struct Function<F> {
    name: &'static str,
    call: F,
}

/// FMI 2's `fmi2EventInfo`, with its flags in the order of FMI 3's arguments.
#[derive(Default)]
#[repr(C)]
struct EventInfo {
    flags: [c_int; 5],
    next_event: f64,
}

enum Events {
    Fmi2 {
        update: Function<unsafe extern "C" fn(Instance, *mut EventInfo) -> Status>,
        complete: Function<unsafe extern "C" fn(Instance, c_int, *mut c_int, *mut c_int) -> Status>,
    },
    Fmi3 {
        update: Function<unsafe extern "C" fn(Instance, Flag, Flag, Flag, Flag, Flag, *mut f64) -> Status>,
        complete: Function<unsafe extern "C" fn(Instance, bool, Flag, Flag) -> Status>,
    },
}

/// What an FMU asks for after an integrator step or a round of event iteration.
#[derive(Clone, Copy, Default)]
pub struct Request {
    /// It needs event handling, or a further round of it.
    pub event: bool,
    pub terminate: bool,
    pub next_event: Option<f64>,
}

#[derive(Clone, Copy)]
pub enum Vector {
    States,
    Derivatives,
    Nominals,
    Indicators,
}

pub struct Equations {
    set_time: Function<unsafe extern "C" fn(Instance, f64) -> Status>,
    set_states: Function<unsafe extern "C" fn(Instance, *const f64, usize) -> Status>,
    /// In the order of [`Vector`].
    getters: [Function<Getter>; 4],
    enter_event_mode: Function<Plain>,
    enter_continuous_time_mode: Function<Plain>,
    events: Events,
    /// The numbers of states and of event indicators, as the description lists them.
    listed: [usize; 2],
    /// Present if the FMU has arrays, so that only the instance knows those numbers.
    counters: Option<[Function<Counter>; 2]>,
}

/// # Safety
/// `F` must be the function's pointer type.
unsafe fn find<F: Copy>(library: &Library, name: &'static str) -> Result<Function<F>, String> {
    // SAFETY: the caller vouches for the type.
    Ok(Function { name, call: unsafe { library.function(name) }? })
}

impl Equations {
    pub fn bind(library: &Library, fmu: &Description) -> Result<Self, String> {
        let is_fmi2 = fmu.version == Version::Fmi2;
        let name = |second, third| if is_fmi2 { second } else { third };
        let has_arrays = fmu.variables.iter().any(|variable| !variable.port.shape.is_empty());
        // SAFETY: each field has the signature that the standard gives the function.
        unsafe {
            let events = if is_fmi2 {
                let update = find(library, "fmi2NewDiscreteStates")?;
                Events::Fmi2 { update, complete: find(library, "fmi2CompletedIntegratorStep")? }
            } else {
                let update = find(library, "fmi3UpdateDiscreteStates")?;
                Events::Fmi3 { update, complete: find(library, "fmi3CompletedIntegratorStep")? }
            };
            let [states, indicators] =
                ["fmi3GetNumberOfContinuousStates", "fmi3GetNumberOfEventIndicators"].map(|name| find(library, name));
            Ok(Equations {
                set_time: find(library, name("fmi2SetTime", "fmi3SetTime"))?,
                set_states: find(library, name("fmi2SetContinuousStates", "fmi3SetContinuousStates"))?,
                getters: [
                    find(library, name("fmi2GetContinuousStates", "fmi3GetContinuousStates"))?,
                    find(library, name("fmi2GetDerivatives", "fmi3GetContinuousStateDerivatives"))?,
                    find(library, name("fmi2GetNominalsOfContinuousStates", "fmi3GetNominalsOfContinuousStates"))?,
                    find(library, name("fmi2GetEventIndicators", "fmi3GetEventIndicators"))?,
                ],
                enter_event_mode: find(library, name("fmi2EnterEventMode", "fmi3EnterEventMode"))?,
                enter_continuous_time_mode: find(
                    library,
                    name("fmi2EnterContinuousTimeMode", "fmi3EnterContinuousTimeMode"),
                )?,
                events,
                listed: [fmu.states, fmu.indicators],
                counters: if has_arrays { Some([states?, indicators?]) } else { None },
            })
        }
    }

    /// The numbers of states and of event indicators.
    pub fn sizes(&self, instance: Instance) -> Result<[usize; 2], BadCall> {
        let mut sizes = self.listed;
        for (counter, size) in self.counters.iter().flatten().zip(&mut sizes) {
            // SAFETY: the instance is live.
            unsafe { (counter.call)(instance, size) }.check(counter.name)?;
        }
        Ok(sizes)
    }

    /// Puts the model at a time and a state.
    pub fn place(&self, instance: Instance, time: f64, states: &[f64]) -> Result<(), BadCall> {
        // SAFETY: the instance is live, and the slice has the length that is passed.
        unsafe {
            (self.set_time.call)(instance, time).check(self.set_time.name)?;
            if states.is_empty() {
                return Ok(());
            }
            (self.set_states.call)(instance, states.as_ptr(), states.len()).check(self.set_states.name)
        }
    }

    pub fn get(&self, instance: Instance, vector: Vector, values: &mut [f64]) -> Result<(), BadCall> {
        if values.is_empty() {
            return Ok(());
        }
        let getter = self.getters[vector as usize];
        // SAFETY: the instance is live, and the slice has the length that is passed.
        unsafe { (getter.call)(instance, values.as_mut_ptr(), values.len()) }.check(getter.name)
    }

    pub fn enter_event_mode(&self, instance: Instance) -> Result<(), BadCall> {
        // SAFETY: the instance is live.
        unsafe { (self.enter_event_mode.call)(instance) }.check(self.enter_event_mode.name)
    }

    pub fn enter_continuous_time_mode(&self, instance: Instance) -> Result<(), BadCall> {
        // SAFETY: the instance is live.
        unsafe { (self.enter_continuous_time_mode.call)(instance) }.check(self.enter_continuous_time_mode.name)
    }

    /// One round of event iteration.
    pub fn update(&self, instance: Instance) -> Result<Request, BadCall> {
        let mut info = EventInfo::default();
        match self.events {
            // SAFETY: the instance is live, and `info` outlives the call.
            Events::Fmi2 { update, .. } => unsafe { (update.call)(instance, &mut info) }.check(update.name)?,
            Events::Fmi3 { update, .. } => {
                let mut flags = [0; 5];
                let [a, b, c, d, e] = flags.each_mut();
                // SAFETY: the instance is live, and the six results outlive the call.
                unsafe { (update.call)(instance, a, b, c, d, e, &mut info.next_event) }.check(update.name)?;
                info.flags = flags.map(c_int::from);
            }
        }
        let [event, terminate, _, _, is_timed] = info.flags.map(|flag| flag != 0);
        Ok(Request { event, terminate, next_event: is_timed.then_some(info.next_event) })
    }

    pub fn complete_step(&self, instance: Instance) -> Result<Request, BadCall> {
        let [event, terminate] = match self.events {
            Events::Fmi2 { complete, .. } => {
                let (mut event, mut terminate) = (0, 0);
                // SAFETY: the instance is live, and both results outlive the call.
                unsafe { (complete.call)(instance, 1, &mut event, &mut terminate) }.check(complete.name)?;
                [event != 0, terminate != 0]
            }
            Events::Fmi3 { complete, .. } => {
                let (mut event, mut terminate) = (0, 0);
                // SAFETY: the instance is live, and both results outlive the call.
                unsafe { (complete.call)(instance, true, &mut event, &mut terminate) }.check(complete.name)?;
                [event != 0, terminate != 0]
            }
        };
        Ok(Request { event, terminate, next_event: None })
    }
}
