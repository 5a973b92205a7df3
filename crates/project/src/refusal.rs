//! Why a request was not carried out.

use crate::{Suite, codes};
use ironbird_compile::check_searched;
use ironbird_diagnostic::{Diagnostic, Sources};
use ironbird_evidence::document::Obstacle;
use ironbird_ir::model::Model;
use std::io;

/// At least one error, with the text that the diagnostics point into.
#[derive(Debug)]
pub struct Refusal {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

impl Refusal {
    /// Whether the request is at fault, or the machine.
    pub fn obstacle(&self) -> Obstacle {
        let machine_faults = [codes::UNWRITABLE, crate::c::codes::NO_COMPILER, ironbird_foreign::codes::CANNOT_UNPACK];
        let is_machine_fault = |diagnostic: &Diagnostic| machine_faults.contains(&diagnostic.code);
        if self.diagnostics.iter().any(is_machine_fault) { Obstacle::Error } else { Obstacle::Invalid }
    }
}

impl From<Diagnostic> for Refusal {
    /// For a diagnostic without a span.
    fn from(diagnostic: Diagnostic) -> Self {
        Self { sources: Sources::default(), diagnostics: vec![diagnostic] }
    }
}

impl Suite {
    pub(crate) fn refusal(&self, diagnostics: Vec<Diagnostic>) -> Refusal {
        Refusal { sources: self.sources.clone(), diagnostics }
    }

    /// Refuses to search systems whose assumptions, or goals, read what a stand-in has replaced.
    pub(crate) fn require_searchable<'a>(
        &self,
        models: impl Iterator<Item = &'a Model>,
        with_goals: bool,
    ) -> Result<(), Refusal> {
        let diagnostics: Vec<_> = models.flat_map(|model| check_searched(model, with_goals)).collect();
        if diagnostics.is_empty() { Ok(()) } else { Err(self.refusal(diagnostics)) }
    }

    /// Refuses a selection that holds a draft.
    pub(crate) fn require_no_draft(&self) -> Result<(), Refusal> {
        let diagnostics = self.lacks();
        if diagnostics.is_empty() { Ok(()) } else { Err(self.refusal(diagnostics)) }
    }
}

pub(crate) fn aborted(error: io::Error) -> Diagnostic {
    Diagnostic::error(codes::RUN_ABORTED, format!("the run could not go on: {error}"))
}
