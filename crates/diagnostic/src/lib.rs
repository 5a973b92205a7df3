//! Source locations and coded diagnostics, shared by every crate that can refuse a user's input.

mod render;
mod source;

pub use source::{FileId, Location, SourceFile, Sources, Span};

/// A kind of problem. Its `id` never changes meaning once released.
#[derive(Debug, PartialEq, Eq)]
pub struct Code {
    pub id: &'static str,
    /// What is wrong in general and how to mend it.
    pub explanation: &'static str,
}

/// Declares a crate's codes as constants, and `ALL`, which lists them.
#[macro_export]
macro_rules! codes {
    ($($name:ident = $id:literal: $explanation:literal;)*) => {
        $(pub const $name: &$crate::Code = &$crate::Code { id: $id, explanation: $explanation };)*
        pub const ALL: &[&$crate::Code] = &[$($name),*];
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    Error,
}

/// Something that a user got wrong, or probably did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: &'static Code,
    pub message: String,
    /// Absent only when no source text is at fault, as with a command-line option.
    pub span: Option<Span>,
    /// Other places that bear on the problem.
    pub related: Vec<(Span, String)>,
    pub hint: Option<String>,
}

impl Diagnostic {
    pub fn error(code: &'static Code, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, code, message: message.into(), span: None, related: Vec::new(), hint: None }
    }

    pub fn warning(code: &'static Code, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    #[must_use]
    pub fn at(mut self, span: Span) -> Self {
        self.span = Some(span);
        self
    }

    #[must_use]
    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, label.into()));
        self
    }

    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Hints at the candidate nearest to a misspelt name, if one is near.
    #[must_use]
    pub fn suggest<'a>(self, written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(written, candidates) {
            Some(name) => self.hint(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The candidate that `written` most likely misspells. Ties go to the first in alphabetical order.
pub fn nearest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = written.to_lowercase();
    let reach = (written.chars().count() / 3).clamp(1, 8);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(written.len()) <= reach * 2)
        .map(|candidate| (strsim::osa_distance(&written, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= reach)
        .min()
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn suggests_only_near_names() {
        assert_eq!(nearest("torqe", ["pedal", "torque"]), Some("torque"));
        assert_eq!(nearest("AKC", ["ACK"]), Some("ACK"));
        assert_eq!(nearest("Speed", ["speed"]), Some("speed"));
        assert_eq!(nearest("altitude", ["pedal", "torque"]), None);
    }
}
