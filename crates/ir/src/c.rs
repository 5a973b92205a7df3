//! C code as a part: what the user wrote about it, and what building it gave.

use crate::Range;
use crate::foreign::Flow;
use crate::model::Type;
use ironbird_diagnostic::Span;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// Text from the project, and where it stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Written {
    pub text: String,
    pub span: Span,
}

/// Paths are relative to the file that names them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CCode {
    pub sources: Vec<Written>,
    pub include: Vec<Written>,
    /// `NAME` or `NAME=value`.
    pub defines: Vec<Written>,
    /// A function's name, or a whole call, as is `terminate`.
    pub init: Option<Written>,
    pub terminate: Option<Written>,
    pub steps: Vec<StepFunction>,
    /// In the order of the part's ports.
    pub variables: Vec<Variable>,
    /// Without one, a C array must have the dimensions of its port.
    pub layout: Option<Layout>,
    pub span: Span,
    /// Absent until the project has built it.
    pub built: Option<Built>,
}

/// The order of a matrix's elements in a C array of one dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout {
    RowMajor,
    ColumnMajor,
}

/// Called in the part's step number `first`, counted from 1, and then in every `every`th.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepFunction {
    pub call: Written,
    pub first: u64,
    pub every: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    /// As the model calls it.
    pub port: String,
    /// What C calls it: `rtU.pedal`.
    pub place: Written,
    pub flow: Flow,
    pub ty: Type,
    pub shape: Vec<u32>,
    /// What an output may be. For an enum, the positions of its variants.
    pub range: Option<Range>,
    /// Present for an object of an A2L file.
    pub access: Option<Box<crate::calibration::Access>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Built {
    pub library: PathBuf,
    /// The sources and every header that they read, but for the system's.
    pub files: Vec<PathBuf>,
}

impl Variable {
    pub fn is_calibrated(&self) -> bool {
        self.flow == Flow::Param && self.access.is_some()
    }
}
