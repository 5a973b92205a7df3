//! Standard output and standard error.

use crate::Exit;
use ironbird_diagnostic::{Diagnostic, Sources};
use ironbird_evidence::answers::Printed;
use ironbird_evidence::document::Refused;
use ironbird_evidence::{counted, write_document};
use ironbird_project::{Refusal, codes};
use serde::Serialize;
use std::io::{self, BufWriter, IsTerminal, Write};

const MOST_DIAGNOSTICS: usize = 100;

pub struct Console {
    /// Whether standard output is kept for one JSON document.
    pub json: bool,
}

/// What a command has to say, in both forms.
pub struct Answer<'a, Body> {
    pub body: Body,
    pub lines: Vec<String>,
    pub sources: &'a Sources,
    pub diagnostics: &'a [Diagnostic],
    pub exit: Exit,
}

impl Console {
    pub fn new(json: bool) -> Self {
        Self { json }
    }

    pub fn answer(&self, answer: Answer<impl Serialize>) -> Exit {
        self.diagnose(answer.sources, answer.diagnostics);
        let written = if self.json {
            write_document(io::stdout().lock(), answer.body, answer.sources, answer.diagnostics)
        } else {
            write_lines(answer.lines.into_iter())
        };
        self.conclude(written, answer.exit)
    }

    /// Answers with a text for another program.
    pub fn print(&self, text: String) -> Exit {
        let (lines, sources) = (text.lines().map(String::from).collect(), &Sources::default());
        self.answer(Answer { body: Printed { text }, lines, sources, diagnostics: &[], exit: Exit::Passed })
    }

    pub fn refuse(&self, refusal: &Refusal) -> Exit {
        let (Refusal { sources, diagnostics }, obstacle) = (refusal, refusal.obstacle());
        self.answer(Answer { body: Refused::new(obstacle), lines: vec![], sources, diagnostics, exit: obstacle.into() })
    }

    /// Prints diagnostics on standard error. Where there are too many, errors come ahead of warnings.
    pub fn diagnose(&self, sources: &Sources, diagnostics: &[Diagnostic]) {
        let mut shown: Vec<_> = diagnostics.iter().collect();
        if shown.len() > MOST_DIAGNOSTICS {
            shown.sort_by_key(|diagnostic| !diagnostic.is_error());
            shown.truncate(MOST_DIAGNOSTICS);
        }
        let colour = !shown.is_empty() && takes_colour(&io::stderr());
        let mut text: String = shown.iter().map(|diagnostic| diagnostic.render(sources, colour) + "\n\n").collect();
        if let left_out @ 1.. = diagnostics.len() - shown.len() {
            text += &format!("and {}, which `--json` lists\n", counted(left_out as u64, "more diagnostic"));
        }
        // Nowhere is left to tell of a failure here.
        let _ = io::stderr().write_all(text.as_bytes());
    }

    /// The exit code of a command whose output was written with this result.
    pub fn conclude(&self, written: io::Result<()>, exit: Exit) -> Exit {
        let Err(error) = unless_closed(written) else { return exit };
        let error = Diagnostic::error(codes::UNWRITABLE, format!("cannot write standard output: {error}"));
        self.diagnose(&Sources::default(), &[error]);
        Exit::Error
    }
}

pub fn write_lines(mut lines: impl Iterator<Item = String>) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    lines.try_for_each(|line| writeln!(out, "{line}"))?;
    out.flush()
}

/// A reader that has seen enough, as `head` has, is no error.
pub fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

pub fn takes_colour(stream: &impl IsTerminal) -> bool {
    let declined = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    stream.is_terminal() && !declined && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}
