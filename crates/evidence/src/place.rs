//! Spans as documents show them.

use ironbird_diagnostic::{Sources, Span};
use schemars::JsonSchema;
use serde::Serialize;

/// Keeps the evidence of a generated, one-line source from growing with the square of its length.
const LONGEST_LINE: usize = 240;
const LONGEST_EXCERPT: usize = 2000;

/// A place in a source file.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Place<'a> {
    pub file: &'a str,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// The source line. For something that spans lines, or on a very long line, its own text instead.
    pub source: &'a str,
}

impl<'a> Place<'a> {
    pub fn new(sources: &'a Sources, span: Span) -> Self {
        Self::quoting(sources, span, false)
    }

    /// For what may share its line with others of its kind.
    pub fn with_own_text(sources: &'a Sources, span: Span) -> Self {
        Self::quoting(sources, span, true)
    }

    fn quoting(sources: &'a Sources, span: Span, alone: bool) -> Self {
        let location = sources.locate(span);
        let text = sources.text(span).trim_end();
        let source = if alone || location.line_text.len() > LONGEST_LINE || text.contains('\n') {
            &text[..text.floor_char_boundary(LONGEST_EXCERPT)]
        } else {
            location.line_text.trim_start()
        };
        Self { file: location.path, line: location.line, column: location.column, source }
    }
}
