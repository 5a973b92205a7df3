//! Collects diagnostics, once for each place however many instances share it.

use crate::{Campaign, Compiled};
use ironbird_diagnostic::{Code, Diagnostic, Span};
use ironbird_ir::plan::Plan;
use rustc_hash::FxHashSet;

const SHOWN_CALLS: usize = 4;

/// The work failed and the reason is, or will be, reported. Whoever receives this stays silent.
#[derive(Clone, Copy, Debug)]
pub struct Refused;

pub type Checked<T> = Result<T, Refused>;

pub fn error(code: &'static Code, span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(code, message).at(span)
}

pub fn warning(code: &'static Code, span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::warning(code, message).at(span)
}

pub fn duplicate(what: impl std::fmt::Display, again: Span, first: Span) -> Diagnostic {
    error(crate::codes::DUPLICATE, again, format!("{what} is given twice")).related(first, "first here")
}

/// Like collecting into a `Result`, but it goes on after a failure, so that every item reports its own.
pub fn gather<T>(items: impl IntoIterator<Item = Checked<T>>) -> Checked<Vec<T>> {
    let mut refused = false;
    let gathered = items.into_iter().filter_map(|item| item.inspect_err(|_| refused = true).ok()).collect();
    if refused { Err(Refused) } else { Ok(gathered) }
}

#[derive(Default)]
pub struct Report {
    diagnostics: Vec<Diagnostic>,
    remarks: Vec<Diagnostic>,
    /// The `call` steps that are being written out, outermost first.
    pub calls: Vec<Span>,
    seen: FxHashSet<(&'static str, Option<Span>, Option<Span>)>,
}

impl Report {
    pub fn add(&mut self, mut diagnostic: Diagnostic) {
        if self.is_new(&diagnostic) {
            diagnostic
                .related
                .extend(self.calls.iter().rev().take(SHOWN_CALLS).map(|&call| (call, "called here".into())));
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn remark(&mut self, remark: Diagnostic) {
        if self.is_new(&remark) {
            self.remarks.push(remark);
        }
    }

    /// True the first time that the check behind a code comes to a place.
    pub fn is_first_visit(&mut self, code: &'static Code, span: Span) -> bool {
        self.seen.insert((code.id, None, Some(span)))
    }

    fn is_new(&mut self, diagnostic: &Diagnostic) -> bool {
        self.seen.insert((diagnostic.code.id, diagnostic.span, diagnostic.related.first().map(|&(span, _)| span)))
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    pub fn finish(mut self, plan: Plan, campaigns: Vec<Campaign>) -> Compiled {
        self.diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        self.remarks.sort_by_key(|remark| remark.span);
        if self.has_errors() {
            return Compiled { diagnostics: self.diagnostics, ..Compiled::default() };
        }
        Compiled { plan, campaigns, diagnostics: self.diagnostics, remarks: self.remarks, ..Compiled::default() }
    }
}
