//! Lustre, in JKind's dialect, as a model. It does no I/O.
//!
//! The main node becomes the system and every call a part. Lustre's numbers are ideal, so whoever reasons about the
//! model has to take them so; run as it is, it computes in doubles and 64-bit ints.

pub mod codes;
mod syntax;
mod translate;

use ironbird_diagnostic::{Diagnostic, FileId, Span};
use ironbird_ir::STACK_SIZE;
use ironbird_ir::model::{Model, SignalId};

pub struct Program {
    pub model: Model,
    pub properties: Vec<Property>,
    pub warnings: Vec<Diagnostic>,
}

/// A `--%PROPERTY` of the main node, or of one call of another node.
pub struct Property {
    /// As JKind names it: `ok`, or `counter~0.ok`.
    pub name: String,
    /// A bool that is to be true in every tick.
    pub holds: SignalId,
    pub span: Span,
}

/// Stops at the first error.
pub fn compile(file: FileId, text: &str) -> Result<Program, Diagnostic> {
    let work = || translate::program(&syntax::parse(file, text)?, file);
    let joined = std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(STACK_SIZE)
            .spawn_scoped(scope, work)
            .expect("a thread can be started")
            .join()
    });
    joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
