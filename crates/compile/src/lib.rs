//! Front end: names, types, units and scheduling.
//!
//! Each system goes through one `Builder`: `declare` expands its parts and signals, `behaviour` turns equations and
//! machines into tasks, `schedule` orders them, and `scenario` adds the tests. All four elaborate through `expr`.

mod automaton;
mod behaviour;
mod builder;
mod bus;
mod calibration;
mod campaign;
mod channel;
mod checks;
pub mod codes;
mod declare;
mod expr;
mod fault;
mod goal;
mod library;
mod mission;
mod names;
mod namespace;
mod project;
mod report;
mod requirement;
mod scenario;
mod schedule;
mod stand_in;
mod tolerance;

pub use bus::codes as bus_codes;
pub use fault::codes as fault_codes;
pub use goal::codes as goal_codes;
pub use mission::codes as mission_codes;
pub use mission::cover_pairs;
pub use requirement::codes as requirement_codes;
pub use scenario::Prompt;
pub use scenario::codes as scenario_codes;

use ironbird_diagnostic::{Diagnostic, FileId, Sources, Span};
use ironbird_formats::a2l::{self, Description};
use ironbird_formats::can::{Database, Frame};
use ironbird_formats::recording::{self, Receiver, Wanted};
use ironbird_formats::table::Table;
use ironbird_ir::foreign::{Implementation, Interface};
use ironbird_ir::plan::Plan;
use ironbird_ir::scenario::Scenario;
pub use stand_in::{check_replaced, check_searched, codes as stand_in_codes};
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
    /// What has been typed into a debugger.
    pub prompt: Option<Prompt>,
    /// Buses also send the cyclic messages that nothing names, which only a log of their frames can see.
    pub whole_buses: bool,
}

/// Gets a frame with its log's channels and its line, and tells whether it wants more.
pub type TakeFrame<'a> = &'a mut dyn FnMut(&Frame, &[String], u64) -> bool;

/// The files, other than source text, that a project names.
pub trait Resources {
    /// The FMU at a path relative to a source file. The compiler gives the diagnostic its span.
    fn fmu(&mut self, from: FileId, path: &str) -> Result<(Arc<Interface>, Implementation), Diagnostic>;

    /// Streams the recording at such a path.
    fn recording(
        &mut self,
        _from: FileId,
        path: &str,
        _wanted: &[Wanted],
        _options: &recording::Options,
        _receiver: &mut dyn Receiver,
    ) -> Result<(), Diagnostic> {
        Err(Diagnostic::error(scenario_codes::BAD_REPLAY, format!("there is no recording `{path}`")))
    }

    /// The A2L file at such a path.
    fn a2l(&mut self, _from: FileId, path: &str) -> Result<Arc<Description>, Diagnostic> {
        Err(Diagnostic::error(a2l::codes::BAD_A2L, format!("there is no A2L file `{path}`")))
    }

    /// The DBC file at such a path, and what its reader warns of.
    fn database(&mut self, _from: FileId, path: &str) -> Result<(Arc<Database>, Vec<Diagnostic>), Diagnostic> {
        Err(Diagnostic::error(bus::codes::BAD_BUS, format!("there is no DBC file `{path}`")))
    }

    /// Streams the candump or ASC log at such a path.
    fn frames(&mut self, _from: FileId, path: &str, _take: TakeFrame) -> Result<(), Diagnostic> {
        Err(Diagnostic::error(bus::codes::BAD_REPLAY, format!("there is no log `{path}`")))
    }

    /// The CSV, TSV or xlsx table at such a path. `expected` are names that its columns may have.
    fn table(&mut self, _from: FileId, path: &str, _expected: &[&str]) -> Result<Arc<Table>, Diagnostic> {
        Err(Diagnostic::error(ironbird_formats::codes::BAD_TABLE, format!("there is no table `{path}`")))
    }
}

/// A named selection of scenarios.
#[derive(Clone, Debug)]
pub struct Campaign {
    pub name: String,
    pub doc: String,
    /// Indices into the plan's scenarios, in source order.
    pub scenarios: Vec<usize>,
    /// The members to which it gives sweeps or a repeat. They run only when it is selected.
    pub variants: Vec<Scenario>,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Compiled {
    /// Empty if any diagnostic is an error.
    pub plan: Plan,
    pub campaigns: Vec<Campaign>,
    pub automata: Vec<ironbird_timed::Specification>,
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
pub fn compile(sources: &mut Sources, files: &[FileId], options: &Options, resources: &mut dyn Resources) -> Compiled {
    let mut report = report::Report::default();
    let files: Vec<_> = files.iter().map(|&file| parse(sources, file, &mut report)).collect();
    let library: Vec<_> =
        library::add_if_needed(sources, &files).into_iter().map(|file| parse(sources, file, &mut report)).collect();
    // What holds a syntax error is missing from the tree, so going on would blame every use of it.
    if report.has_errors() {
        return report.finish(Plan::default(), Vec::new());
    }
    let namespace = namespace::Namespace::new(sources, &files, &library, &mut report);
    let (plan, automata, variants) = project::plan(&namespace, options, resources, &mut report);
    let campaigns = campaign::resolve(&namespace, &plan, variants, &mut report);
    Compiled { automata, ..report.finish(plan, campaigns) }
}

fn parse(sources: &Sources, file: FileId, report: &mut report::Report) -> ironbird_syntax::ast::File {
    let parse = ironbird_syntax::parse(file, &sources.file(file).text);
    parse.diagnostics.into_iter().for_each(|diagnostic| report.add(diagnostic));
    parse.ast
}
