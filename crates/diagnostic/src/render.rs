//! Diagnostics as terminal text.

use crate::{Diagnostic, Severity, Sources, Span};
use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

impl Diagnostic {
    /// The code, `file:line:column`, the source lines and the hint.
    pub fn render(&self, sources: &Sources, colour: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(&self.message).id(self.code.id));
        if let Some(span) = self.span {
            group = group.element(snippet(sources, span, AnnotationKind::Primary, None));
        }
        for (span, label) in &self.related {
            group = group.element(snippet(sources, *span, AnnotationKind::Context, Some(label)));
        }
        if let Some(hint) = &self.hint {
            group = group.element(Level::HELP.message(hint));
        }
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group])
    }
}

/// Shows the span's first line alone, so that the cost does not grow with the file.
fn snippet<'a>(
    sources: &'a Sources,
    span: Span,
    kind: AnnotationKind,
    label: Option<&'a str>,
) -> Snippet<'a, Annotation<'a>> {
    let file = sources.file(span.file);
    let line = file.line_of(span.start);
    let range = file.line_range(line);
    let start = span.start as usize - range.start;
    let length = file.text[range.clone()].trim_end().len().max(start);
    let end = (span.end as usize - range.start).min(length);
    Snippet::source(&file.text[range.start..range.start + length])
        .path(&file.path)
        .line_start(line + 1)
        .annotation(kind.span(start..end).label(label))
}

#[cfg(test)]
mod tests {
    use crate::{Code, Diagnostic, Sources, Span};

    #[test]
    fn shows_code_place_line_and_hint() {
        const CODE: &Code = &Code { id: "IB0000", explanation: "" };
        let mut sources = Sources::default();
        let file = sources.add("drive.ib", "// é\r\ncheck torqe == 0\r\n");
        let text = Diagnostic::error(CODE, "unknown name")
            .at(Span { file, start: 13, end: 18 })
            .suggest("torqe", ["torque"])
            .render(&sources, false);
        for part in ["error[IB0000]", "drive.ib:2:7", "check torqe == 0", "did you mean `torque`?"] {
            assert!(text.contains(part), "{text}");
        }
    }
}
