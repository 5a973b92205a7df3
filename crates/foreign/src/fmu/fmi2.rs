//! The C interface of FMI 2.

use super::api::{Api, BadCall, Direction, Halt, Identity, Instance, Plain, Setup, Status};
use super::description::Description;
use super::log::{self, Sink};
use super::variables::ADDRESS;
use crate::library::Library;
use crate::machine::Machine;
use crate::platform;
use ironbird_ir::Word;
use ironbird_ir::foreign::Solver;
use std::ffi::{c_char, c_int, c_void};
use std::path::Path;

type Text = *const c_char;
type Logger = unsafe extern "C" fn(*mut c_void, Text, Status, Text, Text, ...);
type GetStatus<T> = unsafe extern "C" fn(Instance, c_int, *mut T) -> Status;

const MODEL_EXCHANGE: c_int = 0;
const CO_SIMULATION: c_int = 1;
const LAST_SUCCESSFUL_TIME: c_int = 2;
const TERMINATED: c_int = 3;

unsafe extern "C" {
    safe fn ironbird_fmi2_logger(sink: Sink) -> Logger;
}

#[repr(C)]
struct Callbacks {
    logger: Logger,
    allocate: unsafe extern "C" fn(usize, usize) -> *mut c_void,
    free: unsafe extern "C" fn(*mut c_void),
    step_finished: Option<unsafe extern "C" fn(*mut c_void, Status)>,
    environment: *mut c_void,
}

pub struct Fmi2 {
    identity: Identity,
    /// Boxed, since an instance keeps a pointer to it.
    callbacks: Box<Callbacks>,
    instantiate: unsafe extern "C" fn(Text, c_int, Text, Text, *const Callbacks, c_int, c_int) -> Option<Instance>,
    setup_experiment: unsafe extern "C" fn(Instance, c_int, f64, f64, c_int, f64) -> Status,
    enter_initialization: Plain,
    exit_initialization: Plain,
    /// Absent in model exchange.
    do_step: Option<unsafe extern "C" fn(Instance, f64, f64, c_int) -> Status>,
    get_boolean_status: Option<GetStatus<c_int>>,
    get_real_status: Option<GetStatus<f64>>,
    terminate: Plain,
    free: unsafe extern "C" fn(Instance),
}

/// The machine type of the variables that an XML element of this name declares.
pub fn machine(element: &str) -> Option<Machine> {
    match element {
        "Real" => Some(Machine::Float64),
        "Integer" | "Enumeration" => Some(Machine::Int32),
        "Boolean" => Some(Machine::Bool32),
        "String" => Some(ADDRESS),
        _ => None,
    }
}

impl Api for Fmi2 {
    type Accessor = unsafe extern "C" fn(Instance, *const u32, usize, *mut c_void) -> Status;
    const TEXT_ACCESSORS: [&'static str; 2] = ["fmi2SetString", "fmi2GetString"];

    fn bind(library: &Library, setup: &Setup) -> Result<Self, String> {
        let callbacks = Callbacks {
            logger: ironbird_fmi2_logger(log::record),
            allocate: libc::calloc,
            free: libc::free,
            step_finished: None,
            environment: setup.log.environment(),
        };
        // SAFETY: each field has the signature that the standard gives the function.
        unsafe {
            Ok(Fmi2 {
                identity: Identity::new(setup, file_uri(&setup.resources).into_bytes())?,
                callbacks: Box::new(callbacks),
                instantiate: library.function("fmi2Instantiate")?,
                setup_experiment: library.function("fmi2SetupExperiment")?,
                enter_initialization: library.function("fmi2EnterInitializationMode")?,
                exit_initialization: library.function("fmi2ExitInitializationMode")?,
                do_step: (setup.description.solver == Solver::Own)
                    .then(|| library.function("fmi2DoStep"))
                    .transpose()?,
                get_boolean_status: library.function("fmi2GetBooleanStatus").ok(),
                get_real_status: library.function("fmi2GetRealStatus").ok(),
                terminate: library.function("fmi2Terminate")?,
                free: library.function("fmi2FreeInstance")?,
            })
        }
    }

    fn accessor_name(direction: Direction, machine: Machine) -> &'static str {
        let [set, get] = match machine {
            Machine::Float64 => ["fmi2SetReal", "fmi2GetReal"],
            Machine::Bool32 => ["fmi2SetBoolean", "fmi2GetBoolean"],
            _ => ["fmi2SetInteger", "fmi2GetInteger"],
        };
        if direction == Direction::Set { set } else { get }
    }

    fn instantiate(&self) -> Option<Instance> {
        let Identity { name, token, resources, debug_logging } = &self.identity;
        let [name, token, resources] = [name, token, resources].map(|text| text.as_ptr());
        let (callbacks, logging) = (&raw const *self.callbacks, c_int::from(*debug_logging));
        let kind = if self.do_step.is_some() { CO_SIMULATION } else { MODEL_EXCHANGE };
        // SAFETY: the strings and the callbacks outlive the instance.
        unsafe { (self.instantiate)(name, kind, token, resources, callbacks, 0, logging) }
    }

    /// FMI 2 has no structural parameters, and so no mode for them.
    fn configure(&self, _: Instance, _: bool) -> Result<(), BadCall> {
        Ok(())
    }

    fn enter_initialization(&self, instance: Instance, tolerance: Option<f64>) -> Result<(), BadCall> {
        // SAFETY: the instance is live.
        unsafe {
            (self.setup_experiment)(instance, tolerance.is_some().into(), tolerance.unwrap_or(0.0), 0.0, 0, 0.0)
                .check("fmi2SetupExperiment")?;
            (self.enter_initialization)(instance).check("fmi2EnterInitializationMode")
        }
    }

    fn exit_initialization(&self, instance: Instance) -> Result<(), BadCall> {
        // SAFETY: the instance is live.
        unsafe { (self.exit_initialization)(instance) }.check("fmi2ExitInitializationMode")
    }

    #[inline(always)]
    fn access(accessor: Self::Accessor, instance: Instance, references: &[u32], values: &mut [Word]) -> Status {
        // SAFETY: the instance is live, and `values` has room for every reference.
        unsafe { accessor(instance, references.as_ptr(), references.len(), values.as_mut_ptr().cast()) }
    }

    #[inline(always)]
    fn do_step(&self, instance: Instance, time: f64, step: f64) -> Result<(), Halt> {
        let Some(do_step) = self.do_step else { unreachable!("only co-simulation steps itself") };
        // SAFETY: the instance is live.
        let status = unsafe { do_step(instance, time, step, 1) };
        status.check("fmi2DoStep").map_err(|call| self.halt(instance, call))
    }

    fn terminate(&self, instance: Instance) -> Result<(), BadCall> {
        // SAFETY: the instance is live.
        unsafe { (self.terminate)(instance) }.check("fmi2Terminate")
    }

    unsafe fn free(&self, instance: Instance) {
        // SAFETY: the instance is live until now.
        unsafe { (self.free)(instance) }
    }

    /// Messages write a variable as `#r12#`, and a hash as `##`.
    fn readable(line: String, description: &Description) -> String {
        let mut readable = String::new();
        let mut rest = line.as_str();
        while let Some((before, after)) = rest.split_once('#') {
            let named = after.split_once('#').and_then(|(code, after)| Some((name_of(code, description)?, after)));
            let (name, after) = named.unwrap_or(("#", after));
            readable.extend([before, name]);
            rest = after;
        }
        readable + rest
    }
}

impl Fmi2 {
    /// A model that ends the simulation discards its step, and says so when asked.
    #[cold]
    fn halt(&self, instance: Instance, call: BadCall) -> Halt {
        if call.status == Status::DISCARD && ask(self.get_boolean_status, instance, TERMINATED, 0).unwrap_or(0) != 0 {
            return Halt::Ended(ask(self.get_real_status, instance, LAST_SUCCESSFUL_TIME, f64::NAN));
        }
        Halt::Call(call)
    }
}

fn ask<T>(function: Option<GetStatus<T>>, instance: Instance, kind: c_int, mut answer: T) -> Option<T> {
    // SAFETY: the instance is live, and `answer` has the type that the function writes.
    unsafe { function?(instance, kind, &mut answer) }.check("").ok().map(|()| answer)
}

fn name_of<'a>(code: &str, description: &'a Description) -> Option<&'a str> {
    let Some((letter, digits)) = code.split_at_checked(1) else { return code.is_empty().then_some("#") };
    let machine =
        machine(["Real", "Integer", "Boolean", "String"].into_iter().find(|ty| ty[..1].eq_ignore_ascii_case(letter))?)?;
    let reference: u32 = digits.parse().ok()?;
    let variable = description.variables.iter().find(|it| it.machine == machine && it.reference == reference)?;
    Some(&variable.port.name)
}

fn file_uri(path: &Path) -> String {
    let mut uri = String::from("file://");
    for byte in platform::uri_path(path) {
        if byte.is_ascii_alphanumeric() || b"/:-._~".contains(&byte) {
            uri.push(byte.into());
        } else {
            uri += &format!("%{byte:02X}");
        }
    }
    uri
}
