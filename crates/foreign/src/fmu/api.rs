//! What the importer asks of either FMI version.

use super::description::Description;
use super::log::Log;
use super::python::Python;
use crate::library::Library;
use crate::machine::Machine;
use ironbird_ir::Word;
use ironbird_ir::foreign::Link;
use std::ffi::{CString, c_int, c_void};
use std::path::PathBuf;
use std::ptr::NonNull;

/// All that is known of a part before its library is loaded.
pub struct Setup {
    pub link: Link,
    pub description: Description,
    pub library: PathBuf,
    pub resources: PathBuf,
    pub python: Option<Python>,
    pub log: Log,
}

/// Both versions number their statuses alike.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Status(pub c_int);

impl Status {
    pub const DISCARD: Status = Status(2);
    pub const FATAL: Status = Status(4);

    /// Passes OK and warning.
    #[inline(always)]
    pub fn check(self, function: &'static str) -> Result<(), BadCall> {
        if matches!(self.0, 0 | 1) { Ok(()) } else { Err(BadCall { function, status: self }) }
    }

    pub fn name(self) -> &'static str {
        let names = ["ok", "warning", "discard", "error", "fatal", "pending"];
        names.get(self.0 as usize).copied().unwrap_or("an unknown status")
    }
}

#[derive(Clone, Copy)]
pub struct BadCall {
    pub function: &'static str,
    pub status: Status,
}

/// Why a step was not an ordinary one.
pub enum Halt {
    Call(BadCall),
    /// The model wants no further step, and got as far as this time if it says so.
    Ended(Option<f64>),
}

/// A live instance. It goes only to the [`Api`] that made it, which is what makes those calls sound.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Instance(NonNull<c_void>);

/// A function that takes an instance alone.
pub type Plain = unsafe extern "C" fn(Instance) -> Status;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Set,
    Get,
}

pub trait Api: Sized + 'static {
    /// The type of a setter or getter, whatever its values' type.
    type Accessor: Copy;
    /// The setter and getter of strings.
    const TEXT_ACCESSORS: [&'static str; 2];

    /// Looks up the functions that every run needs, and no others.
    fn bind(library: &Library, setup: &Setup) -> Result<Self, String>;
    fn accessor_name(direction: Direction, machine: Machine) -> &'static str;
    fn instantiate(&self) -> Option<Instance>;
    /// Enters or leaves the mode in which structural parameters may be set.
    fn configure(&self, instance: Instance, enter: bool) -> Result<(), BadCall>;
    /// The run starts at time 0 and has no set end.
    fn enter_initialization(&self, instance: Instance, tolerance: Option<f64>) -> Result<(), BadCall>;
    fn exit_initialization(&self, instance: Instance) -> Result<(), BadCall>;
    /// `values` has a word's room for each element of the variables.
    fn access(accessor: Self::Accessor, instance: Instance, references: &[u32], values: &mut [Word]) -> Status;
    /// For co-simulation only.
    fn do_step(&self, instance: Instance, time: f64, step: f64) -> Result<(), Halt>;
    fn terminate(&self, instance: Instance) -> Result<(), BadCall>;
    /// # Safety
    /// The instance must not be used afterwards.
    unsafe fn free(&self, instance: Instance);
    /// Rewrites a logged line for people.
    fn readable(line: String, _description: &Description) -> String {
        line
    }
}

/// What instantiation takes. FMUs keep pointers to the strings, so those last as long as the library is used.
pub struct Identity {
    pub name: CString,
    pub token: CString,
    pub resources: CString,
    /// Off unless asked for: most FMUs report their problems anyway, and many log every call when it is on.
    /// Choosing categories is no way out, since some FMUs then drop their error messages.
    pub debug_logging: bool,
}

impl Identity {
    pub fn new(setup: &Setup, resources: Vec<u8>) -> Result<Identity, String> {
        let string = |bytes: &[u8]| CString::new(bytes).map_err(|error| error.to_string());
        let asked = std::env::var_os("IRONBIRD_FMU_DEBUG").is_some_and(|value| value == "1");
        Ok(Identity {
            name: string(setup.link.name.as_bytes())?,
            token: string(setup.description.token.as_bytes())?,
            resources: string(&resources)?,
            // PythonFMU reports a model's exception only with debug logging on.
            debug_logging: asked || setup.python.is_some(),
        })
    }
}

/// Whether a time that the FMU reports is the end of this step, allowing for rounding.
pub fn reaches(reached: f64, time: f64, step: f64) -> bool {
    (reached - (time + step)).abs() <= 1e-6 * step + 4.0 * f64::EPSILON * time
}
