//! The C interface of FMI 3.

use super::api::{Api, BadCall, Direction, Halt, Identity, Instance, Plain, Setup, Status, reaches};
use super::log::{self, Log, Sink};
use super::variables::ADDRESS;
use crate::library::Library;
use crate::machine::Machine;
use ironbird_ir::Word;
use ironbird_ir::foreign::Solver;
use std::ffi::{c_char, c_void};
use std::ptr::null;

type Text = *const c_char;
type InstantiateModelExchange = unsafe extern "C" fn(
    name: Text,
    token: Text,
    resources: Text,
    visible: bool,
    logging_on: bool,
    environment: *mut c_void,
    log: Sink,
) -> Option<Instance>;
type InstantiateCoSimulation = unsafe extern "C" fn(
    name: Text,
    token: Text,
    resources: Text,
    visible: bool,
    logging_on: bool,
    event_mode_used: bool,
    early_return_allowed: bool,
    intermediate_variables: *const u32,
    intermediate_variable_count: usize,
    environment: *mut c_void,
    log: Sink,
    intermediate_update: *const c_void,
) -> Option<Instance>;
/// The flags are C `bool`s, read as bytes because an FMU may write any value to them.
type DoStep = unsafe extern "C" fn(
    instance: Instance,
    time: f64,
    step: f64,
    no_going_back: bool,
    event_handling_needed: *mut u8,
    terminate_simulation: *mut u8,
    early_return: *mut u8,
    last_successful_time: *mut f64,
) -> Status;

/// Each type's XML element, setter and getter.
const TYPES: [(Machine, &str, &str, &str); 11] = [
    (Machine::Float64, "Float64", "fmi3SetFloat64", "fmi3GetFloat64"),
    (Machine::Float32, "Float32", "fmi3SetFloat32", "fmi3GetFloat32"),
    (Machine::Int8, "Int8", "fmi3SetInt8", "fmi3GetInt8"),
    (Machine::UInt8, "UInt8", "fmi3SetUInt8", "fmi3GetUInt8"),
    (Machine::Int16, "Int16", "fmi3SetInt16", "fmi3GetInt16"),
    (Machine::UInt16, "UInt16", "fmi3SetUInt16", "fmi3GetUInt16"),
    (Machine::Int32, "Int32", "fmi3SetInt32", "fmi3GetInt32"),
    (Machine::UInt32, "UInt32", "fmi3SetUInt32", "fmi3GetUInt32"),
    (Machine::Int64, "Int64", "fmi3SetInt64", "fmi3GetInt64"),
    (Machine::UInt64, "UInt64", "fmi3SetUInt64", "fmi3GetUInt64"),
    (Machine::Bool8, "Boolean", "fmi3SetBoolean", "fmi3GetBoolean"),
];
const CONFIGURATION: [&str; 2] = ["fmi3ExitConfigurationMode", "fmi3EnterConfigurationMode"];

enum Kind {
    CoSimulation(InstantiateCoSimulation, DoStep),
    ModelExchange(InstantiateModelExchange),
}

pub struct Fmi3 {
    identity: Identity,
    log: Log,
    kind: Kind,
    /// Present if the FMU has structural parameters.
    configuration: Option<[Plain; 2]>,
    enter_initialization: unsafe extern "C" fn(Instance, bool, f64, f64, bool, f64) -> Status,
    exit_initialization: Plain,
    terminate: Plain,
    free: unsafe extern "C" fn(Instance),
}

/// The machine type of the variables that an XML element of this name declares.
pub fn machine(element: &str) -> Option<Machine> {
    match element {
        "Enumeration" => Some(Machine::Int64),
        "String" => Some(ADDRESS),
        _ => TYPES.iter().find(|ty| ty.1 == element).map(|ty| ty.0),
    }
}

impl Api for Fmi3 {
    type Accessor = unsafe extern "C" fn(Instance, *const u32, usize, *mut c_void, usize) -> Status;
    const TEXT_ACCESSORS: [&'static str; 2] = ["fmi3SetString", "fmi3GetString"];

    fn bind(library: &Library, setup: &Setup) -> Result<Self, String> {
        // The standard wants a native path that ends with a separator.
        let resources = setup.resources.join("").into_os_string().into_encoded_bytes();
        let configurable = setup.description.variables.iter().any(|variable| variable.structural);
        // SAFETY: each field has the signature that the standard gives the function.
        unsafe {
            let [exit, enter] = CONFIGURATION.map(|name| library.function(name));
            let kind = if setup.description.solver == Solver::Own {
                Kind::CoSimulation(library.function("fmi3InstantiateCoSimulation")?, library.function("fmi3DoStep")?)
            } else {
                Kind::ModelExchange(library.function("fmi3InstantiateModelExchange")?)
            };
            Ok(Fmi3 {
                identity: Identity::new(setup, resources)?,
                log: setup.log,
                kind,
                configuration: if configurable { Some([exit?, enter?]) } else { None },
                enter_initialization: library.function("fmi3EnterInitializationMode")?,
                exit_initialization: library.function("fmi3ExitInitializationMode")?,
                terminate: library.function("fmi3Terminate")?,
                free: library.function("fmi3FreeInstance")?,
            })
        }
    }

    fn accessor_name(direction: Direction, machine: Machine) -> &'static str {
        let (_, _, set, get) = TYPES.into_iter().find(|ty| ty.0 == machine).expect("variables have types from TYPES");
        if direction == Direction::Set { set } else { get }
    }

    fn instantiate(&self) -> Option<Instance> {
        let Identity { name, token, resources, debug_logging } = &self.identity;
        let [name, token, resources] = [name, token, resources].map(|text| text.as_ptr());
        let (environment, log, logging, no) = (self.log.environment(), log::record, *debug_logging, false);
        // SAFETY: the strings outlive the instance, and the standard allows both null pointers.
        unsafe {
            match self.kind {
                Kind::CoSimulation(make, _) => {
                    make(name, token, resources, no, logging, no, no, null(), 0, environment, log, null())
                }
                Kind::ModelExchange(make) => make(name, token, resources, no, logging, environment, log),
            }
        }
    }

    fn configure(&self, instance: Instance, enter: bool) -> Result<(), BadCall> {
        let Some(functions) = self.configuration else { return Ok(()) };
        // SAFETY: the instance is live.
        unsafe { functions[usize::from(enter)](instance) }.check(CONFIGURATION[usize::from(enter)])
    }

    fn enter_initialization(&self, instance: Instance, tolerance: Option<f64>) -> Result<(), BadCall> {
        // SAFETY: the instance is live.
        unsafe { (self.enter_initialization)(instance, tolerance.is_some(), tolerance.unwrap_or(0.0), 0.0, false, 0.0) }
            .check("fmi3EnterInitializationMode")
    }

    fn exit_initialization(&self, instance: Instance) -> Result<(), BadCall> {
        // SAFETY: the instance is live.
        unsafe { (self.exit_initialization)(instance) }.check("fmi3ExitInitializationMode")
    }

    #[inline(always)]
    fn access(accessor: Self::Accessor, instance: Instance, references: &[u32], values: &mut [Word]) -> Status {
        // SAFETY: the instance is live, and `values` has room for every reference.
        unsafe { accessor(instance, references.as_ptr(), references.len(), values.as_mut_ptr().cast(), values.len()) }
    }

    #[inline(always)]
    fn do_step(&self, instance: Instance, time: f64, step: f64) -> Result<(), Halt> {
        let Kind::CoSimulation(_, do_step) = self.kind else { unreachable!("only co-simulation steps itself") };
        let (mut event, mut terminate, mut early, mut reached) = (0, 0, 0, f64::NAN);
        // SAFETY: the instance is live, and the four results outlive the call.
        unsafe { do_step(instance, time, step, true, &mut event, &mut terminate, &mut early, &mut reached) }
            .check("fmi3DoStep")
            .map_err(Halt::Call)?;
        if terminate | early == 0 {
            return Ok(());
        }
        std::hint::cold_path();
        // An early return was not allowed, so a model that makes one anyway cannot go on.
        if terminate == 0 && reaches(reached, time, step) { Ok(()) } else { Err(Halt::Ended(Some(reached))) }
    }

    fn terminate(&self, instance: Instance) -> Result<(), BadCall> {
        // SAFETY: the instance is live.
        unsafe { (self.terminate)(instance) }.check("fmi3Terminate")
    }

    unsafe fn free(&self, instance: Instance) {
        // SAFETY: the instance is live until now.
        unsafe { (self.free)(instance) }
    }
}
