//! Front end: names, types, units and scheduling.

pub mod codes {
    ironbird_diagnostic::codes! {}
}

use ironbird_diagnostic::{Diagnostic, FileId, Sources, Span};
use ironbird_ir::foreign::{Implementation, Interface};
use ironbird_ir::plan::Plan;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    #[default]
    Mil,
    Sil,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub profile: Profile,
}

/// The files, other than source text, that a project names.
pub trait Resources {
    /// The FMU at a path relative to a source file. The compiler gives the diagnostic its span.
    fn fmu(&mut self, from: FileId, path: &str) -> Result<(Arc<Interface>, Implementation), Diagnostic>;
}

/// A named selection of scenarios.
#[derive(Clone, Debug)]
pub struct Campaign {
    pub name: String,
    pub doc: String,
    /// Indices into the plan's scenarios, in source order.
    pub scenarios: Vec<usize>,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Compiled {
    /// Empty if any diagnostic is an error.
    pub plan: Plan,
    pub campaigns: Vec<Campaign>,
    /// Errors and warnings, syntax errors included, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// Warnings that only `check` points out.
    pub remarks: Vec<Diagnostic>,
}

impl Compiled {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// Parses and compiles `files` as one project. Library files that it needs are added to `sources`.
pub fn compile(_: &mut Sources, _files: &[FileId], _: &Options, _: &mut dyn Resources) -> Compiled {
    unimplemented!("the compiler")
}
