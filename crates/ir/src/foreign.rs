//! Parts whose behaviour lives outside the model: what the compiler knows of them, and how a step calls them.

use crate::{Enumeration, Range, Value, Word};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// What an FMU offers, as plain data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interface {
    pub name: String,
    pub ports: Vec<Port>,
    pub enums: Vec<Enumeration>,
    /// The strings that text ports start with.
    pub texts: Vec<String>,
    pub sizes: Vec<Size>,
    pub offers_co_simulation: bool,
    pub offers_model_exchange: bool,
    /// The exporter's suggested step and run length, in nanoseconds.
    pub suggested_tick: Option<i64>,
    pub suggested_length: Option<i64>,
    /// The internal step that a tick must be a multiple of in co-simulation, in nanoseconds.
    pub fixed_step: Option<i64>,
}

/// A dimension of an array that a parameter sets. Both are indices into [`Interface::ports`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub array: usize,
    pub dimension: usize,
    pub param: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Port {
    pub name: String,
    /// Further names of the same variable.
    pub aliases: Vec<String>,
    pub doc: String,
    pub role: PortRole,
    pub ty: PortType,
    /// Array sizes, outermost first; empty for a scalar.
    pub shape: Vec<u32>,
    pub unit: Option<String>,
    /// The declared range, narrowed to what the machine type holds.
    pub range: Option<Range>,
    /// One value per element, one for all, or none if the part works it out itself.
    pub start: Vec<Value>,
    /// Whether a value may be given before initialisation, as with a state's start value.
    pub presettable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PortRole {
    Input,
    Output,
    /// Only a tunable parameter may change after the first tick.
    Param {
        tunable: bool,
    },
    /// Readable, and fetched only if something reads it.
    Local,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PortType {
    Bool,
    Int,
    Real,
    /// An index into [`Interface::enums`].
    Enum(usize),
    /// A string. Its start values are indices into [`Interface::texts`].
    Text,
}

/// Where a foreign part's code is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Implementation {
    /// An FMU, already unpacked into this folder.
    Fmu {
        folder: PathBuf,
        settings: FmuSettings,
    },
    C(Box<crate::c::CCode>),
}

/// What is left out comes from the FMU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FmuSettings {
    pub solver: Option<Solver>,
    /// The solver's relative tolerance.
    pub tolerance: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Solver {
    /// Co-simulation. The others are model exchange.
    Own,
    Adaptive,
    Euler,
}

/// What to do with a port's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Flow {
    /// Sent before initialisation and before every step.
    Input,
    /// Sent before initialisation, and by [`Part::tune`] when changed. Left alone while equal to the port's start.
    Param,
    /// Fetched after initialisation and after every step.
    Output,
}

/// Ties a port to memory. An array's elements follow `slot` in row-major order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    /// The port's name in the foreign part.
    pub port: String,
    pub flow: Flow,
    pub slot: usize,
    pub len: u32,
    /// No expression reads this output, or no tick writes this input. A part may leave it to [`Part::catch_up`].
    pub idle: bool,
}

impl Binding {
    pub fn slots(&self) -> std::ops::Range<usize> {
        self.slot..self.slot + self.len as usize
    }
}

/// Everything needed to load a foreign part and tie it to a step's memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// The part's path in the system.
    pub name: String,
    pub implementation: Implementation,
    /// The length of one step, in nanoseconds.
    pub period: i64,
    pub bindings: Vec<Binding>,
    /// The strings that words stand for; see [`crate::model::Model::texts`].
    pub texts: Vec<String>,
}

/// The call failed; [`Part::take_failure`] says why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failed;

/// A loaded foreign part. It serves many cases, one after another.
pub trait Part {
    /// Discards any earlier instance, makes a fresh one, initialises it and fetches its outputs.
    fn start(&mut self, memory: &mut [Word]) -> Result<(), Failed>;
    /// Sends inputs, advances one period and fetches outputs. A real that is not finite fails.
    fn step(&mut self, memory: &mut [Word]) -> Result<(), Failed>;
    /// Ends a stretch of ticks: brings idle outputs up to date, and expects idle inputs to change.
    fn catch_up(&mut self, _memory: &mut [Word]) -> Result<(), Failed> {
        Ok(())
    }
    /// Sends the parameters that changed since they were last sent.
    fn tune(&mut self, memory: &[Word]) -> Result<(), Failed>;
    /// Ends the case and frees the instance, if there is one.
    fn finish(&mut self) -> Result<(), Failed>;
    /// A sentence on the last failure, with what the part logged about it.
    fn take_failure(&mut self) -> String;
    /// What the part has logged since this was last called.
    fn take_log(&mut self) -> Vec<String>;
}
